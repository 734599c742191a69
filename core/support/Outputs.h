#pragma once

#include "core/support/Problem.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/raw_ostream.h>

#include <mutex>
#include <string>
#include <vector>

namespace pgolens {

/// Files that appear all together or not at all. A link is written through, and a file that is replaced
/// keeps its permissions. "-" is the standard output. Several threads may add to it.
class OutputGroup {
public:
    using Writer = llvm::function_ref<Error(llvm::raw_ostream&)>;

    OutputGroup() = default;
    OutputGroup(const OutputGroup&) = delete;
    OutputGroup& operator=(const OutputGroup&) = delete;
    ~OutputGroup();

    /// Keeps what `write` produces until `commit`.
    Error add(llvm::StringRef path, Writer write);
    Error add(llvm::StringRef path, llvm::StringRef content);
    /// Puts everything in place. If that fails, every file is as it was.
    Error commit();

private:
    struct File {
        /// As the user gave it.
        std::string path;
        /// Where its links lead.
        std::string target;
        /// Beside `target`.
        std::string temporary;
    };
    /// A pipe or a device, which cannot be replaced.
    struct Stream {
        std::string path;
        std::string content;
    };

    std::mutex mutex_;
    std::vector<File> files_;
    std::vector<Stream> streams_;
};

/// Whether writing to `path` is writing to the standard output, as with "-" and /dev/stdout.
bool isStandardOutput(llvm::StringRef path);

/// Fails if one of `outputs` is one of `inputs` or another output, however it is spelled, or is bound not to
/// be written. Empty names are skipped. Call it before the work that makes the outputs.
Error checkOutputs(llvm::ArrayRef<std::string> outputs, llvm::ArrayRef<std::string> inputs);

/// From now on no output may replace these files. It is for inputs that only compiling reveals: headers.
void protectInputs(llvm::ArrayRef<std::string> paths);

} // namespace pgolens
