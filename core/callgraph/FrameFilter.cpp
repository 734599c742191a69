#include "core/callgraph/FrameFilter.h"

#include "core/diagram/Labels.h"
#include "core/match/SystemCode.h"
#include "core/support/Format.h"

#include <llvm/ADT/StringExtras.h>

namespace pgolens {

bool FrameFilter::isActive() const {
    return !focus.text.empty() || !hide.text.empty() || !prune.text.empty() || hidesSystemCode;
}

std::string FrameFilter::describe() const {
    constexpr std::size_t longestPattern = 40;
    std::vector<std::string> parts;
    const auto add = [&](const NamePattern& pattern, const char* before, const char* after) {
        if (!pattern.text.empty())
            parts.push_back(before + ("“" + elide(printable(pattern.text), longestPattern)) + "”" + after);
    };
    add(focus, "focus on ", "");
    add(hide, "", " hidden");
    add(prune, "pruned below ", "");
    if (hidesSystemCode)
        parts.emplace_back("system code hidden");
    return llvm::join(parts, ", ");
}

FrameRole FrameFilter::roleOf(Name name, Guid guid, Name file) const {
    const std::string label = shortLabel(name, guid);
    const auto fits = [&](const NamePattern& pattern) {
        return !pattern.text.empty() && pattern.matches(label);
    };
    return {fits(focus), fits(hide) || (hidesSystemCode && isSystemCode(name, file)), fits(prune)};
}

} // namespace pgolens
