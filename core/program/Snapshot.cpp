#include "core/program/Snapshot.h"

#include "Snapshot_generated.h"

#include <llvm/Support/EndianStream.h>
#include <llvm/Support/xxhash.h>

#include <algorithm>

namespace pgolens {
namespace {

namespace endian = llvm::support::endian;

constexpr llvm::StringLiteral magic = "\x89PGOSNAP";
/// Changes when the meaning of stored facts does, such as the way of making fingerprints.
constexpr std::uint32_t formatVersion = 1;

// The header: magic, version, size of the index, checksum of the index.
constexpr std::size_t versionOffset = 8;
constexpr std::size_t indexSizeOffset = 12;
constexpr std::size_t checksumOffset = 16;
constexpr std::size_t headerSize = 24;

Error cutShort(llvm::StringRef path) {
    return fileProblem(path, "this snapshot is cut short", "truncated");
}

Error damaged(llvm::StringRef path) {
    return fileProblem(path, "this snapshot is damaged: its index is broken");
}

Expected<Snapshot> readEntries(const stored::SnapshotIndex& index, llvm::StringRef units,
                               llvm::StringRef path) {
    Snapshot snapshot;
    for (const std::uint8_t stage : *index.stages()) {
        if (stage >= allStages.size())
            return fileProblem(path,
                               "this snapshot has facts of a stage that this pgolens does not know (number " +
                                   llvm::Twine(unsigned{stage}) +
                                   "); a newer pgolens made it, and can read it",
                               "format-version");
        snapshot.stages.insert(allStages[stage]);
    }
    for (const flatbuffers::String* digest : *index.profile_digests())
        snapshot.profileDigests.insert(digest->str());
    for (const stored::SnapshotEntry* entry : *index.entries()) {
        const auto stage = static_cast<Stage>(entry->stage());
        if (!snapshot.stages.contains(stage))
            return damaged(path);
        if (entry->size() > units.size())
            return cutShort(path);
        snapshot.entries.push_back({stage,
                                    {entry->name()->c_str(), entry->name()->size()},
                                    units.take_front(entry->size()),
                                    flatbuffers::GetStringView(entry->commit())});
        units = units.drop_front(entry->size());
    }
    if (!units.empty())
        return fileProblem(path, "this snapshot is damaged: it goes on after its last unit");
    return snapshot;
}

} // namespace

bool isSnapshot(llvm::StringRef bytes) {
    return !bytes.empty() && magic.starts_with(bytes.take_front(magic.size()));
}

Expected<Snapshot> parseSnapshot(llvm::StringRef bytes, llvm::StringRef path) {
    if (!isSnapshot(bytes))
        return fileProblem(path, "this is not a snapshot");
    if (bytes.size() < headerSize)
        return cutShort(path);
    if (const std::uint32_t version = endian::read32le(bytes.data() + versionOffset);
        version != formatVersion)
        return fileProblem(path,
                           "this snapshot has format version " + llvm::Twine(version) +
                               ", and this pgolens reads version " + llvm::Twine(formatVersion),
                           "format-version");
    const std::uint32_t indexSize = endian::read32le(bytes.data() + indexSizeOffset);
    if (indexSize > bytes.size() - headerSize)
        return cutShort(path);
    const llvm::StringRef index = bytes.substr(headerSize, indexSize);
    if (indexSize >= FLATBUFFERS_MAX_BUFFER_SIZE ||
        llvm::xxh3_64bits(index) != endian::read64le(bytes.data() + checksumOffset))
        return damaged(path);
    flatbuffers::Verifier verifier(index.bytes_begin(), index.size());
    if (!stored::VerifySnapshotIndexBuffer(verifier))
        return damaged(path);
    return readEntries(*stored::GetSnapshotIndex(index.data()), bytes.drop_front(headerSize + indexSize),
                       path);
}

void writeSnapshot(const Snapshot& snapshot, llvm::raw_ostream& out) {
    std::vector<SnapshotEntry> byCommit = snapshot.entries;
    std::ranges::sort(byCommit, std::greater(), &SnapshotEntry::commit);
    const std::set<SnapshotEntry> entries(byCommit.begin(), byCommit.end());

    flatbuffers::FlatBufferBuilder builder;
    std::vector<std::uint8_t> stages;
    for (const Stage stage : snapshot.stages)
        stages.push_back(static_cast<std::uint8_t>(stage));
    std::vector<flatbuffers::Offset<flatbuffers::String>> digests;
    for (const std::string& digest : snapshot.profileDigests)
        digests.push_back(builder.CreateString(digest));
    std::vector<flatbuffers::Offset<stored::SnapshotEntry>> storedEntries;
    for (const SnapshotEntry& entry : entries)
        storedEntries.push_back(stored::CreateSnapshotEntry(
            builder, static_cast<std::uint8_t>(entry.stage), builder.CreateString(entry.name.str()),
            entry.facts.size(), entry.commit.empty() ? 0 : builder.CreateSharedString(entry.commit.str())));
    builder.Finish(stored::CreateSnapshotIndexDirect(builder, &stages, &digests, &storedEntries));
    const llvm::StringRef index(reinterpret_cast<const char*>(builder.GetBufferPointer()), builder.GetSize());

    endian::Writer numbers(out, llvm::endianness::little);
    out << magic;
    numbers.write(formatVersion);
    numbers.write(static_cast<std::uint32_t>(index.size()));
    numbers.write(llvm::xxh3_64bits(index));
    out << index;
    for (const SnapshotEntry& entry : entries)
        out << entry.facts;
}

} // namespace pgolens
