#include "views/allocations/AllocationColumns.h"

#include "core/report/Figures.h"
#include "core/support/Format.h"
#include "views/models/MatchColumns.h"
#include "views/text/Glossary.h"
#include "views/text/Text.h"

#include <QObject>

#include <cmath>
#include <set>

namespace pgolens {
namespace {

using Sites = std::shared_ptr<const AllocationSites>;

/// "Router::deliver:42", or "Router::deliver+3" where only the line's offset is known.
QString frameText(const FrameMatch& frame, bool folded) {
    const Position& place = frame.position;
    return displayName(frame.name, frame.guid, folded) +
           (place.line != 0 ? ':' + QString::number(place.line)
                            : positionText({.lineOffset = place.lineOffset}));
}

QString stackText(const AllocationMatch& context) {
    QStringList frames;
    for (const FrameMatch& frame : context.frames)
        frames << frameText(frame, true);
    return frames.join(u" ← "_qs);
}

Column askerColumn(const Sites& sites, const Cells<AllocationId>& context, bool folded) {
    return labelColumn(QObject::tr("Asked for by"), folded,
                       [sites, context](std::size_t row, bool fold) {
                           const std::vector<FrameMatch>& frames = (*sites->match)[context(row)].frames;
                           const std::uint32_t asker = (*sites)[context(row)].asker;
                           const QString text = frameText(frames[asker], fold);
                           return asker == 0 ? text
                                             : askedVia(text, {frames.front().name, frames.front().guid});
                       })
        .explained(QObject::tr("The first frame that is neither system code nor hidden, and the function "
                               "that allocates for it."));
}

Column hintColumn(QString title, const Cells<QString>& text, QString help) {
    Column column = textColumn(std::move(title), text).explained(std::move(help));
    column.term = text;
    return column;
}

/// `contexts` share one call today, but need not after the repair.
QString repairedHintText(const AllocationSites& sites, llvm::ArrayRef<AllocationId> contexts) {
    std::set<std::optional<AllocationHint>> hints;
    for (const AllocationId context : contexts)
        hints.insert((*sites.repairedHints)[context.index()]);
    return hints.contains(std::nullopt) ? QObject::tr("unknown")
           : hints.size() > 1           ? QObject::tr("varies")
                                        : hintText(**hints.begin());
}

Column repairedHintColumn(const Cells<QString>& text) {
    return hintColumn(QObject::tr("After repair"), text,
                      QObject::tr("The hint that the compiler attaches under the repaired profile."));
}

Column metricColumn(const Sites& sites, HeapMetric metric) {
    const std::array titles = {QObject::tr("Bytes"), QObject::tr("Allocations"), QObject::tr("Cold bytes"),
                               QObject::tr("Short-lived")};
    const auto weight = [sites, metric](std::size_t row) { return sites->sites[row][metric]; };
    Column column =
        weightColumn(titles[static_cast<std::size_t>(metric)], {ProfileKind::MemProf, metric}, weight);
    if (metric == HeapMetric::ColdBytes)
        column.term = [weight](std::size_t row) {
            return weight(row) > 0 ? hintText(AllocationHint::Cold) : QString();
        };
    return column;
}

} // namespace

double meanLifetime(const AllocationInfo& info) {
    constexpr double millisecondsPerSecond = 1000;
    return shareOf(info[MemField::TotalLifetime], info[MemField::AllocCount]) / millisecondsPerSecond;
}

double meanDensity(const AllocationInfo& info) {
    // The runtime keeps two decimals in an integer.
    constexpr double scale = 100;
    return shareOf(info[MemField::TotalLifetimeAccessDensity], info[MemField::AllocCount]) / scale;
}

QString durationText(double seconds) {
    if (seconds >= 999.5)
        return toQt(formatCount(static_cast<std::uint64_t>(std::round(seconds)))) + " s";
    const auto [scale, unit] = seconds == 0 || seconds >= 0.9995 ? std::pair(1.0, u" s"_qs)
                               : seconds >= 0.9995e-3            ? std::pair(1e3, u" ms"_qs)
                                                                 : std::pair(1e6, u" µs"_qs);
    return QString::number(seconds * scale, 'g', 3) + unit;
}

std::vector<Column> allocationSiteColumns(const Sites& sites, HeapMetric metric, bool folded) {
    const auto at = [sites](std::size_t row) -> const AllocationSite& { return sites->sites[row]; };
    std::uint64_t heaviest = 0;
    for (const AllocationSite& site : sites->sites)
        heaviest = std::max(heaviest, site[metric]);
    std::vector<Column> columns = {
        askerColumn(
            sites, [at](std::size_t row) { return at(row).contexts.front(); }, folded),
        metricColumn(sites, metric).withBar([=](std::size_t row) {
            return shareOf(at(row)[metric], heaviest);
        }),
        metricColumn(sites, metric == HeapMetric::ColdBytes ? HeapMetric::Bytes : HeapMetric::ColdBytes),
        hintColumn(
            QObject::tr("Hint"), [at](std::size_t row) { return hintText(at(row).hint); }, explain("hint"))};
    if (isCompared(*sites->match))
        columns.front().state = [sites](std::size_t row) { return sites->first(row).state; };
    if (sites->repairedHints)
        columns.push_back(repairedHintColumn(
            [sites, at](std::size_t row) { return repairedHintText(*sites, at(row).contexts); }));
    columns.insert(
        columns.end(),
        {functionColumn(sites->match, [sites](std::size_t row) { return sites->first(row).function; })
             .hidden(),
         positionColumn(QObject::tr("Place"),
                        [sites](std::size_t row) { return sites->first(row).frames.front().position; })
             .hidden(),
         countColumn(QObject::tr("Contexts"), [at](std::size_t row) {
             return at(row).contexts.size();
         }).hidden()});
    return columns;
}

std::vector<Column> contextColumns(const Sites& sites, std::optional<std::size_t> site, bool folded) {
    const auto id = [sites, site](std::size_t row) {
        return site ? sites->sites[*site].contexts[row] : sites->coldContexts[row];
    };
    const auto at = [sites, id](std::size_t row) -> const AllocationMatch& {
        return (*sites->match)[id(row)];
    };
    const Column caller =
        labelColumn(QObject::tr("Reached through"), folded,
                    [=](std::size_t row, bool fold) {
                        return frameText(at(row).frames[(*sites)[id(row)].ownFrame], fold);
                    })
            .explained(QObject::tr(
                "The caller at which this stack parts from the last of the site's other stacks."));
    const Column count = countColumn(QObject::tr("Count"), [at](std::size_t row) {
                             return at(row).info[MemField::AllocCount];
                         }).explained(QObject::tr("The number of allocations."));
    Column lifetime = numberColumn(QObject::tr("Lifetime"), [at](std::size_t row) {
                          return meanLifetime(at(row).info);
                      }).explained(explain("lifetime"));
    lifetime.text = [at](std::size_t row) { return durationText(meanLifetime(at(row).info)); };
    const Column density = numberColumn(QObject::tr("Density"), [at](std::size_t row) {
                               return meanDensity(at(row).info);
                           }).explained(explain("access density"));

    std::vector<Column> columns = {
        site ? caller : askerColumn(sites, id, folded),
        weightColumn(site ? QObject::tr("Bytes") : QObject::tr("Cold bytes"), ProfileKind::MemProf,
                     [at](std::size_t row) { return at(row).info[MemField::TotalSize]; })};
    if (isCompared(*sites->match))
        columns.front().state = [at](std::size_t row) { return at(row).state; };
    if (site) {
        const auto itsClass = [at](std::size_t row) { return hintText(at(row).hint); };
        columns.insert(columns.end(), {hintColumn(QObject::tr("Class"), itsClass, explain("cold")), count,
                                       lifetime, density});
    } else {
        const auto hint = [sites, id](std::size_t row) {
            return hintText(sites->sites[*(*sites)[id(row)].site].hint);
        };
        columns.push_back(hintColumn(QObject::tr("Hint"), hint, explain("hint")));
        if (sites->repairedHints)
            columns.push_back(repairedHintColumn(
                [sites, id](std::size_t row) { return repairedHintText(*sites, id(row)); }));
        columns.insert(columns.end(), {lifetime, Column(count).hidden(), Column(density).hidden()});
    }
    columns.insert(
        columns.end(),
        {textColumn(QObject::tr("Context id"), [at](std::size_t row) { return QString::number(at(row).id); })
             .hidden(),
         textColumn(QObject::tr("Stack"), [at](std::size_t row) { return stackText(at(row)); }).hidden()});
    return columns;
}

std::vector<Column> frameColumns(const Sites& sites, AllocationId context) {
    const auto index = [sites, context](std::size_t row) { return (*sites)[context].frames[row]; };
    const auto at = [sites, context, index](std::size_t row) -> const FrameMatch& {
        return (*sites->match)[context].frames[index(row)];
    };
    Column name = nameColumn(QObject::tr("Frame"), [at](std::size_t row) {
                      return Symbol{at(row).name, at(row).guid};
                  }).withToolTip([=](std::size_t row) {
        const bool fails = (*sites->match)[context].failingFrame == index(row);
        return toolTip(displayName(at(row).name, at(row).guid, false),
                       {at(row).isInlined ? QObject::tr("Inlined into its caller.") : QString(),
                        fails ? QObject::tr("The first frame that the code lacks.") : QString()});
    });
    // The state is that of the call at this place, and not that of the function.
    Column place = positionColumn(QObject::tr("Place"), [at](std::size_t row) { return at(row).position; });
    if (isCompared(*sites->match))
        place.state = [at](std::size_t row) { return at(row).state; };
    return {std::move(name), std::move(place)};
}

} // namespace pgolens
