#include "core/repair/instr/Losses.h"

#include "core/correspond/CodePairing.h"
#include "core/correspond/CodegenUnits.h"
#include "core/match/instr/FlowCounts.h"
#include "core/program/StoredOrder.h"
#include "core/repair/Plan.h"
#include "core/support/Demangle.h"
#include "core/support/PathLikeness.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVectorExtras.h>

#include <algorithm>
#include <functional>
#include <tuple>

namespace pgolens {
namespace {

/// Many files have a local function of one name. Past this many, only those in a file of the same name count.
constexpr std::size_t mostNamesakes = 32;
/// What a pair keeps of its confidence if the function's file has another path, or is another file.
constexpr double confidenceOfOtherPath = 0.98;
constexpr double confidenceOfOtherFile = 0.8;
/// Programs have a `main` each, and files their own `init`. In another unit, a namesake is the same function
/// only if it is this alike.
constexpr double leastLikenessInOtherUnit = 0.4;

bool hasKey(const FunctionHead& function, Name key) {
    return function.key == key || function.olderKey == key;
}

/// Gives each lost record the function without one that suits it best.
class Placer {
public:
    Placer(const Match& match, const Departures* departures, const Correspondence& correspondence,
           llvm::ArrayRef<FunctionRef> unprofiled)
        : match_(match), records_(recordsOf(*match.profile, match.kind)), departures_(departures),
          correspondence_(correspondence) {
        for (const FunctionRef& function : unprofiled)
            unprofiled_[sourceName(function.summary().name)].push_back(function);
    }

    void place(std::vector<Loss>& losses) {
        std::vector<Offer> offers;
        for (Loss& loss : losses)
            if (!loss.placement.code)
                addOffers(loss, offers);
        std::ranges::stable_sort(offers, std::greater(), &Offer::rank);
        llvm::DenseSet<std::pair<const Unit*, const Definition*>> taken;
        for (const Offer& offer : offers)
            if (!offer.loss->placement.code &&
                taken.insert({offer.placement.code.unit, offer.placement.code.definition}).second)
                offer.loss->placement = offer.placement;
        // Copies of an inline function that differed in training may be alike today. Their counts then add
        // up.
        for (const Offer& offer : offers)
            if (!offer.loss->placement.code && offer.loss->before &&
                offer.loss->before.summary().linkage != Linkage::External &&
                offer.placement.code.summary().key == match_[offer.loss->id].name)
                offer.loss->placement = offer.placement;
    }

private:
    struct Offer {
        Loss* loss = nullptr;
        Placement placement;
        /// The same key first; then the same end of the path, the likeness of the code, the same unit, and
        /// the weight.
        std::tuple<bool, std::size_t, double, bool, std::uint64_t> rank;
    };

    static const char* whyNoPlace(const SourceFunction* after) {
        if (!after)
            return "no function of today's code resembles it";
        if (after->isInlinedOnly)
            return "today it is inlined into all its callers";
        return after->host ? "its function has a record that fits"
                           : "its definition is not in the given code";
    }

    void addOffers(Loss& loss, std::vector<Offer>& offers) const {
        const FunctionMatch& function = match_[loss.id];
        const Destination destination = correspondence_.destinationOf(sourceName(function.name).guid());
        const auto found = destination.after ? unprofiled_.find(destination.after->name) : unprofiled_.end();
        loss.placement.evidence = whyNoPlace(destination.after);
        if (found == unprofiled_.end())
            return;
        loss.placement.evidence = "its namesake in today's code is another function";

        const llvm::StringRef file = splitKey(function.name.text()).file;
        const std::uint64_t hash = records_.headline(*function.record).hash;
        for (const FunctionRef& code : found->second) {
            const FunctionHead& head = code.summary();
            const bool isOwn = hasKey(head, function.name);
            const llvm::StringRef newFile = splitKey(head.key.text()).file;
            const bool isSameUnit = loss.before && departures_->successorOf(*loss.before.unit) == code.unit;
            // A codegen unit's name stands where a file's would, and changes from build to build.
            const bool isRust = isCodegenUnit(*code.unit);
            const std::size_t tail = isRust && loss.before ? isSameUnit : sharedTail(file, newFile);
            const bool hasOwnRecord = !records_.find(head.key.text()).empty() &&
                                      !correspondence_.renames().isMisleading(destination.after->guid);
            if (!isOwn && ((tail == 0 && found->second.size() > mostNamesakes) || hasOwnRecord))
                continue;
            const bool isInDoubt = loss.before && (found->second.size() > 1 || !isSameUnit);
            const double likeness =
                isInDoubt ? likenessOfCode(*loss.before.definition->borrow(), *code.definition->borrow())
                : head.hash == hash ? 1
                                    : 0;
            if (isInDoubt && !isSameUnit && likeness < leastLikenessInOtherUnit &&
                isCommonName(loss.before.summary(), head))
                continue;

            Placement placement = {code, destination.confidence, destination.evidence};
            if (isRust && !isOwn && !isSameUnit) {
                placement.confidence *= confidenceOfOtherPath;
                placement.evidence = joinEvidence(placement.evidence, "it is in another codegen unit");
            } else if (!isRust && !isOwn && file != newFile) {
                placement.confidence *= tail > 0 ? confidenceOfOtherPath : confidenceOfOtherFile;
                placement.evidence = joinEvidence(
                    placement.evidence, tail > 0 ? "its file has another path"
                                                 : "it moved to another file, or changed its linkage");
            }
            offers.push_back(
                {&loss, std::move(placement), {isOwn, tail, likeness, isSameUnit, function.weights.total()}});
        }
    }

    /// Whether unrelated functions are known to share the name.
    bool isCommonName(const FunctionHead& before, const FunctionHead& after) const {
        return before.name == after.name && after.linkage != Linkage::Shared &&
               (after.name.text() == "main" || records_.find(after.key.text()).size() > 1 ||
                match_.program->named(after.name).size() > 1);
    }

    const Match& match_;
    const InstrRecords& records_;
    const Departures* departures_;
    const Correspondence& correspondence_;
    llvm::DenseMap<Name, llvm::SmallVector<FunctionRef, 1>> unprofiled_;
};

/// Fills in what the baseline says of a record.
void findOrigin(Loss& loss, const Match& match, const Program& baseline, const Departures& departures) {
    const FunctionMatch& function = match[loss.id];
    const InstrRecord record = recordsOf(*match.profile, match.kind).record(*function.record);
    const auto trained = llvm::filter_to_vector(baseline.withKey(record.key), [&](const FunctionRef& each) {
        return recordFits(record, each.summary(), *match.profile->instr);
    });
    const auto* const inSameUnit = llvm::find_if(trained, [&](const FunctionRef& each) {
        return departures.successorOf(*each.unit) == function.code.unit;
    });
    loss.before = trained.empty()               ? FunctionRef()
                  : inSameUnit == trained.end() ? trained.front()
                                                : *inSameUnit;
    loss.isAccountedFor = departures.areAllAccountedFor(trained);
}

bool countsAlike(FunctionRef before, FunctionRef today, const InstrProfile& profile, const Renames& renames) {
    if (isUntouched(*before.definition, *today.definition, renames))
        return true;
    const std::shared_ptr<const Function> old = before.definition->borrow();
    const std::shared_ptr<const Function> now = today.definition->borrow();
    return hasSameCounters(*old, *now, profile) && isSameCode(*old, *now, renames);
}

/// What becomes of one record if nothing is done.
struct RecordFate {
    /// Its function takes it, and is the one that it was made for.
    bool isTaken = false;
    /// Null if it needs no repair.
    std::unique_ptr<Loss> loss;
};

} // namespace

FunctionRef firstTrainedFunction(const Program& baseline, const InstrProfile& profile,
                                 const InstrRecord& record) {
    for (const FunctionRef& function : baseline.withKey(record.key))
        if (recordFits(record, function.summary(), profile))
            return function;
    return {};
}

Losses::Losses(const Match& match, const Program* baseline, const Departures* departures,
               const Correspondence& correspondence, const Job& job) {
    const Renames& renames = correspondence.renames();
    const auto fateOf = [&](FunctionId id) -> RecordFate {
        const FunctionMatch& function = match[id];
        if (!function.record)
            return {};
        const FunctionRef code = function.code;
        Loss loss = {id};
        if (baseline)
            findOrigin(loss, match, *baseline, *departures);
        const bool fits =
            code && (function.mismatch == Mismatch::None || function.mismatch == Mismatch::ValueSiteCount);
        if (!fits || (loss.before && renames.isMisleading(sourceName(function.name).guid())))
            return {false, std::make_unique<Loss>(loss)};
        const bool isRemapped = !hasKey(code.summary(), function.name);
        if (!isRemapped && (!loss.before || countsAlike(loss.before, code, *match.profile->instr, renames)))
            return {true};
        loss.placement = {code, 1, isRemapped ? "the remapping file renames it" : ""};
        return {true, std::make_unique<Loss>(loss)};
    };
    std::vector<RecordFate> fates(match.functions.size());
    forEachAsStored(
        job, fates.size(), [&](std::size_t index) { return match.functions[index]->code.definition; },
        [&](std::size_t index) { fates[index] = fateOf(FunctionId(index)); });
    if (job.isCancelled())
        return;

    llvm::DenseSet<std::pair<Name, std::uint64_t>> profiled;
    for (const auto [function, fate] : llvm::zip_equal(match.functions, fates)) {
        if (fate.isTaken)
            profiled.insert({function->code.summary().key, function->code.summary().hash});
        if (fate.loss)
            records.push_back(std::move(*fate.loss));
    }
    for (const FunctionRef& function : match.program->distinct())
        if (const FunctionHead& head = function.summary();
            head.takesProfile && profiled.insert({head.key, head.hash}).second)
            unprofiled.push_back(function);
    Placer(match, departures, correspondence, unprofiled).place(records);
}

} // namespace pgolens
