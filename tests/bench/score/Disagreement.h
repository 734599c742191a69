#pragma once

#include "core/match/Match.h"

#include <llvm/Support/raw_ostream.h>

#include <string>
#include <vector>

namespace pgolens::bench {

/// How far what the compiler reads from one profile is from what it reads from a fresh one. It takes no
/// build.
struct Disagreement {
    /// One function or branch. Its shares add up to those of the whole.
    struct Item {
        std::string description;
        double share = 0;
    };

    /// The share of the fresh run's branches, switches and selects that would have to go another way for each
    /// to have the profile's proportions. Where the profile is silent, the compiler's static guess stands.
    double branches = 0;
    /// The share of the fresh run's instructions that are hot in the fresh profile and not in this one.
    double hotMissed = 0;
    /// The part of that to which this profile gives a count of 0.
    double hotMadeCold = 0;
    /// The share of this profile's own instructions that it calls hot, and the fresh one does not.
    double falselyHot = 0;

    /// Worst first.
    std::vector<Item> byBranch;
    std::vector<Item> branchesByFunction;
    std::vector<Item> heatByFunction;
};

/// Both must be matched against the same code.
Disagreement disagreementOf(const Match& given, const Match& fresh);

struct NamedProfile {
    std::string label;
    std::string path;
};

/// Prints a row for each profile, then the `top` worst functions and branches of the last one.
void printDisagreements(llvm::ArrayRef<std::string> code, const std::string& fresh,
                        llvm::ArrayRef<NamedProfile> profiles, std::size_t top, Job& job,
                        llvm::raw_ostream& out);

} // namespace pgolens::bench
