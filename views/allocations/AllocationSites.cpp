#include "views/allocations/AllocationSites.h"

#include "core/report/Figures.h"
#include "core/support/Format.h"
#include "views/models/MatchColumns.h"
#include "views/text/Glossary.h"
#include "views/text/Text.h"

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

auto frameKey(const FrameMatch& frame) {
    return std::tuple(frame.guid, frame.position.lineOffset, frame.position.column);
}

/// For each context of a site, notes the first frame from the leaf that no other context shares with it.
void findOwnFrames(std::vector<AllocationId> contexts, const Match& match,
                   std::vector<std::uint32_t>& ownFrame) {
    llvm::sort(contexts, [&](AllocationId left, AllocationId right) {
        return std::ranges::lexicographical_compare(match[left].frames, match[right].frames, {}, frameKey,
                                                    frameKey);
    });
    for (const auto& [left, right] : llvm::zip(contexts, llvm::drop_begin(contexts))) {
        const std::vector<FrameMatch>& frames = match[left].frames;
        const auto shared = static_cast<std::uint32_t>(
            std::ranges::mismatch(frames, match[right].frames, {}, frameKey, frameKey).in1 - frames.begin());
        for (const AllocationId id : {left, right})
            ownFrame[id.index()] = std::max(ownFrame[id.index()], shared);
    }
}

bool isStandardLibrary(const FrameMatch& frame) {
    const QString name = displayName(frame.name, frame.guid, true);
    return name.startsWith("std::") || name.startsWith("__gnu_cxx::");
}

/// The first frame from `from` up that has a name and is the program's own; failing that, the one at `from`.
/// Most sites are in `std::allocator`, which says nothing about who wanted the memory.
const FrameMatch& tellingFrame(const AllocationMatch& context, std::size_t from) {
    const auto frames = llvm::ArrayRef(context.frames).drop_front(std::min(from, context.frames.size() - 1));
    const auto* found = llvm::find_if(
        frames, [](const FrameMatch& frame) { return !frame.name.empty() && !isStandardLibrary(frame); });
    return found == frames.end() ? frames.front() : *found;
}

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
    std::vector<std::uint32_t> ownFrame(contexts.size(), 1);
    for (auto [index, site] : llvm::enumerate(sites)) {
        site.hint = hintOf(site, *match);
        findOwnFrames(site.contexts, *match, ownFrame);
        for (const AllocationId id : site.contexts)
            siteOf[id.index()] = index;
    }
    return {std::move(match), std::move(sites), std::move(siteOf), std::move(ownFrame)};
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

QString durationText(double seconds) {
    if (seconds >= 999.5)
        return toQt(formatCount(static_cast<std::uint64_t>(std::round(seconds)))) + " s";
    const auto [scale, unit] = seconds == 0 || seconds >= 0.9995 ? std::pair(1.0, u" s"_qs)
                               : seconds >= 0.9995e-3            ? std::pair(1e3, u" ms"_qs)
                                                                 : std::pair(1e6, u" µs"_qs);
    return QString::number(seconds * scale, 'g', 3) + unit;
}

std::vector<Column> allocationSiteColumns(const std::shared_ptr<const AllocationSites>& sites, bool folded) {
    const auto at = [sites](std::size_t row) -> const AllocationSite& { return sites->sites[row]; };
    std::vector<Column> columns = {
        functionColumn(sites->match, [sites](std::size_t row) { return sites->first(row).function; }),
        labelColumn(QObject::tr("Asked for at"), folded,
                    [sites](std::size_t row, bool fold) {
                        const AllocationMatch& context = sites->first(row);
                        const FrameMatch& frame = tellingFrame(context, 0);
                        // The first column has that name already.
                        return frame.guid == (*sites->match)[context.function].guid
                                   ? positionText(frame.position)
                                   : frameText(frame, fold);
                    })
            .explained(
                QObject::tr("The first frame outside the standard library, in the site's largest context.")),
        textColumn(QObject::tr("Hint"), [at](std::size_t row) { return hintText(at(row).hint); })
            .explained(explain("hint")),
        weightColumn(QObject::tr("Bytes"), ProfileKind::MemProf,
                     [at](std::size_t row) { return at(row).bytes; })
            .withBar(
                [sites, at](std::size_t row) { return shareOf(at(row).bytes, sites->sites.front().bytes); }),
        positionColumn(QObject::tr("Place"),
                       [sites](std::size_t row) { return sites->first(row).frames.front().position; })
            .hidden(),
        countColumn(QObject::tr("Contexts"), [at](std::size_t row) { return at(row).contexts.size(); })
            .hidden(),
        countColumn(QObject::tr("Cold bytes"), [at](std::size_t row) { return at(row).coldBytes; }).hidden()};
    if (isCompared(*sites->match))
        columns.front().state = [sites](std::size_t row) { return sites->first(row).state; };
    return columns;
}

std::vector<Column> contextColumns(const std::shared_ptr<const AllocationSites>& sites, std::size_t site,
                                   bool folded) {
    const auto at = [sites, site](std::size_t row) -> const AllocationMatch& {
        return (*sites->match)[sites->sites[site].contexts[row]];
    };
    Column caller =
        labelColumn(QObject::tr("Reached through"), folded,
                    [sites, site, at](std::size_t row, bool fold) {
                        const std::size_t own = sites->ownFrame[sites->sites[site].contexts[row].index()];
                        return frameText(tellingFrame(at(row), own), fold);
                    })
            .explained(QObject::tr(
                "The caller at which this stack parts from the last of the site's other stacks."));
    Column lifetime = numberColumn(QObject::tr("Lifetime"), [at](std::size_t row) {
                          return meanLifetime(at(row).info);
                      }).explained(explain("lifetime"));
    lifetime.text = [at](std::size_t row) { return durationText(meanLifetime(at(row).info)); };
    if (isCompared(*sites->match))
        caller.state = [at](std::size_t row) { return at(row).state; };
    return {
        std::move(caller),
        textColumn(QObject::tr("Class"), [at](std::size_t row) { return hintText(at(row).hint); })
            .explained(explain("cold")),
        weightColumn(QObject::tr("Bytes"), ProfileKind::MemProf,
                     [at](std::size_t row) { return bytesOf(at(row)); }),
        countColumn(QObject::tr("Count"),
                    [at](std::size_t row) { return at(row).info[MemField::AllocCount]; })
            .explained(QObject::tr("The number of allocations.")),
        std::move(lifetime),
        numberColumn(QObject::tr("Density"), [at](std::size_t row) { return meanDensity(at(row).info); })
            .explained(explain("access density")),
        textColumn(QObject::tr("Context id"), [at](std::size_t row) { return QString::number(at(row).id); })
            .hidden(),
        textColumn(QObject::tr("Stack"), [at](std::size_t row) { return stackText(at(row)); }).hidden()};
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
