#include "core/git/LineHistory.h"

#include "core/git/Git.h"
#include "core/git/LineChanges.h"
#include "core/support/Files.h"
#include "core/support/Format.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>

#include <algorithm>

namespace pgolens {
namespace {

Expected<std::vector<ChangedLine>> changesSinceHead(const std::string& path, const std::string& folder,
                                                    const std::string& name, const Job& job) {
    Expected<std::string> committed = askGit(folder, {"cat-file", "blob", "HEAD:./" + name}, job);
    if (!committed)
        return committed.takeError();
    Expected<TemporaryFolder> scratch = TemporaryFolder::create();
    if (!scratch)
        return scratch.takeError();
    if (Error error = writeFile(scratch->file("head"), *committed))
        return error;
    return changedLines(scratch->file("head"), path, job);
}

} // namespace

Expected<LineHistory> historyOfLines(const std::string& path, std::uint32_t first, std::uint32_t last,
                                     const std::string& since, const Job& job) {
    // It may come from a snapshot, and must not pass for an option.
    if (since.empty() || !llvm::all_of(since, llvm::isHexDigit))
        return problem("'" + printable(since) + "' is not the hash of a commit");
    const std::string folder = llvm::sys::path::parent_path(path).str();
    const std::string name = llvm::sys::path::filename(path).str();
    Expected<std::vector<ChangedLine>> changes = changesSinceHead(path, folder, name, job);
    if (!changes)
        return changes.takeError();

    // git follows lines back from HEAD, so the range has to be moved there.
    LineHistory history;
    std::int64_t firstInHead = first;
    std::int64_t lastInHead = last;
    for (const ChangedLine& change : *changes) {
        const int step = change.isAdded ? -1 : 1;
        const bool isAbove = change.isAdded ? change.after < first : change.after <= first;
        firstInHead += isAbove ? step : 0;
        lastInHead += change.after <= last ? step : 0;
        history.isUncommitted |= !isAbove && change.after <= last;
    }
    if (lastInHead < firstInHead)
        return history;
    // Older releases of git print the differences despite --no-patch, so a mark tells the commits from them.
    Expected<std::string> log =
        askGit(folder,
               {"log", "--no-patch", "--no-color", "--no-show-signature", "--encoding=UTF-8",
                "--format=commit %H %s", llvm::formatv("-L{0},{1}:{2}", firstInHead, lastInHead, name).str(),
                since + "..HEAD"},
               job);
    if (!log)
        return log.takeError();
    for (llvm::StringRef line : llvm::split(*log, '\n'))
        if (line.consume_front("commit "))
            history.commits.push_back({line.split(' ').first.str(), printable(line.split(' ').second)});
    std::ranges::reverse(history.commits);
    return history;
}

} // namespace pgolens
