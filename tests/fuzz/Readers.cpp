#include "tests/fuzz/Readers.h"

#include "core/annotate/UnitRequest.h"
#include "core/formats/FileFormat.h"
#include "core/formats/Indexed.h"
#include "core/formats/Transfer.h"
#include "core/jobs/RepairJob.h"
#include "core/load/FactCache.h"
#include "core/program/Calls.h"
#include "core/program/Snapshot.h"
#include "core/program/storage/FirstFormat.h"
#include "core/project/ProjectFile.h"
#include "core/support/DamagedInput.h"
#include "core/support/Files.h"
#include "core/support/Worker.h"
#include "tests/fuzz/Seeds.h"
#include "tests/support/Sandbox.h"

#include <llvm/Support/Endian.h>
#include <llvm/Support/xxhash.h>

namespace pgolens::test {
namespace {

namespace endian = llvm::support::endian;
using llvm::expectedToOptional;

void require(bool holds, const char* what) {
    if (!holds)
        qFatal("%s", what);
}

/// `bytes` with the checksum at `place` made right for the `size` bytes that follow it.
/// Otherwise no mutation would get past it.
std::string withChecksum(llvm::StringRef bytes, std::size_t place, std::size_t size = llvm::StringRef::npos) {
    std::string sealed = bytes.str();
    if (const std::size_t start = place + sizeof(std::uint64_t); start <= bytes.size())
        endian::write64le(&sealed[place], llvm::xxh3_64bits(bytes.substr(start, size)));
    return sealed;
}

/// Code that passed the reader must be safe for all that trusts it.
void matchAndRepair(const std::shared_ptr<const Unit>& unit, const MatchOptions& options = {}) {
    if (!options.isBrief)
        callsOf(*unit);
    Job job(1);
    for (const std::shared_ptr<const Profile>& profile : exampleProfiles()) {
        const ProfileKind kind = profile->kinds().front();
        const auto program = std::make_shared<const Program>(stageFor(*profile, kind), std::vector{unit});
        for (const std::shared_ptr<const Program>& baseline : {std::shared_ptr<const Program>(), program})
            if (const auto analysis =
                    expectedToOptional(analyze(profile, kind, program, baseline, options, {}, {}, job)))
                llvm::consumeError(repairLayers({*analysis}, {}, {}, job).takeError());
    }
}

bool accepts(std::optional<Unit> unit) {
    if (!unit || llvm::errorToBool(decodeBodies(*unit)))
        return false;
    const std::string packed = packUnit(*unit);
    require(packUnit(must(openUnit(packed, "copy"))) == packed, "a unit changed on its way through a file");
    matchAndRepair(std::make_shared<const Unit>(std::move(*unit)));
    return true;
}

bool acceptsFacts(llvm::StringRef bytes) {
    // A copy is aligned, as the output of decompression is.
    return accepts(expectedToOptional(decodeFirstFormat(bytes.str())));
}

/// Repair takes the links of a function from the file, for as long as its body is not decoded.
bool repairsOnDemand(const Unit& unit) {
    try {
        matchAndRepair(std::make_shared<const Unit>(unit), {.isBrief = true});
    } catch (const DamagedInput&) {
        return false;
    }
    return true;
}

bool acceptsPack(llvm::StringRef bytes) {
    std::optional<Unit> unit = expectedToOptional(openUnit(withChecksum(bytes, 0), "input"));
    return unit && repairsOnDemand(*unit) && accepts(std::move(unit));
}

bool acceptsSnapshot(llvm::StringRef bytes) {
    constexpr std::size_t checksumPlace = 16;
    const std::size_t indexSize =
        bytes.size() < checksumPlace ? 0 : endian::read32le(bytes.data() + checksumPlace - 4);
    const std::optional<SnapshotFile> file = expectedToOptional(SnapshotFile::parse(
        llvm::MemoryBuffer::getMemBufferCopy(withChecksum(bytes, checksumPlace, indexSize)), "input"));
    if (!file)
        return false;
    const Job job(1);
    Snapshot snapshot{.profileDigests = file->profileDigests()};
    for (const Stage stage : file->stages()) {
        std::optional<std::vector<Unit>> units = expectedToOptional(file->unitsAt(stage, job));
        if (!units)
            return false;
        for (Unit& unit : *units)
            snapshot.units[stage].push_back(std::make_shared<const Unit>(std::move(unit)));
    }
    std::string written;
    llvm::raw_string_ostream stream(written);
    writeSnapshot(snapshot, stream, job);
    require(
        must(SnapshotFile::parse(llvm::MemoryBuffer::getMemBufferCopy(written), "copy")).profileDigests() ==
            snapshot.profileDigests,
        "a snapshot changed on its way through a file");
    return true;
}

bool acceptsCacheEntry(llvm::StringRef bytes) {
    const std::optional<CacheEntry> entry = decodeCacheEntry(bytes);
    require(!entry || encodeCacheEntry(*entry) == bytes, "a cache entry changed on its way through a file");
    return entry && expectedToOptional(openUnit(withChecksum(entry->facts, 0), "input"));
}

bool acceptsProject(llvm::StringRef bytes) {
    static const TemporaryFolder folder = must(TemporaryFolder::create());
    const std::string path = folder.file("project");
    must(writeFile(path, bytes));
    const std::optional<Project> project = expectedToOptional(readProject(path));
    if (!project)
        return false;
    must(writeProject(*project, path));
    require(must(readProject(path)).decisions == project->decisions,
            "decisions changed on their way through a file");
    return true;
}

bool acceptsMessage(llvm::StringRef bytes) {
    const std::optional<llvm::json::Object> message = expectedToOptional(parseWorkerMessage(bytes));
    return message && (expectedToOptional(requestIn(*message)) || expectedToOptional(resultIn(*message)));
}

bool acceptsTransfer(llvm::StringRef bytes) {
    const Profile profile{.sample = expectedToOptional(parseTransfer<SampleProfile>(bytes)).value_or(nullptr),
                          .memory = expectedToOptional(parseTransfer<MemProfile>(bytes)).value_or(nullptr)};
    if (!profile.sample && !profile.memory)
        return false;
    for (const ProfileKind kind : profile.kinds())
        digestOf(profile, kind);
    return true;
}

std::optional<IndexedFile> indexedIn(llvm::StringRef bytes) {
    if (expectedToOptional(detectFormat(bytes, "input")) != FileFormat::Indexed)
        return std::nullopt;
    return expectedToOptional(readIndexed(llvm::MemoryBuffer::getMemBufferCopy(bytes), "input"));
}

bool acceptsIndexed(llvm::StringRef bytes) {
    const std::optional<IndexedFile> file = indexedIn(bytes);
    if (!file || !file->instr)
        return file.has_value();
    for (const InstrRecords* records : {file->instr->records.get(), file->instr->csRecords.get()}) {
        for (std::size_t index = 0; index < records->size(); ++index) {
            const InstrHeadline headline = records->headline(index);
            require(weightOfCounters(records->record(index).counters) == headline.weight,
                    "a record has two weights");
            records->find(headline.key);
        }
    }
    require(indexedIn(writeIndexed(*file->instr)).has_value(), "a profile cannot be read once it is written");
    return true;
}

} // namespace

llvm::ArrayRef<Reader> readers() {
    static constexpr std::array all = {Reader{"snapshot", acceptsSnapshot, snapshotSeeds},
                                       Reader{"facts", acceptsFacts, factsSeeds},
                                       Reader{"pack", acceptsPack, packSeeds},
                                       Reader{"cache", acceptsCacheEntry, cacheSeeds},
                                       Reader{"project", acceptsProject, projectSeeds},
                                       Reader{"message", acceptsMessage, messageSeeds},
                                       Reader{"transfer", acceptsTransfer, transferSeeds},
                                       Reader{"indexed", acceptsIndexed, indexedSeeds}};
    return all;
}

} // namespace pgolens::test
