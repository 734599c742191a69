#pragma once

#include "core/project/Inputs.h"

#include <QList>
#include <QString>

namespace pgolens {

/// Something that was open before: a project file, or else inputs.
struct RecentEntry {
    QString projectPath;
    Inputs inputs;

    /// "old/instr.profdata on new/ir"
    QString title() const;
};

/// The latest first.
QList<RecentEntry> recentEntries();
void rememberRecent(const RecentEntry& entry);
void forgetRecent();

} // namespace pgolens
