#include "views/allocations/AllocationSites.h"

#include "core/report/Figures.h"
#include "core/support/Format.h"
#include "views/models/MatchColumns.h"
#include "views/shell/Glossary.h"
#include "views/shell/Text.h"

#include <QObject>

namespace pgolens {
namespace {

std::uint64_t bytesOf(const AllocationMatch& context) {
    return context.info[MemField::TotalSize];
}

AllocationHint hintOf(const AllocationSite& site, const Match& match) {
    const AllocationMatch& first = match[site.contexts.front()];
    if (isCompared(match))
        return first.site ? match[first.function].sites[*first.site].hint : AllocationHint::None;
    const bool agree =
        llvm::all_of(site.contexts, [&](AllocationId id) { return match[id].hint == first.hint; });
    return agree ? first.hint : AllocationHint::Ambiguous;
}

/// How many frames, from the leaf, all contexts of a site have in common.
std::size_t commonDepth(const AllocationSite& site, const Match& match) {
    const std::vector<FrameMatch>& first = match[site.contexts.front()].frames;
    const auto key = [](const FrameMatch& frame) {
        return std::tuple(frame.guid, frame.position.lineOffset, frame.position.column);
    };
    std::size_t depth = first.size();
    for (const AllocationId id : site.contexts)
        depth = std::min<std::size_t>(
            depth, std::ranges::mismatch(first, match[id].frames, {}, key, key).in1 - first.begin());
    return site.contexts.size() == 1 ? 1 : depth;
}

QString stackText(const AllocationMatch& context, std::size_t from, std::size_t count) {
    QStringList names;
    for (const FrameMatch& frame : llvm::ArrayRef(context.frames).drop_front(from).take_front(count))
        names << displayName(frame.name, frame.guid, true);
    return names.join(u" ← "_qs);
}

} // namespace

AllocationSites groupBySite(std::shared_ptr<const Match> match) {
    std::vector<AllocationId> contexts;
    for (std::size_t index = 0; index < match->allocations.size(); ++index)
        contexts.emplace_back(index);
    llvm::stable_sort(contexts, [&](AllocationId left, AllocationId right) {
        return bytesOf((*match)[left]) > bytesOf((*match)[right]);
    });

    // A context that the code lacks has only its leaf frame to go by.
    std::map<std::tuple<FunctionId, std::optional<std::uint32_t>, Guid, std::uint32_t, std::uint32_t>,
             std::size_t>
        indices;
    std::vector<AllocationSite> sites;
    for (const AllocationId id : contexts) {
        const AllocationMatch& context = (*match)[id];
        const FrameMatch& leaf = context.frames.front();
        const auto [entry, isNew] = indices.try_emplace(
            {context.function, context.site, leaf.guid, leaf.position.lineOffset, leaf.position.column},
            sites.size());
        AllocationSite& site = isNew ? sites.emplace_back() : sites[entry->second];
        site.contexts.push_back(id);
        site.bytes = llvm::SaturatingAdd(site.bytes, bytesOf(context));
        if (context.hint == AllocationHint::Cold)
            site.coldBytes = llvm::SaturatingAdd(site.coldBytes, bytesOf(context));
    }
    llvm::stable_sort(sites, [](const AllocationSite& left, const AllocationSite& right) {
        return left.bytes > right.bytes;
    });
    std::vector<std::uint32_t> siteOf(contexts.size());
    for (auto [index, site] : llvm::enumerate(sites)) {
        site.hint = hintOf(site, *match);
        for (const AllocationId id : site.contexts)
            siteOf[id.index()] = index;
    }
    return {std::move(match), std::move(sites), std::move(siteOf)};
}

double meanLifetime(const AllocationInfo& info) {
    constexpr double millisecondsPerSecond = 1000;
    return shareOf(info[MemField::TotalLifetime], info[MemField::AllocCount]) / millisecondsPerSecond;
}

double meanDensity(const AllocationInfo& info) {
    // The runtime keeps two decimals in an integer.
    constexpr double scale = 100;
    return shareOf(info[MemField::TotalLifetimeAccessDensity], info[MemField::AllocCount]) / scale;
}

std::vector<Column> allocationSiteColumns(const std::shared_ptr<const AllocationSites>& sites) {
    const auto at = [sites](std::size_t row) -> const AllocationSite& { return sites->sites[row]; };
    std::vector<Column> columns = {
        functionColumn(sites->match, [sites](std::size_t row) { return sites->first(row).function; }),
        positionColumn(QObject::tr("Place"),
                       [sites](std::size_t row) { return sites->first(row).frames.front().position; }),
        textColumn(QObject::tr("Hint"), [at](std::size_t row) { return hintText(at(row).hint); })
            .explained(explain("hint")),
        weightColumn(QObject::tr("Bytes"), ProfileKind::MemProf,
                     [at](std::size_t row) { return at(row).bytes; })
            .withBar([sites, at](std::size_t row) {
                return shareOf(at(row).bytes, sites->match->weights.total());
            }),
        countColumn(QObject::tr("Contexts"), [at](std::size_t row) { return at(row).contexts.size(); })
            .hidden(),
        countColumn(QObject::tr("Cold bytes"), [at](std::size_t row) { return at(row).coldBytes; }).hidden()};
    if (isCompared(*sites->match))
        columns.front().state = [sites](std::size_t row) { return sites->first(row).state; };
    return columns;
}

std::vector<Column> contextColumns(const std::shared_ptr<const AllocationSites>& sites, std::size_t site) {
    constexpr std::size_t framesShown = 4;
    const auto at = [sites, site](std::size_t row) -> const AllocationMatch& {
        return (*sites->match)[sites->sites[site].contexts[row]];
    };
    // The frames in which the contexts differ tell them apart.
    const auto callers = [at, depth = commonDepth(sites->sites[site], *sites->match)](std::size_t row) {
        return stackText(at(row), std::min(depth, at(row).frames.size() - 1), framesShown);
    };
    Column caller =
        textColumn(QObject::tr("Reached through"), callers).explained(explain("context")).stretched();
    caller.exact = [at](std::size_t row) { return stackText(at(row), 0, at(row).frames.size()); };
    if (isCompared(*sites->match))
        caller.state = [at](std::size_t row) { return at(row).state; };
    return {std::move(caller),
            textColumn(QObject::tr("Class"), [at](std::size_t row) { return hintText(at(row).hint); })
                .explained(explain("cold")),
            weightColumn(QObject::tr("Bytes"), ProfileKind::MemProf,
                         [at](std::size_t row) { return bytesOf(at(row)); }),
            countColumn(QObject::tr("Count"),
                        [at](std::size_t row) { return at(row).info[MemField::AllocCount]; })
                .explained(QObject::tr("The number of allocations.")),
            numberColumn(
                QObject::tr("Lifetime"), [at](std::size_t row) { return meanLifetime(at(row).info); }, "s")
                .explained(explain("lifetime")),
            numberColumn(QObject::tr("Density"), [at](std::size_t row) { return meanDensity(at(row).info); })
                .explained(explain("access density")),
            textColumn(QObject::tr("Context id"), [at](std::size_t row) {
                return QString::number(at(row).id);
            }).hidden()};
}

std::vector<Column> frameColumns(const std::shared_ptr<const Match>& match, AllocationId context) {
    const auto at = [match, context](std::size_t row) -> const FrameMatch& {
        return (*match)[context].frames[row];
    };
    Column name = nameColumn(QObject::tr("Frame"), [at](std::size_t row) {
                      return Symbol{at(row).name, at(row).guid};
                  }).withToolTip([match, context, at](std::size_t row) {
        const bool fails = (*match)[context].failingFrame == row;
        return toolTip(displayName(at(row).name, at(row).guid, false),
                       {at(row).isInlined ? QObject::tr("Inlined into its caller.") : QString(),
                        fails ? QObject::tr("The first frame that the code lacks.") : QString()});
    });
    if (isCompared(*match))
        name.state = [at](std::size_t row) { return at(row).state; };
    return {std::move(name),
            positionColumn(QObject::tr("Place"), [at](std::size_t row) { return at(row).position; })};
}

} // namespace pgolens
