#include "core/correspond/Revisions.h"

namespace pgolens {

Revisions::Revisions(const Match& match, const Program* baseline, const Job& job)
    : before_(baseline ? Outlines(*baseline) : Outlines(*match.profile, match.kind, *match.program)),
      after_(*match.program), renames_(before_, after_, baseline != nullptr, job) {}

Destination Revisions::destinationOf(Guid before, const Decision& decision) const {
    if (!decision.function.empty())
        if (const Outline* picked = after_.find(sourceName(Name(decision.function)).guid()))
            return {picked, 1, "picked by you"};
    if (const Outline* same = after_.find(before))
        return {same, 1, {}};
    if (const Rename* rename = renames_.find(before))
        return {rename->after, rename->confidence, rename->evidence};
    return {};
}

} // namespace pgolens
