#pragma once

#include "core/git/Repository.h"
#include "core/history/NewLosses.h"

namespace pgolens {

/// What the compiler and repair make of the profile at one commit.
struct CommitCost {
    Commit commit;
    /// Why it does not compile; empty if it does. It then has no figures, and its losses go to the next that
    /// does.
    std::string failure;
    Weights weights;
    RepairedWeight repair;
    NewLosses losses;

    double takenShare() const;
    /// Of the repaired profile.
    double guessedShare() const;
    /// What neither the compiler nor repair finds a place for.
    double abandonedShare() const;
};

/// One layer of one profile, commit by commit since its training.
struct History {
    std::string profile;
    ProfileKind kind = ProfileKind::Instr;
    CommitCost trained;
    /// Oldest first.
    std::vector<CommitCost> commits;
    /// How many there will be in the end.
    std::size_t commitCount = 0;
    /// What the figures leave out, in sentences.
    std::vector<std::string> notes;
};

struct Advice {
    /// Empty if the last commit does not compile.
    std::optional<bool> trainsAgain;
    /// One sentence that says whether, and why.
    std::string text;
};

Advice adviceOn(const History& history);

} // namespace pgolens
