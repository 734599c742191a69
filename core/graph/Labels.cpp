#include "core/graph/Labels.h"

#include "core/support/Demangle.h"
#include "core/support/Format.h"

namespace pgolens {

std::string shortLabel(Name name, Guid guid) {
    return printable(foldedName(labelOf(name, guid)));
}

std::string longLabel(Name name, Guid guid) {
    return elide(printable(demangle(labelOf(name, guid))), 400);
}

ScopedName splitScope(llvm::StringRef label) {
    // What follows "operator" may be a qualified type, and a lambda's parameters may be too.
    std::size_t split = 0;
    int depth = 0;
    for (std::size_t index = 0; index < label.size(); ++index) {
        const llvm::StringRef rest = label.drop_front(index);
        if (index == split && rest.starts_with("operator "))
            break;
        depth += rest.starts_with("(") - rest.starts_with(")");
        if (depth == 0 && rest.starts_with("::"))
            split = index + 2;
    }
    return {label.take_front(split).str(), label.drop_front(split).str()};
}

std::string elide(llvm::StringRef text, std::size_t width) {
    std::vector<std::size_t> starts;
    for (std::size_t index = 0; index < text.size(); ++index)
        if ((text[index] & 0xc0) != 0x80)
            starts.push_back(index);
    if (starts.size() <= width)
        return text.str();
    // The end of a name tells more than its start.
    const std::size_t head = width / 3;
    const std::size_t tail = width - head - 1;
    return (text.take_front(starts[head]) + "…" + text.drop_front(starts[starts.size() - tail])).str();
}

std::string shortWeight(ProfileKind kind, std::uint64_t weight) {
    return kind == ProfileKind::MemProf ? formatBytes(weight) : formatShortCount(weight);
}

std::string longWeight(const Match& match, std::uint64_t weight) {
    return formatCount(weight) + " " + weightUnit(match.kind).str() + " (" +
           formatPercent(shareOf(weight, match.weights.total())) + ")";
}

State heaviestState(const Weights& weights, State fallback) {
    const State heaviest = *std::ranges::max_element(weightedStates, {}, [&](State state) { return weights[state]; });
    return weights[heaviest] > 0 ? heaviest : fallback;
}

} // namespace pgolens
