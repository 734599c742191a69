#include "views/values/ValueSites.h"

#include "core/match/ValueTargets.h"
#include "core/report/Figures.h"
#include "core/support/Format.h"
#include "views/models/MatchColumns.h"
#include "views/shell/Glossary.h"
#include "views/shell/Text.h"

#include <QObject>
#include <QSet>

namespace pgolens {
namespace {

bool isValueSite(const SiteMatch& site, ProfileKind kind) {
    if (site.role == SiteRole::Allocation)
        return false;
    if (site.role != SiteRole::Call)
        return true;
    return !site.targets.empty() && (site.synthetic || (isSampleKind(kind) && recordedCount(site) != 0));
}

/// Terms of the glossary.
QStringList marksOf(const SiteMatch& site, const Target& target, TargetFate fate) {
    QStringList marks;
    if (fate == TargetFate::Promoted)
        marks << "promoted";
    if (fate == TargetFate::CutOff)
        marks << "cut off";
    if (site.role != SiteRole::MemOp && target.name.empty())
        marks << "unresolved";
    if (site.synthetic)
        marks << "synthetic";
    return marks;
}

/// Whether its targets still differ once their names are folded. A template's instances do not.
bool foldsApart(const SiteMatch& site) {
    constexpr std::size_t mostChecked = 64;
    QSet<QString> names;
    return llvm::all_of(llvm::ArrayRef(site.targets).take_front(mostChecked), [&](const Target& target) {
        const qsizetype known = names.size();
        names.insert(targetText(target, site.role, true));
        return target.name.empty() || names.size() > known;
    });
}

QString explained(const QStringList& marks) {
    QStringList lines;
    for (const QString& mark : marks)
        lines << mark + ": " + explain(mark.toStdString());
    return lines.join('\n');
}

} // namespace

ValueSites findValueSites(std::shared_ptr<const Match> match, std::optional<SiteRole> role) {
    std::vector<std::pair<std::uint64_t, ValueSiteRef>> found;
    std::map<SiteRole, std::size_t> counts;
    for (const auto& [function, each] : llvm::enumerate(match->functions)) {
        for (const auto& [index, site] : llvm::enumerate(each->sites)) {
            if (!isValueSite(site, match->kind))
                continue;
            ++counts[site.role];
            if (site.role == role.value_or(site.role))
                found.push_back(
                    {recordedCount(site), {FunctionId(function), static_cast<std::uint32_t>(index)}});
        }
    }
    llvm::stable_sort(found, [](const auto& left, const auto& right) { return left.first > right.first; });
    ValueSites result = {.match = std::move(match), .countByRole = std::move(counts)};
    llvm::append_range(result.sites, llvm::make_second_range(found));
    if (result.match->kind != ProfileKind::MemProf)
        result.hotCount = hotThreshold(*result.match->profile, result.match->kind);
    return result;
}

QString siteRemark(const SiteMatch& site, ProfileKind kind) {
    if (site.state != State::Matched && site.state != State::Unknown)
        return stateText(site.state) + ": " + toQt(site.cause);
    // Only instrumentation counts a site's runs apart from its targets.
    const std::uint64_t recorded = recordedCount(site);
    if (kind == ProfileKind::MemProf || isSampleKind(kind) || site.count <= recorded)
        return {};
    return QObject::tr("%1 of its %2 have no recorded target")
        .arg(percentText(site.count - recorded, site.count), toQt(formatAmount(site.count, "run")));
}

std::vector<Column> valueSiteColumns(const std::shared_ptr<const ValueSites>& sites, bool folded) {
    const auto at = [sites](std::size_t row) -> const SiteMatch& { return (*sites)[row]; };
    const auto topTarget = [at](std::size_t row, bool fold) {
        return at(row).targets.empty() ? QString() : targetText(at(row).targets.front(), at(row).role, fold);
    };
    Column function =
        functionColumn(sites->match, [sites](std::size_t row) { return sites->sites[row].function; });
    Column count = countColumn(QObject::tr("Count"), [at](std::size_t row) {
                       return recordedCount(at(row));
                   }).explained(QObject::tr("The sum of its targets' counts."));
    count.text = [at, measured = count.text](std::size_t row) {
        return at(row).synthetic ? QObject::tr("synthetic") : measured(row);
    };
    std::vector<Column> columns = {
        std::move(function),
        positionColumn(QObject::tr("Place"), [at](std::size_t row) { return at(row).position; }),
        textColumn(QObject::tr("Kind"), [at](std::size_t row) { return roleText(at(row).role); })
            .explained(explain("value site")),
        std::move(count),
        countColumn(QObject::tr("Targets"), [at](std::size_t row) { return at(row).targets.size(); }),
        labelColumn(QObject::tr("Top target"), folded, topTarget),
        shareColumn(QObject::tr("Its share"), [at](std::size_t row) {
            return at(row).targets.empty() ? 0
                                           : shareOf(at(row).targets.front().count, recordedCount(at(row)));
        }).explained(QObject::tr("The top target's share of the site's count."))};
    if (isCompared(*sites->match)) {
        const auto state = [at](std::size_t row) { return at(row).state; };
        columns.front().state = state;
        columns.push_back(stateColumn(state).hidden());
    }
    return columns;
}

std::vector<Column> targetColumns(const std::shared_ptr<const ValueSites>& sites, std::size_t row,
                                  bool folded) {
    const std::shared_ptr<const SiteMatch> site(sites, &(*sites)[row]);
    const auto marks = [site, fates = fatesOf(*site, sites->match->kind, sites->hotCount)](
                           std::size_t index) { return marksOf(*site, site->targets[index], fates[index]); };
    const auto name = [site](std::size_t index, bool fold) {
        return targetText(site->targets[index], site->role, fold);
    };
    return {
        labelColumn(QObject::tr("Target"), folded && foldsApart(*site), name).stretched(6),
        countColumn(QObject::tr("Count"), [site](std::size_t index) { return site->targets[index].count; }),
        shareColumn(QObject::tr("Share"),
                    [site, total = recordedCount(*site)](std::size_t index) {
                        return shareOf(site->targets[index].count, total);
                    })
            .stretched(),
        textColumn(QObject::tr("Notes"), [marks](std::size_t index) { return marks(index).join(", "); })
            .explained(explained({"promoted", "cut off", "unresolved", "synthetic"}))
            .withToolTip([marks](std::size_t index) { return toolTip({}, {explained(marks(index))}); })};
}

} // namespace pgolens
