#pragma once

#include "core/match/Match.h"

#include <map>

namespace pgolens {

enum class OptimizationKind : std::uint8_t { Inline, Promote, Unroll, Vectorize };
inline constexpr std::size_t optimizationKindCount = 4;

/// What the compiler decided once about a call or a loop.
struct OptimizationRecord {
    OptimizationKind kind = OptimizationKind::Inline;
    bool isMade = false;
    /// The function that held the call or the loop at that time.
    Name function;
    /// What is inlined, or what an indirect call is promoted to. Empty for a loop.
    Name callee;
    Position position;
    /// None where the compiler had no counts yet, or none for this function.
    std::optional<std::uint64_t> count;
    /// The compiler's words, without the names.
    std::string reason;
};

/// A function's machine code in an object file.
struct FunctionCode {
    /// Without the function's own name: ".text", ".text.hot" or ".text.unlikely". Empty if it has no code.
    std::string section;
    /// In bytes: that of its symbol, and that of the parts which were split off from it.
    std::uint64_t size = 0;
    std::uint64_t splitSize = 0;

    bool operator==(const FunctionCode&) const = default;
};

struct FunctionSymbol {
    Name name;
    /// Aliases have the same.
    std::uint64_t address = 0;
    FunctionCode code;
};

/// What the compiler made of one unit with one profile.
struct CompiledUnit {
    /// In the order in which the compiler decided.
    std::vector<OptimizationRecord> records;
    std::vector<FunctionSymbol> symbols;
    /// The object file's bytes; empty under LTO.
    std::string object;
};

/// Compressed and with a checksum, for the cache and for the way from a worker.
std::string packCompiledUnit(const CompiledUnit& unit);
Expected<CompiledUnit> unpackCompiledUnit(llvm::StringRef bytes);

} // namespace pgolens
