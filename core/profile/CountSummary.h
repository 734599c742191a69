#pragma once

#include <llvm/ADT/ArrayRef.h>

#include <cstdint>
#include <vector>

namespace pgolens {

/// The figures of LLVM's profile summary. Its own builders put each count into a tree, which takes a third of
/// the time to write a large profile.
class CountSummary {
public:
    struct Cutoff {
        /// The share of the total, in millionths.
        std::uint32_t share = 0;
        /// The least among the largest counts that make up that share, and how many reach it.
        std::uint64_t leastCount = 0;
        std::uint64_t counts = 0;
    };

    void add(std::uint64_t count);
    /// The counters of one instrumentation record, unless they are only a mark.
    void addCounters(llvm::ArrayRef<std::uint64_t> counters);

    /// `shares` ascend.
    std::vector<Cutoff> cutoffs(llvm::ArrayRef<std::uint32_t> shares);

    /// In the order of an indexed file: records, counts, the largest first counter, the largest count, the
    /// largest of the others, and the total.
    std::vector<std::uint64_t> fields() const;

private:
    /// Those above 0.
    std::vector<std::uint64_t> counts_;
    std::uint64_t recordCount_ = 0;
    std::uint64_t countCount_ = 0;
    std::uint64_t largestFirst_ = 0;
    std::uint64_t largestOther_ = 0;
    /// It wraps around, as in LLVM.
    std::uint64_t total_ = 0;
};

} // namespace pgolens
