// A decision is known by its function, its kind, its callee and its place in the source. Inlining can copy a
// call or a loop, and the decision counts as made if it is made for any copy in that function.

#include "core/impact/BuildComparison.h"

#include "core/impact/SourceNames.h"

#include <llvm/ADT/DenseSet.h>

namespace pgolens {
namespace {

struct Subject {
    OptimizationKind kind;
    std::uint32_t line;
    std::uint32_t column;
    Name file;
    Name callee;

    auto operator<=>(const Subject&) const = default;
};

/// All that one build decided about one subject in one function.
struct Outcome {
    /// The index of the first record that makes it.
    std::optional<std::size_t> madeAt;
    std::optional<std::uint64_t> count;
    llvm::StringRef reason;

    void add(const OptimizationRecord& record, std::size_t index) {
        if (record.isMade && !madeAt)
            *this = {index};
        if (madeAt && !record.isMade)
            return;
        // A later pass knows more than an earlier one, and the hottest copy matters most.
        if (record.count >= count)
            reason = record.reason;
        // Each copy of a call is inlined or promoted once, but the compiler comes back to loops and to calls
        // that it has refused.
        count = record.isMade && !record.callee.empty() && count
                    ? llvm::SaturatingAdd(*count, record.count.value_or(0))
                    : std::max(count, record.count);
    }
};

/// One build's records, indexed.
class BuildDecisions {
public:
    /// For each function that holds a copy of some code: the index of the record by which it came there, and
    /// the function that it started from.
    using Holders = std::map<Name, std::pair<std::size_t, Name>>;

    BuildDecisions(const CompiledUnit& build, const CountScale& scale, const llvm::DenseSet<Name>& defined,
                   SourceNames& names)
        : scale_(scale) {
        for (const auto& [index, record] : llvm::enumerate(build.records)) {
            Position place = record.position;
            place.file = names.spellingOf(place.file);
            Outcome& outcome = outcomes_[{record.kind, place.line, place.column, place.file, record.callee}]
                                        [record.function];
            outcome.add(record, index);
            if (record.kind != OptimizationKind::Inline || !record.isMade)
                continue;
            inlinings_[record.callee].emplace_back(record.function, index);
            if (!record.count)
                outcome.count = std::max(outcome.count, scale.samplesAt(place));
        }
        llvm::DenseSet<std::uint64_t> taken;
        for (const FunctionSymbol& symbol : build.symbols)
            if (defined.contains(symbol.name))
                taken.insert(symbol.address);
        // The others at those addresses are aliases, as a constructor has.
        for (const FunctionSymbol& symbol : build.symbols)
            if (defined.contains(symbol.name) || taken.insert(symbol.address).second)
                code_[symbol.name] = symbol.code;
    }

    const std::map<Subject, std::map<Name, Outcome>>& outcomes() const { return outcomes_; }
    const std::map<Name, FunctionCode>& code() const { return code_; }

    bool isHot(const Outcome& outcome) const { return scale_.isHot(outcome.count.value_or(0)); }

    /// Null if nothing is recorded.
    const Outcome* find(const Subject& subject, Name function) const {
        const auto everywhere = outcomes_.find(subject);
        if (everywhere == outcomes_.end())
            return nullptr;
        const auto found = everywhere->second.find(function);
        return found == everywhere->second.end() ? nullptr : &found->second;
    }

    /// Directly or not.
    bool inlines(Name callee, Name caller) {
        const auto [entry, isNew] = holdersOfFunction_.try_emplace(callee);
        if (isNew)
            entry->second = spread({{callee, {0, callee}}});
        return entry->second.contains(caller);
    }

    /// The functions in which the decision is made, and those into which they are inlined afterwards.
    const Holders& holdersOf(const Subject& subject) {
        const auto [entry, isNew] = holdersOfDecision_.try_emplace(subject);
        if (const auto everywhere = outcomes_.find(subject); isNew && everywhere != outcomes_.end()) {
            for (const auto& [function, outcome] : everywhere->second)
                if (outcome.madeAt)
                    entry->second[function] = {*outcome.madeAt, function};
            entry->second = spread(std::move(entry->second));
        }
        return entry->second;
    }

private:
    Holders spread(Holders holders) const {
        auto pending = llvm::to_vector(llvm::make_first_range(std::as_const(holders)));
        while (!pending.empty()) {
            const Name callee = pending.pop_back_val();
            const auto [since, origin] = holders[callee];
            const auto callers = inlinings_.find(callee);
            if (callers == inlinings_.end())
                continue;
            for (const auto& [caller, index] : callers->second)
                if (const auto known = holders.find(caller);
                    index >= since && (known == holders.end() || index < known->second.first)) {
                    holders[caller] = {index, origin};
                    pending.push_back(caller);
                }
        }
        return holders;
    }

    const CountScale& scale_;
    std::map<Subject, std::map<Name, Outcome>> outcomes_;
    /// By callee: each caller, with the index of the record.
    llvm::DenseMap<Name, std::vector<std::pair<Name, std::size_t>>> inlinings_;
    std::map<Name, FunctionCode> code_;
    std::map<Name, Holders> holdersOfFunction_;
    std::map<Subject, Holders> holdersOfDecision_;
};

/// For a decision that only `maker` has recorded in `function`: the function in which `other` makes it for
/// the same code. Empty if there is none.
Name whereElse(const Subject& subject, Name function, BuildDecisions& maker, BuildDecisions& other) {
    const BuildDecisions::Holders& holders = other.holdersOf(subject);
    // It was made in a callee, which was then inlined.
    if (const auto inherited = holders.find(function); inherited != holders.end())
        return inherited->second.second;
    const bool isGone = !other.code().empty() && !other.code().contains(function);
    const bool isHot = maker.isHot(*maker.find(subject, function));
    for (const auto& [holder, source] : holders) {
        // It stays in a callee that only `maker` inlines.
        if (maker.inlines(holder, function) && !other.inlines(holder, function))
            return holder;
        // It has gone to a caller, and with it the weight.
        if (other.inlines(function, holder) &&
            (isGone || (!maker.inlines(function, holder) &&
                        (!isHot || other.isHot(*other.find(subject, source.second))))))
            return holder;
    }
    return {};
}

/// Adds what `maker` makes and `other` does not. `isLost` says that `maker` is the build after.
void addOptimizations(std::map<Name, FunctionImpact>& functions, BuildDecisions& maker, BuildDecisions& other,
                      bool isLost) {
    for (const auto& [subject, byFunction] : maker.outcomes()) {
        for (const auto& [function, made] : byFunction) {
            const Outcome* refusal = other.find(subject, function);
            if (!made.madeAt || (refusal && refusal->madeAt))
                continue;
            // A target that cannot be found has no name.
            if (!refusal && subject.kind == OptimizationKind::Promote)
                refusal = other.find({subject.kind, subject.line, subject.column, subject.file}, function);
            const Outcome missed = refusal ? *refusal : Outcome();
            const bool takesOwnCount = isLost ? made.count.has_value() : !missed.count;
            functions[function].optimizations.push_back(
                {.kind = subject.kind,
                 .callee = subject.callee,
                 .position = {.file = subject.file, .line = subject.line, .column = subject.column},
                 .isLost = isLost,
                 .count = (takesOwnCount ? made : missed).count.value_or(0),
                 .isHot = takesOwnCount ? maker.isHot(made) : other.isHot(missed),
                 .reason = {(isLost ? missed : made).reason.str(), (isLost ? made : missed).reason.str()},
                 .elsewhere = refusal ? Name() : whereElse(subject, function, maker, other)});
        }
    }
}

} // namespace

CountScale::CountScale(const Match& match) : hotThreshold_(hotThreshold(*match.profile, match.kind)) {
    if (!match.traits().isSampled)
        return;
    for (const std::shared_ptr<const FunctionMatch>& function : match.functions)
        for (const SiteMatch& site : function->sites) {
            std::uint64_t& count = calls_[{site.position.line, site.position.column, site.position.file}];
            count = std::max(count, site.count);
        }
}

std::optional<std::uint64_t> CountScale::samplesAt(const Position& call) const {
    const auto found = calls_.find({call.line, call.column, call.file});
    return found == calls_.end() ? std::nullopt : std::optional(found->second);
}

std::vector<FunctionImpact> compareBuilds(const Unit& unit, const BeforeAndAfter<CompiledUnit>& builds,
                                          const BeforeAndAfter<CountScale>& scales) {
    llvm::DenseSet<Name> defined;
    for (const Function& function : unit.functions)
        defined.insert(function.name);
    SourceNames names(unit);
    BuildDecisions before(builds.before, scales.before, defined, names);
    BuildDecisions after(builds.after, scales.after, defined, names);
    std::map<Name, FunctionImpact> functions;
    addOptimizations(functions, after, before, /*isLost=*/true);
    addOptimizations(functions, before, after, /*isLost=*/false);
    for (const auto& [name, code] : before.code())
        functions[name].code.before = code;
    for (const auto& [name, code] : after.code())
        functions[name].code.after = code;

    std::vector<FunctionImpact> changed;
    for (auto& [name, function] : functions) {
        function.name = name;
        function.unit = &unit;
        function.isLeftToLink = builds.after.object.empty();
        if (!function.optimizations.empty() || function.code.before != function.code.after)
            changed.push_back(std::move(function));
    }
    return changed;
}

} // namespace pgolens
