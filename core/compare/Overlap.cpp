#include "core/compare/Overlap.h"

#include "core/match/memory/Contexts.h"
#include "core/profile/SampleSum.h"

#include <cmath>
#include <map>

namespace pgolens {
namespace {

double ratio(double part, double whole) {
    return whole == 0 ? 0 : part / whole;
}

/// The overlap of two distributions: the sum of the lesser shares.
struct CommonShare {
    std::array<double, 2> totals = {};
    double sum = 0;

    void add(double before, double after) {
        sum += std::min(ratio(before, totals[0]), ratio(after, totals[1]));
    }
    double result() const { return std::min(sum, 1.0); }
};

class InstrOverlap {
public:
    InstrOverlap(const InstrRecords& before, const InstrRecords& after) {
        addTotals(before, 0);
        addTotals(after, 1);
        for (std::size_t index = 0; index < after.size(); ++index) {
            const InstrHeadline headline = after.headline(index);
            if (const std::optional<std::size_t> partner = findRecord(before, headline.key, headline.hash);
                partner && headline.weight != 0)
                addPair(before.record(*partner), after.record(index));
        }
    }

    Overlap result() const {
        Overlap overlap{counters_.result(), counters_.result()};
        for (const auto [result, values] : llvm::zip(overlap.values, values_))
            if (values.totals[0] != 0 && values.totals[1] != 0)
                result = values.result();
        return overlap;
    }

private:
    void addTotals(const InstrRecords& records, std::size_t side) {
        for (std::size_t index = 0; index < records.size(); ++index) {
            const InstrRecord record = records.record(index);
            counters_.totals[side] += weightOfCounters(record.counters);
            for (const auto [sites, values] : llvm::zip(record.valueSites, values_))
                for (const ValueSite& site : sites)
                    for (const ValueCount& value : site)
                        values.totals[side] += value.count;
        }
    }

    void addPair(InstrRecord before, InstrRecord after) {
        if (!haveSameShape(before, after) || isHotnessMark(before.counters.front()))
            return;
        for (const auto [earlier, later] : llvm::zip(before.counters, after.counters))
            counters_.add(earlier, later);
        for (std::size_t kind = 0; kind < valueKindCount; ++kind)
            for (const auto [earlier, later] : llvm::zip(before.valueSites[kind], after.valueSites[kind]))
                addSite(earlier, later, values_[kind]);
    }

    static void addSite(ValueSite& before, ValueSite& after, CommonShare& values) {
        std::ranges::stable_sort(before, {}, &ValueCount::value);
        std::ranges::stable_sort(after, {}, &ValueCount::value);
        auto earlier = before.begin();
        for (const ValueCount& later : after) {
            earlier = std::ranges::lower_bound(earlier, before.end(), later.value, {}, &ValueCount::value);
            if (earlier != before.end() && earlier->value == later.value)
                values.add((earlier++)->count, later.count);
        }
    }

    CommonShare counters_;
    std::array<CommonShare, valueKindCount> values_;
};

/// The sum of the counts, which a record's own total need not be.
double samplesOf(const SampleRecord& record) {
    double sum = 0;
    for (const BodySample& line : record.body)
        sum += line.count;
    for (const SampleRecord& inlinee : record.inlinees)
        sum += samplesOf(inlinee);
    return sum;
}

/// The sum of the lesser counts, and of the lesser shares, over the lines that both instances have.
void addCommonLines(const SampleRecord& before, const SampleRecord& after, double& counts,
                    CommonShare& shares) {
    for (const BodySample& line : after.body) {
        const auto partner = std::ranges::lower_bound(before.body, line.location, {}, &BodySample::location);
        if (partner == before.body.end() || partner->location != line.location)
            continue;
        counts += std::min(partner->count, line.count);
        shares.add(partner->count, line.count);
    }
    for (const SampleRecord& inlinee : after.inlinees)
        for (const SampleRecord& partner :
             std::ranges::equal_range(before.inlinees, inlinee.callSite, {}, &SampleRecord::callSite))
            if (partner.function == inlinee.function)
                addCommonLines(partner, inlinee, counts, shares);
}

Overlap overlapOf(const SampleProfile& before, const SampleProfile& after) {
    std::map<ContextKey, const SampleRecord*> earlier;
    std::array<double, 2> totals = {};
    for (const SampleRecord& record : before.records) {
        earlier.emplace(contextKeyOf(record), &record);
        totals[0] += samplesOf(record);
    }
    for (const SampleRecord& record : after.records)
        totals[1] += samplesOf(record);

    double common = 0;
    double similarity = 0;
    for (const SampleRecord& record : after.records) {
        const auto partner = earlier.find(contextKeyOf(record));
        if (partner == earlier.end())
            continue;
        CommonShare inside{{samplesOf(*partner->second), samplesOf(record)}};
        addCommonLines(*partner->second, record, common, inside);
        // LLVM takes half the distance between the two distributions, which is 1/2 if one of them is empty.
        const double likeness = (inside.totals[0] == 0) != (inside.totals[1] == 0) ? 0.5 : inside.result();
        const double shareBefore = ratio(inside.totals[0], totals[0]);
        const double shareAfter = ratio(inside.totals[1], totals[1]);
        similarity += likeness * (1 - std::abs(shareBefore - shareAfter)) * (shareBefore + shareAfter) / 2;
    }
    return {ratio(common, totals[0] + totals[1] - common), std::min(similarity, 1.0)};
}

Overlap overlapOf(const MemProfile& before, const MemProfile& after) {
    std::map<std::uint64_t, std::array<double, 2>> contexts;
    CommonShare bytes;
    for (const auto [side, profile] : llvm::enumerate(std::array{&before, &after}))
        for (const AllocationMatch& context : contextsOf(*profile, {})) {
            contexts[context.id][side] = context.info[MemField::TotalSize];
            bytes.totals[side] += context.info[MemField::TotalSize];
        }
    for (const auto& [earlier, later] : llvm::make_second_range(contexts))
        bytes.add(earlier, later);
    return {bytes.result(), bytes.result()};
}

} // namespace

Overlap overlapOf(const Profile& before, const Profile& after, ProfileKind kind) {
    switch (traitsOf(kind).records) {
    case RecordType::Counters:
        return InstrOverlap(recordsOf(before, kind), recordsOf(after, kind)).result();
    case RecordType::Samples:
        return overlapOf(*before.sample, *after.sample);
    case RecordType::Allocations:
        return overlapOf(*before.memory, *after.memory);
    }
    llvm_unreachable("unknown type of record");
}

} // namespace pgolens
