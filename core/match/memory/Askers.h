#pragma once

#include "core/match/Match.h"

#include <unordered_map>

// Most contexts end in `std::allocator`, which says nothing about who wanted the memory. That is the asker:
// the first frame from the leaf that has a name and is not system code.
namespace pgolens {

/// The function that asks for most of some weight.
struct MainAsker {
    /// Its GUID is 0 if there is none.
    Symbol function;
    bool hasOthers = false;
};

class Askers {
public:
    bool canAsk(const FrameMatch& frame);
    /// `contextWeights` are by `AllocationId`; without them a context weighs its bytes.
    MainAsker mainAskerOf(const Match& match, llvm::ArrayRef<AllocationId> contexts,
                          llvm::ArrayRef<std::uint64_t> contextWeights = {});

private:
    std::unordered_map<Guid, bool> isSystem_;
};

/// By `FunctionId`: who asks for the weight that a function of system code holds. None for other functions.
std::vector<MainAsker> askersOfFunctions(const Match& match,
                                         llvm::ArrayRef<std::uint64_t> contextWeights = {});

} // namespace pgolens
