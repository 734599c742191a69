#include "views/overview/ImpactCard.h"

#include "core/jobs/ImpactJob.h"
#include "views/impact/ImpactRun.h"
#include "views/text/Text.h"
#include "views/widgets/Activity.h"
#include "views/widgets/Widgets.h"

#include <QHBoxLayout>
#include <QPushButton>

namespace pgolens {

ImpactCard::ImpactCard(Explorer& explorer)
    : explorer_(explorer), run_(ImpactRun::of(explorer)), text_(paragraph()), button_(new QPushButton) {
    setObjectName("card");
    text_->setObjectName("Cost");
    button_->setObjectName("Impact of the losses");
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(12, 6, 8, 6);
    row->setSpacing(10);
    row->addWidget(plainLabel(tr("Impact"), TextStyle::Heading));
    row->addWidget(text_, 1);
    row->addWidget(new Activity(run_.runner(), tr("Measuring")));
    row->addWidget(button_);
    hide();
    connect(button_, &QPushButton::clicked, this,
            [this] { run_.impact() ? explorer_.showView("impact") : run_.start(); });
    connect(&run_, &ImpactRun::changed, this, &ImpactCard::refresh);
}

void ImpactCard::refresh() {
    const std::shared_ptr<const Match> match = explorer_.match();
    const Impact* impact = run_.impact().get();
    const bool isRunning = run_.runner().isRunning();
    setVisible(impact != nullptr || isRunning ||
               (match && match->weights.lost() > 0 && whyNoImpact(*match).empty()));
    text_->setText(impact ? toQt(describeImpact(*impact))
                   : isRunning || run_.setback().isEmpty()
                       ? tr("Compiling the affected units shows what the losses cost.")
                       : run_.setback());
    button_->setText(impact ? tr("Show") : tr("Measure"));
    button_->setVisible(!isRunning);
}

} // namespace pgolens
