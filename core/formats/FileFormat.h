#pragma once

#include "core/support/Problem.h"

#include <string>

namespace pgolens {

enum class FileFormat : std::uint8_t {
    RawInstr,
    TextInstr,
    /// Holds instrumentation, MemProf or both.
    Indexed,
    TextSample,
    BinarySample,
    ExtendedBinarySample,
    GccSample,
    RawMemProf,
    YamlMemProf,
};

bool isText(FileFormat format);
/// Instrumentation that is not indexed yet.
bool needsIndexing(FileFormat format);
bool holdsSamples(FileFormat format);
/// "raw instrumentation", "extended-binary samples" and so on.
llvm::StringRef describeFormat(FileFormat format);

/// Tells a profile's format by its content. It refuses, with the reason, what is no profile, what has another
/// version, and what is shorter than its header says.
Expected<FileFormat> detectFormat(llvm::StringRef content, llvm::StringRef path);

Error cutShort(llvm::StringRef path);
Error damaged(llvm::StringRef path, const llvm::Twine& detail);

} // namespace pgolens
