#include "core/toolchain/Programs.h"

#include "core/support/Files.h"
#include "core/support/Format.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Program.h>

namespace pgolens {
namespace {

namespace fs = llvm::sys::fs;

/// Enough for a path and a sentence.
constexpr std::size_t longestCause = 500;

} // namespace

std::string findProgram(llvm::StringRef name, llvm::StringRef directory) {
    if (name.contains('/')) {
        const std::string program = absolutePath(name, directory);
        return fs::can_execute(program) ? program : std::string();
    }
    const llvm::ErrorOr<std::string> program =
        name.empty() ? std::string() : llvm::sys::findProgramByName(name);
    return program ? *program : std::string();
}

std::string identityOfProgram(const std::string& path) {
    fs::file_status status;
    if (fs::status(path, status))
        return {};
    return llvm::formatv("{0} {1}", status.getSize(),
                         status.getLastModificationTime().time_since_epoch().count());
}

Expected<ProcessResult> runTool(std::vector<std::string> command) {
    return runProcess({.command = std::move(command), .staysInGroup = true}, Job());
}

std::string causeOf(const ProcessResult& result) {
    for (const llvm::StringRef line : llvm::split(result.errors, '\n'))
        if (line.contains("error: ") || line.starts_with("error[") || line.contains("ERROR: ") ||
            line.contains("Unknown command line"))
            return printable(line.take_front(longestCause));
    const llvm::StringRef first = llvm::StringRef(result.errors).trim().split('\n').first;
    return first.empty() ? "the compiler ended with " + result.failure
                         : printable(first.take_front(longestCause));
}

std::vector<std::string> prerequisitesOf(llvm::StringRef rule) {
    std::vector<std::string> files(1);
    for (llvm::StringRef rest = rule.split(": ").second; !rest.empty() && rest.front() != '\n';
         rest = rest.drop_front()) {
        if (rest.starts_with("\\ ") || rest.starts_with("\\#") || rest.starts_with("$$")) {
            rest = rest.drop_front();
            files.back() += rest.front();
        } else if (rest.starts_with("\\\n")) {
            rest = rest.drop_front();
            files.emplace_back();
        } else if (llvm::isSpace(rest.front())) {
            files.emplace_back();
        } else {
            files.back() += rest.front();
        }
    }
    std::erase(files, "");
    return files;
}

} // namespace pgolens
