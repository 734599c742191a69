#include "core/diagnose/causes/Causes.h"

#include <llvm/ADT/StringSet.h>

namespace pgolens {
namespace {

/// A source file's path in training and today, or the parts in which the two differ.
using Spellings = std::pair<llvm::StringRef, llvm::StringRef>;

/// The same for all files that one change of the build has moved.
Spellings changeOf(Spellings paths) {
    const auto lastPart = [](llvm::StringRef path) { return path.substr(path.rfind('/') + 1); };
    auto [before, after] = paths;
    // A build that names its files without folders differs from any other in as many ways as it has folders.
    if (before == lastPart(after) || after == lastPart(before))
        return {};
    while (!before.empty() && lastPart(before) == lastPart(after)) {
        before = before.drop_back(lastPart(before).size()).rtrim('/');
        after = after.drop_back(lastPart(after).size()).rtrim('/');
    }
    return {before, after};
}

Spellings spellingsOf(const CauseSearch& search, FunctionId id) {
    return {splitKey(search.match[id].name.text()).file,
            splitKey(search.proposalFor(id)->newName.text()).file};
}

/// The lost functions whose file has another spelling today.
std::map<Spellings, Functions> groupByChange(const CauseSearch& search, const Functions& orphans) {
    llvm::StringSet<> trainedFiles;
    llvm::StringSet<> todaysFiles;
    for (const std::shared_ptr<const FunctionMatch>& function : search.match.functions)
        if (function->record)
            trainedFiles.insert(splitKey(function->name.text()).file);
    for (const FunctionRef& function : search.match.program->functions())
        todaysFiles.insert(splitKey(function->key.text()).file);

    std::map<Spellings, Functions> groups;
    for (const FunctionId id : orphans) {
        const Proposal* proposal = search.proposalFor(id);
        if (!proposal ||
            splitKey(proposal->newName.text()).symbol != splitKey(search.match[id].name.text()).symbol)
            continue;
        // Where both revisions know a file, it is the function that moved.
        if (const auto [before, after] = spellingsOf(search, id); !before.empty() && !after.empty() &&
                                                                  !todaysFiles.contains(before) &&
                                                                  !trainedFiles.contains(after))
            groups[changeOf({before, after})].push_back(id);
    }
    return groups;
}

} // namespace

void findPathPrefixes(CauseSearch& search) {
    const Functions orphans = search.unexplained([](const FunctionMatch& function) {
        return function.record && function.mismatch == Mismatch::NoFunction;
    });
    if (orphans.empty())
        return;
    for (auto& [change, functions] : leadingGroups(search, groupByChange(search, orphans))) {
        llvm::StringSet<> files;
        for (const FunctionId id : functions)
            files.insert(spellingsOf(search, id).first);
        const auto [before, after] = spellingsOf(search, functions.front());
        const std::string others =
            files.size() == 1
                ? ""
                : ", and " + formatAmount(files.size() - 1, "more file differs", "more files differ") +
                      " too";
        search.explain(
            {.id = "path-prefix",
             .message = llvm::formatv("The file that was trained as {0} is now compiled as {1}{2}. A profile "
                                      "names static functions by that path, so clang silently misses {3}.",
                                      before, after, others, formatAmount(functions.size(), "function")),
             .remedy = "Run pgolens repair, which rewrites the names, or spell the path as in training. With "
                       "-mllvm -static-func-full-module-prefix=false in both builds, folders do not matter.",
             .functions = std::move(functions)});
    }
}

} // namespace pgolens
