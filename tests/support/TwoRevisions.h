#pragma once

#include "core/jobs/Analysis.h"
#include "tests/support/Sandbox.h"

namespace pgolens::test {

/// One source file in two revisions. Both are compiled under the same name, to "old.bc" and "new.bc".
class TwoRevisions : public Sandbox {
public:
    TwoRevisions(const QString& source, const QByteArray& before, const QByteArray& after,
                 const QStringList& flags = {});

    /// Runs both revisions with instrumentation or MemProf, which gives "old.prof" and "new.prof".
    void trainBoth(ProfileKind kind = ProfileKind::Instr) const;
    /// Repairs "old.prof" for "new.bc", as "repaired.prof".
    Run repair(const QStringList& arguments = {"--baseline", "old.bc"}) const;
    /// The same inputs, in this process.
    Analysis analysis(bool hasBaseline = true, const Decisions& decisions = {}) const;
    /// Runs clang on today's source.
    Run clang(const QStringList& arguments) const;

private:
    QString source_;
    std::array<QByteArray, 2> texts_;
    QStringList flags_;
};

/// The proposal for the record whose name holds `name`. Ends the test program if there is none.
const Proposal& proposalFor(const Analysis& analysis, llvm::StringRef name);

} // namespace pgolens::test
