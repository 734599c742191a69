#pragma once

#include "core/jobs/Annotation.h"
#include "tests/support/IrText.h"
#include "tests/support/Sandbox.h"

namespace pgolens::test {

/// A function with one branch. Those made here are identical but for the arguments.
/// `head` is as in "internal i32 @f"; `tail` follows the parameters; `weights` is as in "i32 3, i32 1".
QString branching(const QString& head, const QString& tail = {}, const QString& weights = {});

/// An entry count, to follow a function's parameters and attributes.
QString entered(quint64 count);

/// Writes textual IR, for an ELF target, as the only input.
Inputs moduleInputs(const Sandbox& sandbox, const QString& module);

struct FoldedModule {
    QString text;
    IrText ir;
    std::vector<FoldGroup> groups;

    /// As in "a kept, b thunk", with " | " between groups.
    QString methods() const;
};

FoldedModule fold(const QString& module, const Decisions& decisions = {},
                  const AnnotateOptions& options = {.mergeFunctions = true});

} // namespace pgolens::test
