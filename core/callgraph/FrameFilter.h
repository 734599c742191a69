#pragma once

#include "core/match/Match.h"

#include <functional>
#include <string>

namespace pgolens {

/// A test of functions' folded names. One without text is not in force.
struct NamePattern {
    std::string text;
    /// It is called from any thread.
    std::function<bool(llvm::StringRef name)> matches;
};

/// What a filter makes of one function.
struct FrameRole {
    bool isFocus = false;
    bool isHidden = false;
    bool isPruned = false;
};

/// Which stacks and frames count, as with pprof's options of the same names.
struct FrameFilter {
    /// Only the stacks that hold such a frame count.
    NamePattern focus;
    /// Such frames are taken out, and their weight goes to their callers.
    NamePattern hide;
    /// All below the outermost such frame is cut off, and its weight goes to that frame.
    NamePattern prune;
    /// The same as `hide`, for what `isSystemCode` finds.
    bool hidesSystemCode = false;

    bool isActive() const;
    /// "focus on “parse”, system code hidden"; empty unless it is active.
    std::string describe() const;
    FrameRole roleOf(Name name, Guid guid, Name file) const;
};

} // namespace pgolens
