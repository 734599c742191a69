#include "core/profile/InstrProfile.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>
#include <llvm/Support/xxhash.h>

#include <mutex>

namespace pgolens {
namespace {

class RecordsInMemory final : public InstrRecords {
public:
    explicit RecordsInMemory(std::vector<InstrRecord> records) : records_(std::move(records)) {}

    std::size_t size() const override { return records_.size(); }
    InstrRecord record(std::size_t index) const override { return records_[index]; }

    InstrHeadline headline(std::size_t index) const override {
        const InstrRecord& record = records_[index];
        return {record.key.text(), record.hash, weightOfCounters(record.counters)};
    }

    llvm::SmallVector<std::size_t, 1> find(llvm::StringRef key) const override {
        std::call_once(indexed_, [this] { buildIndex(); });
        const std::uint64_t hash = llvm::xxh3_64bits(key);
        llvm::SmallVector<std::size_t, 1> found;
        for (auto entry = llvm::lower_bound(index_, Entry(hash, 0));
             entry != index_.end() && entry->first == hash; ++entry)
            if (records_[entry->second].key.text() == key)
                found.push_back(entry->second);
        return found;
    }

private:
    /// The hash of a key, and the index of its record.
    using Entry = std::pair<std::uint64_t, std::size_t>;

    void buildIndex() const {
        index_.reserve(records_.size());
        for (const InstrRecord& record : records_)
            index_.emplace_back(llvm::xxh3_64bits(record.key.text()), index_.size());
        std::ranges::sort(index_);
    }

    std::vector<InstrRecord> records_;
    // Made on first use: a table that is only written needs none.
    mutable std::once_flag indexed_;
    mutable std::vector<Entry> index_;
};

} // namespace

std::uint64_t weightOfCounters(llvm::ArrayRef<std::uint64_t> counters) {
    if (counters.empty() || isHotnessMark(counters.front()))
        return 0;
    std::uint64_t sum = 0;
    for (const std::uint64_t count : counters)
        sum = llvm::SaturatingAdd(sum, count);
    return sum;
}

std::shared_ptr<const InstrRecords> makeInstrRecords(std::vector<InstrRecord> records) {
    return std::make_shared<RecordsInMemory>(std::move(records));
}

std::shared_ptr<const InstrRecords> filterRecords(const InstrRecords& records,
                                                  llvm::function_ref<bool(std::size_t)> keeps) {
    std::vector<InstrRecord> kept;
    for (std::size_t index = 0; index < records.size(); ++index)
        if (keeps(index))
            kept.push_back(records.record(index));
    return makeInstrRecords(std::move(kept));
}

std::optional<std::size_t> findRecord(const InstrRecords& records, llvm::StringRef key, std::uint64_t hash) {
    for (const std::size_t index : records.find(key))
        if (records.headline(index).hash == hash)
            return index;
    return std::nullopt;
}

bool haveSameShape(const InstrRecord& one, const InstrRecord& other) {
    return one.counters.size() == other.counters.size() &&
           std::ranges::equal(one.valueSites, other.valueSites, [](const auto& left, const auto& right) {
               return left.size() == right.size();
           });
}

HeaviestRecords heaviestRecords(const InstrRecords& records, std::size_t count) {
    using Ranked = std::pair<InstrHeadline, std::size_t>;
    const auto isBefore = [](const Ranked& left, const Ranked& right) {
        return std::tie(right.first.weight, left.first.key, left.first.hash) <
               std::tie(left.first.weight, right.first.key, right.first.hash);
    };
    HeaviestRecords result;
    // A heap with the lightest of the best so far on top.
    std::vector<Ranked> best;
    for (std::size_t index = 0, size = records.size(); index < size; ++index) {
        const Ranked candidate(records.headline(index), index);
        result.totalWeight = llvm::SaturatingAdd(result.totalWeight, candidate.first.weight);
        if (best.size() == count) {
            if (best.empty() || !isBefore(candidate, best.front()))
                continue;
            std::ranges::pop_heap(best, isBefore);
            best.pop_back();
        }
        best.push_back(candidate);
        std::ranges::push_heap(best, isBefore);
    }
    std::ranges::sort_heap(best, isBefore);
    llvm::append_range(result.indices, llvm::make_second_range(best));
    return result;
}

} // namespace pgolens
