#pragma once

#include <cstdint>
#include <vector>

namespace llvm {
class Function;
class Instruction;
} // namespace llvm

namespace pgolens {

/// The reachable instructions, in an order that is the same for identical functions whatever their layout.
std::vector<llvm::Instruction*> instructionsInOrder(llvm::Function& function);

/// Whether the function's code could stand in for another's, and another's for it.
bool mayBeFolded(const llvm::Function& function);

/// What must be equal in twins although `FunctionComparator` ignores it, such as MemProf's metadata.
/// It holds addresses, so its order differs between runs.
using Traits = std::vector<std::uintptr_t>;
Traits traitsOf(llvm::Function& function);

/// Leaves `kept` only the assumptions that hold in `twin` as well. LLVM folds last and can skip this; here
/// the optimiser is still to come, and would apply one twin's alias information to the other's callers.
void keepCommonAssumptions(llvm::Function& kept, llvm::Function& twin);

} // namespace pgolens
