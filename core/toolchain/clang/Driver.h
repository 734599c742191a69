#pragma once

#include "core/support/Files.h"
#include "core/toolchain/clang/FrontEndJob.h"

#include <llvm/Support/VirtualFileSystem.h>

namespace pgolens {

/// The real file system, which notes the path of each file that is read through it.
class ReadLog final : public llvm::vfs::ProxyFileSystem {
public:
    explicit ReadLog(std::vector<std::string>& paths)
        : ProxyFileSystem(llvm::vfs::getRealFileSystem()), paths_(paths) {}

    llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine& path) override {
        paths_.push_back(path.str());
        return ProxyFileSystem::openFileForRead(path);
    }

private:
    std::vector<std::string>& paths_;
};

/// What clang's driver would do for a command.
struct DriverPlan {
    /// The major version.
    unsigned version = 0;
    std::vector<FrontEndJob> jobs;
    /// Those of all jobs in order, the assembler's and the linker's too.
    Words outputs;
    /// The configuration files that it read, and those that it would read if they existed. Absolute.
    std::vector<std::string> configurationFiles;
    /// Its first error; empty if it takes the command.
    std::string complaint;
};

/// Asks the driver, by `-###`, what a command means. That compiles nothing. The process must be in the
/// command's folder.
class ClangDriver {
public:
    static Expected<ClangDriver> create(Words command, const std::string& directory);

    /// The command as it stands. A profile that it names need not exist yet. It is an error if the driver
    /// refuses the command.
    Expected<DriverPlan> plan();
    /// With more flags, whether or not they conflict with the command's own.
    Expected<DriverPlan> planWith(llvm::ArrayRef<std::string> flags) const;

    /// Valid profiles that fit no function.
    std::string emptyInstrProfile() const { return scratch_.file("empty.profdata"); }
    std::string emptySampleProfile() const { return scratch_.file("empty.prof"); }

private:
    ClangDriver(Words command, TemporaryFolder scratch)
        : command_(std::move(command)), scratch_(std::move(scratch)) {}

    Words command_;
    TemporaryFolder scratch_;
};

} // namespace pgolens
