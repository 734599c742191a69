#include "core/match/sample/Salvage.h"

#include "core/match/Alignment.h"
#include "core/match/CodeFacts.h"
#include "core/match/sample/CallOrder.h"
#include "core/match/sample/SampleCode.h"
#include "core/support/Demangle.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/Demangle/Demangle.h>

#include <set>

namespace pgolens {
namespace {

using Calls = CallList<SampleLocation, Name>;
using Pairs = std::map<SampleLocation, SampleLocation>;

/// A function's profile, as far as the matcher looks at it.
struct Recorded {
    std::uint64_t checksum = 0;
    std::size_t bodySize = 0;
    /// A callee that has only an MD5 name is empty here, and equals none.
    Calls calls;
};

/// `isFlattened` is false for a record that is read as it is, where a callee that is both called and inlined
/// counts twice.
Recorded recordedOf(const FlatFunction& function, bool isFlattened) {
    Recorded recorded = {function.checksum};
    for (const FlatLine& line : function.lines) {
        std::size_t callees = 0;
        Name callee;
        for (const FlatTarget& target : line.targets)
            if (target.isCalled || target.isInlined) {
                callees += !isFlattened && target.isCalled && target.isInlined ? 2 : 1;
                callee = target.symbol.name;
            }
        if (line.targets.empty() || line.count > 0 || callees > 0)
            ++recorded.bodySize;
        if (callees > 0 && !isNegative(line.location))
            recorded.calls.emplace_back(line.location, callees == 1 ? callee : indirectCallee());
    }
    return recorded;
}

Calls callsAmong(llvm::ArrayRef<Anchor> anchors) {
    Calls calls;
    for (const Anchor& anchor : anchors)
        if (!anchor.callee.empty())
            calls.emplace_back(anchor.location, anchor.callee);
    return calls;
}

/// Aligned calls go to their partners, and what lies between them shifts along.
LocationMap shiftBetween(llvm::ArrayRef<Anchor> anchors, const Pairs& aligned) {
    LocationMap map;
    std::uint32_t shift = 0;
    const auto move = [&](SampleLocation from, SampleLocation to) {
        // As in LLVM, a location that was moved once stays there.
        if (from != to)
            map.moved.try_emplace(from, to);
    };
    const auto moveAlong = [&](SampleLocation from) {
        move(from, {from.offset + shift, from.discriminator});
    };
    std::vector<SampleLocation> between;
    for (const Anchor& anchor : anchors) {
        const auto partner = aligned.find(anchor.location);
        if (partner == aligned.end()) {
            moveAlong(anchor.location);
            between.push_back(anchor.location);
            continue;
        }
        move(anchor.location, partner->second);
        shift = partner->second.offset - anchor.location.offset;
        llvm::for_each(llvm::ArrayRef(between).take_back(between.size() / 2), moveAlong);
        between.clear();
    }
    return map;
}

/// The profile's call sites that have a call of the same name under `map`.
std::set<SampleLocation> agreeingSites(llvm::ArrayRef<Anchor> anchors, const Calls& recorded,
                                       const LocationMap& map) {
    std::set<SampleLocation> agreeing;
    for (const Anchor& anchor : anchors) {
        const SampleLocation location = map(anchor.location);
        const auto call = std::ranges::lower_bound(recorded, location, {}, &Calls::value_type::first);
        if (!anchor.callee.empty() && call != recorded.end() && *call == std::pair(location, anchor.callee))
            agreeing.insert(location);
    }
    return agreeing;
}

/// Empty for a name that is not mangled.
std::string baseNameOf(Name symbol) {
    const std::string text = symbol.str();
    llvm::ItaniumPartialDemangler demangler;
    if (text.size() > longestMangledName || demangler.partialDemangle(text.c_str()))
        return {};
    const std::unique_ptr<char, decltype(&std::free)> name(demangler.getFunctionBaseName(nullptr, nullptr),
                                                           std::free);
    return name ? name.get() : "";
}

class UnitSalvager {
public:
    UnitSalvager(const Unit& unit, const SampleIndex& index)
        : unit_(unit), index_(index), profile_(index.profile()) {
        result_.movesLocations = loaderFlag(unit, "salvage-stale-profile").value_or(profile_.isProbeBased);
        result_.findsRenames = loaderFlag(unit, "salvage-unused-profile").value_or(profile_.isProbeBased);
        for (const ProbeDescriptor& descriptor : unit.probeDescriptors)
            result_.checksums.try_emplace(descriptor.guid, descriptor.checksum);
        loadRecords();
        if (!result_.findsRenames || !result_.movesLocations || profile_.hasMd5Names)
            return;
        for (const std::shared_ptr<const Definition>& function : unit.functions.definitions()) {
            const Name name = calleeNameOf(function->summary().name, profile_);
            if (!loaded(sampleNameOf(function->summary(), profile_).guid()) && !index.lists(name.guid()))
                newFunctions_[name] = function.get();
        }
    }

    Salvage run() && {
        // Bodies are quickest to decode in the order in which they are stored.
        for (const std::shared_ptr<const Definition>& function : unit_.functions.definitions())
            if (function->summary().takesProfile &&
                loaded(sampleNameOf(function->summary(), profile_).guid()))
                function->function();
        for (const Definition* function : callersFirst(unit_))
            if (function->summary().takesProfile)
                salvage(*function);
        return std::move(result_);
    }

private:
    /// An extended-binary reader loads only the records of the functions that the unit defines or declares.
    void loadRecords() {
        std::vector<const SampleRecord*> records;
        llvm::DenseSet<const SampleRecord*> seen;
        const auto add = [&](Name symbol, SuffixPolicy policy) {
            const Name name = canonicalName(symbol, policy, profile_);
            symbols_.insert(symbol);
            symbols_.insert(name);
            if (const SampleRecord* record = index_.outOfLine(index_.recordedAs(name));
                record && seen.insert(record).second)
                records.push_back(record);
        };
        for (const FunctionSummary& function : unit_.functions.summaries())
            add(function.name, function.suffixPolicy);
        for (const Name declaration : unit_.declarations)
            add(declaration, SuffixPolicy::All);
        if (profile_.loadsOnDemand && !profile_.isContextSensitive)
            ownFlat_.emplace(profile_, records);
    }

    const FlatFunction* loaded(Guid guid) const {
        const FlatFunction* function = (ownFlat_ ? *ownFlat_ : index_.flat()).find(guid);
        return function && function->hasRecord ? function : nullptr;
    }

    std::optional<Recorded> recordedUnder(Name oldName) const {
        if (const FlatFunction* function = loaded(oldName.guid()))
            return recordedOf(*function, true);
        const SampleRecord* record = index_.outOfLine(oldName.guid());
        if (!record || !loaderFlag(unit_, "load-func-profile-for-cg-matching").value_or(true))
            return std::nullopt;
        Recorded recorded = recordedOf(FlatProfile(profile_, record).functions().front(), false);
        recorded.bodySize = record->body.size();
        return recorded;
    }

    std::optional<std::uint64_t> checksumOf(const FunctionHead& function) const {
        const auto found = result_.checksums.find(sampleNameOf(function, profile_).guid());
        return found == result_.checksums.end() ? std::nullopt : std::optional(found->second);
    }

    void salvage(const Definition& definition) {
        const FunctionSummary& function = definition.summary();
        const Name key = calleeNameOf(function.name, profile_);
        std::optional<Recorded> recorded;
        if (const FlatFunction* own = loaded(sampleNameOf(function, profile_).guid()))
            recorded = recordedOf(*own, true);
        else if (const auto renamed = result_.renames.find(key); renamed != result_.renames.end())
            recorded = recordedUnder(renamed->second);
        if (!recorded)
            return;

        const std::vector<Anchor> anchors = anchorsOf(definition.function(), profile_);
        const Calls calls = callsAmong(anchors);
        const bool mayHaveMoved = !profile_.isProbeBased ||
                                  (function.linkage != Linkage::AvailableExternally &&
                                   checksumOf(function).value_or(recorded->checksum) != recorded->checksum);

        if (mayHaveMoved && calls.size() + recorded->calls.size() > mostAlignedCalls)
            result_.unaligned.insert(key.guid());
        LocationMap map;
        if (!calls.empty() && !recorded->calls.empty() && (mayHaveMoved || !newFunctions_.empty()) &&
            std::max(calls.size(), recorded->calls.size()) <= mostCalls_) {
            const Pairs aligned = align(calls, recorded->calls, true);
            if (mayHaveMoved)
                map = shiftBetween(anchors, aligned);
        }

        const std::set<SampleLocation> before = agreeingSites(anchors, recorded->calls, {});
        const std::set<SampleLocation> after =
            result_.movesLocations ? agreeingSites(anchors, recorded->calls, map) : before;
        for (const auto& [location, callee] : recorded->calls) {
            const AnchorState fitting =
                before.contains(location) ? AnchorState::Matched : AnchorState::Recovered;
            result_.anchors[key.guid()].try_emplace(
                location, after.contains(location) ? fitting : AnchorState::Mismatched);
        }
        if (!map.moved.empty())
            result_.maps.try_emplace(key.guid(), std::move(map));
    }

    Pairs align(const Calls& calls, const Calls& recorded, bool seeksRenames) {
        return alignCalls(calls, recorded, [&](Name callee, Name oldName) {
            if (callee == oldName)
                return true;
            const Definition* function = newFunctions_.lookup(callee);
            if (!function || symbols_.contains(oldName))
                return false;
            if (const auto known = verdicts_.find({function, oldName}); known != verdicts_.end())
                return known->second;
            if (!seeksRenames)
                return false;
            const bool isRename = looksRenamed(function->function(), oldName);
            verdicts_[{function, oldName}] = isRename;
            if (isRename)
                result_.renames[callee] = oldName;
            return isRename;
        });
    }

    bool looksRenamed(const Function& function, Name oldName) {
        if (const std::string baseName = baseNameOf(function.name);
            !baseName.empty() && baseName == baseNameOf(oldName))
            return true;
        if (function.blocks.size() < leastRenamedSize_)
            return false;
        const std::optional<Recorded> recorded = recordedUnder(oldName);
        if (!recorded || recorded->bodySize < leastRenamedSize_)
            return false;
        if (profile_.isProbeBased && checksumOf(function) == recorded->checksum)
            return true;
        const Calls calls = callsAmong(anchorsOf(function, profile_));
        if (std::min(calls.size(), recorded->calls.size()) < leastRenamedCalls_)
            return false;
        const float similarity = static_cast<float>(align(calls, recorded->calls, false).size()) /
                                 static_cast<float>(recorded->calls.size());
        return similarity * 100 > static_cast<float>(leastSimilarity_);
    }

    const Unit& unit_;
    const SampleIndex& index_;
    const SampleProfile& profile_;
    const double mostCalls_ = loaderNumber(unit_, "salvage-stale-profile-max-callsites", mostAlignedCalls);
    const double leastRenamedSize_ = loaderNumber(unit_, "min-func-count-for-cg-matching", 5);
    const double leastRenamedCalls_ = loaderNumber(unit_, "min-call-count-for-cg-matching", 3);
    const double leastSimilarity_ = loaderNumber(unit_, "func-profile-similarity-threshold", 80);

    std::optional<FlatProfile> ownFlat_;
    llvm::DenseSet<Name> symbols_;
    /// Those that the profile does not know at all.
    llvm::DenseMap<Name, const Definition*> newFunctions_;
    llvm::DenseMap<std::pair<const Definition*, Name>, bool> verdicts_;
    Salvage result_;
};

} // namespace

Salvage runSalvage(const Unit& unit, const SampleIndex& index) {
    return UnitSalvager(unit, index).run();
}

} // namespace pgolens
