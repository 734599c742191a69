#include "core/program/Snapshot.h"

#include "Snapshot_generated.h"
#include "core/program/storage/FirstFormat.h"
#include "core/support/Files.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/Support/EndianStream.h>
#include <llvm/Support/xxhash.h>

#include <algorithm>

namespace pgolens {
namespace {

namespace endian = llvm::support::endian;

constexpr llvm::StringLiteral magic = "\x89PGOSNAP";
constexpr std::uint32_t firstVersion = 1;
/// Changes when the layout or the meaning of stored facts does, such as the way of making fingerprints.
constexpr std::uint32_t formatVersion = 2;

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

} // namespace

bool isSnapshot(llvm::StringRef bytes) {
    return !bytes.empty() && magic.starts_with(bytes.take_front(magic.size()));
}

Expected<SnapshotFile> SnapshotFile::open(const std::string& path) {
    Expected<std::unique_ptr<llvm::MemoryBuffer>> file = readFile(path);
    if (!file)
        return file.takeError();
    return parse(std::move(*file), path);
}

Expected<SnapshotFile> SnapshotFile::parse(std::shared_ptr<const llvm::MemoryBuffer> file, std::string path) {
    const llvm::StringRef bytes = file->getBuffer();
    if (!isSnapshot(bytes))
        return fileProblem(path, "this is not a snapshot");
    if (bytes.size() < headerSize)
        return cutShort(path);
    const std::uint32_t version = endian::read32le(bytes.data() + versionOffset);
    if (version < firstVersion || version > formatVersion)
        return fileProblem(path,
                           "this snapshot has format version " + llvm::Twine(version) +
                               ", and this pgolens reads versions up to " + llvm::Twine(formatVersion),
                           "format-version");
    const std::uint32_t indexSize = endian::read32le(bytes.data() + indexSizeOffset);
    if (indexSize > bytes.size() - headerSize)
        return cutShort(path);
    const llvm::StringRef index = bytes.substr(headerSize, indexSize);
    if (indexSize >= FLATBUFFERS_MAX_BUFFER_SIZE ||
        llvm::xxh3_64bits(index) != endian::read64le(bytes.data() + checksumOffset))
        return damaged(path);
    SnapshotFile snapshot;
    snapshot.file_ = std::move(file);
    snapshot.path_ = std::move(path);
    snapshot.version_ = version;
    if (Error error = snapshot.readIndex(index, bytes.drop_front(headerSize + indexSize)))
        return error;
    return snapshot;
}

Error SnapshotFile::readIndex(llvm::StringRef bytes, llvm::StringRef sections) {
    flatbuffers::Verifier verifier(bytes.bytes_begin(), bytes.size());
    if (!stored::VerifySnapshotIndexBuffer(verifier))
        return damaged(path_);
    const stored::SnapshotIndex& index = *stored::GetSnapshotIndex(bytes.data());
    for (const std::uint8_t stage : *index.stages()) {
        if (stage >= allStages.size())
            return fileProblem(path_,
                               "this snapshot has facts of a stage that this pgolens does not know (number " +
                                   llvm::Twine(unsigned{stage}) +
                                   "); a newer pgolens made it, and can read it",
                               "format-version");
        stages_.insert(allStages[stage]);
    }
    for (const flatbuffers::String* digest : *index.profile_digests())
        profileDigests_.insert(digest->str());
    for (const stored::SnapshotEntry* entry : *index.entries()) {
        const auto stage = static_cast<Stage>(entry->stage());
        if (!stages_.contains(stage))
            return damaged(path_);
        if (entry->size() > sections.size())
            return cutShort(path_);
        sections_.push_back({stage, sections.take_front(entry->size()),
                             flatbuffers::GetStringView(entry->name()),
                             flatbuffers::GetStringView(entry->commit())});
        sections = sections.drop_front(entry->size());
    }
    if (!sections.empty())
        return fileProblem(path_, "this snapshot is damaged: it goes on after its last unit");
    return Error::success();
}

Expected<std::vector<Unit>> SnapshotFile::unitsAt(Stage stage, const Job& job,
                                                  llvm::function_ref<bool(llvm::StringRef)> takes) const {
    std::vector<Section> sections;
    llvm::copy_if(sections_, std::back_inserter(sections), [&](const Section& section) {
        return section.stage == stage && (version_ != firstVersion || !takes || takes(section.name));
    });
    Expected<std::vector<Unit>> units = unitsIn(sections, job);
    if (units && takes)
        std::erase_if(*units, [takes](const Unit& unit) { return !takes(unit.name.text()); });
    return units;
}

Expected<std::vector<Unit>> SnapshotFile::unitsIn(llvm::ArrayRef<Section> sections, const Job& job) const {
    const std::string complaint = path_ + ": this snapshot is damaged at a unit";
    if (version_ != firstVersion) {
        if (sections.size() != 1)
            return damaged(path_);
        return openPack({file_, sections.front().bytes, complaint}, job);
    }
    std::vector<Unit> units(sections.size());
    std::vector<std::string> errors(sections.size());
    job.forEach(sections.size(), [&](std::size_t index) {
        errors[index] = llvm::toString(unpackFirstFormat(sections[index].bytes).moveInto(units[index]));
        units[index].commit = sections[index].commit.str();
    });
    for (const std::string& error : errors)
        if (!error.empty())
            return problem(llvm::Twine(complaint) + ": " + error);
    if (Error error = job.checkCancelled())
        return error;
    return units;
}

void sortUnits(Units& units) {
    using Key = std::pair<Name, WideDigest>;
    llvm::DenseMap<Name, unsigned> namesakes;
    for (const std::shared_ptr<const Unit>& unit : units)
        ++namesakes[unit->name];
    std::map<Key, std::shared_ptr<const Unit>> sorted;
    for (std::shared_ptr<const Unit>& unit : units) {
        std::shared_ptr<const Unit>& kept =
            sorted[{unit->name, namesakes[unit->name] > 1 ? identityOf(*unit) : WideDigest()}];
        if (!kept || kept->commit < unit->commit)
            kept = std::move(unit);
    }
    units.clear();
    llvm::append_range(units, llvm::make_second_range(sorted));
}

void writeSnapshot(const Snapshot& snapshot, llvm::raw_ostream& out, const Job& job) {
    flatbuffers::FlatBufferBuilder builder;
    std::vector<std::uint8_t> stages;
    std::vector<std::string> packs;
    std::vector<flatbuffers::Offset<stored::SnapshotEntry>> entries;
    for (const auto& [stage, given] : snapshot.units) {
        Units units = given;
        sortUnits(units);
        packs.push_back(packUnits(
            llvm::to_vector(llvm::map_range(units, [](const auto& unit) { return unit.get(); })), job));
        stages.push_back(static_cast<std::uint8_t>(stage));
        entries.push_back(stored::CreateSnapshotEntryDirect(builder, stages.back(), "", packs.back().size()));
    }
    std::vector<flatbuffers::Offset<flatbuffers::String>> digests;
    for (const std::string& digest : snapshot.profileDigests)
        digests.push_back(builder.CreateString(digest));
    builder.Finish(stored::CreateSnapshotIndexDirect(builder, &stages, &digests, &entries));
    const llvm::StringRef index(reinterpret_cast<const char*>(builder.GetBufferPointer()), builder.GetSize());

    endian::Writer numbers(out, llvm::endianness::little);
    out << magic;
    numbers.write(formatVersion);
    numbers.write(static_cast<std::uint32_t>(index.size()));
    numbers.write(llvm::xxh3_64bits(index));
    out << index;
    for (const std::string& pack : packs)
        out << pack;
}

Error writeSnapshot(const Snapshot& snapshot, const std::string& path, const Job& job) {
    return writeFile(path, [&](llvm::raw_ostream& out) {
        writeSnapshot(snapshot, out, job);
        return Error::success();
    });
}

} // namespace pgolens
