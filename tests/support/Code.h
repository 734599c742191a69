#pragma once

#include "core/load/CodeLoader.h"
#include "tests/support/Sandbox.h"

namespace pgolens::test {

/// The facts of code in the sandbox.
std::shared_ptr<const Program> loadCode(const Sandbox& box, const QStringList& code,
                                        Stage stage = Stage::Instr, const CodeOptions& options = {});

/// Writes a compile database for commands that run in the sandbox. Each ends with its source file.
void writeDatabase(const Sandbox& box, const QString& name, const QList<QStringList>& commands);

/// The share of the weight that `pgolens report` finds matched; -1 if it fails.
double matchedShare(const Sandbox& box, const QStringList& arguments);

/// A C program with loops, selects, a switch, computed gotos, value sites and local functions.
/// `EDITED` changes the control flow of `classify`, but not the way that any value takes through it.
QByteArray branchyProgram();

} // namespace pgolens::test
