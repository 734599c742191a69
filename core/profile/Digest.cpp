#include "core/profile/Profile.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/xxhash.h>

// A digest covers only what every format keeps. The digests of a list's items are added, so their order is
// free.
namespace pgolens {
namespace {

class Words {
public:
    Words(std::initializer_list<std::uint64_t> words = {}) { add(words); }

    void add(llvm::ArrayRef<std::uint64_t> words) {
        for (const std::uint64_t word : words)
            words_.emplace_back(word);
    }

    std::uint64_t digest() const {
        return llvm::xxh3_64bits(
            {reinterpret_cast<const std::uint8_t*>(words_.data()), words_.size_in_bytes()});
    }

private:
    llvm::SmallVector<llvm::support::ulittle64_t, 32> words_;
};

std::uint64_t digestOf(const InstrRecords& records) {
    std::uint64_t sum = 0;
    for (std::size_t index = 0; index < records.size(); ++index) {
        const InstrRecord record = records.record(index);
        Words words = {record.key.hash(), record.hash};
        words.add(record.counters);
        sum += words.digest();
    }
    return sum;
}

std::uint64_t digestOf(llvm::ArrayRef<SampleRecord> records) {
    std::uint64_t sum = 0;
    for (const SampleRecord& record : records) {
        Words words = {record.function.guid, record.callSite.offset, record.callSite.discriminator,
                       record.total,         record.checksum,        digestOf(record.inlinees)};
        for (const ContextFrame& frame : record.callers)
            words.add({frame.function.guid, frame.callSite.offset, frame.callSite.discriminator});
        for (const BodySample& line : record.body) {
            std::uint64_t targets = 0;
            for (const SymbolCount& target : line.targets)
                targets += Words{target.symbol.guid, target.count}.digest();
            words.add({line.location.offset, line.location.discriminator, line.count, targets});
        }
        sum += words.digest();
    }
    return sum;
}

std::uint64_t digestOf(const MemStack& stack, Words words) {
    for (const MemFrame& frame : stack)
        words.add({frame.function, frame.lineOffset, frame.column});
    return words.digest();
}

std::uint64_t digestOf(const MemProfile& profile) {
    std::uint64_t sum = 0;
    for (const MemRecord& record : profile.records) {
        for (const auto& [stack, info] : record.allocations)
            sum += digestOf(stack, {record.function, info[MemField::AllocCount], info[MemField::TotalSize],
                                    info[MemField::TotalLifetime]});
        for (const MemCallSite& site : record.callSites)
            sum += digestOf(site.stack, {record.function});
    }
    return sum;
}

} // namespace

std::string digestOf(const Profile& profile, ProfileKind kind) {
    std::uint64_t digest = 0;
    switch (traitsOf(kind).records) {
    case RecordType::Counters:
        digest = digestOf(recordsOf(profile, kind));
        break;
    case RecordType::Samples:
        digest = profile.sample ? digestOf(profile.sample->records) : 0;
        break;
    case RecordType::Allocations:
        digest = profile.memory ? digestOf(*profile.memory) : 0;
        break;
    }
    return kindName(kind).str() + ':' + llvm::utohexstr(digest, /*LowerCase=*/true, /*Width=*/16);
}

} // namespace pgolens
