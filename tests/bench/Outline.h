#pragma once

#include "core/profile/InstrProfile.h"

#include <string>

namespace pgolens::bench {

/// One statement of a made-up function.
struct Statement {
    enum class Kind : std::uint8_t { Plain, If, Loop };

    Kind kind = Kind::Plain;
    /// Stands for its operations and constants. Many statements share one, as in real code.
    std::uint32_t content = 0;
    /// The number of the function that it calls, if it does.
    std::optional<std::size_t> callee;
    /// In percent: how often the condition holds.
    std::uint32_t likelihood = 50;
};

struct Outline {
    std::string name;
    std::vector<Statement> statements;
    /// Calls in training: many functions have none, and a few have most.
    std::uint64_t entries = 0;
};

enum class Revision : std::uint8_t { Old, New };

/// A made-up program in two revisions. Any function can be had by itself, and is the same for the same seed.
/// In the new revision a fifth of the functions are edited and 3% are renamed.
struct SyntheticProgram {
    std::uint64_t seed = 1;
    std::size_t functionCount = 0;
    /// Gives function 0 about this many blocks, and an edit in every twenty statements.
    std::size_t hugeBlockCount = 0;

    std::string nameOf(std::size_t function, Revision revision) const;
    Outline outlineOf(std::size_t function, Revision revision) const;
    /// The old revision's counters: its entries, then one for each condition. Runs differ a little.
    std::vector<std::uint64_t> countersOf(const Outline& outline, unsigned run) const;
};

std::uint64_t hashOf(const Outline& outline);

} // namespace pgolens::bench
