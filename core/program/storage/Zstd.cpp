#include "core/program/storage/Zstd.h"

#include <memory>
#include <zstd.h>

namespace pgolens {

std::string compressPart(llvm::StringRef plain) {
    thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                                    ZSTD_freeCCtx);
    std::string compressed(ZSTD_compressBound(plain.size()), '\0');
    const std::size_t size = context ? ZSTD_compressCCtx(context.get(), compressed.data(), compressed.size(),
                                                         plain.data(), plain.size(), /*compressionLevel=*/1)
                                     : 0;
    // With room for the worst case, only memory can be lacking.
    if (!context || ZSTD_isError(size))
        throw std::bad_alloc();
    return compressed.substr(0, size);
}

bool decompressPart(llvm::StringRef compressed, llvm::SmallVectorImpl<char>& plain) {
    thread_local const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(),
                                                                                    ZSTD_freeDCtx);
    if (!context)
        throw std::bad_alloc();
    return ZSTD_decompressDCtx(context.get(), plain.data(), plain.size(), compressed.data(),
                               compressed.size()) == plain.size();
}

} // namespace pgolens
