#pragma once

#include "core/jobs/Analysis.h"

#include <QString>

namespace pgolens {

struct Fact {
    QString name;
    QString value;
    /// Plain text for a tooltip.
    QString help;
};

/// What the overview says. Making it reads the whole profile, so it is made off the UI thread.
struct Summary {
    QString health;
    /// The functions that lose most; the heaviest ones where the profile is not held against code.
    std::vector<FunctionId> worst;
    std::vector<Fact> facts;
};

Summary summarize(const Analysis& analysis);

} // namespace pgolens
