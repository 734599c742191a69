#pragma once

#include "views/background/Runner.h"

#include <QWidget>

namespace pgolens {

/// The progress of a runner's work, with a button that cancels it. It is visible while the work goes on.
class Activity : public QWidget {
public:
    /// `title` stands in until the work says what it is doing. It lives no longer than `runner`.
    Activity(Runner& runner, const QString& title);
};

} // namespace pgolens
