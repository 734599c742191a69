#pragma once

#include "tests/support/Sandbox.h"

#include <QByteArray>
#include <QStringList>

namespace pgolens::test {

/// One source file with a compile database, which is trained, saved as "old.pgosnap", and then edited.
class EditedProject : public Sandbox {
public:
    /// Lines of `both` that start with - are only in the trained code, those with + only in today's. They
    /// follow a few helpers: `APART` keeps a function from being inlined, `a` to `e` do nothing much, and
    /// `never` is 0.
    EditedProject(const QString& source, const QByteArray& both);

    /// Trains both revisions with instrumentation, as "old.prof" and "new.prof".
    void trainBoth() const;
    /// Repairs "old.prof" as "repaired.prof".
    Run repair(const QStringList& arguments = {}) const;
    /// Today's IR, as clang has it once it has loaded an instrumentation profile.
    QString annotated(const QString& profile) const;

private:
    void writeRevision(char leftOut) const;

    QString source_;
    QByteArray both_;
};

/// The entry count and the branch weights of the function whose symbol holds `name`, in order: "[5] 4:1 0:5".
QString weightsIn(const QString& ir, const QString& name);

} // namespace pgolens::test
