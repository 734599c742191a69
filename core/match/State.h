#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/MathExtras.h>

#include <array>
#include <cstdint>

namespace pgolens {

enum class State : std::uint8_t {
    /// The compiler uses it.
    Matched,
    /// The compiler would lose it, and pgolens knows where it belongs.
    Recovered,
    /// The compiler uses it, but the baseline shows that it lands on different code.
    Suspect,
    /// Its function exists, but it no longer fits.
    Stale,
    /// No function of that name is in the given code.
    Orphan,
    /// Code without a record. It has no weight.
    Unprofiled,
    /// There is no code to compare with, or the profile is of a kind that cannot be matched.
    Unknown,
};

/// The states among which a matched profile's weight is divided.
inline constexpr std::array weightedStates = {State::Matched, State::Recovered, State::Suspect, State::Stale,
                                              State::Orphan};

constexpr llvm::StringRef stateName(State state) {
    constexpr std::array<llvm::StringRef, 7> names = {"matched", "recovered",  "suspect", "stale",
                                                      "orphan",  "unprofiled", "unknown"};
    return names[static_cast<std::size_t>(state)];
}

/// Measured weight by state. Sums saturate.
class Weights {
public:
    std::uint64_t operator[](State state) const { return amounts_[static_cast<std::size_t>(state)]; }
    void add(State state, std::uint64_t weight) {
        std::uint64_t& amount = amounts_[static_cast<std::size_t>(state)];
        amount = llvm::SaturatingAdd(amount, weight);
    }
    Weights& operator+=(const Weights& other) {
        for (std::size_t index = 0; index < amounts_.size(); ++index)
            amounts_[index] = llvm::SaturatingAdd(amounts_[index], other.amounts_[index]);
        return *this;
    }

    /// What the compiler takes without repair, rightly or not.
    std::uint64_t used() const {
        return llvm::SaturatingAdd((*this)[State::Matched], (*this)[State::Suspect]);
    }
    /// What the compiler drops or misplaces without repair.
    std::uint64_t lost() const {
        return llvm::SaturatingAdd((*this)[State::Recovered], (*this)[State::Suspect], (*this)[State::Stale],
                                   (*this)[State::Orphan]);
    }
    std::uint64_t total() const {
        return llvm::SaturatingAdd((*this)[State::Matched], lost(), (*this)[State::Unknown]);
    }
    bool operator==(const Weights&) const = default;

private:
    std::array<std::uint64_t, 7> amounts_ = {};
};

} // namespace pgolens
