#include "views/values/ValueSites.h"

#include "core/match/ValueTargets.h"
#include "core/report/Figures.h"
#include "core/support/Format.h"
#include "views/models/MatchColumns.h"
#include "views/text/Glossary.h"
#include "views/text/Text.h"

#include <QHash>
#include <QObject>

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
QStringList marksOf(const SiteMatch& site, const Target& target, Promotion promotion) {
    QStringList marks;
    if (promotion == Promotion::Yes)
        marks << "promoted";
    if (promotion == Promotion::AfterRepair)
        marks << "after repair";
    if (promotion == Promotion::Undecided)
        marks << "undecided";
    if (promotion == Promotion::CutOff)
        marks << "cut off";
    if (site.role != SiteRole::MemOp && target.name.empty())
        marks << "unresolved";
    if (site.synthetic)
        marks << "synthetic";
    return marks;
}

/// The first word in which `name` differs from the most similar of `others`.
QString ownWord(const QString& name, const QStringList& others) {
    qsizetype shared = 0;
    for (const QString& other : others)
        if (other != name)
            shared = std::max<qsizetype>(shared, std::ranges::mismatch(name, other).in1 - name.begin());
    const auto isInWord = [](QChar letter) { return letter.isLetterOrNumber() || letter == u'_'; };
    while (shared > 0 && isInWord(name[shared - 1]))
        --shared;
    const auto* start = std::find_if(name.begin() + shared, name.end(), isInWord);
    return QStringView(start, std::find_if_not(start, name.end(), isInWord)).toString();
}

/// A word for each of the first targets that tells it from those with the same folded name, as a template's
/// instances have. Empty where there are none such.
QStringList ownWords(const SiteMatch& site) {
    constexpr std::size_t mostChecked = 32;
    const auto targets = llvm::ArrayRef(site.targets).take_front(mostChecked);
    QHash<QString, QStringList> instances;
    for (const Target& target : targets)
        instances[targetText(target, site.role, true)] << targetText(target, site.role, false);
    QStringList words;
    for (const Target& target : targets) {
        const QStringList& alike = instances[targetText(target, site.role, true)];
        words << (alike.size() > 1 && !target.name.empty()
                      ? ownWord(targetText(target, site.role, false), alike)
                      : QString());
    }
    return words;
}

QString explained(const QStringList& marks) {
    QStringList lines;
    for (const QString& mark : marks)
        lines << mark + ": " + explain(mark.toStdString());
    return lines.join('\n');
}

} // namespace

ValueSites findValueSites(const std::shared_ptr<const Match>& match, std::optional<SiteRole> role) {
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
    ValueSites result = {.match = match, .countByRole = std::move(counts), .rules = PromotionRules(*match)};
    llvm::append_range(result.sites, llvm::make_second_range(found));
    return result;
}

QString siteRemark(const SiteMatch& site, ProfileKind kind) {
    if (site.state != State::Matched && site.state != State::Unknown)
        return stateText(site.state) + ": " + toQt(site.cause);
    if (traitsOf(kind).isSampled && site.role == SiteRole::IndirectCall)
        return QObject::tr(
            "Judged by the sum over the function's instances; the compiler judges each by itself");
    // Only instrumentation counts a site's runs apart from its targets.
    const std::uint64_t recorded = recordedCount(site);
    if (!traitsOf(kind).countsBlocks || site.count <= recorded)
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
    const auto verdicts = std::make_shared<const std::vector<TargetVerdict>>(
        sites->rules.judge((*sites->match)[sites->sites[row].function], *site));
    const auto marks = [site, verdicts](std::size_t index) {
        return marksOf(*site, site->targets[index], (*verdicts)[index].promotion);
    };
    const auto why = [verdicts](std::size_t index) {
        const auto& [promotion, reason] = (*verdicts)[index];
        const QString text = toQt(printable(reason));
        return promotion == Promotion::No && !reason.empty() ? QObject::tr("not promoted: %1").arg(text)
                                                             : text;
    };
    const auto name = [site, words = ownWords(*site)](std::size_t index, bool fold) {
        const QString text = targetText(site->targets[index], site->role, fold);
        const QString word = fold ? words.value(static_cast<qsizetype>(index)) : QString();
        return word.isEmpty() ? text : text + " [" + word + ']';
    };
    return {
        labelColumn(QObject::tr("Target"), folded, name).stretched(1),
        countColumn(QObject::tr("Count"), [site](std::size_t index) { return site->targets[index].count; }),
        shareColumn(QObject::tr("Share"),
                    [site, total = recordedCount(*site)](std::size_t index) {
                        return shareOf(site->targets[index].count, total);
                    }),
        textColumn(QObject::tr("Notes"), [marks](std::size_t index) { return marks(index).join(", "); })
            .explained(
                explained({"promoted", "after repair", "undecided", "cut off", "unresolved", "synthetic"}))
            .withToolTip([marks](std::size_t index) { return toolTip({}, {explained(marks(index))}); }),
        textColumn(QObject::tr("Why"), why)
            .stretched(12)
            .explained(QObject::tr("The rule of LLVM's that decides, under the unit's own options."))};
}

} // namespace pgolens
