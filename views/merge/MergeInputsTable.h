#pragma once

#include "core/jobs/MergeJob.h"

#include <QTableWidget>

namespace pgolens {

/// The profiles of a merge, each with a weight and a baseline that can be edited in place.
class MergeInputsTable : public QTableWidget {
public:
    MergeInputsTable();

    void add(const QString& path, const QStringList& baselines = {});
    void removeSelected();
    void setBaselineOfSelected(const QStringList& paths);
    void showBaselines(bool shown);

    /// Without baselines while those are hidden. A weight that is no whole number from 1 up is an error.
    Expected<std::vector<MergeInput>> inputs() const;

private:
    void setBaseline(int row, const QStringList& paths);
};

} // namespace pgolens
