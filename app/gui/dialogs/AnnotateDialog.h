#pragma once

#include "core/jobs/Annotation.h"

#include <QString>

class QWidget;

namespace pgolens {

struct AnnotateRequest {
    AnnotateOptions options;
    QString output;
};

/// Asks where annotated IR goes, and with which options. None if the user cancels.
std::optional<AnnotateRequest> askHowToAnnotate(QWidget* parent, const Match& match);

} // namespace pgolens
