#include "core/repair/sample/NewCalls.h"

#include "core/infer/FlowEstimate.h"
#include "core/repair/sample/BodySamples.h"
#include "core/repair/sample/Tidy.h"
#include "core/support/Format.h"

namespace pgolens {
namespace {

/// About what the inliner takes without a profile.
constexpr std::size_t mostInlinedInstructions = 50;
/// A new function has no record, and the loader makes one of the instances that it does not inline.
constexpr std::size_t mostInstructionsOfNewFunction = 400;
constexpr unsigned deepestInlining = 4;

class Describer {
public:
    explicit Describer(const SampleMoves& moves) : moves_(moves), profile_(moves.profile()) {}

    /// Without `calls`, all calls of `function` are new.
    void describe(SampleRecord& record, const Function& function, llvm::ArrayRef<PlacedCall> calls,
                  unsigned depth) const {
        const std::vector<Place> places = placesOf(function, profile_);
        const std::vector<std::optional<std::uint64_t>> counts =
            blockSamplesOf(record, function, places, profile_);
        std::set<std::pair<SampleLocation, Guid>> described;
        for (const SampleRecord& inlinee : record.inlinees)
            described.emplace(inlinee.callSite, inlinee.function.guid);
        for (const BodySample& sample : record.body)
            for (const SymbolCount& target : sample.targets)
                described.emplace(sample.location, target.symbol.guid);

        for (const auto [index, place] :
             llvm::enumerate(llvm::make_filter_range(places, std::mem_fn(&Place::isCall)))) {
            const Outline* callee = moves_.revisions().after().find(sourceName(place.callee).guid());
            const std::uint64_t count = place.block ? counts[place.block.index()].value_or(0) : 0;
            if (count == 0 || place.kind != Place::Kind::Call || !callee ||
                (!calls.empty() && !calls[index].isNew) ||
                !described.emplace(place.location, moves_.symbolFor(*callee).guid).second)
                continue;
            const FunctionRef code = callee->definition();
            const std::size_t limit = moves_.revisions().renames().isNew(callee->guid)
                                          ? mostInstructionsOfNewFunction
                                          : mostInlinedInstructions;
            // With whole contexts, an inlined instance is a record of its own.
            if (!code || code->instructions.size() > limit || depth == deepestInlining ||
                profile_.isContextSensitive) {
                record.body.push_back({place.location, count, {{moves_.symbolFor(*callee), count}}});
                continue;
            }
            record.inlinees.push_back(instanceOf(*callee, count, depth + 1));
            record.inlinees.back().callSite = place.location;
            record.total = llvm::SaturatingAdd(record.total, record.inlinees.back().total);
        }
    }

private:
    SampleRecord instanceOf(const Outline& function, std::uint64_t entries, unsigned depth) const {
        const Function& code = *function.definition();
        SampleRecord record = {.function = moves_.symbolFor(function),
                               .checksum = profile_.isProbeBased ? code.hash : 0};
        // Unless the function has changed, it is taken to run as it did elsewhere.
        if (const FlatFunction* known = moves_.flat().find(record.function.guid);
            known && known->entries > 0 && moves_.moveOnto(record.function, function, {}).keepsLocations)
            for (const FlatLine& line : known->lines)
                record.body.push_back(
                    {line.location, toCount(static_cast<double>(std::max(line.count, line.inlinedEntries)) *
                                            shareOf(entries, known->entries))});
        completeBody(record, code, profile_, entries);
        for (const BodySample& line : record.body)
            record.total = llvm::SaturatingAdd(record.total, line.count);
        describe(record, code, {}, depth);
        tidy(record);
        return record;
    }

    const SampleMoves& moves_;
    const SampleProfile& profile_;
};

} // namespace

void describeNewCalls(SampleRecord& record, const SampleMove& move, const SampleMoves& moves) {
    if (!move.pairing || llvm::none_of(move.calls.calls, std::mem_fn(&PlacedCall::isNew)))
        return;
    Describer(moves).describe(record, *move.after, move.calls.calls, 0);
    tidy(record);
}

} // namespace pgolens
