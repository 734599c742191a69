#include "core/jobs/LoadPreview.h"

#include "core/jobs/UnitWeights.h"
#include "core/load/ProbeNames.h"

namespace pgolens {
namespace {

Name waitingCause() {
    static const Name cause("its code has not been read yet");
    return cause;
}

bool isLoss(State state) {
    return state == State::Stale || state == State::Orphan;
}

/// Another unit may have a copy of an inline function that fits, or a frame that an allocation lacks.
bool isStaleForGood(const FunctionMatch& function, const Match& match) {
    return function.code && !match.traits().weighsAllocations &&
           (function.code->linkage == Linkage::External || function.code->linkage == Linkage::Local);
}

template <typename Part>
void await(Part& part) {
    if (isLoss(part.state)) {
        part.state = State::Unknown;
        part.cause = waitingCause();
    }
}

FunctionMatch awaited(FunctionMatch function, bool keepsStale) {
    const Weights known = std::exchange(function.weights, {});
    function.weights.add(State::Matched, known[State::Matched]);
    function.weights.add(keepsStale ? State::Stale : State::Unknown, known[State::Stale]);
    function.weights.add(State::Unknown, llvm::SaturatingAdd(known[State::Orphan], known[State::Unknown]));
    if (keepsStale)
        return function;
    await(function);
    function.mismatch = Mismatch::None;
    function.absence = Absence::None;
    std::ranges::for_each(function.sites, await<SiteMatch>);
    std::ranges::for_each(function.lines, await<LineMatch>);
    return function;
}

/// Takes back what rests on code being absent.
void awaitOtherUnits(Match& match) {
    match.weights = {};
    for (std::shared_ptr<const FunctionMatch>& function : match.functions) {
        if (isLoss(function->state) || function->weights.lost() > 0)
            function =
                std::make_shared<const FunctionMatch>(awaited(*function, isStaleForGood(*function, match)));
        match.weights += function->weights;
    }
    for (AllocationMatch& context : match.allocations) {
        await(context);
        context.failingFrame.reset();
        for (FrameMatch& frame : context.frames)
            frame.state = isLoss(frame.state) ? State::Unknown : frame.state;
    }
    match.llvmStats.clear();
    match.unreadSamples.clear();
    match.salvage = {};
}

std::string progressOf(const Match& match) {
    if (!match.program)
        return "The code is being read.";
    return "The code is being read. After " + formatAmount(match.program->units().size(), "unit") + ", " +
           formatPercent(shareOf(match.weights[State::Matched], match.weights.total())) +
           " of this profile fits, and " +
           formatPercent(shareOf(match.weights[State::Unknown], match.weights.total())) +
           " is not checked yet.";
}

} // namespace

void LoadPreview::setLayers(std::vector<ProfileLayer> layers) {
    const std::scoped_lock lock(mutex_);
    layers_ = std::move(layers);
    hasNews_ = true;
}

std::vector<std::uint64_t> LoadPreview::weightsOf(llvm::ArrayRef<UnitSource> units, const Job& job) {
    // Far more than the guess looks at, and few enough to be quick.
    constexpr std::size_t heaviestRecords = 1000;
    std::unique_lock lock(mutex_);
    const ProfileLayer layer = layers_.front();
    lock.unlock();
    Job matching(job.parallelism());
    return guessUnitWeights(
        matchProfile(layer.profile, layer.kind, nullptr, {.heaviest = heaviestRecords}, matching), units,
        job);
}

void LoadPreview::arrived(Stage stage, const std::shared_ptr<const Unit>& unit) {
    const std::scoped_lock lock(mutex_);
    units_[stage].push_back(unit);
    hasNews_ = true;
}

std::vector<Analysis> LoadPreview::analyses(Job& job) {
    std::unique_lock lock(mutex_);
    hasNews_ = false;
    const std::vector<ProfileLayer> layers = layers_;
    auto units = units_;
    lock.unlock();

    std::vector<Analysis> analyses;
    for (const ProfileLayer& layer : layers) {
        const Stage stage = stageFor(*layer.profile, layer.kind);
        // Whether units serve for these two stages shows only when all are there.
        const bool waits = units[stage].empty() || stage == Stage::FrontEnd || stage == Stage::CsInstr;
        MatchOptions options = options_;
        options.whyUnchecked = waits ? waitingCause().str() : "";
        Match match = matchProfile(
            layer.profile, layer.kind,
            waits ? nullptr
                  : withProbeNames(std::make_shared<const Program>(stage, units[stage]), *layer.profile),
            options, job);
        awaitOtherUnits(match);
        match.options.whyUnchecked = "the code is still being read";
        Analysis& analysis = analyses.emplace_back(Analysis{.health = progressOf(match)});
        analysis.recovery =
            std::make_shared<const Recovery>(Recovery{std::make_shared<const Match>(std::move(match))});
    }
    return analyses;
}

} // namespace pgolens
