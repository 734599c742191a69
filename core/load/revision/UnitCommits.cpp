#include "core/load/revision/UnitCommits.h"

#include "core/program/Overlay.h"
#include "core/support/Files.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>

namespace pgolens {

const UnitCommits::Checkout& UnitCommits::checkoutAround(const std::string& file) {
    const std::string nearest = Repository::nearestRoot(file);
    const std::scoped_lock lock(mutex_);
    const auto [entry, isNew] = checkouts_.try_emplace(nearest);
    if (!isNew || nearest.empty())
        return entry->second;
    // A snapshot is as good without its commit, so no failure of git is an error.
    const Job job;
    if (const auto repository = llvm::expectedToOptional(Repository::around(nearest, job))) {
        const auto head = llvm::expectedToOptional(repository->resolve("HEAD", job));
        const auto uncommitted = llvm::expectedToOptional(repository->uncommittedPaths(job));
        if (head && uncommitted)
            entry->second = {repository->root(), head->hash, *uncommitted};
    }
    return entry->second;
}

std::string UnitCommits::of(const Unit& unit) {
    // Given IR may be of any age.
    if (unit.isFromSnapshot || unit.source.driver == Driver::None)
        return unit.commit;
    // Only clang's units name their sources.
    const bool namesSources = unit.source.driver == Driver::Clang;
    const Checkout& checkout = checkoutAround(namesSources ? unit.source.path : unit.directory.str());
    const auto isUncommitted = [&](Name input) {
        const std::string real = withoutLinks(input.str());
        llvm::StringRef path = real;
        if (!path.consume_front(checkout.root + '/'))
            return false;
        // A submodule stands for its files.
        while (!path.empty() && !checkout.uncommitted.contains(path.str()))
            path = llvm::sys::path::parent_path(path);
        return !path.empty();
    };
    return checkout.uncommitted.empty() || (namesSources && llvm::none_of(unit.inputs, isUncommitted))
               ? checkout.head
               : "";
}

std::optional<std::string> sourceFromGit(const Unit& unit, llvm::StringRef file,
                                         const std::string& todaysPath, const Job& job) {
    const std::string commit = unit.source.overlay ? unit.source.overlay->commit : unit.commit;
    if (commit.empty() || file.empty())
        return std::nullopt;
    const auto repository = llvm::expectedToOptional(
        Repository::around(unit.source.overlay ? unit.source.overlay->root : todaysPath, job));
    const auto tree = repository ? llvm::expectedToOptional(repository->treeOf(commit, job)) : std::nullopt;
    if (!tree)
        return std::nullopt;
    // The checkout may have been elsewhere, so it is the longest end of the path that the commit has.
    const std::string recorded = withoutLinks(absolutePath(file, unit.directory.text()));
    std::optional<std::string> text;
    for (llvm::StringRef end = recorded; !end.empty() && !text; end = end.split('/').second)
        if (const auto found = tree->find(end.str()); found != tree->end() && !found->second.isLink)
            llvm::consumeError(Repository::read(
                found->second,
                [&text](std::size_t, llvm::StringRef content) {
                    text = content.str();
                    return Error::success();
                },
                job));
    return text;
}

} // namespace pgolens
