#include "views/drawing/FilterNotice.h"

#include "core/callgraph/FilteredProfile.h"
#include "core/diagram/Labels.h"
#include "core/support/Format.h"
#include "views/drawing/Drawing.h"
#include "views/text/Text.h"
#include "views/widgets/Widgets.h"

#include <QAction>
#include <QBoxLayout>
#include <QToolButton>

namespace pgolens {
namespace {

QString describe(const FilteredProfile& profile, bool isBrief) {
    const WeightScale& scale = profile.scale();
    const QString unit = toQt(scale.unit());
    if (!profile.filter().isActive())
        return QObject::tr("Weight is %1: %2 in all.").arg(unit, toQt(scale.shortText(scale.total)));
    const QString share =
        toQt(markedPercent(shareOf(profile.shownWeight(), scale.total), profile.isEstimated()));
    if (isBrief)
        return QObject::tr("Filtered: %1 of the %2.").arg(share, unit);
    return QObject::tr("Filtered: %1. That leaves %2 of the %3.")
               .arg(toQt(profile.filter().describe()), share, unit) +
           (profile.isEstimated() ? QObject::tr(" Callers are estimated from call counts.") : QString());
}

} // namespace

FilterNotice::FilterNotice(Explorer& explorer, bool isBrief)
    : explorer_(explorer), isBrief_(isBrief), text_(paragraph()) {
    setObjectName("banner");
    text_->setObjectName("Filter notice");
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(8, 2, 4, 2);
    row->addWidget(text_, 1);
    row->addWidget(
        buttonFor(scopedAction(this, tr("Show all"), tr("Take back the filter and the metric in all views"),
                               {}, [&explorer] { explorer.setExploration({}); })));
    hide();
    connect(&explorer, &Explorer::changed, this, [this](Changes changes) {
        if (changes & (Change::Match | Change::Exploration))
            follow();
    });
}

void FilterNotice::follow() {
    const std::shared_ptr<const FilteredProfile> profile = explorer_.filtered();
    const bool isNeeded = profile && !profile->isPlain();
    setVisible(isNeeded);
    if (!isNeeded)
        return runner_.cancel();
    text_->setText(tr("Filtering…"));
    runner_.run([profile, isBrief = isBrief_](Job&) { return describe(*profile, isBrief); },
                [this](const QString& text) { text_->setText(text); });
}

} // namespace pgolens
