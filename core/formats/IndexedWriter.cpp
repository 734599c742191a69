#include "core/formats/Indexed.h"
#include "core/profile/CountSummary.h"

#include <llvm/ProfileData/InstrProf.h>
#include <llvm/ProfileData/ProfileCommon.h>
#include <llvm/Support/Endian.h>

#include <cassert>
#include <span>

namespace pgolens {
namespace {

using Summary = llvm::IndexedInstrProf::Summary;
constexpr std::size_t wordSize = sizeof(std::uint64_t);

static_assert(llvm::IndexedInstrProf::Version == newestIndexVersion,
              "a newer version may have another layout");

// The versions that added these parts.
constexpr unsigned withMemProf = 8;
constexpr unsigned withBinaryIds = 9;
constexpr unsigned withTraces = 10;
constexpr unsigned withBitmaps = 11;
constexpr unsigned withVTables = 12;

class Bytes {
public:
    std::size_t size() const { return bytes_.size(); }
    std::string take() { return std::move(bytes_); }

    void text(llvm::StringRef text) { bytes_.append(text.data(), text.size()); }
    void zeros(std::size_t count) { bytes_.append(count, '\0'); }
    /// Pads what was written since `start` to whole words.
    void pad(std::size_t start) { zeros(llvm::offsetToAlignment(size() - start, llvm::Align(wordSize))); }

    template <typename T>
    void add(T value) {
        const T little = llvm::support::endian::byte_swap(value, llvm::endianness::little);
        bytes_.append(reinterpret_cast<const char*>(&little), sizeof(T));
    }
    void word(std::uint64_t value) { add(value); }
    void words(llvm::ArrayRef<std::uint64_t> values) {
        for (const std::uint64_t value : values)
            word(value);
    }

    template <typename T>
    void patch(std::size_t offset, T value) {
        llvm::support::endian::write(&bytes_[offset], value, llvm::endianness::little);
    }
    void patchWords(std::size_t offset, llvm::ArrayRef<std::uint64_t> values) {
        for (const auto [index, value] : llvm::enumerate(values))
            patch(offset + index * wordSize, value);
    }

private:
    std::string bytes_;
};

struct Entry {
    Guid guid = 0;
    llvm::StringRef key;
    std::uint64_t hash = 0;
    const InstrRecords* layer = nullptr;
    std::size_t index = 0;
};

/// The plain summary, then that of the CS layer.
using Summaries = std::array<CountSummary, 2>;

void writeValueSites(Bytes& out, const InstrRecord& record) {
    constexpr std::size_t maxValues = INSTR_PROF_MAX_NUM_VAL_PER_SITE;
    const std::size_t start = out.size();
    out.add<std::uint32_t>(0);
    out.add<std::uint32_t>(
        llvm::count_if(record.valueSites, [](const auto& sites) { return !sites.empty(); }));
    for (const auto& [kind, sites] : llvm::enumerate(record.valueSites)) {
        if (sites.empty())
            continue;
        out.add<std::uint32_t>(kind);
        out.add<std::uint32_t>(sites.size());
        for (const ValueSite& site : sites)
            out.add<std::uint8_t>(std::min(site.size(), maxValues));
        out.pad(start);
        for (const ValueSite& site : sites)
            for (const ValueCount& value : llvm::ArrayRef(site).take_front(maxValues))
                out.words({value.value, value.count});
    }
    out.patch<std::uint32_t>(start, out.size() - start);
}

void writeRecord(Bytes& out, InstrRecord record, unsigned version, Summaries& summaries) {
    out.words({record.hash, record.counters.size()});
    out.words(record.counters);
    if (version >= withBitmaps) {
        out.word(record.bitmap.size());
        for (const std::uint8_t bits : record.bitmap)
            out.word(bits);
    }
    if (version < withVTables)
        record.valueSites[static_cast<std::size_t>(ValueKind::VTable)].clear();
    writeValueSites(out, record);
    summaries[llvm::NamedInstrProfRecord::hasCSFlagInHash(record.hash)].addCounters(record.counters);
}

/// Removes the leading entries that `belongs` accepts, and returns them.
template <typename Predicate>
std::span<const Entry> takeWhile(std::span<const Entry>& entries, Predicate belongs) {
    const std::span<const Entry> taken(entries.begin(), std::ranges::find_if_not(entries, belongs));
    entries = entries.subspan(taken.size());
    return taken;
}

/// Returns the number of items: one for each key.
std::size_t writeBucket(Bytes& out, std::span<const Entry> entries, unsigned version, Summaries& summaries) {
    const std::size_t start = out.size();
    out.add<std::uint16_t>(0);
    std::uint16_t items = 0;
    for (; !entries.empty(); ++items) {
        const Entry& first = entries.front();
        out.words({first.guid, first.key.size(), 0});
        const std::size_t sizeField = out.size() - wordSize;
        out.text(first.key);
        const std::size_t data = out.size();
        for (const Entry& entry :
             takeWhile(entries, [&](const Entry& next) { return next.key == first.key; }))
            writeRecord(out, entry.layer->record(entry.index), version, summaries);
        out.patch<std::uint64_t>(sizeField, out.size() - data);
    }
    out.patch(start, items);
    return items;
}

/// Writes the records and their hash table, and returns the offset of the table.
std::uint64_t writeRecords(Bytes& out, const InstrProfile& profile, unsigned version, Summaries& summaries) {
    std::vector<Entry> entries;
    entries.reserve(profile.records->size() + profile.csRecords->size());
    for (const InstrRecords* layer : {profile.records.get(), profile.csRecords.get()})
        for (std::size_t index = 0; index < layer->size(); ++index) {
            const InstrHeadline headline = layer->headline(index);
            entries.push_back({guidOf(headline.key), headline.key, headline.hash, layer, index});
        }
    std::vector<std::uint64_t> buckets(llvm::NextPowerOf2(entries.size() * 4 / 3));
    const std::uint64_t mask = buckets.size() - 1;
    std::ranges::sort(entries, [mask](const Entry& left, const Entry& right) {
        if (left.guid != right.guid)
            return std::pair(left.guid & mask, left.guid) < std::pair(right.guid & mask, right.guid);
        return std::tie(left.key, left.hash, left.index) < std::tie(right.key, right.hash, right.index);
    });

    std::uint64_t items = 0;
    for (std::span<const Entry> rest = entries; !rest.empty();) {
        const std::uint64_t bucket = rest.front().guid & mask;
        buckets[bucket] = out.size();
        items +=
            writeBucket(out, takeWhile(rest, [&](const Entry& next) { return (next.guid & mask) == bucket; }),
                        version, summaries);
    }
    out.pad(0);
    const std::uint64_t table = out.size();
    out.words({buckets.size(), items});
    out.words(buckets);
    return table;
}

std::vector<std::uint64_t> summaryWords(CountSummary& summary, llvm::ArrayRef<std::uint32_t> shares) {
    std::vector<std::uint64_t> words = summary.fields();
    words.insert(words.begin(), {words.size(), shares.size()});
    for (const CountSummary::Cutoff& cutoff : summary.cutoffs(shares))
        words.insert(words.end(), {cutoff.share, cutoff.leastCount, cutoff.counts});
    return words;
}

std::uint64_t writeBinaryIds(Bytes& out, const InstrProfile& profile) {
    const std::size_t start = out.size();
    out.word(0);
    for (const auto& id : std::set(profile.binaryIds.begin(), profile.binaryIds.end())) {
        out.word(id.size());
        out.text(llvm::toStringRef(id));
        out.pad(start);
    }
    out.patch<std::uint64_t>(start, out.size() - start - wordSize);
    return start;
}

std::uint64_t writeVTableNames(Bytes& out, const InstrProfile& profile) {
    std::vector<std::string> names;
    for (const Name name : std::set(profile.vtableNames.begin(), profile.vtableNames.end()))
        names.push_back(name.str());
    std::string packed;
    if (!names.empty())
        llvm::cantFail(llvm::collectGlobalObjectNameStrings(names, /*doCompression=*/true, packed));
    const std::size_t start = out.size();
    out.word(packed.size());
    out.text(packed);
    out.pad(start);
    return start;
}

std::uint64_t writeTraces(Bytes& out, const InstrProfile& profile) {
    if (profile.temporalTraces.empty())
        return 0;
    const std::size_t start = out.size();
    out.words({profile.temporalTraces.size(), profile.temporalStreamSize});
    for (const TemporalTrace& trace : profile.temporalTraces) {
        out.words({trace.weight, trace.functions.size()});
        out.words(trace.functions);
    }
    return start;
}

std::uint64_t variantOf(const InstrProfile& profile, unsigned version) {
    return (profile.isFrontEnd ? 0 : VARIANT_MASK_IR_PROF) |
           (profile.csRecords->size() != 0 ? VARIANT_MASK_CSIR_PROF : 0) |
           (profile.entryFirst ? VARIANT_MASK_INSTR_ENTRY : 0) |
           (profile.loopEntries ? VARIANT_MASK_INSTR_LOOP_ENTRIES : 0) |
           (profile.isCoverage ? VARIANT_MASK_BYTE_COVERAGE : 0) |
           (profile.entryOnly ? VARIANT_MASK_FUNCTION_ENTRY_ONLY : 0) |
           (profile.temporalTraces.empty() || version < withTraces ? 0 : VARIANT_MASK_TEMPORAL_PROF);
}

} // namespace

std::string writeIndexed(const InstrProfile& profile, unsigned version) {
    assert(version >= oldestIndexVersion && version <= newestIndexVersion);
    const llvm::ArrayRef<std::uint32_t> cutoffs = llvm::ProfileSummaryBuilder::DefaultCutoffs;
    Summaries summaries;
    const std::size_t summaryCount = profile.csRecords->size() != 0 ? 2 : 1;
    const std::size_t summarySize = Summary::getSize(Summary::NumKinds, cutoffs.size());
    // The magic number, the version, an unused word, the type of hash, the hash table, then each section.
    const std::size_t headerSize =
        wordSize * (5 + llvm::count_if(std::array{withMemProf, withBinaryIds, withTraces, withVTables},
                                       [version](unsigned first) { return version >= first; }));

    Bytes out;
    out.zeros(headerSize + summaryCount * summarySize);
    std::vector<std::uint64_t> header = {llvm::IndexedInstrProf::Magic, version | variantOf(profile, version),
                                         0, 0, writeRecords(out, profile, version, summaries)};
    if (version >= withMemProf)
        header.push_back(0);
    if (version >= withBinaryIds)
        header.push_back(writeBinaryIds(out, profile));
    // The names precede the traces in the file, and follow them in the header.
    const std::uint64_t vtableNames = version >= withVTables ? writeVTableNames(out, profile) : 0;
    if (version >= withTraces)
        header.push_back(writeTraces(out, profile));
    if (version >= withVTables)
        header.push_back(vtableNames);
    assert(header.size() * wordSize == headerSize);
    out.patchWords(0, header);
    for (std::size_t index = 0; index < summaryCount; ++index)
        out.patchWords(headerSize + index * summarySize, summaryWords(summaries[index], cutoffs));
    return out.take();
}

} // namespace pgolens
