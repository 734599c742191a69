#pragma once

#include "core/program/Program.h"
#include "core/repair/memory/StackRewriter.h"

#include <unordered_set>

namespace pgolens {

/// Files rewritten stacks under the functions in whose records the loader will look for them: it reads only
/// the record of the function that holds a call once the pre-inliner is done.
class RecordBuilder {
public:
    explicit RecordBuilder(const Program& program);

    /// Entries whose stacks stay the same pass through.
    MemProfile rebuild(const MemProfile& profile, const StackRewriter& rewriter, const FramePlan& plan) const;

private:
    class Records;

    /// The length of the longest start of `stack` that is the inline stack of one of today's calls; 0 if none
    /// is.
    std::size_t inlineDepth(llvm::ArrayRef<MemFrame> stack) const;
    void addContext(Allocation context, Records& records) const;

    std::unordered_set<std::uint64_t> inlineStacks_;
};

} // namespace pgolens
