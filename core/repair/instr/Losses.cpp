#include "core/repair/instr/Losses.h"

#include "core/correspond/CodePairing.h"
#include "core/match/instr/FlowCounts.h"
#include "core/repair/Comparisons.h"
#include "core/support/Demangle.h"
#include "core/support/PathLikeness.h"

#include <llvm/Support/Path.h>

namespace pgolens {
namespace {

bool isUnchanged(const Function& before, const Function& after, const InstrProfile& profile,
                 const Renames& renames) {
    return before.counterPlan(profile.entryFirst, profile.loopEntries).counted ==
               after.counterPlan(profile.entryFirst, profile.loopEntries).counted &&
           isSameCode(before, after, renames);
}

/// Gives each lost record the vacancy that suits it best.
class Placer {
public:
    Placer(const Match& match, const Revisions& revisions, llvm::ArrayRef<FunctionRef> vacancies)
        : match_(match), records_(*match.profile->instr->records), revisions_(revisions) {
        for (const FunctionRef& vacancy : vacancies)
            vacancies_[sourceName(vacancy->name)].push_back(vacancy);
    }

    void place(std::vector<Loss>& losses) {
        std::vector<Offer> offers;
        for (Loss& loss : losses)
            if (!loss.placement.code)
                addOffers(loss, offers);
        std::ranges::stable_sort(offers, std::greater(), &Offer::rank);
        llvm::DenseSet<const Function*> taken;
        for (const Offer& offer : offers)
            if (!offer.loss->placement.code && taken.insert(offer.placement.code.function).second)
                offer.loss->placement = offer.placement;
        // Copies of an inline function that differed in training may be alike today. Their counts then add
        // up.
        for (const Offer& offer : offers)
            if (!offer.loss->placement.code && offer.loss->before &&
                offer.placement.code->key == match_[offer.loss->id].name)
                offer.loss->placement = offer.placement;
    }

private:
    struct Offer {
        Loss* loss = nullptr;
        Placement placement;
        /// The same key first; then the same end of the path, the same hash, the same unit, and the weight.
        std::tuple<bool, std::size_t, bool, bool, std::uint64_t> rank;
    };
    /// Many files have a local function of one name. Past this many, only those in a file of the same name
    /// count.
    static constexpr std::size_t mostNamesakes = 32;

    void addOffers(Loss& loss, std::vector<Offer>& offers) const {
        const FunctionMatch& function = match_[loss.id];
        const Destination destination = revisions_.destinationOf(sourceName(function.name).guid(), {});
        const auto found = destination.after ? vacancies_.find(destination.after->name) : vacancies_.end();
        if (found == vacancies_.end()) {
            loss.placement.evidence = !destination.after ? "no function of today's code resembles it"
                                      : destination.after->isInlinedOnly
                                          ? "today it is inlined into all its callers"
                                      : !destination.after->host ? "its definition is not in the given code"
                                                                 : "its function has a record that fits";
            return;
        }
        const llvm::StringRef file = splitKey(function.name.text()).file;
        const std::uint64_t hash = records_.headline(*function.record).hash;
        for (const FunctionRef& vacancy : found->second) {
            const bool isOwn = vacancy->key == function.name || vacancy->olderKey == function.name;
            const llvm::StringRef newFile = splitKey(vacancy->key.text()).file;
            const std::size_t tail = sharedTail(file, newFile);
            if (!isOwn && ((tail == 0 && found->second.size() > mostNamesakes) ||
                           !records_.find(vacancy->key.text()).empty()))
                continue;
            Placement placement = {vacancy, destination.confidence, destination.evidence};
            if (!isOwn && file != newFile) {
                placement.confidence *= tail > 0 ? 0.98 : 0.8;
                placement.evidence = joinEvidence(
                    placement.evidence, tail > 0 ? "its file has another path"
                                                 : "it moved to another file, or changed its linkage");
            }
            const bool isSameUnit = loss.before && loss.before.unit->name == vacancy.unit->name;
            offers.push_back({&loss,
                              std::move(placement),
                              {isOwn, tail, vacancy->hash == hash, isSameUnit, function.weights.total()}});
        }
    }

    const Match& match_;
    const InstrRecords& records_;
    const Revisions& revisions_;
    llvm::DenseMap<Name, llvm::SmallVector<FunctionRef, 1>> vacancies_;
};

} // namespace

FunctionRef trainedFunction(const Program* baseline, const InstrProfile& profile, const InstrRecord& record) {
    if (baseline)
        for (const FunctionRef& function : baseline->withKey(record.key))
            if (function->hash == record.hash && counterCount(*function, profile) == record.counters.size())
                return function;
    return {};
}

Losses::Losses(const Match& match, const Program* baseline, const Revisions& revisions) {
    const InstrProfile& profile = *match.profile->instr;
    llvm::DenseSet<std::pair<Name, std::uint64_t>> filled;
    for (const auto [index, function] : llvm::enumerate(match.functions)) {
        if (!function->record)
            continue;
        Loss loss = {FunctionId(index)};
        if (baseline)
            loss.before = trainedFunction(baseline, profile, profile.records->record(*function->record));
        const FunctionRef code = function->code;
        if (code &&
            (function->mismatch == Mismatch::None || function->mismatch == Mismatch::ValueSiteCount)) {
            filled.insert({code->key, code->hash});
            const bool isRemapped = function->name != code->key && function->name != code->olderKey;
            if (!isRemapped &&
                (!loss.before || isUnchanged(*loss.before, *code, profile, revisions.renames())))
                continue;
            loss.placement = {code, 1, isRemapped ? "the remapping file renames it" : ""};
        }
        records.push_back(std::move(loss));
    }
    for (const FunctionRef& function : match.program->functions())
        if (function->takesProfile && filled.insert({function->key, function->hash}).second)
            vacancies.push_back(function);
    Placer(match, revisions, vacancies).place(records);
}

} // namespace pgolens
