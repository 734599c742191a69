#pragma once

#include "core/match/sample/FlatProfile.h"
#include "core/match/sample/SampleCode.h"

namespace pgolens {

/// Tells the offsets of machine code without a line. They are those of line 0, cut to 16 bits, so past line
/// 32,768 of a file they look like lines of the function, and they shift when the function moves.
class LinelessOffsets {
public:
    explicit LinelessOffsets(llvm::ArrayRef<Place> places) {
        for (const Place& place : places)
            if (place.position.line != 0 && !isNegative(place.location)) {
                last_ = place.location.offset;
                lineZero_ = static_cast<std::uint16_t>(last_ - place.position.line);
            }
    }

    bool contains(SampleLocation location) const {
        const std::int64_t offset = location.offset;
        return isNegative(location) || (lineZero_ > last_ && std::abs(offset - lineZero_) < offset - last_);
    }

private:
    std::int64_t last_ = 0;
    std::int64_t lineZero_ = 0;
};

} // namespace pgolens
