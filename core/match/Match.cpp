#include "core/match/Match.h"

#include "core/match/Matchers.h"
#include "core/profile/IndexVersion.h"

namespace pgolens {

void SalvageEffect::add(std::uint64_t weight, bool asGiven, bool withoutSalvage, bool withSalvage) {
    if (asGiven && !withoutSalvage)
        saved = llvm::SaturatingAdd(saved, weight);
    if (asGiven != withSalvage) {
        std::uint64_t& change = asGiven ? wouldLose : wouldSave;
        change = llvm::SaturatingAdd(change, weight);
    }
}

llvm::StringRef whyNotMatchable(const Profile& profile, ProfileKind kind) {
    if (!traitsOf(kind).countsBlocks || !profile.instr)
        return {};
    if (profile.instr->isFrontEnd && profile.indexVersion != 0 && profile.indexVersion < oldestIndexVersion)
        return "the front end had other counters and hashes when this version of the index was current, "
               "before clang 12";
    if (profile.instr->entryOnly)
        return "a function-entry coverage profile says only which functions ran, and the compiler does not "
               "optimise with it";
    return {};
}

namespace {

/// The remapping file that the commands of all units name; null if they differ, or if clang would refuse it.
std::shared_ptr<const Remapping> remappingOf(const Program& program) {
    const auto rules = llvm::map_range(program.units(), [](const std::shared_ptr<const Unit>& unit) {
        return llvm::StringRef(unit->build.remapping);
    });
    if (rules.empty() || (*rules.begin()).empty() || !llvm::all_equal(rules))
        return nullptr;
    return llvm::expectedToOptional(Remapping::parse(*rules.begin(), {})).value_or(nullptr);
}

} // namespace

llvm::StringRef whyNotMatchable(const Match& match) {
    const llvm::StringRef reason = whyNotMatchable(*match.profile, match.kind);
    return reason.empty() ? match.options.whyUnchecked : reason;
}

Match matchProfile(std::shared_ptr<const Profile> profile, ProfileKind kind,
                   std::shared_ptr<const Program> program, const MatchOptions& options, Job& job) {
    Match match = {kind, std::move(profile), std::move(program), options};
    if (!options.remapping && match.program)
        match.options.remapping = remappingOf(*match.program);
    switch (match.traits().records) {
    case RecordType::Counters:
        if (match.profile->instr)
            matchInstr(match, job);
        break;
    case RecordType::Samples:
        if (match.profile->sample)
            matchSamples(match, job);
        break;
    case RecordType::Allocations:
        if (match.profile->memory)
            matchMemory(match, job);
        break;
    }
    if (job.isCancelled()) {
        match.functions.clear();
        match.allocations.clear();
    }
    for (const std::shared_ptr<const FunctionMatch>& function : match.functions) {
        match.weights += function->weights;
        // Until core/repair says otherwise, all of it passes through. Nobody else has the function yet.
        std::const_pointer_cast<FunctionMatch>(function)->repair = {function->weights.total()};
    }
    match.repair = {match.weights.total()};
    return match;
}

FunctionIndex::FunctionIndex(const Match& match) {
    functions_.reserve(match.functions.size());
    for (const auto [index, function] : llvm::enumerate(match.functions)) {
        const Guid symbol = function->code ? function->code.summary().name.guid() : 0;
        const Guid key = function->code ? function->code.summary().key.guid() : 0;
        for (const Guid guid : {function->guid, symbol, key}) {
            if (guid == 0)
                continue;
            FunctionId& known = functions_[guid];
            if (!known || match[known].weights.total() < function->weights.total())
                known = FunctionId(index);
        }
    }
}

FunctionId FunctionIndex::find(Guid guid) const {
    const auto found = functions_.find(guid);
    return found == functions_.end() ? FunctionId() : found->second;
}

std::string labelOf(Name name, Guid guid) {
    return name.empty() ? "GUID " + std::to_string(guid) : name.str();
}

} // namespace pgolens
