#pragma once

#include "core/program/Function.h"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <string>

namespace pgolens {

/// Today's GUID for a function of the side that is being printed.
using CurrentGuid = llvm::function_ref<Guid(Name)>;

/// The fingerprints of one block, from strict to loose. None depends on a line number.
struct BlockPrint {
    /// `content`, with each instruction's column and the function that it was inlined from.
    std::uint64_t placed = 0;
    /// The instructions with their constants and callees.
    std::uint64_t content = 0;
    /// The callees alone; 0 without any.
    std::uint64_t callees = 0;
    /// The decision that ends it; 0 if it ends in none.
    std::uint64_t condition = 0;
    /// Sorted features, for degrees of likeness.
    std::vector<std::uint32_t> tokens;
    std::vector<std::uint32_t> predecessors;
};

std::vector<BlockPrint> printBlocks(const Function& function, CurrentGuid currentGuid);

/// Whether two blocks end in two-way branches on opposite conditions.
bool testsTheOpposite(const Function& before, const Block& oldBlock, const Function& after,
                      const Block& newBlock);

/// The fingerprint of one instruction that calls `callee` (0 if it is no direct call), with its column.
std::uint64_t placedPrint(const Function& function, const Instruction& instruction, Guid callee,
                          CurrentGuid currentGuid);

/// Names for the blocks and sites of a function that last while their content does.
struct Anchors {
    explicit Anchors(const Function& function);
    std::vector<std::string> blocks;
    std::vector<std::string> sites;
};

} // namespace pgolens
