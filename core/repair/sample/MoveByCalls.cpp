#include "core/correspond/Confidence.h"
#include "core/match/sample/LinelessOffsets.h"
#include "core/repair/sample/SampleMove.h"
#include "core/support/Format.h"

#include <set>

namespace pgolens {
namespace {

/// How far past the shifts of the calls around it a line may have moved.
constexpr std::int64_t shiftMargin = 6;
constexpr std::int64_t mostShiftsTried = 64;
/// An edit must explain more than one location before it is believed.
constexpr double costOfAnEdit = 2.5;
/// A shift can win this many locations by chance, and one more for each so many that land anyway.
constexpr std::size_t chanceLandings = 2;
constexpr std::size_t landingsPerChance = 20;

/// The profile's locations at one line offset or probe id.
struct Row {
    std::int64_t offset = 0;
    llvm::ArrayRef<FlatLine> lines;
    /// Known where one of its calls was aligned.
    std::optional<std::int64_t> shift;
};

/// A profile has every location of the code that it sampled, also those with a count of 0. That pattern of
/// lines and discriminators shows how far each stretch between two calls has moved.
class Shifter {
public:
    explicit Shifter(llvm::ArrayRef<Place> places) {
        for (const Place& place : places)
            isCallAt_[place.location] |= place.isCall();
    }

    std::optional<SampleLocation> landing(const FlatLine& line, std::int64_t shift) const {
        const SampleLocation location = {static_cast<std::uint32_t>(line.location.offset + shift),
                                         line.location.discriminator};
        const auto found = isCallAt_.find(location);
        return found != isCallAt_.end() && (found->second || line.targets.empty()) ? std::optional(location)
                                                                                   : std::nullopt;
    }

    void shiftAll(llvm::MutableArrayRef<Row> rows) const {
        std::int64_t shift = 0;
        while (!rows.empty()) {
            const llvm::MutableArrayRef<Row> stretch =
                rows.take_while([](const Row& row) { return !row.shift; });
            rows = rows.drop_front(stretch.size());
            shiftStretch(stretch, shift, rows.empty() ? std::nullopt : rows.front().shift);
            if (!rows.empty()) {
                shift = *rows.front().shift;
                rows = rows.drop_front();
            }
        }
    }

private:
    /// The sequence of shifts from `first` to `last` under which most locations land, with fewest changes.
    void shiftStretch(llvm::MutableArrayRef<Row> rows, std::int64_t first,
                      std::optional<std::int64_t> last) const {
        std::vector<std::int64_t> shifts;
        const auto [low, high] = std::minmax({first, last.value_or(first)});
        for (std::int64_t shift = low - shiftMargin; shift <= high + shiftMargin; ++shift)
            if (shift < low + mostShiftsTried / 2 || shift > high - mostShiftsTried / 2)
                shifts.push_back(shift);
        std::vector<double> scores;
        for (const std::int64_t shift : shifts)
            scores.push_back(shift == first ? 0 : -costOfAnEdit);
        std::vector<std::vector<std::size_t>> previous;
        for (const Row& row : rows) {
            const auto best = static_cast<std::size_t>(llvm::max_element(scores) - scores.begin());
            const double afterEdit = scores[best] - costOfAnEdit;
            std::vector<std::size_t>& from = previous.emplace_back();
            for (const auto [index, shift, score] : llvm::enumerate(shifts, scores)) {
                from.push_back(score >= afterEdit ? index : best);
                score = std::max(score, afterEdit) +
                        static_cast<double>(llvm::count_if(row.lines, [&, by = shift](const FlatLine& line) {
                            return landing(line, by).has_value();
                        }));
            }
        }
        for (const auto [shift, score] : llvm::zip_equal(shifts, scores))
            score -= last && shift != *last ? costOfAnEdit : 0;
        auto state = static_cast<std::size_t>(llvm::max_element(scores) - scores.begin());
        for (std::size_t row = rows.size(); row-- > 0; state = previous[row][state])
            rows[row].shift = shifts[state];
    }

    std::map<SampleLocation, bool> isCallAt_;
};

std::vector<Row> rowsOf(const FlatFunction& samples) {
    std::vector<Row> rows;
    for (llvm::ArrayRef<FlatLine> rest = samples.lines;
         !rest.empty() && !isNegative(rest.front().location);) {
        const std::uint32_t offset = rest.front().location.offset;
        rows.push_back({offset, rest.take_while([offset](const FlatLine& line) {
                            return line.location.offset == offset;
                        })});
        rest = rest.drop_front(rows.back().lines.size());
    }
    return rows;
}

/// Aligns the profile's calls with the code's. Returns how many more of them fit than did at their old
/// places.
int alignCalls(SampleMove& move, const FlatFunction& samples, const Correspondence& correspondence,
               const Pins& pins) {
    const SourceFunction before = callsAsFunction(samples);
    const std::vector<Origin<SiteId>> origins =
        pairCalls(before, callsAsFunction(move.calls.calls), correspondence, pins, move.unusedPins);
    std::set<std::pair<CallPlace, Guid>> present;
    int gained = 0;
    for (const auto [index, origin, call] : llvm::enumerate(origins, move.calls.calls)) {
        present.emplace(call.place, call.callee);
        if (!origin.id)
            continue;
        const SourceCall& old = before.calls[origin.id.index()];
        move.calls.moves.emplace(old.place, index);
        call.isNew = origin.reason == Reason::SameOrder && call.callee != 0;
        if (!call.isNew) {
            move.landings[old.place.sampleLocation()] = call.place.sampleLocation();
            ++gained;
        }
    }
    for (const SourceCall& old : before.calls)
        for (const Guid callee : {correspondence.renames().current(old.callee), Guid{0}})
            if (present.contains({old.place, callee})) {
                --gained;
                break;
            }
    return gained;
}

} // namespace

SampleMove moveByCalls(FunctionRef after, const FlatFunction& allSamples, const SampleProfile& profile,
                       const Correspondence& correspondence, const Pins& pins) {
    SampleMove unmoved = {
        .after = after, .keepsLocations = true, .evidence = "its samples fit where they are"};
    if (profile.isProbeBased && allSamples.checksum == after->hash && pins.empty())
        return unmoved;
    const std::vector<Place> places = placesOf(*after, profile);
    FlatFunction samples = allSamples;
    if (!profile.isProbeBased)
        std::erase_if(samples.lines, [lineless = LinelessOffsets(places)](const FlatLine& line) {
            return lineless.contains(line.location);
        });
    SampleMove move = {.after = after, .calls = {callsAmong(*after, places)}};
    const int gainedCalls = alignCalls(move, samples, correspondence, pins);
    const std::size_t alignedCalls = move.landings.size();

    std::vector<Row> rows = rowsOf(samples);
    for (Row& row : rows)
        for (const FlatLine& line : row.lines)
            if (const std::optional<SampleLocation> landing = move.landingOf(line.location))
                row.shift = std::int64_t{landing->offset} - row.offset;
    const Shifter shifter(places);
    shifter.shiftAll(rows);
    std::size_t landedUnmoved = 0;
    for (const Row& row : rows)
        for (const FlatLine& line : row.lines) {
            landedUnmoved += shifter.landing(line, 0) ? 1 : 0;
            if (const std::optional<SampleLocation> landing = shifter.landing(line, *row.shift))
                move.landings.try_emplace(line.location, *landing);
        }
    // A fresh profile has a few locations without code too. Only a clear gain is taken for drift.
    const bool isBetter =
        gainedCalls > 0 ? move.landings.size() > landedUnmoved || gainedCalls > 1
                        : gainedCalls == 0 && move.landings.size() > landedUnmoved + chanceLandings +
                                                                         landedUnmoved / landingsPerChance;
    if (!isBetter && !profile.isProbeBased && pins.empty())
        return unmoved;

    for (const auto& [old, today] : move.landings)
        move.sources.try_emplace({today, BlockId()}, old);
    move.confidence = confidence::withoutCode.at(shareOf(move.landings.size(), samples.lines.size()));
    move.evidence = formatAmount(alignedCalls, "call") + " aligned; " + formatCount(move.landings.size()) +
                    " of " + formatAmount(samples.lines.size(), "location") + " find code";
    return move;
}

} // namespace pgolens
