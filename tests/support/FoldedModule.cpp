#include "tests/support/FoldedModule.h"

namespace pgolens::test {

QString branching(const QString& head, const QString& tail, const QString& weights) {
    return QString(R"(define %1(i32 %x) %2 {
  %low = icmp slt i32 %x, 10
  br i1 %low, label %small, label %large%3
small:
  ret i32 1
large:
  ret i32 %x
}
)")
        .arg(head, tail, weights.isEmpty() ? "" : R"(, !prof !{!"branch_weights", )" + weights + "}");
}

QString entered(quint64 count) {
    return QString(R"( !prof !{!"function_entry_count", i64 %1})").arg(count);
}

Inputs moduleInputs(const Sandbox& sandbox, const QString& module) {
    sandbox.write("in.ll", "source_filename = \"in.c\"\ntarget triple = \"x86_64-unknown-linux-gnu\"\n" +
                               module.toUtf8());
    return {.code = {sandbox.stdPath("in.ll")}};
}

QString FoldedModule::methods() const {
    QStringList described;
    for (const FoldGroup& group : groups) {
        QStringList members;
        for (const FoldMember& member : group.members)
            members += QString::fromStdString(member.symbol + " " + methodName(member.method).str());
        described += members.join(", ");
    }
    return described.join(" | ");
}

FoldedModule fold(const QString& module, const Decisions& decisions, const AnnotateOptions& options) {
    const Sandbox sandbox;
    Job job;
    Export result = must(
        exportAnnotated(moduleInputs(sandbox, module), decisions, options, sandbox.stdPath("out.ll"), job));
    if (!result.failedUnits.empty())
        qFatal("%s", result.failedUnits.front().error.c_str());
    const QString text = sandbox.read("out.ll");
    return {text, IrText(text), std::move(result.foldedGroups)};
}

} // namespace pgolens::test
