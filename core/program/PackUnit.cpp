#include "core/program/Limits.h"
#include "core/program/UnitEncoding.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Compression.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/xxhash.h>

namespace pgolens {
namespace {

namespace endian = llvm::support::endian;
namespace zstd = llvm::compression::zstd;

/// The checksum of all that follows it, then the size of the encoded unit.
constexpr std::size_t checksumSize = 8;
constexpr std::size_t headerSize = checksumSize + 8;

} // namespace

std::string packUnit(const Unit& unit) {
    const std::string encoded = encodeUnit(unit);
    llvm::SmallVector<std::uint8_t, 0> compressed;
    zstd::compress(llvm::arrayRefFromStringRef(encoded), compressed, /*Level=*/1);
    std::string packed(headerSize, '\0');
    packed += llvm::toStringRef(compressed);
    endian::write64le(&packed[checksumSize], encoded.size());
    endian::write64le(packed.data(), llvm::xxh3_64bits(llvm::StringRef(packed).drop_front(checksumSize)));
    return packed;
}

Expected<Unit> unpackUnit(llvm::StringRef bytes) {
    if (bytes.size() < headerSize ||
        endian::read64le(bytes.data()) != llvm::xxh3_64bits(bytes.drop_front(checksumSize)))
        return problem("its checksum is wrong");
    const std::uint64_t size = endian::read64le(bytes.data() + checksumSize);
    if (size > limits::bytesOfUnitFacts)
        return problem("its facts take more than the limit of 1 GiB");
    llvm::SmallVector<std::uint8_t, 0> encoded;
    if (Error error =
            zstd::decompress(llvm::arrayRefFromStringRef(bytes.drop_front(headerSize)), encoded, size))
        return error;
    return decodeUnit(llvm::toStringRef(encoded));
}

} // namespace pgolens
