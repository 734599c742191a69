#include "core/support/Name.h"

#include <llvm/ADT/CachedHashString.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/Support/Allocator.h>
#include <llvm/Support/MD5.h>
#include <llvm/Support/xxhash.h>

#include <array>
#include <mutex>

namespace pgolens {
namespace {

struct Shard {
    std::mutex mutex;
    llvm::BumpPtrAllocator memory;
    llvm::DenseMap<llvm::CachedHashStringRef, const Name::Entry*> entries;
};

Shard& shardFor(std::uint64_t hash) {
    // Never destroyed: a background thread may still use names while the process exits.
    static auto* const shards = new std::array<Shard, 16>;
    return (*shards)[hash >> 60];
}

} // namespace

Guid guidOf(llvm::StringRef text) {
    return llvm::MD5Hash(text);
}

Name::Name(llvm::StringRef text) {
    if (text.empty())
        return;
    const std::uint64_t hash = llvm::xxh3_64bits(text);
    const auto shortHash = static_cast<std::uint32_t>(hash);
    Shard& shard = shardFor(hash);
    const std::scoped_lock lock(shard.mutex);
    entry_ = shard.entries.lookup({text, shortHash});
    if (entry_)
        return;
    entry_ = new (shard.memory.Allocate<Entry>()) Entry{text.copy(shard.memory), hash};
    shard.entries.try_emplace({entry_->text, shortHash}, entry_);
}

Guid Name::guid() const {
    if (!entry_)
        return 0;
    Guid guid = entry_->guid.load(std::memory_order_relaxed);
    if (guid == 0) {
        guid = guidOf(entry_->text);
        entry_->guid.store(guid, std::memory_order_relaxed);
    }
    return guid;
}

} // namespace pgolens
