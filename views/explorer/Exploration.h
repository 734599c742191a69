#pragma once

#include "core/callgraph/FrameFilter.h"
#include "core/diagram/WeightScale.h"

#include <QRegularExpression>
#include <QString>

namespace pgolens {

/// The filter and the metric that the user has set for all views. The patterns are as for `filterExpression`.
struct Exploration {
    QString focus;
    QString hide;
    QString prune;
    bool hidesSystemCode = false;
    HeapMetric metric = HeapMetric::Bytes;

    FrameFilter filter() const;
    bool operator==(const Exploration&) const = default;
};

/// A regular expression in which case does not matter. One that is not valid is taken as plain text.
QRegularExpression filterExpression(const QString& pattern);

} // namespace pgolens
