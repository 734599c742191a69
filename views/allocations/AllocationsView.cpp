#include "core/support/Format.h"
#include "views/allocations/AllocationSites.h"
#include "views/allocations/LifetimePlot.h"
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

Prepared prepare(const std::shared_ptr<const Match>& match) {
    Prepared prepared = {shareLarge(groupBySite(match)), plotPoints(*match)};
    std::uint64_t coldBytes = 0;
    for (const AllocationSite& site : prepared.sites->sites)
        coldBytes = llvm::SaturatingAdd(coldBytes, site.coldBytes);
    const auto cold = std::ranges::count(match->allocations, AllocationHint::Cold, &AllocationMatch::hint);
    prepared.coldShare = QObject::tr("%1 of %2, %3")
                             .arg(toQt(formatCount(cold)), toQt(formatCount(match->allocations.size())),
                                  toQt(formatBytes(coldBytes)));
    return prepared;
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
        siteTable_->sortBy(3);
        contextTable_->sortBy(2);
        siteTable_->offerEditor();
        siteTable_->setEmptyText(tr("The profile has no allocations."));
        fill(body(),
             splitter(
                 "allocations", Qt::Horizontal,
                 {{splitter("allocation tables", Qt::Vertical, {{siteTable_, 55}, {contextTable_, 45}}), 60},
                  {splitter("allocation plot", Qt::Vertical, {{plotPanel(), 55}, {frameTable_, 45}}), 40}}));

        connect(siteTable_, &Table::rowChosen, this,
                [this](std::size_t row) { choose(sites_->sites[row].contexts.front()); });
        connect(contextTable_, &Table::rowChosen, this,
                [this](std::size_t row) { choose(sites_->sites[*shownSite_].contexts[row]); });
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
            shown_ = {};
            plot_->setPoints(nullptr, {});
            for (Table* table : {siteTable_, contextTable_, frameTable_})
                table->clear();
        }
        if (changes & (Change::Match | Change::Names)) {
            const MatchOptions& options = explorer().inputs().matchOptions;
            showThresholds(options.coldLifetime, options.coldDensity);
            runner_.run([match = explorer().match()](Job&) { return prepare(match); },
                        std::bind_front(&AllocationsView::showPrepared, this));
        }
        followSelection();
    }

private:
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
        auto* column = new QVBoxLayout(panel);
        column->setContentsMargins({});
        column->setSpacing(6);
        column->addLayout(heading);
        column->addLayout(controls);
        column->addWidget(plot_, 1);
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
        siteTable_->setRows(sites_->sites.size(), allocationSiteColumns(sites_, explorer().foldsNames()));
        shownSite_.reset();
        if (shown_)
            showContext(shown_);
        followSelection();
    }

    void choose(AllocationId id) {
        const AllocationMatch& context = (*sites_->match)[id];
        explorer().select({.function = context.function, .site = context.site, .allocation = id});
    }

    /// The selected context; else the largest of the selected function; else the one on show, or the largest.
    void followSelection() {
        if (!sites_ || sites_->sites.empty())
            return;
        const Selection& selection = explorer().selection();
        AllocationId wanted = selection.allocation;
        for (std::size_t site = 0; !wanted && site < sites_->sites.size(); ++site)
            if (const AllocationMatch& first = sites_->first(site);
                first.function == selection.function && (!selection.site || first.site == selection.site))
                wanted = sites_->sites[site].contexts.front();
        if (!wanted)
            wanted = shown_ ? shown_ : sites_->sites.front().contexts.front();
        if (wanted != shown_ && wanted.index() < sites_->siteOf.size())
            showContext(wanted);
    }

    void showContext(AllocationId id) {
        shown_ = id;
        const std::size_t site = sites_->siteOf[id.index()];
        if (std::exchange(shownSite_, site) != site)
            contextTable_->setRows(sites_->sites[site].contexts.size(),
                                   contextColumns(sites_, site, explorer().foldsNames()));
        siteTable_->setCurrentRow(site);
        contextTable_->setCurrentRow(rowOf(sites_->sites[site].contexts, id));
        const AllocationMatch& context = (*sites_->match)[id];
        frameTable_->setRows(context.frames.size(), frameColumns(sites_->match, id));
        frameTable_->setCurrentRow(context.failingFrame);
        plot_->setSelected(id);
    }

    void goToFrame(std::size_t row) {
        const FrameMatch& frame = (*sites_->match)[shown_].frames[row];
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
    std::shared_ptr<const AllocationSites> sites_;
    std::optional<std::size_t> shownSite_;
    AllocationId shown_;
    Runner runner_;
};

const ViewRegistration<AllocationsView> registration(
    {"allocations", "Allocations", 60, "MemProf's contexts by site, and which of them are cold."});

} // namespace
} // namespace pgolens
