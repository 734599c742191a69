#pragma once

#include "core/impact/CompiledUnit.h"
#include "core/support/Files.h"

#include <array>

namespace pgolens {

/// Something of the build with the given profile, and of that with the repaired or the fresh one.
template <typename Value>
struct BeforeAndAfter {
    Value before{};
    Value after{};
};

/// A call or a loop that only one of the two builds optimises in a function.
struct ChangedOptimization {
    OptimizationKind kind = OptimizationKind::Inline;
    /// Empty for a loop.
    Name callee;
    Position position;
    /// Only the build after makes it; else only the build before does.
    bool isLost = true;
    /// By the profile after, if the compiler had a count from it here; else by the one before.
    std::uint64_t count = 0;
    /// By the threshold of the same profile.
    bool isHot = false;
    /// The compiler's; empty where it recorded nothing.
    BeforeAndAfter<std::string> reason;
    /// The other build makes it too, but in this function, since it inlines otherwise or in another order.
    /// Such a difference is no loss and no gain. Empty for a real one.
    Name elsewhere;
};

struct FunctionImpact {
    Name name;
    /// The unit that its code is taken from.
    const Unit* unit = nullptr;
    /// In `Impact::given`; none for a function that the compiler made, such as a specialisation.
    FunctionId function;
    Position position;
    /// In the profile after.
    std::uint64_t weight = 0;
    /// Under LTO nothing is known of its code.
    bool isLeftToLink = false;
    BeforeAndAfter<FunctionCode> code;
    /// Real differences first, each by falling count.
    std::vector<ChangedOptimization> optimizations;

    /// False if it has the same code, and only decisions that the other build makes elsewhere.
    bool reallyDiffers() const {
        return code.before != code.after ||
               (!optimizations.empty() && optimizations.front().elsewhere.empty());
    }
};

/// What a profile's losses cost in the compiler's decisions.
struct Impact {
    std::shared_ptr<const Match> given;
    /// The profile after, as the user gave it; empty for the repaired one.
    std::string against;
    /// Those that differ, hottest first.
    std::vector<FunctionImpact> functions;
    std::size_t compiledUnits = 0;
    std::vector<FailedUnit> failedUnits;
    /// What the figures leave out or rest on, in sentences.
    std::vector<std::string> notes;
    /// Whether an affected unit could not be compiled, or leaves decisions to the link.
    bool isPartial = false;

    /// The paths of the units' object files, where they were asked for. They last as long as `folder`.
    std::map<const Unit*, BeforeAndAfter<std::string>> objects;
    std::shared_ptr<const TemporaryFolder> folder;
};

/// The differences that matter: all promotions, and the other decisions where they are hot.
struct ImpactSum {
    /// By `OptimizationKind`: those that only the build after makes, and those that only the build before
    /// does.
    std::array<std::size_t, optimizationKindCount> lost{};
    std::array<std::size_t, optimizationKindCount> extra{};
    /// Functions with code in both builds that are in the hot section only after.
    std::size_t notInHotSection = 0;
    /// In bytes, of the functions that differ.
    BeforeAndAfter<std::uint64_t> size;

    void add(const FunctionImpact& function);
};

ImpactSum sumOf(const Impact& impact);
/// "The stale profile loses 41 inlined hot calls and 6 promotions." More sentences may follow.
std::string describeImpact(const Impact& impact);
/// What was compiled, and how much of it differs, in sentences.
std::string describeBuilds(const Impact& impact);

/// "inline", "promote", "unroll" or "vectorize".
llvm::StringRef optimizationName(OptimizationKind kind);
/// For people: "644 bytes in the hot section, and 333 split off".
std::string describeCode(const FunctionCode& code);
/// For people: why one build makes the optimisation, or why it does not.
std::string describeReason(const ChangedOptimization& optimization, bool isAfter);

} // namespace pgolens
