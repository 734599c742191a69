#include "core/match/CodeFacts.h"
#include "core/match/Matchers.h"
#include "core/match/instr/FlowCounts.h"
#include "core/match/instr/RecordMatcher.h"
#include "core/support/Demangle.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <map>

namespace pgolens {
namespace {

/// Finds the key under which the loader finds a function's records.
class KeyFinder {
public:
    KeyFinder(const InstrRecords& records, const Remapping* remapping)
        : records_(records), remapping_(remapping) {
        for (std::size_t index = 0; remapping && index < records.size(); ++index) {
            const llvm::StringRef key = records.headline(index).key;
            if (const Class keyClass = classOf(key); keyClass.second != 0)
                remapped_.try_emplace(keyClass, key);
        }
    }

    /// Empty if there is no record.
    Name find(const FunctionHead& function) const {
        for (const Name key : {function.key, function.olderKey})
            if (!key.empty() && !records_.find(key.text()).empty())
                return key;
        const auto found = remapping_ ? remapped_.find(classOf(function.key.text())) : remapped_.end();
        return found == remapped_.end() ? Name() : Name(found->second);
    }

private:
    /// A key's file, which is never remapped, and the class of its symbol.
    using Class = std::pair<llvm::StringRef, std::uint64_t>;

    Class classOf(llvm::StringRef key) const {
        const KeyParts parts = splitKey(key);
        return {parts.file, remapping_->classOf(key.take_back(parts.symbol.size() + parts.suffix.size()))};
    }

    const InstrRecords& records_;
    const Remapping* remapping_;
    std::map<Class, llvm::StringRef> remapped_;
};

void browse(Match& match, Job& job) {
    const InstrProfile& profile = *match.profile->instr;
    const InstrRecords& records = recordsOf(*match.profile, match.kind);
    std::vector<std::size_t> indices;
    if (match.options.heaviest) {
        HeaviestRecords heaviest = heaviestRecords(records, *match.options.heaviest);
        indices = std::move(heaviest.indices);
        for (const std::size_t index : indices)
            heaviest.totalWeight -= std::min(heaviest.totalWeight, records.headline(index).weight);
        match.weights.add(State::Unknown, heaviest.totalWeight);
    } else {
        llvm::append_range(indices, llvm::seq(records.size()));
    }

    const llvm::StringRef reason = whyNotMatchable(match);
    const Name cause = reason.empty() ? noCodeCause() : Name(reason);
    const RecordMatcher matcher(profile, match.program.get());
    match.functions.resize(indices.size());
    job.forEach(indices.size(), [&](std::size_t index) {
        FunctionMatch function = matcher.alone(records.record(indices[index]), State::Unknown, cause);
        function.record = indices[index];
        match.functions[index] = std::make_shared<FunctionMatch>(std::move(function));
    });
}

/// How many units have one of these distinct functions.
std::size_t countCopies(const Program& program, llvm::ArrayRef<FunctionRef> variants) {
    llvm::SmallDenseSet<const Definition*> definitions;
    llvm::SmallDenseSet<Name> symbols;
    for (const FunctionRef variant : variants) {
        definitions.insert(variant.definition);
        symbols.insert(variant.summary().name);
    }
    std::size_t count = 0;
    for (const Name symbol : symbols)
        count += llvm::count_if(program.named(symbol),
                                [&](FunctionRef copy) { return definitions.contains(copy.definition); });
    return count;
}

/// Holds a record against the one of its function's distinct copies that fits best.
FunctionMatch matchVariants(const Match& match, const RecordMatcher& matcher, const InstrRecord& record,
                            llvm::ArrayRef<FunctionRef> variants) {
    constexpr std::array bestFirst = {Mismatch::None, Mismatch::ValueSiteCount, Mismatch::CounterCount,
                                      Mismatch::Hash};
    const auto rankOf = [&](FunctionRef copy) {
        return llvm::find(bestFirst, matcher.compare(record, copy.summary()));
    };
    const FunctionRef best = variants.size() == 1 ? variants.front() : std::ranges::min(variants, {}, rankOf);
    FunctionMatch function =
        match.options.isBrief ? matcher.judge(record, best) : matcher.match(record, best);
    if (variants.size() == 1 && function.state == State::Matched)
        return function;

    const InstrRecords& records = recordsOf(*match.profile, match.kind);
    const llvm::SmallVector<std::size_t, 1> siblings = records.find(record.key.text());
    const auto misfits = llvm::filter_to_vector(variants, [&](FunctionRef copy) {
        return llvm::none_of(siblings, [&](std::size_t index) {
            return hashFits(records.headline(index).hash, copy.summary(), matcher.profile());
        });
    });
    if (function.state == State::Matched && !misfits.empty())
        function.cause = Name(
            llvm::formatv("{0} in {1}, but {2} of its {3} copies, as in {4}, get no counts",
                          function.cause.text(), best.unit->name.text(), countCopies(*match.program, misfits),
                          countCopies(*match.program, variants), misfits.front().unit->name.text())
                .str());
    else if (function.mismatch == Mismatch::Hash && misfits.empty())
        function.cause = Name("it is of another version of the function; a second record of this name fits");
    return function;
}

} // namespace

void matchInstr(Match& match, Job& job) {
    if (!match.program || !whyNotMatchable(*match.profile, match.kind).empty())
        return browse(match, job);
    const InstrRecords& records = recordsOf(*match.profile, match.kind);
    const llvm::ArrayRef<FunctionRef> functions = match.program->distinct();

    const KeyFinder keyFinder(records, match.options.remapping.get());
    std::vector<Name> keys(functions.size());
    job.forEach(functions.size(),
                [&](std::size_t index) { keys[index] = keyFinder.find(functions[index].summary()); });

    llvm::DenseMap<Name, llvm::SmallVector<FunctionRef, 1>> copies;
    llvm::DenseMap<Name, FunctionRef> skipped;
    llvm::DenseSet<Name> unprofiledKeys;
    std::vector<FunctionRef> unprofiled;
    for (const auto [function, key] : llvm::zip(functions, keys)) {
        const FunctionHead& head = function.summary();
        if (!key.empty() && head.takesProfile)
            copies[key].push_back(function);
        else if (!key.empty())
            skipped.try_emplace(key, function);
        // Such a copy is there to be inlined, and its definition is elsewhere. Nor does a function lack a
        // profile if it cannot have one, as for the front end those of system headers.
        else if (head.linkage != Linkage::AvailableExternally && head.takesProfile &&
                 unprofiledKeys.insert(head.key).second)
            unprofiled.push_back(function);
    }

    const RecordMatcher matcher(*match.profile->instr, match.program.get(), match.options.isBrief);
    const OrphanFinder orphans(*match.program);
    const auto matchRecord = [&](std::size_t index) {
        const InstrRecord record = records.record(index);
        FunctionMatch function;
        if (const auto found = copies.find(record.key); found != copies.end()) {
            function = matchVariants(match, matcher, record, found->second);
        } else if (const FunctionRef code = skipped.lookup(record.key)) {
            function =
                matcher.alone(record, State::Stale, Name("the compiler loads no profile for this function"));
            function.position = startOf(code);
        } else {
            function = matcher.alone(record, State::Orphan, orphanSiteCause());
            orphans.explain(function);
        }
        function.record = index;
        return function;
    };
    match.functions.resize(records.size() + unprofiled.size());
    job.forEach(match.functions.size(), [&](std::size_t index) {
        const FunctionRef code = index < records.size() ? FunctionRef() : unprofiled[index - records.size()];
        match.functions[index] = std::make_shared<FunctionMatch>(
            !code                   ? matchRecord(index)
            : match.options.isBrief ? unprofiledFunction(code, code.summary().key)
                                    : unprofiledFunction(code, code->key, match.kind));
    });
}

} // namespace pgolens
