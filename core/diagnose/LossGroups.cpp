#include "core/diagnose/LossGroups.h"

#include "core/diagnose/CauseSearch.h"
#include "core/support/Format.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

#include <algorithm>
#include <map>
#include <tuple>

namespace pgolens {
namespace {

using Kind = CodeChange::Kind;

/// Losses are in one group if they have the same.
struct Heading {
    std::string title;
    std::string evidence;
    /// Two files may have one name.
    std::string path;
    auto operator<=>(const Heading&) const = default;
};

bool spansFiles(const CodeChange& change) {
    return change.kind == Kind::Rename || change.kind == Kind::Macro || change.file.empty();
}

Heading headingOf(const CodeChange& change) {
    return {change.title, change.fact, spansFiles(change) ? "" : change.file.str()};
}

Heading headingOfFile(const CodeChange& change, const std::string& prefix) {
    return {prefix + llvm::sys::path::filename(change.file.text()).str(),
            "Each goes with a change to a function of " + change.file.str() + ", not all with the same one.",
            change.file.str()};
}

std::vector<LossGroup> gather(llvm::ArrayRef<LossCause> causes,
                              llvm::function_ref<Heading(const CodeChange&)> headingFor) {
    std::map<Heading, std::vector<const LossCause*>> members;
    for (const LossCause& cause : causes)
        members[headingFor(cause.change)].push_back(&cause);
    std::vector<LossGroup> groups;
    for (const auto& [heading, all] : members) {
        if (all.size() < 2)
            continue;
        LossGroup& group = groups.emplace_back(LossGroup{heading.title, heading.evidence});
        for (const LossCause* cause : all) {
            group.functions.push_back(cause->function);
            group.loss = llvm::SaturatingAdd(group.loss, cause->loss);
        }
        if (const auto rivalled = llvm::count_if(all, std::mem_fn(&LossCause::hasRivals)); rivalled != 0)
            group.evidence +=
                " For " + formatCount(rivalled) + " of these losses, other changes may add to it.";
    }
    std::ranges::stable_sort(groups, std::greater(), &LossGroup::loss);
    return groups;
}

} // namespace

std::vector<LossGroup> groupByChange(llvm::ArrayRef<LossCause> causes) {
    std::map<Heading, std::size_t> sizes;
    for (const LossCause& cause : causes)
        ++sizes[headingOf(cause.change)];
    return gather(causes, [&sizes](const CodeChange& change) {
        Heading own = headingOf(change);
        return sizes[own] > 1 || change.file.empty() ? own : headingOfFile(change, "Single changes in ");
    });
}

std::vector<LossGroup> groupByFile(llvm::ArrayRef<LossCause> causes) {
    return gather(causes, [](const CodeChange& change) {
        return spansFiles(change) ? headingOf(change) : headingOfFile(change, "");
    });
}

std::vector<LossGroup> groupByCommit(llvm::ArrayRef<LossCause> causes, CommitFinder commitsOf) {
    std::map<std::tuple<Name, Name, std::uint32_t>, std::vector<std::string>> known;
    return gather(causes, [&](const CodeChange& change) {
        // These are not made in the function's own lines of today.
        if (change.file.empty() || change.kind == Kind::Removal || change.kind == Kind::Expansion)
            return headingOf(change);
        const auto [entry, isNew] = known.try_emplace({change.directory, change.file, change.firstLine});
        if (isNew)
            entry->second = commitsOf(change);
        const std::vector<std::string>& commits = entry->second;
        if (commits.empty())
            return headingOf(change);
        return Heading{listOf(commits), "Since training, the changed functions were touched only by: " +
                                            llvm::join(commits, "; ") + '.'};
    });
}

} // namespace pgolens
