#include "tests/support/TwoRevisions.h"

namespace pgolens::test {
namespace {

constexpr std::array revisionNames = {"old", "new"};

} // namespace

TwoRevisions::TwoRevisions(const QString& source, const QByteArray& before, const QByteArray& after,
                           const QStringList& flags)
    : source_(source), texts_{before, after}, flags_(flags) {
    for (const auto [name, text] : llvm::zip_equal(revisionNames, texts_)) {
        write(source, text);
        compile(source, QString(name) + ".bc", flags);
    }
}

void TwoRevisions::trainBoth(ProfileKind kind) const {
    for (const auto [name, text] : llvm::zip_equal(revisionNames, texts_)) {
        write(source_, text);
        if (kind == ProfileKind::MemProf)
            trainMemProf({source_}, QString(name) + ".prof", flags_);
        else
            train({source_}, QString(name) + ".prof", flags_);
    }
}

Run TwoRevisions::repair(const QStringList& arguments) const {
    return pgolens(QStringList{"repair", "new.bc", "-p", "old.prof", "-o", "repaired.prof"} + arguments);
}

Analysis TwoRevisions::analysis(bool hasBaseline, const Decisions& decisions) const {
    Inputs inputs = {{stdPath("new.bc")}, {stdPath("old.prof")}};
    if (hasBaseline)
        inputs.baselines = {stdPath("old.bc")};
    Job job;
    return test::must(analyze(inputs, decisions, job)).front();
}

Run TwoRevisions::clang(const QStringList& arguments) const {
    return must(QStringList{"clang-22", "-O2", "-gline-tables-only", "-fdebug-info-for-profiling", "-S",
                            "-emit-llvm", "-o", "-", source_} +
                flags_ + arguments);
}

const Proposal& proposalFor(const Analysis& analysis, llvm::StringRef name) {
    for (const Proposal& proposal : analysis.recovery->proposals)
        if (llvm::StringRef(proposal.key.record).contains(name))
            return proposal;
    qFatal("there is no proposal for %s", name.str().c_str());
}

} // namespace pgolens::test
