#include "score/WorkFolder.h"

#include "core/support/Files.h"
#include "core/support/Process.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

#include <filesystem>
#include <unistd.h>

namespace pgolens::bench {
namespace {

namespace fs = std::filesystem;

std::string digestOfText(llvm::StringRef text) {
    return llvm::utohexstr(llvm::xxh3_64bits(text), /*LowerCase=*/true, 16);
}

} // namespace

WorkFolder::WorkFolder(const std::string& path) : path_(absolutePath(path)) {
    fs::create_directories(file("steps"));
}

std::string WorkFolder::keep(llvm::StringRef step, const Words& key,
                             llvm::function_ref<void(const std::string& folder)> make) const {
    const std::string folder = file("steps/" + step + "-" + digestOfText(llvm::join(key, "\n")));
    if (fs::exists(folder))
        return folder;
    const std::string unfinished = folder + ".unfinished" + std::to_string(::getpid());
    const llvm::scope_exit cleanUp([&] { fs::remove_all(unfinished); });
    fs::create_directories(unfinished);
    make(unfinished);
    // Another run may have finished the same step meanwhile.
    std::error_code failure;
    fs::rename(unfinished, folder, failure);
    if (!fs::exists(folder))
        throw std::system_error(failure, folder);
    return folder;
}

std::string WorkFolder::link(const llvm::Twine& name, const std::string& result) const {
    const fs::path path = file(name);
    const fs::path unfinished = path.string() + std::to_string(::getpid());
    fs::create_directories(path.parent_path());
    fs::create_symlink(fs::relative(result, path.parent_path()), unfinished);
    fs::rename(unfinished, path);
    return path;
}

std::string runProgram(const Words& command, const std::string& folder, const Words& settings) {
    ProcessResult result = orThrow(runProcess({command, folder, settings}, Job()));
    if (!result.failure.empty())
        throw std::runtime_error(llvm::join(command, " ") + " failed: " + result.failure + '\n' +
                                 result.errors);
    return std::move(result.output);
}

std::string contentOf(const std::string& path) {
    return orThrow(readFile(path))->getBuffer().str();
}

std::string digestOfFile(const std::string& path) {
    return digestOfText(orThrow(readFile(path))->getBuffer());
}

Words operator+(Words left, const Words& right) {
    llvm::append_range(left, right);
    return left;
}

} // namespace pgolens::bench
