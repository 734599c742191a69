#include "tests/support/RandomProfiles.h"

#include "core/profile/SampleSum.h"

#include <random>

namespace pgolens::test {
namespace {

constexpr unsigned functionCount = 12;

class Generator {
public:
    explicit Generator(unsigned seed) : random_(seed) {}

    InstrProfile instr() {
        InstrProfile profile;
        std::vector<InstrRecord> plain;
        std::vector<InstrRecord> contextSensitive;
        for (unsigned function = 0; function < functionCount; ++function) {
            plain.push_back(instrRecord(function, 100 + function));
            if (below(4) == 0)
                plain.push_back(instrRecord(function, 200 + function));
            if (function == 0 || below(3) == 0)
                contextSensitive.push_back(instrRecord(function, (1ULL << 60) + function));
        }
        profile.records = makeInstrRecords(std::move(plain));
        profile.csRecords = makeInstrRecords(std::move(contextSensitive));
        profile.vtableNames = {Name("_ZTV1A"), Name("_ZTV1B"), Name("_ZTV1C")};
        return profile;
    }

    SampleProfile sample(ProfileKind kind) {
        SampleProfile profile{.isProbeBased = kind != ProfileKind::Sample,
                              .isContextSensitive = kind == ProfileKind::Cs,
                              .loadsOnDemand = true,
                              .hasNameTable = true};
        for (const unsigned function : some(functionCount))
            for (const unsigned caller : profile.isContextSensitive ? some(3) : std::vector{0U}) {
                SampleRecord record = sampleRecord(function, profile, profile.isContextSensitive ? 0 : 2);
                record.head = below(50);
                for (unsigned frame = 0; frame < caller; ++frame)
                    record.callers.push_back({Symbol::of(nameOf(frame)), {caller, 0}});
                profile.records.push_back(std::move(record));
            }
        std::ranges::sort(profile.records, contextBefore);
        return profile;
    }

    MemProfile memory() {
        MemProfile profile{.schema = (1U << memFieldCount) - 1};
        for (const unsigned function : some(functionCount)) {
            MemRecord& record = profile.records.emplace_back();
            record.function = nameOf(function).guid();
            for (const unsigned caller : some(4)) {
                Allocation allocation{{{record.function, 1, 2}, {nameOf(caller).guid(), caller, 3}}};
                for (std::uint64_t& field : llvm::drop_end(allocation.info.fields, 2))
                    field = 1 + below(1000);
                record.allocations.push_back(allocation);
                record.callSites.push_back({{{record.function, 5 + caller, 1}}, {nameOf(below(5)).guid()}});
            }
        }
        std::ranges::sort(profile.records, {}, &MemRecord::function);
        return profile;
    }

private:
    static Name nameOf(unsigned function) {
        return Name((function % 3 == 0 ? "local" : "_Z1f") + std::to_string(function));
    }

    unsigned below(unsigned limit) { return random_() % limit; }

    /// At least one of the numbers below `limit`, in order.
    std::vector<unsigned> some(unsigned limit) {
        const unsigned certain = below(limit);
        std::vector<unsigned> numbers;
        for (unsigned number = 0; number < limit; ++number)
            if (number == certain || below(3) != 0)
                numbers.push_back(number);
        return numbers;
    }

    InstrRecord instrRecord(unsigned function, std::uint64_t hash) {
        InstrRecord record{nameOf(function), hash};
        for (unsigned counter = 0; counter <= function; ++counter)
            record.counters.push_back(below(1000));
        const std::array<std::array<std::uint64_t, 3>, valueKindCount> values = {
            {{nameOf(1).guid(), nameOf(2).guid(), nameOf(3).guid()},
             {8, 16, 33},
             {guidOf("_ZTV1A"), guidOf("_ZTV1B"), guidOf("_ZTV1C")}}};
        for (std::size_t kind = 0; kind < valueKindCount; ++kind)
            for (std::size_t index = 0; index < (function + kind) % 3; ++index) {
                ValueSite& site = record.valueSites[kind].emplace_back();
                for (const unsigned value : some(3))
                    site.push_back({values[kind][value], 1 + below(500)});
                std::ranges::stable_sort(site, std::greater(), &ValueCount::count);
            }
        return record;
    }

    SampleRecord sampleRecord(unsigned function, const SampleProfile& profile, unsigned depth) {
        SampleRecord record{.function = Symbol::of(nameOf(function)),
                            .checksum = profile.isProbeBased ? 1000 + function : 0};
        for (const unsigned offset : some(6)) {
            BodySample line{{offset + 1, profile.isProbeBased ? 0 : offset % 2}, below(1000)};
            for (const unsigned target : offset % 3 == 0 ? some(3) : std::vector<unsigned>())
                line.targets.push_back({Symbol::of(nameOf(target)), 1 + below(100)});
            sortByCount(line.targets);
            record.total += line.count;
            record.body.push_back(std::move(line));
        }
        for (const unsigned callee : depth > 0 ? some(3) : std::vector<unsigned>()) {
            record.inlinees.push_back(sampleRecord(callee, profile, depth - 1));
            record.inlinees.back().callSite = {10 + callee / 2, 0};
            record.total += record.inlinees.back().total;
        }
        std::ranges::sort(record.inlinees, callSiteBefore);
        return record;
    }

    std::mt19937 random_;
};

std::vector<InstrRecord> sortedRecords(const Profile& profile) {
    std::vector<InstrRecord> all;
    for (const ProfileKind kind : {ProfileKind::Instr, ProfileKind::CsInstr})
        for (std::size_t index = 0; index < recordsOf(profile, kind).size(); ++index)
            all.push_back(recordsOf(profile, kind).record(index));
    std::ranges::sort(all, {}, [](const InstrRecord& record) { return std::pair(record.key, record.hash); });
    for (InstrRecord& record : all)
        for (std::vector<ValueSite>& sites : record.valueSites)
            for (ValueSite& site : sites)
                std::ranges::sort(site, {}, &ValueCount::value);
    return all;
}

std::uint64_t sumOfCounts(llvm::ArrayRef<SampleRecord> records) {
    std::uint64_t sum = 0;
    for (const SampleRecord& record : records) {
        sum += record.head + sumOfCounts(record.inlinees);
        for (const BodySample& line : record.body) {
            sum += line.count;
            for (const SymbolCount& target : line.targets)
                sum += target.count;
        }
    }
    return sum;
}

} // namespace

Profile randomProfile(ProfileKind kind, unsigned seed) {
    Generator generator(seed);
    Profile profile;
    if (isSampleKind(kind))
        profile.sample = std::make_shared<SampleProfile>(generator.sample(kind));
    else if (kind == ProfileKind::MemProf)
        profile.memory = std::make_shared<MemProfile>(generator.memory());
    else
        profile.instr = std::make_shared<InstrProfile>(generator.instr());
    return profile;
}

std::uint64_t sumOfCounts(const Profile& profile) {
    std::uint64_t sum = profile.sample ? sumOfCounts(profile.sample->records) : 0;
    for (const InstrRecord& record : sortedRecords(profile)) {
        sum += weightOfCounters(record.counters);
        for (const std::vector<ValueSite>& sites : record.valueSites)
            for (const ValueSite& site : sites)
                for (const ValueCount& value : site)
                    sum += value.count;
    }
    if (profile.memory)
        for (const MemRecord& record : profile.memory->records)
            for (const Allocation& allocation : record.allocations)
                sum += allocation.info[MemField::TotalSize];
    return sum;
}

bool haveSameContent(const Profile& one, const Profile& other) {
    if (one.kinds() != other.kinds() || sortedRecords(one) != sortedRecords(other))
        return false;
    return (!one.sample || one.sample->records == other.sample->records) &&
           (!one.memory || one.memory->records == other.memory->records);
}

} // namespace pgolens::test
