#include "core/callgraph/FilteredProfile.h"
#include "core/match/memory/RepairedHints.h"
#include "core/support/Format.h"
#include "views/allocations/AllocationColumns.h"
#include "views/allocations/LifetimePlot.h"
#include "views/drawing/Drawing.h"
#include "views/drawing/ExplorationBar.h"
#include "views/shell/View.h"
#include "views/text/Glossary.h"
#include "views/text/Text.h"
#include "views/widgets/Table.h"
#include "views/widgets/Widgets.h"

#include <QtWidgets>

namespace pgolens {
namespace {

/// Shows a threshold without trailing zeros.
class ThresholdBox : public QDoubleSpinBox {
public:
    ThresholdBox(const QString& name, const QString& help) {
        setObjectName(name);
        setAccessibleName(name);
        setToolTip(pgolens::toolTip(name, {help}));
        setLocale(QLocale::c());
        setDecimals(6);
        setRange(0, 1e12);
        setStepType(AdaptiveDecimalStepType);
        setKeyboardTracking(false);
        setFixedWidth(11 * fontMetrics().averageCharWidth());
    }

protected:
    QString textFromValue(double value) const override {
        return QString::number(value, 'f', QLocale::FloatingPointShortest);
    }
};

struct Prepared {
    std::shared_ptr<const AllocationSites> sites;
    std::vector<PlotPoint> points;
    QString coldShare;
};

Prepared prepare(AllocationSites sites) {
    std::vector<AllocationId> contexts;
    std::uint64_t coldBytes = 0;
    for (const AllocationSite& site : sites.sites) {
        llvm::append_range(contexts, site.contexts);
        coldBytes = llvm::SaturatingAdd(coldBytes, site[HeapMetric::ColdBytes]);
    }
    const QString coldShare = QObject::tr("%1 of %2, %3")
                                  .arg(toQt(formatCount(sites.coldContexts.size())),
                                       toQt(formatCount(contexts.size())), toQt(formatBytes(coldBytes)));
    std::vector<PlotPoint> points = plotPoints(*sites.match, contexts);
    return {shareLarge(std::move(sites)), std::move(points), coldShare};
}

/// Allocation sites, the contexts of one, the frames of one context, and all contexts in a plot.
class AllocationsView : public View {
public:
    explicit AllocationsView(Explorer& explorer)
        : View(explorer), siteTable_(new Table(explorer, tr("Allocation sites"))),
          contextTable_(new Table(explorer, tr("Contexts"))), frameTable_(new Table(explorer, tr("Stack"))),
          plot_(new LifetimePlot), coldShare_(elidedLabel()),
          lifetime_(new ThresholdBox(tr("Cold lifetime"), explain("lifetime"))),
          density_(new ThresholdBox(tr("Cold density"), explain("access density"))) {
        siteTable_->sortBy(1);
        contextTable_->sortBy(1);
        allCold_->setObjectName("All cold contexts");
        allCold_->setToolTip(pgolens::toolTip({}, {tr("List the cold contexts of all sites")}));
        contextTable_->addTool(allCold_);
        siteTable_->offerEditor();
        QWidget* parts = splitter(
            "allocations", Qt::Horizontal,
            {{splitter("allocation tables", Qt::Vertical, {{siteTable_, 55}, {contextTable_, 45}}), 60},
             {splitter("allocation plot", Qt::Vertical, {{plotPanel(), 55}, {frameTable_, 45}}), 40}});
        fill(body(), column({new ExplorationBar(explorer), parts}, parts));

        connect(siteTable_, &Table::rowChosen, this,
                [this](std::size_t row) { choose(sites_->sites[row].contexts.front()); });
        connect(contextTable_, &Table::rowChosen, this, [this](std::size_t row) { choose((*listed_)[row]); });
        connect(allCold_, &QCheckBox::toggled, this, [this] { showContext(shown_); });
        connect(siteTable_, &Table::rowActivated, this, [&explorer] { explorer.showView("source"); });
        connect(contextTable_, &Table::rowActivated, this, [&explorer] { explorer.showView("source"); });
        connect(frameTable_, &Table::rowActivated, this, &AllocationsView::goToFrame);
        connect(plot_, &LifetimePlot::contextClicked, this, &AllocationsView::choose);
        connect(plot_, &LifetimePlot::thresholdsMoved, this,
                [this](double lifetime, double density, bool isFinal) {
                    showThresholds(lifetime, density);
                    if (isFinal)
                        applyThresholds();
                });
        for (ThresholdBox* box : {lifetime_, density_})
            connect(box, &QDoubleSpinBox::valueChanged, this, &AllocationsView::applyThresholds);
    }

protected:
    QString whyUnavailable(const Analysis& analysis) const override {
        if (analysis.match().traits().weighsAllocations)
            return {};
        const bool isOpen = llvm::any_of(explorer().analyses(), [](const auto& other) {
            return other->match().traits().weighsAllocations;
        });
        return tr("Only a MemProf profile records allocations.") +
               (isOpen
                    ? QString()
                    : tr("\nBuild with -fmemory-profile, run the program, and add its profile under File > "
                         "Change Inputs."));
    }

    void refresh(Changes changes) override {
        if (changes & Change::Profile) {
            sites_ = nullptr;
            listed_ = nullptr;
            shown_ = {};
            plot_->setPoints(nullptr, {});
            for (Table* table : {siteTable_, contextTable_, frameTable_})
                table->clear();
        }
        if (changes & (Change::Match | Change::Names | Change::Exploration)) {
            const MatchOptions& options = explorer().inputs().matchOptions;
            showThresholds(options.coldLifetime, options.coldDensity);
            regroup();
        }
        followSelection();
    }

private:
    void regroup() {
        runner_.run(
            [analysis = explorer().analysis(), profile = explorer().filtered(),
             decisions = explorer().decisions(), options = explorer().inputs().recoveryOptions,
             before = sites_](Job& job) {
                AllocationSites sites = groupBySite(profile->match(), profile->filter());
                if (before && before->match == sites.match)
                    sites.repairedHints = before->repairedHints;
                else if (analysis->recoverer)
                    sites.repairedHints = shareLarge(
                        hintsAfterRepair(*sites.match, analysis->recoverer->repair(decisions, options), job));
                return prepare(std::move(sites));
            },
            std::bind_front(&AllocationsView::showPrepared, this));
    }

    QWidget* plotPanel() {
        auto* heading = new QHBoxLayout;
        heading->setContentsMargins(8, 10, 8, 0);
        heading->addWidget(plainLabel(tr("Cold contexts"), TextStyle::Heading));
        heading->addWidget(coldShare_, 1);
        coldShare_->setObjectName("Cold share");
        auto* controls = new QHBoxLayout;
        controls->setContentsMargins(8, 0, 8, 0);
        controls->addWidget(plainLabel(tr("lifetime ≥"), TextStyle::Muted));
        controls->addWidget(lifetime_);
        controls->addWidget(plainLabel(tr("s and density <"), TextStyle::Muted));
        controls->addWidget(density_);
        controls->addStretch();
        auto* panel = new QFrame;
        panel->setObjectName("surface");
        auto* rows = new QVBoxLayout(panel);
        rows->setContentsMargins({});
        rows->setSpacing(6);
        rows->addLayout(heading);
        rows->addLayout(controls);
        rows->addWidget(plot_, 1);
        return panel;
    }

    void showThresholds(double lifetime, double density) {
        const QSignalBlocker quietLifetime(lifetime_);
        const QSignalBlocker quietDensity(density_);
        lifetime_->setValue(lifetime);
        density_->setValue(density);
        plot_->setThresholds(lifetime, density);
    }

    void applyThresholds() {
        MatchOptions options = explorer().inputs().matchOptions;
        options.coldLifetime = lifetime_->value();
        options.coldDensity = density_->value();
        plot_->setThresholds(options.coldLifetime, options.coldDensity);
        explorer().setMatchOptions(options);
    }

    void showPrepared(Prepared prepared) {
        sites_ = std::move(prepared.sites);
        plot_->setPoints(sites_->match, std::move(prepared.points));
        coldShare_->setText(prepared.coldShare);
        siteTable_->setEmptyText(sites_->places.empty() ? tr("The profile has no allocations.")
                                                        : tr("The filter leaves no allocation."));
        siteTable_->setRows(
            sites_->sites.size(),
            allocationSiteColumns(sites_, explorer().exploration().metric, explorer().foldsNames()));
        listed_ = nullptr;
        showContext(isListed(shown_) ? shown_ : AllocationId());
        followSelection();
    }

    bool isListed(AllocationId id) const { return id.index() < sites_->places.size() && (*sites_)[id].site; }

    void choose(AllocationId id) {
        const AllocationMatch& context = (*sites_->match)[id];
        explorer().select({.function = context.function, .site = context.site, .allocation = id});
    }

    /// The selected context; else the largest of the selected function; else the one on show, or the largest.
    void followSelection() {
        if (!sites_ || sites_->sites.empty())
            return;
        const Selection& selection = explorer().selection();
        AllocationId wanted = isListed(selection.allocation) ? selection.allocation : AllocationId();
        for (std::size_t site = 0; !wanted && site < sites_->sites.size(); ++site)
            if (const AllocationMatch& first = sites_->first(site);
                first.function == selection.function && (!selection.site || first.site == selection.site))
                wanted = sites_->sites[site].contexts.front();
        if (!wanted)
            wanted = shown_ ? shown_ : sites_->sites.front().contexts.front();
        if (wanted != shown_)
            showContext(wanted);
    }

    /// `id` may be none.
    void showContext(AllocationId id) {
        if (!sites_)
            return;
        shown_ = id;
        plot_->setSelected(id);
        if (!id) {
            listed_ = nullptr;
            contextTable_->setEmptyText({});
            contextTable_->clear();
            return frameTable_->clear();
        }
        const ContextPlace& place = (*sites_)[id];
        const std::optional<std::size_t> site = allCold_->isChecked() ? std::nullopt : place.site;
        const std::vector<AllocationId>& contexts =
            site ? sites_->sites[*site].contexts : sites_->coldContexts;
        if (std::exchange(listed_, &contexts) != &contexts) {
            contextTable_->setTitle(site ? tr("Contexts") : tr("Cold contexts"));
            contextTable_->setEmptyText(tr("At these thresholds, no context is cold."));
            contextTable_->setRows(contexts.size(), contextColumns(sites_, site, explorer().foldsNames()));
        }
        siteTable_->setCurrentRow(place.site);
        contextTable_->setCurrentRow(rowOf(contexts, id));
        frameTable_->setRows(place.frames.size(), frameColumns(sites_, id));
        const std::optional<std::uint32_t> failing = (*sites_->match)[id].failingFrame;
        frameTable_->setCurrentRow(failing ? rowOf(place.frames, *failing) : std::nullopt);
    }

    void goToFrame(std::size_t row) {
        const FrameMatch& frame = (*sites_->match)[shown_].frames[(*sites_)[shown_].frames[row]];
        const FunctionId function = explorer().functionIndex()->find(frame.guid);
        if (!function)
            return explorer().notify(tr("This frame is outside the profile's functions."));
        explorer().select({.function = function,
                           .allocation = shown_,
                           .file = frame.position.file,
                           .line = frame.position.line});
        explorer().showView("source");
    }

    Table* siteTable_;
    Table* contextTable_;
    Table* frameTable_;
    LifetimePlot* plot_;
    QLabel* coldShare_;
    ThresholdBox* lifetime_;
    ThresholdBox* density_;
    QCheckBox* allCold_ = new QCheckBox(tr("All cold"));
    std::shared_ptr<const AllocationSites> sites_;
    /// The rows of the table of contexts, within `sites_`.
    const std::vector<AllocationId>* listed_ = nullptr;
    AllocationId shown_;
    Runner runner_;
};

const ViewRegistration<AllocationsView> registration(
    {"allocations", "Allocations", 60, "MemProf's contexts by site, and which of them are cold."});

} // namespace
} // namespace pgolens
