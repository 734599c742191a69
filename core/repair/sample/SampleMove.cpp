#include "core/repair/sample/SampleMove.h"

namespace pgolens {

std::optional<SampleLocation> SampleMove::landingOf(SampleLocation old) const {
    if (keepsLocations)
        return old;
    const auto found = landings.find(old);
    return found == landings.end() ? std::nullopt : std::optional(found->second);
}

std::vector<PlacedCall> callsAmong(const Function& function, llvm::ArrayRef<Place> places,
                                   llvm::ArrayRef<SourceTag> tags) {
    std::vector<PlacedCall> calls;
    for (const Place& place : places)
        if (place.isCall())
            calls.push_back({CallPlace::of(place.location), sourceName(place.callee).guid(), true,
                             place.site && !tags.empty() ? tags[function[place.site].location.index()].point
                                                         : PointId()});
    return calls;
}

SourceFunction callsAsFunction(const FlatFunction& samples) {
    SourceFunction function = {samples.symbol.name, samples.symbol.guid};
    for (const FlatLine& line : samples.lines)
        if (!line.targets.empty() && !isNegative(line.location))
            function.calls.push_back({CallPlace::of(line.location), line.targets.front().symbol.guid});
    return function;
}

SourceFunction callsAsFunction(llvm::ArrayRef<PlacedCall> calls) {
    SourceFunction function;
    for (const PlacedCall& call : calls)
        function.calls.push_back({call.place, call.callee});
    return function;
}

} // namespace pgolens
