#pragma once

#include "core/impact/Impact.h"
#include "views/explorer/Explorer.h"

namespace pgolens {

/// The measurement of the shown profile's impact, which the Impact view and the overview share. It starts
/// only on request, and is dropped when the profile or its repair changes.
class ImpactRun : public QObject {
    Q_OBJECT
public:
    /// The explorer owns it.
    static ImpactRun& of(Explorer& explorer);

    /// `against` is a profile to take in place of the repaired one; empty for none.
    void start(const std::string& against = {});
    /// Its signals give the progress, and `cancel` stops it.
    Runner& runner() { return runner_; }

    /// Null until a measurement has finished.
    const std::shared_ptr<const Impact>& impact() const { return impact_; }
    /// Why there is none although one was asked for, as plain text; else empty.
    const QString& setback() const { return setback_; }

Q_SIGNALS:
    void changed();

private:
    explicit ImpactRun(Explorer& explorer);
    void follow(Changes changes);

    Explorer& explorer_;
    Runner runner_;
    /// What was last asked for.
    std::weak_ptr<const Analysis> analysis_;
    bool usesRepair_ = true;
    std::shared_ptr<const Impact> impact_;
    QString setback_;
};

} // namespace pgolens
