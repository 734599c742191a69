#include "core/formats/ByteReader.h"
#include "core/formats/FileFormat.h"
#include "core/formats/Indexed.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ProfileData/InstrProf.h>
#include <llvm/Support/Compression.h>

namespace pgolens {
namespace {

using llvm::StringRef;
using Word = llvm::support::ulittle64_t;
constexpr std::size_t wordSize = sizeof(Word);

llvm::ArrayRef<Word> asWords(StringRef bytes) {
    return {reinterpret_cast<const Word*>(bytes.data()), bytes.size() / wordSize};
}

struct Header {
    std::uint32_t version = 0;
    std::uint64_t variant = 0;
    std::uint64_t hashType = 0;
    /// The offsets of sections; 0 for one that the version lacks.
    std::uint64_t table = 0;
    std::uint64_t binaryIds = 0;
    std::uint64_t traces = 0;
    std::uint64_t vtableNames = 0;

    bool has(std::uint64_t mask) const { return (variant & mask) != 0; }
};

/// Leaves `reader` at the first record.
Header readHeader(ByteReader& reader) {
    Header header;
    reader.word(); // The magic number.
    header.variant = reader.word();
    header.version = GET_VERSION(header.variant);
    reader.word(); // Unused.
    header.hashType = reader.word();
    header.table = reader.word();
    const auto since = [&](std::uint32_t version) { return header.version >= version ? reader.word() : 0; };
    since(8); // MemProf.
    header.binaryIds = since(9);
    header.traces = since(10);
    header.vtableNames = since(12);
    for (int summaries = header.has(VARIANT_MASK_CSIR_PROF) ? 2 : 1; summaries != 0; --summaries) {
        const std::uint64_t fields = since(4);
        const std::uint64_t cutoffs = since(4);
        reader.take(fields, wordSize);
        reader.take(cutoffs, 3 * wordSize);
    }
    return header;
}

/// One record, still in the file's bytes.
struct StoredRecord {
    std::uint64_t hash = 0;
    llvm::ArrayRef<Word> counters;
    llvm::ArrayRef<Word> bitmap;
    StringRef values;
};

StoredRecord takeRecord(ByteReader& reader, std::uint32_t version) {
    StoredRecord record;
    record.hash = reader.word();
    record.counters =
        asWords(reader.take(version > 1 ? reader.word() : reader.remaining() / wordSize, wordSize));
    if (version > 10)
        record.bitmap = asWords(reader.take(reader.word(), wordSize));
    if (version > 2) {
        // The size includes itself. One that is too small wraps around, and fails.
        const std::uint64_t size = reader.read<std::uint32_t>();
        record.values = reader.take(size - sizeof(std::uint32_t));
    }
    return record;
}

/// Calls `visit` with the kind and the words (value, count, value...) of each site. False if the data is
/// broken.
template <typename Visit>
bool forEachValueSite(StringRef values, Visit visit) {
    if (values.empty())
        return true;
    ByteReader reader(values);
    for (auto kinds = reader.read<std::uint32_t>(); kinds != 0 && !reader.failed(); --kinds) {
        const auto kind = reader.read<std::uint32_t>();
        if (kind >= valueKindCount)
            return false;
        const StringRef sizes = reader.take(reader.read<std::uint32_t>());
        reader.take(llvm::offsetToAlignment(sizes.size(), llvm::Align(wordSize)));
        for (const std::uint8_t size : sizes.bytes())
            visit(kind, asWords(reader.take(size, 2 * wordSize)));
    }
    return !reader.failed();
}

/// Where a record is. An item of the hash table holds a key and all of its records.
struct Entry {
    const char* item = nullptr;
    const char* record = nullptr;
};

struct Item {
    Guid guid = 0;
    StringRef key;
    StringRef records;
};

Item takeItem(ByteReader& reader) {
    const Guid guid = reader.word();
    const std::uint64_t keySize = reader.word();
    const std::uint64_t dataSize = reader.word();
    const StringRef key = reader.take(keySize);
    return {guid, key, reader.take(dataSize)};
}

class RecordsInFile final : public InstrRecords {
public:
    RecordsInFile(std::shared_ptr<const llvm::MemoryBuffer> file, std::uint32_t version,
                  llvm::ArrayRef<Word> buckets, std::vector<Entry> entries)
        : file_(std::move(file)), version_(version), buckets_(buckets), entries_(std::move(entries)) {}

    std::size_t size() const override { return entries_.size(); }

    InstrHeadline headline(std::size_t index) const override {
        const auto [key, stored] = locate(entries_[index]);
        std::uint64_t weight = 0;
        if (!isHotnessMark(stored.counters.front()))
            for (const std::uint64_t count : stored.counters)
                weight = llvm::SaturatingAdd(weight, count);
        return {key, stored.hash, weight};
    }

    InstrRecord record(std::size_t index) const override {
        const auto [key, stored] = locate(entries_[index]);
        InstrRecord record{.key = Name(key), .hash = stored.hash};
        record.counters.assign(stored.counters.begin(), stored.counters.end());
        record.bitmap.assign(stored.bitmap.begin(), stored.bitmap.end());
        forEachValueSite(stored.values, [&record](std::uint32_t kind, llvm::ArrayRef<Word> words) {
            ValueSite& site = record.valueSites[kind].emplace_back();
            site.reserve(words.size() / 2);
            for (std::size_t at = 0; at < words.size(); at += 2)
                site.push_back({words[at], words[at + 1]});
        });
        return record;
    }

    llvm::SmallVector<std::size_t, 1> find(StringRef key) const override {
        const std::uint64_t mask = buckets_.size() - 1;
        const std::uint64_t bucket = guidOf(key) & mask;
        const std::uint64_t offset = buckets_[bucket];
        llvm::SmallVector<std::size_t, 1> found;
        if (offset == 0 || offset >= file_->getBufferSize())
            return found;
        for (auto entry =
                 std::ranges::lower_bound(entries_, file_->getBufferStart() + offset, {}, &Entry::item);
             entry != entries_.end(); ++entry) {
            const Item item = itemOf(*entry);
            if ((item.guid & mask) != bucket)
                break;
            if (item.key == key)
                found.push_back(entry - entries_.begin());
        }
        return found;
    }

private:
    Item itemOf(const Entry& entry) const {
        ByteReader reader(StringRef(entry.item, file_->getBufferEnd() - entry.item));
        return takeItem(reader);
    }

    std::pair<StringRef, StoredRecord> locate(const Entry& entry) const {
        const Item item = itemOf(entry);
        ByteReader reader(item.records, entry.record - item.records.data());
        return {item.key, takeRecord(reader, version_)};
    }

    std::shared_ptr<const llvm::MemoryBuffer> file_;
    std::uint32_t version_;
    llvm::ArrayRef<Word> buckets_;
    /// In the order of the file.
    std::vector<Entry> entries_;
};

struct Layers {
    std::vector<Entry> plain;
    std::vector<Entry> contextSensitive;
};

bool addRecords(const char* item, StringRef records, const Header& header, Layers& layers) {
    ByteReader reader(records);
    do {
        const char* const start = reader.position();
        const StoredRecord record = takeRecord(reader, header.version);
        if (reader.failed() || record.counters.empty() || !forEachValueSite(record.values, [](auto, auto) {}))
            return false;
        const bool isCs =
            header.has(VARIANT_MASK_IR_PROF) && llvm::NamedInstrProfRecord::hasCSFlagInHash(record.hash);
        (isCs ? layers.contextSensitive : layers.plain).push_back({item, start});
    } while (reader.remaining() != 0);
    return true;
}

Error readRecords(const std::shared_ptr<const llvm::MemoryBuffer>& file, const Header& header,
                  ByteReader reader, InstrProfile& profile, StringRef path) {
    ByteReader table(file->getBuffer(), header.table);
    const std::uint64_t bucketCount = table.word();
    std::uint64_t items = table.word();
    const llvm::ArrayRef<Word> buckets = asWords(table.take(bucketCount, wordSize));
    if (table.failed())
        return cutShort(path);
    if (!llvm::isPowerOf2_64(bucketCount) || items > reader.remaining() / (5 * wordSize))
        return damaged(path, "its hash table has an impossible size");

    Layers layers;
    layers.plain.reserve(items);
    while (items != 0) {
        const std::uint64_t bucketOffset = reader.position() - file->getBufferStart();
        auto inBucket = reader.read<std::uint16_t>();
        if (inBucket == 0 || inBucket > items)
            return damaged(path, "its hash table does not fit its records");
        for (items -= inBucket; inBucket != 0; --inBucket) {
            const char* const start = reader.position();
            const Item item = takeItem(reader);
            if (item.key.empty() || buckets[item.guid & (bucketCount - 1)] != bucketOffset ||
                !addRecords(start, item.records, header, layers))
                return damaged(path, "the record at byte " + llvm::Twine(start - file->getBufferStart()) +
                                         " is malformed");
        }
    }
    profile.records = std::make_shared<RecordsInFile>(file, header.version, buckets, std::move(layers.plain));
    profile.csRecords =
        std::make_shared<RecordsInFile>(file, header.version, buckets, std::move(layers.contextSensitive));
    return Error::success();
}

bool readBinaryIds(StringRef section, InstrProfile& profile) {
    ByteReader reader(section);
    while (reader.remaining() != 0) {
        const StringRef id = reader.take(reader.word());
        reader.take(llvm::offsetToAlignment(id.size(), llvm::Align(wordSize)));
        profile.binaryIds.emplace_back(id.bytes_begin(), id.bytes_end());
    }
    return !reader.failed();
}

bool readVTableNames(StringRef section, InstrProfile& profile) {
    constexpr std::uint64_t bestZlibRatio = 1032;
    ByteReader reader(section);
    while (reader.remaining() != 0) {
        const std::uint64_t size = reader.number();
        const std::uint64_t packedSize = reader.number();
        StringRef names = reader.take(packedSize != 0 ? packedSize : size);
        llvm::SmallVector<std::uint8_t, 0> unpacked;
        if (packedSize != 0) {
            if (size > names.size() * bestZlibRatio ||
                llvm::errorToBool(
                    llvm::compression::zlib::decompress(llvm::arrayRefFromStringRef(names), unpacked, size)))
                return false;
            names = llvm::toStringRef(unpacked);
        }
        for (const StringRef name : llvm::split(names, llvm::getInstrProfNameSeparator()))
            if (!name.empty())
                profile.vtableNames.emplace_back(name);
    }
    std::ranges::sort(profile.vtableNames);
    return !reader.failed();
}

bool readTraces(ByteReader reader, InstrProfile& profile) {
    std::uint64_t count = reader.word();
    profile.temporalStreamSize = reader.word();
    for (; count != 0 && !reader.failed(); --count) {
        const std::uint64_t weight = reader.word();
        const llvm::ArrayRef<Word> functions = asWords(reader.take(reader.word(), wordSize));
        profile.temporalTraces.push_back({weight, {functions.begin(), functions.end()}});
    }
    return !reader.failed();
}

Error readSections(StringRef content, const Header& header, InstrProfile& profile, StringRef path) {
    for (const auto& [offset, read] :
         {std::pair(header.binaryIds, &readBinaryIds), std::pair(header.vtableNames, &readVTableNames)}) {
        if (offset == 0)
            continue;
        ByteReader reader(content, offset);
        const StringRef section = reader.take(reader.word());
        if (reader.failed())
            return cutShort(path);
        if (!read(section, profile))
            return damaged(path, "the section at byte " + llvm::Twine(offset) + " is malformed");
    }
    if (header.has(VARIANT_MASK_TEMPORAL_PROF) && header.traces != 0 &&
        !readTraces(ByteReader(content, header.traces), profile))
        return cutShort(path);
    return Error::success();
}

} // namespace

Expected<IndexedFile> readIndexed(std::shared_ptr<const llvm::MemoryBuffer> file, StringRef path) {
    ByteReader reader(file->getBuffer());
    const Header header = readHeader(reader);
    if (reader.failed())
        return cutShort(path);
    if (header.version == 0 || header.hashType != 0)
        return damaged(path, "its header is malformed");

    auto profile = std::make_shared<InstrProfile>();
    profile->isFrontEnd = !header.has(VARIANT_MASK_IR_PROF);
    profile->hasLongHashes = profile->isFrontEnd && header.version < newestIndexVersion;
    profile->entryFirst = header.has(VARIANT_MASK_INSTR_ENTRY);
    profile->loopEntries = header.has(VARIANT_MASK_INSTR_LOOP_ENTRIES);
    profile->isCoverage = header.has(VARIANT_MASK_BYTE_COVERAGE);
    profile->entryOnly = header.has(VARIANT_MASK_FUNCTION_ENTRY_ONLY);
    if (Error error = readRecords(file, header, reader, *profile, path))
        return error;
    if (Error error = readSections(file->getBuffer(), header, *profile, path))
        return error;

    const bool hasMemProf = header.version >= 8 && header.has(VARIANT_MASK_MEMPROF);
    if (hasMemProf && profile->isFrontEnd && profile->records->size() == 0)
        profile.reset();
    return IndexedFile{header.version, hasMemProf, std::move(profile)};
}

} // namespace pgolens
