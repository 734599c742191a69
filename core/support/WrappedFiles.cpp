#include "core/support/WrappedFiles.h"

#include <array>

namespace pgolens {
namespace {

struct Compression {
    llvm::StringLiteral magic;
    llvm::StringLiteral name;
    llvm::StringLiteral unpacker;
};

constexpr std::array<Compression, 7> compressions = {{
    {"\x1F\x8B", "gzip", "gunzip"},
    {"\x28\xB5\x2F\xFD", "zstd", "unzstd"},
    {"\xFD\x37\x7A\x58\x5A", "xz", "unxz"},
    {"BZh91AY&SY", "bzip2", "bunzip2"},
    {"\x04\x22\x4D\x18", "lz4", "unlz4"},
    {"PK\x03\x04", "zip", "unzip"},
    {"7z\xBC\xAF\x27\x1C", "7-Zip", "7z x"},
}};

} // namespace

Error checkIsNotWrapped(llvm::StringRef head, llvm::StringRef path) {
    if (head.starts_with("version https://git-lfs."))
        return fileProblem(path,
                           "this is a Git LFS pointer, not the file that it stands for; fetch that with "
                           "'git lfs pull'");
    std::string start = head.take_front(16).str();
    // This digit of bzip2 is its block size.
    if (head.starts_with("BZh") && start.size() > 3)
        start[3] = '9';
    for (const Compression& compression : compressions)
        if (start.starts_with(compression.magic))
            return fileProblem(path, "this file is compressed with " + compression.name +
                                         "; unpack it first, with " + compression.unpacker);
    return Error::success();
}

} // namespace pgolens
