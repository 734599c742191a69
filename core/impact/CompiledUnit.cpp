#include "core/impact/CompiledUnit.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Compression.h>
#include <llvm/Support/DataExtractor.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/LEB128.h>
#include <llvm/Support/xxhash.h>

namespace pgolens {
namespace {

namespace endian = llvm::support::endian;

/// A checksum of all that follows, and the size before compression.
constexpr std::size_t checksumSize = sizeof(std::uint64_t);
constexpr std::size_t headerSize = 2 * checksumSize;

class Writer {
public:
    void number(std::uint64_t value) { llvm::encodeULEB128(value, out_); }
    void text(llvm::StringRef value) {
        number(value.size());
        out_ << value;
    }
    const std::string& bytes() const { return bytes_; }

private:
    std::string bytes_;
    llvm::raw_string_ostream out_{bytes_};
};

/// Past the end it reads zeros, and `finish` fails.
class Reader {
public:
    explicit Reader(llvm::ArrayRef<std::uint8_t> bytes) : data_(bytes, /*IsLittleEndian=*/true, 0) {}

    std::uint64_t number() { return data_.getULEB128(cursor_); }
    std::uint32_t smallNumber() { return static_cast<std::uint32_t>(number()); }
    llvm::StringRef text() { return data_.getBytes(cursor_, number()); }
    bool isGood() { return static_cast<bool>(cursor_); }
    Error finish() { return cursor_.takeError(); }

private:
    llvm::DataExtractor data_;
    llvm::DataExtractor::Cursor cursor_{0};
};

void write(Writer& out, const OptimizationRecord& record) {
    out.number(static_cast<std::uint64_t>(record.kind));
    out.number(record.isMade);
    for (const Name name : {record.function, record.callee, record.position.file})
        out.text(name.text());
    out.number(record.position.line);
    out.number(record.position.column);
    out.number(record.count.has_value());
    if (record.count)
        out.number(*record.count);
    out.text(record.reason);
}

OptimizationRecord readRecord(Reader& in) {
    return {.kind = static_cast<OptimizationKind>(in.number() % optimizationKindCount),
            .isMade = in.number() != 0,
            .function = Name(in.text()),
            .callee = Name(in.text()),
            .position = {.file = Name(in.text()), .line = in.smallNumber(), .column = in.smallNumber()},
            .count = in.number() != 0 ? std::optional(in.number()) : std::nullopt,
            .reason = in.text().str()};
}

} // namespace

std::string packCompiledUnit(const CompiledUnit& unit) {
    Writer out;
    out.number(unit.records.size());
    for (const OptimizationRecord& record : unit.records)
        write(out, record);
    out.number(unit.symbols.size());
    for (const FunctionSymbol& symbol : unit.symbols) {
        out.text(symbol.name.text());
        out.number(symbol.address);
        out.text(symbol.code.section);
        out.number(symbol.code.size);
        out.number(symbol.code.splitSize);
    }
    out.text(unit.object);

    llvm::SmallVector<std::uint8_t> compressed;
    llvm::compression::zstd::compress(llvm::arrayRefFromStringRef(out.bytes()), compressed);
    std::string packed = std::string(headerSize, '\0') + llvm::toStringRef(compressed).str();
    endian::write64le(&packed[checksumSize], out.bytes().size());
    endian::write64le(packed.data(), llvm::xxh3_64bits(llvm::StringRef(packed).drop_front(checksumSize)));
    return packed;
}

Expected<CompiledUnit> unpackCompiledUnit(llvm::StringRef bytes) {
    if (bytes.size() < headerSize ||
        endian::read64le(bytes.data()) != llvm::xxh3_64bits(bytes.drop_front(checksumSize)))
        return problem("what was kept of a compilation is damaged");
    llvm::SmallVector<std::uint8_t> plain;
    if (Error error =
            llvm::compression::zstd::decompress(llvm::arrayRefFromStringRef(bytes.drop_front(headerSize)),
                                                plain, endian::read64le(bytes.data() + checksumSize)))
        return error;
    Reader in(plain);
    CompiledUnit unit;
    for (std::uint64_t left = in.number(); left > 0 && in.isGood(); --left)
        unit.records.push_back(readRecord(in));
    for (std::uint64_t left = in.number(); left > 0 && in.isGood(); --left)
        unit.symbols.push_back({Name(in.text()), in.number(), {in.text().str(), in.number(), in.number()}});
    unit.object = in.text().str();
    if (Error error = in.finish())
        return error;
    return unit;
}

} // namespace pgolens
