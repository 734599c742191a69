#pragma once

#include "core/project/Inputs.h"

#include <QString>

namespace pgolens {

/// A command for the user to copy.
struct NextCommand {
    /// What it is for; empty if there is nothing to suggest.
    QString purpose;
    QString command;
    /// The window's action that does the same, for `Explorer::triggerAction`.
    QString action;
};

/// Repair where that wins weight back, else a snapshot to repair from later.
/// `decisionsFile` may be empty. Paths below the working folder are given relative to it.
NextCommand nextCommand(const Match& match, const Inputs& inputs, const QString& decisionsFile);

} // namespace pgolens
