#pragma once

#include "core/match/memory/RecordFit.h"

#include <set>

namespace pgolens {

/// Which of a MemProf profile's functions and frames the code still has.
class CodeFrames {
public:
    /// `program` may be null. Both must outlive this.
    CodeFrames(const MemProfile& profile, const Program* program);

    /// From the code, else from the profile or its binary; empty if neither knows it.
    Name nameOf(Guid function) const;
    /// Where a function starts that is defined or inlined; none if it is neither.
    std::optional<Position> startOf(Guid function) const;

    /// Gives the frame its name and state, and its place in the source if a call is there.
    void locate(FrameMatch& frame) const;

    /// Sets the state, failing frame and cause of a context with located frames that no allocation takes.
    void explainLoss(AllocationMatch& context) const;

private:
    struct Call {
        Position position;
        /// What is called there, if it is no allocation that takes hints.
        Name plainCallee;
    };

    void add(const Function& function);
    /// How many frames of `stack` the allocation that is most like it has too.
    std::size_t sharedFrames(const MemStack& stack) const;

    const MemProfile& profile_;
    const Program* program_;
    bool hasColumns_ = false;
    /// Every function that the profile names.
    std::unordered_map<Guid, std::optional<Position>> starts_;
    std::map<MemFrame, Call> calls_;
    std::set<MemStack> allocations_;
};

inline MemFrame placeOf(const FrameMatch& frame) {
    return {frame.guid, frame.position.lineOffset, frame.position.column};
}

} // namespace pgolens
