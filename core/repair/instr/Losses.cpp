#include "core/repair/instr/Losses.h"

#include "core/correspond/CodePairing.h"
#include "core/correspond/CodegenUnits.h"
#include "core/match/instr/FlowCounts.h"
#include "core/repair/Plan.h"
#include "core/support/Demangle.h"
#include "core/support/PathLikeness.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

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
                offer.loss->before->linkage != Linkage::External &&
                offer.placement.code->key == match_[offer.loss->id].name)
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
            const bool isOwn = hasKey(*code, function.name);
            const llvm::StringRef newFile = splitKey(code->key.text()).file;
            const bool isSameUnit = loss.before && departures_->successorOf(*loss.before.unit) == code.unit;
            // A codegen unit's name stands where a file's would, and changes from build to build.
            const bool isRust = isCodegenUnit(*code.unit);
            const std::size_t tail = isRust && loss.before ? isSameUnit : sharedTail(file, newFile);
            const bool hasOwnRecord = !records_.find(code->key.text()).empty() &&
                                      !correspondence_.renames().isMisleading(destination.after->guid);
            if (!isOwn && ((tail == 0 && found->second.size() > mostNamesakes) || hasOwnRecord))
                continue;
            const bool isInDoubt = loss.before && (found->second.size() > 1 || !isSameUnit);
            const double likeness = isInDoubt            ? likenessOfCode(*loss.before, *code)
                                    : code->hash == hash ? 1
                                                         : 0;
            if (isInDoubt && !isSameUnit && likeness < leastLikenessInOtherUnit &&
                isCommonName(*loss.before, *code))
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
    bool isCommonName(const Function& before, const Function& after) const {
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

} // namespace

std::vector<FunctionRef> trainedFunctions(const Program* baseline, const InstrProfile& profile,
                                          const InstrRecord& record) {
    std::vector<FunctionRef> functions;
    if (baseline)
        for (const FunctionRef& function : baseline->withKey(record.key))
            if (recordFits(record, function.summary(), profile))
                functions.push_back(function);
    return functions;
}

Losses::Losses(const Match& match, const Program* baseline, const Departures* departures,
               const Correspondence& correspondence) {
    const InstrProfile& profile = *match.profile->instr;
    const Renames& renames = correspondence.renames();
    llvm::DenseSet<std::pair<Name, std::uint64_t>> profiled;
    for (const auto [index, function] : llvm::enumerate(match.functions)) {
        if (!function->record)
            continue;
        const FunctionRef code = function->code;
        Loss loss = {FunctionId(index)};
        if (baseline) {
            const std::vector<FunctionRef> trained = trainedFunctions(
                baseline, profile, recordsOf(*match.profile, match.kind).record(*function->record));
            const auto inSameUnit = llvm::find_if(trained, [&](const FunctionRef& each) {
                return departures->successorOf(*each.unit) == code.unit;
            });
            loss.before = trained.empty()               ? FunctionRef()
                          : inSameUnit == trained.end() ? trained.front()
                                                        : *inSameUnit;
            loss.isAccountedFor = departures->areAllAccountedFor(trained);
        }
        const bool fits =
            code && (function->mismatch == Mismatch::None || function->mismatch == Mismatch::ValueSiteCount);
        if (fits && !(loss.before && renames.isMisleading(sourceName(function->name).guid()))) {
            profiled.insert({code.summary().key, code.summary().hash});
            const bool isRemapped = !hasKey(code.summary(), function->name);
            if (!isRemapped &&
                (!loss.before || isUntouched(*loss.before.definition, *code.definition, renames) ||
                 (hasSameCounters(*loss.before, *code, profile) && isSameCode(*loss.before, *code, renames))))
                continue;
            loss.placement = {code, 1, isRemapped ? "the remapping file renames it" : ""};
        }
        records.push_back(std::move(loss));
    }
    for (const FunctionRef& function : match.program->distinct())
        if (const FunctionHead& head = function.summary();
            head.takesProfile && profiled.insert({head.key, head.hash}).second)
            unprofiled.push_back(function);
    Placer(match, departures, correspondence, unprofiled).place(records);
}

} // namespace pgolens
