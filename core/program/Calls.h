#pragma once

#include "core/program/Program.h"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <map>

namespace pgolens {

/// The GUID by which MemProf knows a function: that of its name without ".llvm.N" and ".part.N".
Guid memProfGuid(Name function);

/// A direct call, as one frame of its inline stack sees it.
struct DirectCall {
    std::uint32_t lineOffset = 0;
    std::uint32_t column = 0;
    /// 0 for a heap allocator.
    Guid callee = 0;
    Name calleeName;
};

struct Caller {
    Name name;
    /// Sorted by offset, column and callee, without repeats.
    std::vector<DirectCall> calls;
};

/// The direct calls of each caller GUID, as `memprof::extractCallsFromIR` gives them. With `isInProfile`,
/// inlined wrappers of an allocator count as allocators until one is in the profile.
std::map<Guid, Caller> callsOf(const Unit& unit, llvm::function_ref<bool(Guid)> isInProfile = nullptr);
/// The same over all units.
std::map<Guid, Caller> callsOf(const Program& program, llvm::function_ref<bool(Guid)> isInProfile = nullptr);

} // namespace pgolens
