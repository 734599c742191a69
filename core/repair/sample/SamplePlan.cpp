#include "core/repair/sample/SamplePlan.h"

#include "core/repair/sample/BodySamples.h"

namespace pgolens {

SampleMoves::SampleMoves(const SampleProfile& profile, const Revisions& revisions)
    : profile_(profile), flat_(profile), revisions_(revisions),
      router_(revisions.before(), revisions.after(), revisions.renames(), [this](const Outline& function) {
          return calls_.get(function.guid, [&] {
              return function.definition() ? callsAmong(placesOf(*function.host, profile_))
                                           : std::vector<PlacedCall>();
          });
      }) {}

Symbol SampleMoves::symbolFor(const Outline& function) const {
    const Symbol symbol = Symbol::of(calleeNameOf(function.name, profile_));
    return profile_.hasMd5Names ? Symbol{Name(), symbol.guid} : symbol;
}

const SampleMove& SampleMoves::moveOnto(Symbol before, const Outline& after, const Pins& pins) const {
    return moves_.get({before.guid, after.guid, pins}, [&] {
        const FlatFunction& samples = *flat_.find(before.guid);
        const Outline* old = revisions_.before().find(outlineOf(before));
        // Of a profile that was merged from several revisions, the baseline may have another one.
        if (old && old->definition() &&
            (!profile_.isProbeBased || !samples.hasRecord || samples.checksum == old->hash))
            return moveByCode(old->host, after.host, samples, profile_, revisions_.renames(), pins);
        return moveByCalls(after.host, samples, profile_, revisions_.renames(), pins);
    });
}

const std::vector<BodySample>& SampleMoves::bodyOf(const SampleRecord& record, const SampleMove& move) const {
    return bodies_.get({&record, &move}, [&] { return moveBody(record, move, profile_); });
}

} // namespace pgolens
