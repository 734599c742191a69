#pragma once

#include "core/match/Match.h"

#include <map>

namespace pgolens {

/// Whether the profile was held against code, and not only browsed.
bool isCompared(const Match& match);

/// The first `top` functions by lost weight, then by weight, then by name.
std::vector<FunctionId> worstFunctions(const Match& match, std::optional<std::size_t> top);
/// The first `top` allocation contexts: the lost ones before the others, each by size.
std::vector<AllocationId> worstAllocations(const Match& match, std::optional<std::size_t> top);

/// A number of things with their weight.
struct Tally {
    std::uint64_t count = 0;
    std::uint64_t weight = 0;

    void add(std::uint64_t amount) {
        ++count;
        weight = llvm::SaturatingAdd(weight, amount);
    }
};

struct Figures {
    /// Functions that have a record.
    Tally profiled;
    /// How many functions are in each `State`.
    std::map<State, std::uint64_t> functions;
    /// Records of code that exists, but was not given.
    Tally notGiven;
    /// Probe-based samples: functions whose checksum differs, salvaged or not.
    Tally wrongChecksums;
    /// Sample kinds: the profile's call sites in functions that exist, and those that the compiler loses.
    Tally callSites;
    Tally lostCallSites;
};

Figures figuresOf(const Match& match);

/// The symbol in a profile's name for a function: its key without the file.
llvm::StringRef symbolOf(Name name);

llvm::StringRef roleName(SiteRole role);
llvm::StringRef hintName(AllocationHint hint);

} // namespace pgolens
