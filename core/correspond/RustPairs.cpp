// A Rust symbol holds a hash of its crate's build, so a new version renames every function. Its path stays,
// but legacy symbols give one path to all instances of a generic, and the two manglings spell paths
// differently. So each function gets several keys, from strict to lax, and two functions pair when a key is
// theirs alone: in the whole program, or among the callees or callers of a pair. Every pair thus narrows the
// choice for its neighbours, and the pairing spreads along the call graph from the functions that are not
// generic. A laxer key is tried in the whole program only when that has come to rest.

#include "core/correspond/RustPairs.h"

#include "core/support/Demangle.h"
#include "core/support/RustNames.h"

#include <llvm/ADT/Hashing.h>
#include <llvm/Support/Path.h>

#include <array>
#include <map>
#include <set>

namespace pgolens {
namespace {

/// What two functions have in common. The source is a function's text, or else its file and line.
enum Key : std::uint8_t {
    PathSourceAndBody,
    SourceAndBody,
    PathAndSource,
    Source,
    PathAndControlFlow,
    Path,
    /// Too lax for the whole program: all implementations of a trait's method share it.
    Item,
    KeyCount,
};

struct Evidence {
    double confidence = 0;
    const char* text = "";
};
/// Only an unchanged function is certain. A lone instance of a generic may have changed its types.
constexpr std::array<Evidence, KeyCount> evidenceOf = {{{1, "the same Rust path and code"},
                                                        {0.99, "the same Rust source and code"},
                                                        {0.98, "the same Rust path and source"},
                                                        {0.95, "the same Rust source"},
                                                        {0.98, "the same Rust path and control flow"},
                                                        {0.95, "the same Rust path"},
                                                        {0.8, "the same Rust item"}}};

struct Candidate {
    const SourceFunction* node = nullptr;
    /// 0 where what the key needs is unknown.
    std::array<std::size_t, KeyCount> keys{};
    bool isPaired = false;
};
using Candidates = std::vector<Candidate*>;

Candidate candidateOf(const SourceFunction& node) {
    const llvm::StringRef symbol = splitKey(node.name.text()).symbol;
    const llvm::hash_code path = llvm::hash_value(rustPath(symbol));
    const llvm::hash_code item = llvm::hash_value(rustItem(symbol));
    Candidate candidate{&node};
    candidate.keys[PathAndControlFlow] =
        node.hash == 0 ? 0 : std::size_t{llvm::hash_combine(path, node.hash)};
    candidate.keys[Path] = path;
    candidate.keys[Item] = item;
    const Scope* scope = scopeOf(node);
    if (!scope)
        return candidate;
    const llvm::hash_code source =
        scope->textHash != 0
            ? llvm::hash_combine(item, scope->textHash)
            : llvm::hash_combine(item, llvm::sys::path::filename(scope->file.text()), scope->line);
    candidate.keys[PathAndSource] = llvm::hash_combine(path, source);
    candidate.keys[Source] = source;
    if (node.definition()) {
        llvm::hash_code body = llvm::hash_value(node.hash);
        for (const Instruction& instruction : node.host->instructions)
            body = llvm::hash_combine(body, instruction.shape, instruction.detail);
        candidate.keys[PathSourceAndBody] = llvm::hash_combine(path, source, body);
        candidate.keys[SourceAndBody] = llvm::hash_combine(source, body);
    }
    return candidate;
}

/// The Rust functions of one revision that the other lacks.
class Side {
public:
    Side(const SourceGraph& own, const SourceGraph& other) {
        for (const SourceFunction& node : own.all())
            if (!other.find(node.guid) && node.name.text().size() <= longestMangledName &&
                isRustSymbol(splitKey(node.name.text()).symbol))
                all_.push_back(&candidates_.try_emplace(node.guid, candidateOf(node)).first->second);
    }

    const Candidates& all() const { return all_; }

    Candidates callersOf(const SourceFunction& function) {
        Candidates callers;
        for (const Guid caller : function.callers)
            if (Candidate* candidate = find(caller))
                callers.push_back(candidate);
        return callers;
    }

    /// For each item that the function calls, the callees at each place, in source order. Paired ones are
    /// among them, since they hold the others' places.
    std::map<std::size_t, std::vector<Candidates>> calleesOf(const SourceFunction& function) {
        std::map<std::size_t, std::map<CallPlace, Candidates>> byPlace;
        for (const SourceCall& call : function.calls)
            if (Candidate* callee = find(call.callee))
                byPlace[callee->keys[Item]][call.place].push_back(callee);
        std::map<std::size_t, std::vector<Candidates>> callees;
        for (const auto& [item, places] : byPlace)
            llvm::append_range(callees[item], llvm::make_second_range(places));
        return callees;
    }

private:
    Candidate* find(Guid guid) {
        const auto found = candidates_.find(guid);
        return found == candidates_.end() ? nullptr : &found->second;
    }

    std::unordered_map<Guid, Candidate> candidates_;
    Candidates all_;
};

class Pairing {
public:
    Pairing(const SourceGraph& before, const SourceGraph& after)
        : before_(before, after), after_(after, before) {
        if (before_.all().empty() || after_.all().empty())
            return;
        for (const SourceFunction& node : before.all())
            if (const SourceFunction* same = after.find(node.guid))
                known_.emplace_back(&node, same);
        for (const Key key :
             {PathSourceAndBody, SourceAndBody, PathAndSource, Source, PathAndControlFlow, Path})
            // Each pair that is found may leave a single namesake on both sides.
            for (std::size_t found = SIZE_MAX; found != pairs_.size();) {
                found = pairs_.size();
                pairUnique(before_.all(), after_.all(), key, "");
                spread(key);
            }
        spread(Item);
    }

    std::vector<RustPair> take() { return std::move(pairs_); }

private:
    void pairUnique(const Candidates& before, const Candidates& after, Key key, const char* place) {
        std::unordered_map<std::size_t, std::array<std::set<Candidate*>, 2>> holders;
        for (const auto [side, candidates] : llvm::enumerate(std::array{&before, &after}))
            for (Candidate* candidate : *candidates)
                if (!candidate->isPaired && candidate->keys[key] != 0)
                    holders[candidate->keys[key]][side].insert(candidate);
        for (Candidate* old : before) {
            const auto found = old->isPaired ? holders.end() : holders.find(old->keys[key]);
            if (found == holders.end() || found->second[0].size() != 1 || found->second[1].size() != 1)
                continue;
            Candidate* current = *found->second[1].begin();
            old->isPaired = current->isPaired = true;
            pairs_.push_back({old->node, current->node, evidenceOf[key].confidence,
                              std::string(evidenceOf[key].text) + place});
            known_.emplace_back(old->node, current->node);
        }
    }

    /// Tries the keys up to `laxest`.
    void pairAmong(const Candidates& before, const Candidates& after, Key laxest, const char* place) {
        const auto isFree = [](const Candidate* candidate) { return !candidate->isPaired; };
        for (std::uint8_t key = 0;
             key <= laxest && llvm::any_of(before, isFree) && llvm::any_of(after, isFree); ++key)
            pairUnique(before, after, static_cast<Key>(key), place);
    }

    void pairCallees(const SourceFunction& before, const SourceFunction& after, Key laxest) {
        const auto today = after_.calleesOf(after);
        for (const auto& [item, oldPlaces] : before_.calleesOf(before)) {
            const auto found = today.find(item);
            if (found == today.end())
                continue;
            // The place of a call says more than a body does, which many instances share.
            if (oldPlaces.size() == found->second.size())
                for (const auto [old, current] : llvm::zip_equal(oldPlaces, found->second))
                    pairAmong(old, current, std::max(laxest, Source), ", called at the same place");
            std::array<Candidates, 2> anywhere;
            for (const auto [side, places] : llvm::enumerate(std::array{&oldPlaces, &found->second}))
                for (const Candidates& callees : *places)
                    llvm::append_range(anywhere[side], callees);
            pairAmong(anywhere[0], anywhere[1], laxest, ", with the same caller");
        }
    }

    /// Goes through all known pairs, also those that it finds itself.
    void spread(Key laxest) {
        // NOLINTNEXTLINE(modernize-loop-convert): the list grows on the way.
        for (std::size_t next = 0; next < known_.size(); ++next) {
            const auto [before, after] = known_[next];
            pairCallees(*before, *after, laxest);
            pairAmong(before_.callersOf(*before), after_.callersOf(*after), std::min(laxest, Path),
                      ", with the same callee");
        }
    }

    Side before_;
    Side after_;
    std::vector<std::pair<const SourceFunction*, const SourceFunction*>> known_;
    std::vector<RustPair> pairs_;
};

} // namespace

std::vector<RustPair> pairRustFunctions(const SourceGraph& before, const SourceGraph& after) {
    return Pairing(before, after).take();
}

} // namespace pgolens
