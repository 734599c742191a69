#include "core/load/UnitCache.h"

#include "core/support/DamagedInput.h"
#include "core/support/Files.h"

#include <llvm/Support/Endian.h>
#include <llvm/Support/xxhash.h>

namespace pgolens {
namespace {

namespace endian = llvm::support::endian;

/// Packing rewrites all units of a load, so it waits until this many are loose, and this part of all. An edit
/// of a few files then costs none.
constexpr std::size_t leastLooseUnits = 16;
constexpr std::size_t unitsForEachLoose = 8;

/// In place of a pack, an entry may hold the digest of a shared one, its unit's index, and a checksum of the
/// two. No pack is that short.
constexpr std::size_t checkedSize = 16;
constexpr std::size_t referenceSize = checkedSize + 8;

std::string referenceTo(std::uint64_t pack, std::uint64_t index) {
    std::string bytes(referenceSize, '\0');
    endian::write64le(bytes.data(), pack);
    endian::write64le(&bytes[sizeof(pack)], index);
    endian::write64le(&bytes[checkedSize], llvm::xxh3_64bits(llvm::StringRef(bytes).take_front(checkedSize)));
    return bytes;
}

std::string complaintOn(const std::string& file) {
    return file + ": this file of the cache is damaged, and can be deleted";
}

} // namespace

std::optional<UnitCache::Hit> UnitCache::find(const UnitSource& source, Stage stage) {
    Hit hit;
    std::optional<CacheEntry> entry = entries_.find(source, stage, &hit.file);
    if (!entry)
        return std::nullopt;
    hit.facts = std::move(entry->facts);
    for (const std::string& input : entry->dependencies)
        hit.inputs.emplace_back(input);
    return hit;
}

std::optional<Unit> UnitCache::read(const Hit& hit, Stage stage) {
    const bool isLoose = hit.facts.size() != referenceSize;
    std::optional<Unit> unit;
    if (isLoose) {
        unit = llvm::expectedToOptional(openUnit(hit.facts, complaintOn(hit.file)));
    } else {
        const std::uint64_t digest = endian::read64le(hit.facts.data());
        const std::uint64_t index = endian::read64le(&hit.facts[sizeof(digest)]);
        if (hit.facts == referenceTo(digest, index) && index < packWith(digest).size())
            unit = packWith(digest)[index];
    }
    if (unit)
        note(stage, {hit.file, llvm::xxh3_64bits(hit.facts), isLoose, *unit});
    return unit;
}

void UnitCache::store(const UnitSource& source, Stage stage, const Unit& unit,
                      std::vector<std::string> inputs, llvm::StringRef packed) {
    std::string file = entries_.store(source, stage, unit.name, std::move(inputs), packed.str());
    hasStored_ = true;
    if (!file.empty())
        note(stage, {std::move(file), llvm::xxh3_64bits(packed), /*isLoose=*/true, unit});
}

void UnitCache::finish() {
    for (std::vector<Used>& entries : llvm::make_second_range(used_))
        if (const std::size_t loose = std::ranges::count_if(entries, &Used::isLoose);
            loose >= leastLooseUnits && loose * unitsForEachLoose >= entries.size() && !job_.isCancelled())
            pack(entries);
    if (hasStored_)
        entries_.prune();
}

const std::vector<Unit>& UnitCache::packWith(std::uint64_t digest) {
    const std::scoped_lock lock(packsMutex_);
    const auto [entry, isNew] = packs_.try_emplace(digest);
    if (!isNew)
        return entry->second;
    const std::string path = entries_.sharedFile(digest);
    if (const std::shared_ptr<const llvm::MemoryBuffer> file =
            llvm::expectedToOptional(readFile(path)).value_or(nullptr))
        llvm::consumeError(
            openPack({file, file->getBuffer(), complaintOn(path)}, job_).moveInto(entry->second));
    return entry->second;
}

void UnitCache::note(Stage stage, Used used) {
    const std::scoped_lock lock(usedMutex_);
    used_[stage].push_back(std::move(used));
}

void UnitCache::pack(std::vector<Used>& entries) {
    // In the order of the sources, in which loads go through their functions.
    llvm::sort(entries, [](const Used& left, const Used& right) {
        return std::tie(left.unit.name, left.file) < std::tie(right.unit.name, right.file);
    });
    std::string bytes;
    try {
        bytes = packUnits(
            llvm::to_vector(llvm::map_range(entries, [](const Used& used) { return &used.unit; })), job_);
    } catch (const DamagedInput&) {
        return;
    }
    const std::uint64_t digest = llvm::xxh3_64bits(bytes);
    if (llvm::errorToBool(writeFile(entries_.sharedFile(digest), bytes)))
        return;
    hasStored_ = true;
    job_.forEach(entries.size(), [&](std::size_t index) {
        FactCache::replace(entries[index].file, entries[index].factsHash, referenceTo(digest, index));
    });
}

} // namespace pgolens
