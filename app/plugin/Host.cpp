#include "app/plugin/Host.h"

#include "core/support/Files.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <cstring>
#include <unistd.h>

namespace pgolens {
namespace {

/// A build script or two may stand between a cache and the compiler.
constexpr int mostWrappers = 3;

std::string fileOf(pid_t process, llvm::StringRef name) {
    return ("/proc/" + llvm::Twine(process) + "/" + name).str();
}

/// Empty if it cannot be read.
std::string read(pid_t process, llvm::StringRef name) {
    const auto content = llvm::MemoryBuffer::getFileAsStream(fileOf(process, name));
    return content ? (*content)->getBuffer().str() : std::string();
}

std::string programOf(pid_t process) {
    llvm::SmallString<256> path;
    return llvm::sys::fs::real_path(fileOf(process, "exe"), path) ? std::string() : std::string(path);
}

pid_t parentOf(pid_t process) {
    const std::string status = read(process, "status");
    llvm::StringRef number = llvm::StringRef(status).split("\nPPid:").second.ltrim();
    pid_t parent = 0;
    return number.consumeInteger(10, parent) ? 0 : parent;
}

Expected<Words> commandOf(pid_t process) {
    const std::string line = read(process, "cmdline");
    if (line.empty())
        return fileProblem(fileOf(process, "cmdline"), "cannot read the command from it");
    llvm::SmallVector<const char*, 0> words;
    for (std::size_t start = 0; start < line.size(); start += std::strlen(words.back()) + 1)
        words.push_back(&line[start]);
    llvm::BumpPtrAllocator memory;
    if (Error error =
            llvm::cl::ExpansionContext(memory, llvm::cl::TokenizeGNUCommandLine).expandResponseFiles(words))
        return error;
    return Words(words.begin(), words.end());
}

} // namespace

Expected<Words> hostCommand() {
    Expected<Words> own = commandOf(::getpid());
    if (own && own->size() > 1 && (*own)[1] == "-cc1" && programOf(::getppid()) == programOf(::getpid()))
        return commandOf(::getppid());
    return own;
}

bool hostRunsNoPasses() {
    const std::optional<Words> own = llvm::expectedToOptional(commandOf(::getpid()));
    return own && llvm::is_contained(*own, "-disable-llvm-passes");
}

bool hostIsLinker() {
    return llvm::sys::path::filename(programOf(::getpid())).contains("lld");
}

std::string cachingLauncher() {
    pid_t process = ::getppid();
    for (int level = 0; level <= mostWrappers && process > 0; ++level, process = parentOf(process))
        if (const std::string name = llvm::sys::path::filename(programOf(process)).str();
            isAnyOf(name, {"ccache", "sccache", "buildcache", "distccd", "iceccd"}))
            return name;
    return {};
}

} // namespace pgolens
