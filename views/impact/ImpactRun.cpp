#include "views/impact/ImpactRun.h"

#include "core/jobs/ImpactJob.h"
#include "views/text/Text.h"

namespace pgolens {

ImpactRun& ImpactRun::of(Explorer& explorer) {
    auto* known = explorer.findChild<ImpactRun*>({}, Qt::FindDirectChildrenOnly);
    return known ? *known : *new ImpactRun(explorer);
}

ImpactRun::ImpactRun(Explorer& explorer) : QObject(&explorer), explorer_(explorer) {
    connect(&explorer, &Explorer::changed, this, &ImpactRun::follow);
    connect(&runner_, &Runner::runningChanged, this, &ImpactRun::changed);
}

void ImpactRun::start(const std::string& against) {
    analysis_ = explorer_.analysis();
    usesRepair_ = against.empty();
    impact_ = nullptr;
    // It is shown only if the work ends without a result.
    setback_ = tr("Cancelled. The units that were compiled are in the cache.");
    runner_.run(
        [analysis = explorer_.analysis(), inputs = explorer_.inputs(), decisions = explorer_.decisions(),
         against](Job& job) -> Expected<std::shared_ptr<const Impact>> {
            Expected<Impact> impact =
                measureImpact(*analysis, inputs, decisions, {.against = against, .keepsObjects = true}, job);
            if (!impact)
                return impact.takeError();
            std::erase_if(impact->functions, std::not_fn(&FunctionImpact::reallyDiffers));
            return shareLarge(std::move(*impact));
        },
        [this](Expected<std::shared_ptr<const Impact>> impact) {
            setback_ = toQt(llvm::toString(std::move(impact).moveInto(impact_)));
            Q_EMIT changed();
        });
    Q_EMIT changed();
}

void ImpactRun::follow(Changes changes) {
    const bool isNewProfile = changes.testFlag(Change::Profile);
    if (!isNewProfile && (!usesRepair_ || analysis_.lock() == explorer_.analysis()))
        return;
    if (isNewProfile)
        setback_.clear();
    else if (impact_ || runner_.isRunning())
        setback_ = tr("The repair has changed since the last measurement.");
    else
        return;
    impact_ = nullptr;
    runner_.cancel();
    Q_EMIT changed();
}

} // namespace pgolens
