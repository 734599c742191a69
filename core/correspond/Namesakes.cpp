#include "core/correspond/Namesakes.h"

#include "core/correspond/Alignment.h"
#include "core/correspond/SourcePoints.h"
#include "core/support/Demangle.h"
#include "core/support/GuidMap.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/TinyPtrVector.h>

#include <algorithm>
#include <array>
#include <functional>
#include <mutex>

namespace pgolens {
namespace {

/// Below this, two bodies are not one function, however unlike their namesakes they are.
constexpr double leastLikeness = 0.6;
/// By how much a body must fit better than the namesake's to overrule a name that a programmer chose.
constexpr double marginOverName = 0.3;
/// A token that more functions have points to none of them. This also keeps the search linear.
constexpr std::size_t mostHoldersOfToken = 12;
constexpr std::size_t mostCandidates = 8;
/// How many functions are followed from one, as from `std::sort` to the lambda that it was given.
constexpr std::size_t mostFollowedFunctions = 48;

/// The demangled name without the numbers that the compiler gives to lambdas and unnamed types; 0 for a name
/// that has none.
std::uint64_t unnumberedName(Name symbol) {
    if (llvm::none_of(std::array{"$_", "Ul", "Ut", "closure", "NC"},
                      [&](llvm::StringRef hint) { return symbol.text().contains(hint); }))
        return 0;
    std::string name = demangle(symbol.text());
    // A legacy Rust symbol has the number only in its hash, which its demangled name lacks.
    bool isNumbered = llvm::StringRef(name).contains("{{closure}}");
    for (const llvm::StringRef mark : {"$_", "'lambda", "'unnamed", "{closure#"})
        for (std::size_t at = 0; (at = name.find(mark, at)) != std::string::npos; isNumbered = true) {
            at += mark.size();
            name.erase(at, llvm::StringRef(name).substr(at).take_while(llvm::isDigit).size());
        }
    return isNumbered ? Name(name).hash() : 0;
}

/// The functions of one revision whose names are in doubt.
class Suspects {
public:
    struct Suspect {
        const SourceFunction* function = nullptr;
        /// Sorted.
        std::vector<std::uint32_t> tokens;
    };

    Suspects(const SourceGraph& own, const SourceGraph& other, bool comparesSource)
        : graph_(own), comparesSource_(comparesSource) {
        std::vector<const SourceFunction*> pending;
        for (const SourceFunction& function : own.all())
            if (hasChanged(function, other.find(function.guid)))
                pending.push_back(&function);
        // An instance of a template for a lambda has changed with that lambda.
        while (!pending.empty()) {
            const SourceFunction* function = pending.back();
            pending.pop_back();
            if (!suspects_.try_emplace(function->guid, Suspect{function}).second || familyOf(*function) == 0)
                continue;
            for (const Guid caller : function->callers)
                if (familyOf(*own.find(caller)) != 0)
                    pending.push_back(own.find(caller));
        }
    }

    /// Adds what the other side suspects, since both functions of a name have to be compared.
    void join(const Suspects& others) {
        for (const Guid guid : llvm::make_first_range(others.suspects_))
            if (const SourceFunction* function = graph_.find(guid); function && function->host)
                suspects_.try_emplace(guid, Suspect{function});
    }

    void readBodies(const Job& job) {
        job.forEachRun(suspects_.size(), [this](std::size_t index) {
            Suspect& suspect = std::next(suspects_.begin(), static_cast<std::ptrdiff_t>(index))->second;
            suspect.tokens = tokensOf(*suspect.function);
        });
    }

    auto all() const { return llvm::make_second_range(suspects_); }
    const Suspect* find(Guid guid) const {
        const auto found = suspects_.find(guid);
        return found == suspects_.end() ? nullptr : &found->second;
    }

    std::uint64_t familyOf(const SourceFunction& function) const {
        const std::scoped_lock lock(familiesMutex_);
        const auto [entry, isNew] = families_.try_emplace(function.name);
        if (isNew)
            entry->second = unnumberedName(function.name);
        return entry->second;
    }

private:
    bool hasChanged(const SourceFunction& function, const SourceFunction* namesake) const {
        if (!function.definition())
            return function.host && familyOf(function) != 0;
        return !namesake || !namesake->definition() ||
               function.host.summary().digest(comparesSource_) !=
                   namesake->host.summary().digest(comparesSource_);
    }

    /// Its instructions, statements and callees, with those of the numbered functions that it leads to.
    std::vector<std::uint32_t> tokensOf(const SourceFunction& start) const {
        std::vector<std::uint32_t> tokens;
        llvm::SmallVector<const SourceFunction*> reached = {&start};
        for (std::size_t next = 0; next < reached.size(); ++next) {
            const SourceFunction& function = *reached[next];
            const std::shared_ptr<const Function> host =
                function.host ? function.host.definition->borrow() : nullptr;
            if (host)
                forEachInstruction(function, *host, /*withInlinees=*/true,
                                   [&](const Instruction& instruction) {
                                       tokens.push_back(instruction.detail);
                                       if (comparesSource_ && instruction.location)
                                           tokens.push_back((*host)[instruction.location].statementHash);
                                   });
            for (const Guid guid : calleesOf(function, host.get())) {
                const SourceFunction* callee = graph_.find(guid);
                if (!callee || familyOf(*callee) == 0)
                    tokens.push_back(static_cast<std::uint32_t>(guid));
                else if (familyOf(start) != 0 && reached.size() < mostFollowedFunctions &&
                         !llvm::is_contained(reached, callee))
                    reached.push_back(callee);
            }
        }
        llvm::sort(tokens);
        return tokens;
    }

    /// A call that an inlined lambda makes is its host's call too.
    static std::vector<Guid> calleesOf(const SourceFunction& function, const Function* host) {
        std::vector<Guid> callees;
        if (function.definition())
            for (const Site& site : host->sites)
                callees.push_back(sourceName(site.callee).guid());
        else
            for (const SourceCall& call : function.calls)
                callees.push_back(call.callee);
        return callees;
    }

    const SourceGraph& graph_;
    bool comparesSource_;
    llvm::MapVector<Guid, Suspect, GuidMap<unsigned>> suspects_;
    mutable std::mutex familiesMutex_;
    mutable llvm::DenseMap<Name, std::uint64_t> families_;
};

using Suspect = Suspects::Suspect;

/// Whether `from` calls `to`, itself or through one other function. Then `to` is a helper that was extracted.
bool delegates(const SourceGraph& graph, const SourceFunction* from, const SourceFunction& to) {
    const auto calls = [](const SourceFunction* caller, Guid callee) {
        return caller &&
               llvm::is_contained(llvm::map_range(caller->calls, std::mem_fn(&SourceCall::callee)), callee);
    };
    return from && (calls(from, to.guid) || llvm::any_of(from->calls, [&](const SourceCall& call) {
                        return calls(graph.find(call.callee), to.guid);
                    }));
}

class Search {
public:
    Search(const SourceGraph& before, const SourceGraph& after, bool comparesSource)
        : before_(before), after_(after), old_(before, after, comparesSource),
          today_(after, before, comparesSource) {
        old_.join(today_);
        today_.join(old_);
    }

    std::vector<BodyMatch> run(const Job& job) {
        if (llvm::none_of(old_.all(), [&](const Suspect& old) { return today_.find(old.function->guid); }))
            return {};
        old_.readBodies(job);
        today_.readBodies(job);
        for (const Suspect& suspect : today_.all())
            for (const std::uint64_t key : keysOf(suspect, today_))
                if (auto& holders = holders_[key]; holders.size() <= mostHoldersOfToken)
                    holders.push_back(&suspect);

        const auto suspects = llvm::to_vector(llvm::make_pointer_range(old_.all()));
        std::vector<std::vector<BodyMatch>> bySuspect(suspects.size());
        job.forEachRun(suspects.size(), [&](std::size_t index) {
            const Suspect& old = *suspects[index];
            for (const Suspect* candidate : candidatesFor(old))
                if (const double likeness = overlapOf(old.tokens, candidate->tokens);
                    overrulesNames(old, *candidate, likeness))
                    bySuspect[index].push_back({old.function, candidate->function, likeness});
        });
        std::vector<BodyMatch> matches;
        for (const std::vector<BodyMatch>& some : bySuspect)
            llvm::append_range(matches, some);
        std::ranges::stable_sort(matches, std::greater(), &BodyMatch::likeness);
        llvm::DenseSet<const SourceFunction*> taken;
        std::erase_if(matches, [&](const BodyMatch& match) {
            if (taken.contains(match.before) || taken.contains(match.after))
                return true;
            taken.insert_range(std::array{match.before, match.after});
            return false;
        });
        return matches;
    }

private:
    /// A numbered function can only be another of its family.
    static std::vector<std::uint64_t> keysOf(const Suspect& suspect, const Suspects& side) {
        const std::uint64_t family = side.familyOf(*suspect.function);
        std::vector<std::uint64_t> keys;
        keys.reserve(suspect.tokens.size());
        // The largest values are taken in LLVM's hash tables.
        for (const std::uint32_t token : suspect.tokens)
            keys.push_back(mixHash(family, token) >> 1);
        keys.erase(llvm::unique(keys), keys.end());
        return keys;
    }

    std::vector<const Suspect*> candidatesFor(const Suspect& old) const {
        llvm::MapVector<const Suspect*, unsigned> votes;
        for (const std::uint64_t key : keysOf(old, old_))
            if (const auto found = holders_.find(key);
                found != holders_.end() && found->second.size() <= mostHoldersOfToken)
                for (const Suspect* holder : found->second)
                    ++votes[holder];
        auto ranked = votes.takeVector();
        llvm::stable_sort(ranked,
                          [](const auto& left, const auto& right) { return left.second > right.second; });
        ranked.truncate(std::min(ranked.size(), mostCandidates));
        return {llvm::make_first_range(ranked).begin(), llvm::make_first_range(ranked).end()};
    }

    bool overrulesNames(const Suspect& old, const Suspect& today, double likeness) const {
        const Suspect* newNamesake = today_.find(old.function->guid);
        const Suspect* oldNamesake = old_.find(today.function->guid);
        if (likeness < leastLikeness || newNamesake == &today || (!newNamesake && !oldNamesake))
            return false;
        const double byName = std::max(newNamesake ? overlapOf(old.tokens, newNamesake->tokens) : 0,
                                       oldNamesake ? overlapOf(oldNamesake->tokens, today.tokens) : 0);
        if (old_.familyOf(*old.function) != 0)
            return likeness > byName;
        // Names that were swapped keep their calls to each other; otherwise such a call means that code
        // moved.
        const bool isSwap = newNamesake && oldNamesake &&
                            overlapOf(oldNamesake->tokens, newNamesake->tokens) >= leastLikeness;
        return likeness > byName + marginOverName &&
               (isSwap || (!delegates(after_, after_.find(old.function->guid), *today.function) &&
                           !delegates(before_, before_.find(today.function->guid), *old.function)));
    }

    const SourceGraph& before_;
    const SourceGraph& after_;
    Suspects old_;
    Suspects today_;
    llvm::DenseMap<std::uint64_t, llvm::TinyPtrVector<const Suspect*>> holders_;
};

} // namespace

std::vector<BodyMatch> findMisleadingNames(const SourceGraph& before, const SourceGraph& after,
                                           const Job& job) {
    return Search(before, after, before.hasSource() && after.hasSource()).run(job);
}

} // namespace pgolens
