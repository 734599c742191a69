#include "core/git/LineChanges.h"

#include "core/git/Git.h"
#include "core/support/Format.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>

namespace pgolens {
namespace {

/// The first line of a hunk's range, which is "START" or "START,COUNT". An empty range names the line before.
std::uint32_t firstLineOf(llvm::StringRef range) {
    const auto [start, count] = range.split(' ').first.split(',');
    std::uint32_t line = 0;
    llvm::to_integer(start, line, 10);
    return count == "0" ? line + 1 : line;
}

} // namespace

Expected<std::vector<ChangedLine>> changedLines(const std::string& before, const std::string& after,
                                                const Job& job) {
    // Generated code has lines of megabytes.
    constexpr std::size_t longestLine = 200;
    const auto orEmpty = [](const std::string& path) {
        return llvm::sys::fs::exists(path) ? path : "/dev/null";
    };
    // Its exit status only says that they differ. The options overrule the user's settings.
    Expected<ProcessResult> diff =
        runGit("/",
               {"diff", "--no-index", "--unified=0", "--inter-hunk-context=0", "--no-color", "--no-ext-diff",
                "--no-textconv", "--ignore-cr-at-eol", "--histogram", "--", orEmpty(before), orEmpty(after)},
               job);
    if (!diff)
        return diff.takeError();
    std::vector<ChangedLine> lines;
    ChangedLine next;
    const llvm::StringRef output = diff->output;
    for (llvm::StringRef line : llvm::split(output.substr(output.find("\n@@ ")), '\n')) {
        if (line.consume_front("@@ -")) {
            next.before = firstLineOf(line);
            next.after = firstLineOf(line.split('+').second);
        } else if (line.starts_with("+") || line.starts_with("-")) {
            next.isAdded = line.front() == '+';
            next.text = printable(line.drop_front().trim().take_front(longestLine));
            lines.push_back(next);
            ++(next.isAdded ? next.after : next.before);
        }
    }
    return lines;
}

} // namespace pgolens
