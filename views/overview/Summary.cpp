#include "views/overview/Summary.h"

#include "core/report/Figures.h"
#include "core/support/Format.h"
#include "views/text/Glossary.h"
#include "views/text/Text.h"

#include <QFileInfo>

namespace pgolens {
namespace {

constexpr std::size_t listedFunctions = 10;

QString countText(std::uint64_t count) {
    return toQt(formatCount(count));
}

void addCodeFacts(const Analysis& analysis, const Figures& figures, std::vector<Fact>& facts) {
    const Match& match = analysis.match();
    const auto tally = [&match](const Tally& part) {
        return toQt(formatAmount(part.count, "function")) + ", " + weightText(part.weight, match.kind);
    };
    if (const auto found = figures.functions.find(State::Unprofiled); found != figures.functions.end())
        facts.push_back({QObject::tr("Unprofiled"), toQt(formatAmount(found->second, "function")),
                         explain("unprofiled")});
    if (figures.notGiven.count != 0)
        facts.push_back({QObject::tr("Not given"), tally(figures.notGiven),
                         QObject::tr("Functions of the profiled program that are outside the given code.")});
    if (figures.wrongChecksums.count != 0)
        facts.push_back(
            {QObject::tr("Bad checksum"), tally(figures.wrongChecksums),
             QObject::tr("Functions whose control flow has changed since their probes were sampled.")});
    if (figures.callSites.count != 0)
        facts.push_back({QObject::tr("Lost calls"),
                         QObject::tr("%1 of %2 sites, with %3 of their samples")
                             .arg(countText(figures.lostCallSites.count), countText(figures.callSites.count),
                                  percentText(figures.lostCallSites.weight, figures.callSites.weight))});
    if (match.salvage.saved != 0)
        facts.push_back({QObject::tr("Salvaged"), percentText(match.salvage.saved, match.weights.total()),
                         explain("salvaged")});
    if (match.repair.estimated != 0)
        facts.push_back({QObject::tr("Estimated"),
                         QObject::tr("%1 of the repaired profile")
                             .arg(percentText(match.repair.estimated, match.repair.total())),
                         explain("estimated")});
    facts.push_back({QObject::tr("Code"), toQt(formatAmount(match.program->units().size(), "unit"))});
    // A preview has not got to it yet.
    if (!match.options.whyUnchecked.empty())
        return;
    facts.push_back({QObject::tr("Baseline"),
                     analysis.baseline ? toQt(formatAmount(analysis.baseline->units().size(), "unit"))
                                       : QObject::tr("none"),
                     explain("baseline")});
}

std::vector<Fact> factsOf(const Analysis& analysis) {
    const Match& match = analysis.match();
    const Figures figures = figuresOf(match);
    std::vector<Fact> facts = {
        {QObject::tr("File"), QFileInfo(toQt(match.profile->path)).fileName(), toQt(match.profile->path)},
        {QObject::tr("Kind"), toQt(describeKind(match.kind))},
        {QObject::tr("Format"), toQt(match.profile->format)},
        {QObject::tr("Weight"), countText(match.weights.total()) + ' ' + toQt(weightUnit(match.kind)),
         explain("weight")}};
    if (match.traits().weighsAllocations) {
        const auto cold = std::ranges::count(match.allocations, AllocationHint::Cold, &AllocationMatch::hint);
        facts.push_back(
            {QObject::tr("Contexts"),
             QObject::tr("%1, of which %2 cold").arg(countText(match.allocations.size()), countText(cold)),
             explain("context")});
    } else {
        facts.push_back({QObject::tr("Hot threshold"), countText(hotThreshold(*match.profile, match.kind)),
                         explain("hot threshold")});
    }
    facts.push_back({QObject::tr("Profiled"), toQt(formatAmount(figures.profiled.count, "function"))});
    if (isCompared(match))
        addCodeFacts(analysis, figures, facts);
    return facts;
}

} // namespace

Summary summarize(const Analysis& analysis) {
    const Match& match = analysis.match();
    std::vector<FunctionId> worst = worstFunctions(match, listedFunctions);
    if (isCompared(match))
        std::erase_if(worst, [&match](FunctionId id) { return match[id].weights.lost() == 0; });
    return {toQt(analysis.health), std::move(worst), factsOf(analysis)};
}

} // namespace pgolens
