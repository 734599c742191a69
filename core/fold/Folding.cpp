#include "core/fold/Folding.h"

#include "core/fold/GroupDescriber.h"
#include "core/fold/InstructionProfiles.h"
#include "core/fold/Linkage.h"
#include "core/fold/Twins.h"
#include "core/support/Format.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ProfileSummaryInfo.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/StructuralHash.h>
#include <llvm/ProfileData/InstrProf.h>
#include <llvm/Transforms/Utils/FunctionComparator.h>

#include <deque>

namespace pgolens {
namespace {

struct Candidate;

/// Twins are equal under it.
struct CodeOrder {
    llvm::GlobalNumberState* globals = nullptr;
    bool operator()(const Candidate* left, const Candidate* right) const;
};
using CodeIndex = std::multiset<Candidate*, CodeOrder>;

/// Code that may have a twin, and the functions that it stands for so far.
struct Candidate {
    /// Null once the code is folded away.
    llvm::Function* function = nullptr;
    llvm::stable_hash hash = 0;
    Traits traits;
    HiddenProfile hidden;
    /// One profile for each member. The first is `function` itself, unless that is private shared code.
    std::vector<FoldMember> members;
    std::vector<FunctionProfile> profiles;
    /// The instructions of the thunks that stand in for members.
    std::uint64_t thunkSize = 0;
    std::optional<CodeIndex::iterator> entry;
};

bool CodeOrder::operator()(const Candidate* left, const Candidate* right) const {
    if (const auto order = std::tie(left->hash, left->traits) <=> std::tie(right->hash, right->traits);
        order != 0)
        return order < 0;
    return llvm::FunctionComparator(left->function, right->function, globals).compare() < 0;
}

Guid targetGuid(const llvm::Function& function) {
    return guidOf(llvm::getIRPGOFuncName(function));
}

class Folder {
public:
    Folder(llvm::Module& module, const FoldOptions& options)
        : module_(module), options_(options), summary_(module), rules_(module), describer_(module),
          hasCounts_(llvm::any_of(module, [](const llvm::Function& each) { return each.hasProfileData(); })) {
    }

    std::vector<FoldGroup> run() {
        collectCandidates();
        // Folding callees can make their callers identical, which puts those on the list again.
        while (!pending_.empty())
            foldRound();
        for (const Candidate& candidate : candidates_)
            if (candidate.function)
                putProfileBack(candidate);
        retargetValueProfiles();
        return describeGroups();
    }

private:
    void collectCandidates() {
        std::vector<std::pair<llvm::Function*, llvm::stable_hash>> hashed;
        std::unordered_map<llvm::stable_hash, unsigned> frequency;
        for (llvm::Function& function : module_)
            if (mayBeFolded(function) && !options_.keptApart.contains(printable(function.getName())))
                ++frequency[hashed.emplace_back(&function, llvm::StructuralHash(function)).second];

        const llvm::TargetLibraryInfoImpl library(module_.getTargetTriple());
        for (const auto& [function, hash] : hashed) {
            if (frequency[hash] == 1)
                continue;
            FunctionProfile profile =
                FunctionProfile::of(*function, llvm::TargetLibraryInfo(library, function));
            profile.fromLoader = addedByLoader(*function, profile);
            const FoldMember member{printable(function->getName()), FoldMethod::Kept, profile.entryCount};
            candidates_.push_back(
                {function, hash, traitsOf(*function), HiddenProfile(*function), {member}, {profile}});
            byFunction_[function] = &candidates_.back();
            pending_.insert(&candidates_.back());
        }
        // Only now, since a callee's `cold` has a say in its callers' block counts.
        for (const Candidate& candidate : candidates_)
            candidate.profiles.front().fromLoader.removeFrom(*candidate.function);
    }

    Temperature addedByLoader(const llvm::Function& function, const FunctionProfile& profile) const {
        const Temperature now = Temperature::of(function);
        if (options_.sourceTemperatures) {
            const Temperature before = options_.sourceTemperatures->lookup(function.getName());
            return {now.cold && !before.cold, now.inlineHint && !before.inlineHint};
        }
        const bool ranRarely = !summary_.hasProfileSummary() || summary_.isColdCount(profile.maxBlockCount());
        return {now.cold && profile.entryCount && ranRarely, now.inlineHint && hasCounts_};
    }

    void foldRound() {
        const auto round = pending_.takeVector();
        for (Candidate* candidate : round)
            if (candidate->function)
                candidate->entry = index_.insert(candidate);
        llvm::DenseSet<const Candidate*> seen;
        for (Candidate* candidate : round) {
            if (!candidate->entry || seen.contains(candidate))
                continue;
            std::vector<llvm::Function*> twins;
            for (const Candidate* twin : llvm::make_range(index_.equal_range(candidate))) {
                twins.push_back(twin->function);
                seen.insert(twin);
            }
            if (twins.size() > 1)
                carryOut(rules_.plan(std::move(twins)));
        }
    }

    void carryOut(const FoldPlan& plan) {
        if (plan.retirements.empty())
            return;
        Candidate& host = *byFunction_.lookup(plan.kept ? plan.kept : plan.retirements.front().function);
        reconsider(host);
        // Before any change: the index must never hold code that differs from what it was sorted by.
        for (const Retirement& retirement : plan.retirements) {
            reconsider(*byFunction_.lookup(retirement.function));
            reconsiderUsers(*retirement.function);
            if (retirement.function != host.function)
                keepCommonAssumptions(*host.function, *retirement.function);
        }
        if (!plan.kept) {
            host.function = &moveCodeOut(*host.function);
            byFunction_[host.function] = &host;
        }
        for (const Retirement& retirement : plan.retirements)
            absorb(host, retirement);
    }

    void absorb(Candidate& host, const Retirement& retirement) {
        Candidate& twin = *byFunction_.lookup(retirement.function);
        byFunction_.erase(retirement.function);
        if (retirement.yieldsAddress)
            newTargets_[targetGuid(*retirement.function)] = targetGuid(*host.function);
        retire(retirement, *host.function);
        if (retirement.method == FoldMethod::Thunk) {
            twin.thunkSize += retirement.function->getInstructionCount();
            twin.profiles.front().fromLoader.addTo(*retirement.function);
        }
        if (twin.members.front().method == FoldMethod::Kept)
            twin.members.front().method = retirement.method;
        if (&twin == &host)
            return;
        twin.function = nullptr;
        host.thunkSize += twin.thunkSize;
        std::ranges::move(twin.members, std::back_inserter(host.members));
        std::ranges::move(twin.profiles, std::back_inserter(host.profiles));
    }

    void reconsider(Candidate& candidate) {
        if (candidate.entry)
            index_.erase(*std::exchange(candidate.entry, std::nullopt));
        pending_.insert(&candidate);
    }

    void reconsiderUsers(const llvm::Value& value) {
        for (const llvm::User* user : value.users()) {
            if (const auto* instruction = llvm::dyn_cast<llvm::Instruction>(user)) {
                if (Candidate* candidate = byFunction_.lookup(instruction->getFunction()))
                    reconsider(*candidate);
            } else if (!llvm::isa<llvm::GlobalValue>(user)) {
                reconsiderUsers(*user);
            }
        }
    }

    void putProfileBack(const Candidate& candidate) {
        candidate.hidden.restore();
        if (candidate.members.size() == 1)
            candidate.profiles.front().fromLoader.addTo(*candidate.function);
        else
            writeSum(*candidate.function, candidate.profiles, summary_);
    }

    /// Indirect calls that reached a function which gave up its address now reach the shared code.
    void retargetValueProfiles() {
        for (llvm::Function& function : module_) {
            for (llvm::Instruction& instruction : llvm::instructions(function)) {
                const InstructionProfile given = readProfile(instruction);
                if (given.valueKind != ValueKind::IndirectCall)
                    continue;
                InstructionProfile moved = given;
                for (ValueCount& target : moved.values)
                    target.value = finalTarget(target.value);
                if (moved != given)
                    writeProfile(instruction, sumOf(moved));
            }
        }
    }

    Guid finalTarget(Guid target) const {
        // Bounded, since functions without names share one GUID.
        for (std::size_t steps = newTargets_.size(); steps > 0 && newTargets_.contains(target); --steps)
            target = newTargets_.at(target);
        return target;
    }

    std::vector<FoldGroup> describeGroups() {
        std::vector<FoldGroup> groups;
        for (const Candidate& candidate : candidates_) {
            if (!candidate.function || candidate.members.size() == 1)
                continue;
            FoldGroup group{.unit = module_.getSourceFileName(), .members = candidate.members};
            group.size = candidate.function->getInstructionCount();
            const std::uint64_t removed = group.size * (group.members.size() - 1);
            group.saved = removed - std::min(removed, candidate.thunkSize);
            if (const auto count = candidate.function->getEntryCount(/*AllowSynthetic=*/true))
                group.entryCount = count->getCount();
            describer_.describe(group, *candidate.function, candidate.profiles,
                                options_.describeInstructions);
            groups.push_back(std::move(group));
        }
        return groups;
    }

    llvm::Module& module_;
    const FoldOptions& options_;
    llvm::ProfileSummaryInfo summary_;
    LinkageRules rules_;
    GroupDescriber describer_;
    bool hasCounts_;

    std::deque<Candidate> candidates_;
    llvm::DenseMap<const llvm::Function*, Candidate*> byFunction_;
    llvm::GlobalNumberState globals_;
    CodeIndex index_{CodeOrder{&globals_}};
    llvm::SetVector<Candidate*> pending_;
    std::unordered_map<Guid, Guid> newTargets_;
};

} // namespace

Temperatures temperaturesOf(const llvm::Module& module) {
    Temperatures temperatures;
    for (const llvm::Function& function : module)
        temperatures[function.getName()] = Temperature::of(function);
    return temperatures;
}

std::vector<FoldGroup> foldIdenticalFunctions(llvm::Module& module, const FoldOptions& options) {
    return Folder(module, options).run();
}

} // namespace pgolens
