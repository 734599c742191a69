#include "core/support/Format.h"
#include "views/models/MatchColumns.h"
#include "views/shell/View.h"
#include "views/text/Text.h"
#include "views/values/ValueSites.h"
#include "views/widgets/Table.h"
#include "views/widgets/Widgets.h"

#include <QComboBox>

namespace pgolens {
namespace {

constexpr std::array listedRoles = {SiteRole::IndirectCall, SiteRole::MemOp, SiteRole::VTable,
                                    SiteRole::Call};

QString whyNoSites(const Match& match) {
    if (match.traits().weighsAllocations)
        return QObject::tr("The profile lists no such callees. MemProf has them from indexed version 4 on.");
    return QObject::tr("The profile has no such sites.");
}

QString whyNoTargets(const SiteMatch& site, const Match& match) {
    if (match.traits().earlierLayer && site.role == SiteRole::IndirectCall)
        return QObject::tr("The CS layer records no call targets. The profile's first layer has them.");
    if (!match.traits().countsBlocks || !match.profile->instr->isFrontEnd)
        return QObject::tr("The profile has no target for this site.");
    return site.role == SiteRole::MemOp
               ? QObject::tr("A front-end profile records no sizes.")
               : QObject::tr("The profile has no target for this site. A front-end profile records them only "
                             "with -mllvm -enable-value-profiling.");
}

/// All value sites, and the targets of one.
class ValuesView : public View {
public:
    explicit ValuesView(Explorer& explorer)
        : View(explorer), roles_(new QComboBox), siteTable_(new Table(explorer, tr("Value sites"))),
          targetTable_(new Table(explorer, tr("Targets"))) {
        roles_->setObjectName("Kind of site");
        roles_->setAccessibleName(tr("Kind of site"));
        roles_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
        roles_->addItem(tr("all kinds"));
        for (const SiteRole role : listedRoles)
            roles_->addItem(roleText(role));
        siteTable_->addTool(roles_);
        siteTable_->sortBy(3);
        siteTable_->offerEditor();
        fill(body(), splitter("values", Qt::Vertical, {{siteTable_, 62}, {targetTable_, 38}}));

        connect(roles_, &QComboBox::currentIndexChanged, this, &ValuesView::findSites);
        connect(siteTable_, &Table::rowChosen, this, [this, &explorer](std::size_t row) {
            explorer.select({.function = sites_->sites[row].function, .site = sites_->sites[row].site});
        });
        connect(siteTable_, &Table::rowActivated, this, [&explorer] { explorer.showView("source"); });
        connect(targetTable_, &Table::rowActivated, this, &ValuesView::goToTarget);
    }

protected:
    void refresh(Changes changes) override {
        if (changes & Change::Profile) {
            sites_ = nullptr;
            siteTable_->clear();
            showTargets(std::nullopt);
            const QSignalBlocker quiet(roles_);
            roles_->setCurrentIndex(0);
        }
        if (changes & (Change::Match | Change::Names))
            findSites();
        else
            followSelection();
    }

private:
    void findSites() {
        const int index = roles_->currentIndex();
        runner_.run([match = explorer().match(),
                     role = index == 0 ? std::nullopt : std::optional(listedRoles[index - 1])](
                        Job&) { return shareLarge(findValueSites(match, role)); },
                    std::bind_front(&ValuesView::showSites, this));
    }

    void showSites(std::shared_ptr<const ValueSites> sites) {
        const bool isFirst = !std::exchange(sites_, std::move(sites));
        std::map<SiteRole, std::size_t> counts = sites_->countByRole;
        for (const auto& [index, role] : llvm::enumerate(listedRoles))
            roles_->setItemText(static_cast<int>(index) + 1,
                                tr("%1 (%2)").arg(roleText(role), toQt(formatCount(counts[role]))));
        siteTable_->setEmptyText(whyNoSites(*sites_->match));
        siteTable_->setRows(sites_->sites.size(), valueSiteColumns(sites_, explorer().foldsNames()));
        showTargets(std::nullopt);
        followSelection();
        // Direct calls, with one target each, would bury the few sites that have a choice.
        if (isFirst && counts[SiteRole::IndirectCall] != 0 &&
            counts[SiteRole::Call] > counts[SiteRole::IndirectCall])
            roles_->setCurrentIndex(1);
    }

    /// The selected site; else the selected function's busiest; else the one on show, or the busiest of all.
    void followSelection() {
        if (!sites_ || sites_->sites.empty())
            return;
        const Selection& selection = explorer().selection();
        std::optional<std::size_t> row;
        if (selection.site)
            row = rowOf(sites_->sites, ValueSiteRef{selection.function, *selection.site});
        if (!row)
            row = rowOf(sites_->sites, selection.function, &ValueSiteRef::function);
        // A function whose sites never ran is a dull place to start.
        if (!row || (!shown_ && !selection.site && (*sites_)[*row].targets.empty()))
            row = shown_.value_or(0);
        if (row != shown_)
            showTargets(row);
    }

    void showTargets(std::optional<std::size_t> row) {
        shown_ = row;
        siteTable_->setCurrentRow(row);
        targetTable_->setCurrentRow(std::nullopt);
        targetTable_->setEmptyText(row ? whyNoTargets((*sites_)[*row], *sites_->match) : QString());
        targetTable_->setRemark(row ? siteRemark((*sites_)[*row], sites_->match->kind) : QString());
        if (row)
            targetTable_->setRows((*sites_)[*row].targets.size(),
                                  targetColumns(sites_, *row, explorer().foldsNames()));
        else
            targetTable_->clear();
    }

    void goToTarget(std::size_t index) {
        const SiteMatch& site = (*sites_)[*shown_];
        const FunctionId target = site.role == SiteRole::MemOp
                                      ? FunctionId()
                                      : explorer().functionIndex()->find(site.targets[index].value);
        if (target)
            explorer().select({.function = target});
        else
            explorer().notify(tr("This target is no function of the profile."));
    }

    QComboBox* roles_;
    Table* siteTable_;
    Table* targetTable_;
    std::shared_ptr<const ValueSites> sites_;
    std::optional<std::size_t> shown_;
    Runner runner_;
};

const ViewRegistration<ValuesView> registration(
    {"values", "Value sites", 50, "Indirect calls, memory-operation sizes and vtables, with their targets."});

} // namespace
} // namespace pgolens
