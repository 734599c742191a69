#include "core/toolchain/clang/SharedOutput.h"

#include "core/support/Files.h"
#include "core/toolchain/clang/Macros.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/xxhash.h>

namespace pgolens {
namespace {

namespace fs = llvm::sys::fs;

constexpr llvm::StringLiteral separator = llvm::StringLiteral::withInnerNUL("\0");

/// The words of a job that shape the front end's output. Profile flags leave two traces there besides: a
/// macro, and an attribute that the replay adds again.
Words frontEndWordsOf(FrontEndJob job, Stage stage) {
    // The sample loader's flag makes clang keep the same locations.
    if (stage != Stage::Instr && !job.has({"-debug-info-kind=*"}))
        job.add({"-debug-info-kind=line-tables-only"});
    job.remove({"-mllvm", "-fprofile-instrument=llvm", "-fprofile-instrument-use=llvm",
                "-fprofile-instrument-use-path=*", "-fprofile-sample-use=*", "-fmodules-cache-path=*",
                "-U__LLVM_INSTR_PROFILE_*", "-D__LLVM_INSTR_PROFILE_*"});
    // The driver would have put it elsewhere.
    const Words debugInfo = job.valuesOf("-debug-info-kind=");
    job.remove({"-debug-info-kind=*"});
    return job.command(debugInfo);
}

} // namespace

SharedOutput::SharedOutput(const std::string& folder, FrontEndJob job, Stage stage) {
    if (!folder.empty() && llvm::is_contained(usualStages, stage))
        stem_ = joinPath(folder, llvm::utohexstr(llvm::xxh3_64bits(
                                     llvm::join(frontEndWordsOf(std::move(job), stage), separator))));
}

std::optional<std::vector<std::string>> SharedOutput::take(const std::string& bitcode) const {
    const auto list = stem_.empty() ? std::nullopt : llvm::expectedToOptional(readFile(stem_ + ".files"));
    if (!list)
        return std::nullopt;
    std::vector<std::string> files;
    for (const llvm::StringRef file : llvm::split((*list)->getBuffer(), separator))
        if (!file.empty())
            files.push_back(file.str());
    if (llvm::any_of(files, testsProfileFlags) || fs::copy_file(stem_ + ".bc", bitcode))
        return std::nullopt;
    return files;
}

void SharedOutput::leave(const std::string& bitcode, llvm::ArrayRef<std::string> files) const {
    if (!stem_.empty() && !files.empty() && !fs::copy_file(bitcode, stem_ + ".bc"))
        llvm::consumeError(writeFile(stem_ + ".files", llvm::join(files, separator)));
}

} // namespace pgolens
