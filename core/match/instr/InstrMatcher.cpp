#include "core/match/CodeFacts.h"
#include "core/match/Matchers.h"
#include "core/match/instr/FlowCounts.h"
#include "core/match/instr/RecordMatcher.h"
#include "core/support/Demangle.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/Sequence.h>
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
    Name find(const Function& function) const {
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

/// Holds a record against the copy of its function that fits best.
FunctionMatch matchCopies(const RecordMatcher& matcher, const InstrRecords& records,
                          const InstrRecord& record, llvm::ArrayRef<FunctionRef> copies) {
    constexpr std::array bestFirst = {Mismatch::None, Mismatch::ValueSiteCount, Mismatch::CounterCount,
                                      Mismatch::Hash};
    const auto rankOf = [&](FunctionRef copy) {
        return llvm::find(bestFirst, matcher.compare(record, *copy));
    };
    const FunctionRef best = copies.size() == 1 ? copies.front() : std::ranges::min(copies, {}, rankOf);
    FunctionMatch function = matcher.match(record, best);
    if (copies.size() == 1 && function.state == State::Matched)
        return function;

    const llvm::SmallVector<std::size_t, 1> siblings = records.find(record.key.text());
    const auto hasRecord = [&](FunctionRef copy) {
        return llvm::any_of(siblings, [&](std::size_t index) {
            return hashFits(records.headline(index).hash, *copy, matcher.profile());
        });
    };
    if (function.state == State::Matched) {
        const std::size_t misfits = copies.size() - llvm::count_if(copies, hasRecord);
        if (misfits > 0)
            function.cause =
                Name(llvm::formatv("{0} in {1}, but {2} of its {3} copies, as in {4}, get no counts",
                                   function.cause.text(), best.unit->name.text(), misfits, copies.size(),
                                   llvm::find_if_not(copies, hasRecord)->unit->name.text())
                         .str());
    } else if (function.mismatch == Mismatch::Hash && llvm::all_of(copies, hasRecord)) {
        function.cause = Name("it is of another version of the function; a second record of this name fits");
    }
    return function;
}

} // namespace

void matchInstr(Match& match, Job& job) {
    if (!match.program || !whyNotMatchable(*match.profile, match.kind).empty())
        return browse(match, job);
    const InstrRecords& records = recordsOf(*match.profile, match.kind);
    const llvm::ArrayRef<FunctionRef> functions = match.program->functions();

    const KeyFinder keyFinder(records, match.options.remapping.get());
    std::vector<Name> keys(functions.size());
    job.forEach(functions.size(),
                [&](std::size_t index) { keys[index] = keyFinder.find(*functions[index]); });

    llvm::DenseMap<Name, llvm::SmallVector<FunctionRef, 1>> copies;
    llvm::DenseMap<Name, FunctionRef> skipped;
    llvm::DenseSet<Name> unprofiledKeys;
    std::vector<FunctionRef> unprofiled;
    for (const auto [function, key] : llvm::zip(functions, keys)) {
        if (!key.empty() && function->takesProfile)
            copies[key].push_back(function);
        else if (!key.empty())
            skipped.try_emplace(key, function);
        // Such a copy is there to be inlined, and its definition is elsewhere. Nor does a function lack a
        // profile if it cannot have one, as for the front end those of system headers.
        else if (function->linkage != Linkage::AvailableExternally && function->takesProfile &&
                 unprofiledKeys.insert(function->key).second)
            unprofiled.push_back(function);
    }

    const RecordMatcher matcher(*match.profile->instr, match.program.get());
    const OrphanFinder orphans(*match.program);
    const auto matchRecord = [&](std::size_t index) {
        const InstrRecord record = records.record(index);
        FunctionMatch function;
        if (const auto found = copies.find(record.key); found != copies.end()) {
            function = matchCopies(matcher, records, record, found->second);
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
            code ? unprofiledFunction(code, code->key, match.kind) : matchRecord(index));
    });
}

} // namespace pgolens
