#pragma once

#include "core/match/sample/Salvage.h"
#include "core/match/sample/SampleCode.h"

namespace pgolens {

/// Under which settings of LLVM's salvage the compiler uses something.
struct Use {
    bool asGiven = false;
    bool withoutSalvage = false;
    bool withSalvage = false;

    static Use always() { return {true, true, true}; }
    Use operator&(Use other) const {
        return {asGiven && other.asGiven, withoutSalvage && other.withoutSalvage,
                withSalvage && other.withSalvage};
    }
    Use operator|(Use other) const {
        return {asGiven || other.asGiven, withoutSalvage || other.withoutSalvage,
                withSalvage || other.withSalvage};
    }
};

/// Why the loader does not read samples, gravest first.
enum class Miss : std::uint8_t {
    /// The whole record is refused, as for a wrong checksum.
    Refused,
    NoCode,
    OtherCallee,
    NoCall,
    /// The instance was inlined at a call site that does not fit.
    Caller,
    /// The function lacks the attribute `use-sample-profile`.
    Attribute,

    // No build of the same source has a place for the rest, so they are no drift, and count as used.
    /// The function's first line, where the machine code has its prologue.
    Prologue,
    /// Line 0, or a line before the function's first.
    NoLine,
    /// The instance was inlined at a call with `NoLine`.
    LinelessCaller,
    Unsampled,
};

/// What the compiler makes of one `FlatLine`.
struct LineFit {
    Use samples;
    /// Whether an instruction or probe takes the samples as given, and if not, why.
    bool isRead = false;
    Miss miss = Miss::NoCode;
    /// Whether the code calls each of the line's targets there.
    llvm::SmallVector<Use, 1> targets;
    /// The code that it lands on, preferably a call.
    std::optional<Place> place;
};

/// A function's samples, held against one body.
struct BodyFit {
    /// None for a body that is only inlined.
    FunctionRef code;
    bool hasWrongChecksum = false;
    /// The code has another name, and LLVM's salvage pairs the two.
    bool isRenamed = false;
    /// LLVM's salvage was not reproduced for it.
    bool hasTooManyCalls = false;
    /// By `FlatFunction::lines`.
    std::vector<LineFit> lines;
    std::uint64_t usedWeight = 0;
    /// The heaviest sample of each block.
    std::vector<std::uint64_t> blockCounts;
    /// The code's calls on which no call of the profile lands.
    std::vector<SiteMatch> otherCalls;
};

class BodyFitter {
public:
    /// `salvage` is that of the unit that has the body.
    BodyFitter(const SampleIndex& index, const Salvage& salvage, bool listsOtherCalls)
        : index_(index), salvage_(salvage), listsOtherCalls_(listsOtherCalls) {}

    BodyFit fitDefinition(const FlatFunction& samples, FunctionRef code) const;
    /// `places` are those of a function that the unit has only inlined.
    BodyFit fitInlined(const FlatFunction& samples, llvm::ArrayRef<Place> places) const;

private:
    void fit(BodyFit& result, const FlatFunction& samples, llvm::ArrayRef<Place> places) const;
    void land(BodyFit& result, const FlatFunction& samples, llvm::ArrayRef<Place> places,
              const LocationMap& map, Use use) const;
    void landPlace(LineFit& fit, const FlatLine& line, const Place& place, bool trustsLocation,
                   Use use) const;
    Use agreement(const Place& place, Guid target) const;

    const SampleIndex& index_;
    const Salvage& salvage_;
    bool listsOtherCalls_;
};

} // namespace pgolens
