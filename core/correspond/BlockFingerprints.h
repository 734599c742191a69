#pragma once

#include "core/correspond/SourceMap.h"
#include "core/program/Function.h"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <cstdint>
#include <string>
#include <vector>

namespace pgolens {

/// Today's GUID for a function that one revision names.
using CurrentGuid = llvm::function_ref<Guid(Name)>;

/// The fingerprints of one block, from strict to loose. None depends on a line number.
struct BlockFingerprint {
    /// `content`, with each instruction's column and the function that it was inlined from.
    std::uint64_t placed = 0;
    /// The instructions with their constants and callees. Pins store it, so it must never change.
    std::uint64_t content = 0;
    /// The callees alone; 0 without any.
    std::uint64_t callees = 0;
    /// The decision that ends it; 0 if it ends in none.
    std::uint64_t condition = 0;
    /// Sorted features, for degrees of likeness.
    std::vector<std::uint32_t> tokens;
    std::vector<std::uint32_t> predecessors;

    /// `SourceTag::context` of its untouched statements, sorted and distinct.
    std::vector<std::uint64_t> statements;
    /// The indices of its source points that have a counterpart, with those of the calls that it was inlined
    /// through; sorted and distinct.
    std::vector<std::uint32_t> points;
    /// It has untouched source besides a jump, which may stand for any brace.
    bool isAnchored = false;
};

/// One version of a function, with all that pairing compares.
struct FingerprintedCode {
    FingerprintedCode(const Function& function, std::vector<SourceTag> tags, CurrentGuid currentGuid);

    /// Empty for an instruction without a location.
    SourceTag tagOf(std::uint32_t instruction) const {
        const LocationId location = function.instructions[instruction].location;
        return location ? tags[location.index()] : SourceTag();
    }
    SourceTag tagOfTerminator(BlockId block) const { return tagOf(function[block].instructions.end - 1); }

    const Function& function;
    /// By `LocationId`, `BlockId` and `SiteId`.
    std::vector<SourceTag> tags;
    std::vector<BlockFingerprint> blocks;
    std::vector<Guid> callees;
};

/// Whether the source shows that two instructions are different ones, however alike they look.
inline bool contradicts(const SourceTag& before, const SourceTag& after) {
    return (before.isUntouched || after.isUntouched) && before.point != after.point;
}

/// Whether two blocks end in two-way branches on opposite conditions.
bool testsTheOpposite(const Function& before, const Block& oldBlock, const Function& after,
                      const Block& newBlock);

/// Names for the blocks and sites of a function that last while their content does.
struct Anchors {
    explicit Anchors(const Function& function);
    std::vector<std::string> blocks;
    std::vector<std::string> sites;
};

} // namespace pgolens
