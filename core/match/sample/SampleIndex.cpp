#include "core/match/sample/SampleIndex.h"

namespace pgolens {

SampleIndex::SampleIndex(const SampleProfile& profile, const Remapping* remapping)
    : profile_(profile), remapping_(remapping), flat_(profile) {
    if (!profile.isContextSensitive)
        for (const SampleRecord& record : profile.records)
            outOfLine_.try_emplace(record.function.guid, &record);
    for (const Name name : profile.symbolList)
        listed_.insert(name.guid());

    const auto note = [&](Symbol symbol) {
        if (profile.hasNameTable)
            listed_.insert(symbol.guid);
        if (const std::uint64_t nameClass = remapping ? remapping->classOf(symbol.name.text()) : 0)
            byClass_.try_emplace(nameClass, symbol.guid);
    };
    for (const FlatFunction& function : flat_.functions())
        note(function.symbol);
    for (const FlatFunction& function : flat_.functions())
        for (const FlatLine& line : function.lines)
            for (const FlatTarget& target : line.targets)
                note(target.symbol);
}

Guid SampleIndex::recordedAs(Name name) const {
    if (!remapping_ || flat_.find(name.guid()))
        return name.guid();
    const auto found = byClass_.find(remapping_->classOf(name.text()));
    return found == byClass_.end() ? name.guid() : found->second;
}

const SampleRecord* SampleIndex::outOfLine(Guid guid) const {
    return outOfLine_.lookup(guid);
}

} // namespace pgolens
