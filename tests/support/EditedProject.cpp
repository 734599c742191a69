#include "tests/support/EditedProject.h"

#include "tests/support/Code.h"
#include "tests/support/Paths.h"

#include <QRegularExpression>

namespace pgolens::test {
namespace {

const QByteArray helpers = R"(#define APART __attribute__((noinline))
volatile long sink; volatile int never;
APART void a(void) { sink += 1; } APART void b(void) { sink += 2; } APART void c(void) { sink += 3; }
APART void d(void) { sink += 4; } APART void e(void) { sink += 5; }
)";

QString compilerFor(const QString& source) {
    return source.endsWith(".c") ? "clang-22" : "clang++-22";
}

} // namespace

EditedProject::EditedProject(const QString& source, const QByteArray& both) : source_(source), both_(both) {
    writeDatabase(
        *this, "compile_commands.json",
        {{compilerFor(source), "-O2", "-gline-tables-only", "-fdebug-info-for-profiling", "-c", source}});
    writeRevision('+');
    must({buildPath("bin/pgolens"), "snapshot", ".", "-o", "old.pgosnap"});
    writeRevision('-');
}

void EditedProject::writeRevision(char leftOut) const {
    QByteArray text = helpers;
    for (const QByteArray& line : both_.split('\n'))
        if (!line.startsWith(leftOut))
            text += line.mid(line.startsWith('+') || line.startsWith('-') ? 1 : 0) + '\n';
    write(source_, text);
}

void EditedProject::trainBoth() const {
    writeRevision('+');
    train({source_}, "old.prof");
    writeRevision('-');
    train({source_}, "new.prof");
}

Run EditedProject::repair(const QStringList& arguments) const {
    return pgolens(
        QStringList{"repair", ".", "-p", "old.prof", "--baseline", "old.pgosnap", "-o", "repaired.prof"} +
        arguments);
}

QString EditedProject::annotated(const QString& profile) const {
    return must({compilerFor(source_), "-O2", "-c", "-o", "/dev/null", source_, "-fprofile-use=" + profile,
                 "-mllvm", "-print-after=pgo-instr-use", "-mllvm", "-pgo-fix-entry-count=false"})
        .err;
}

QString weightsIn(const QString& ir, const QString& name) {
    const QRegularExpression definition(
        "^define[^\n]*@\"?[^ (]*" + QRegularExpression::escape(name) + ".*?^}",
        QRegularExpression::MultilineOption | QRegularExpression::DotMatchesEverythingOption);
    QStringList weights;
    for (const QRegularExpressionMatch& use :
         QRegularExpression("!prof (!\\d+)").globalMatch(definition.match(ir).captured())) {
        const QString node = ir.section('\n' + use.captured(1) + " = ", 1).section('\n', 0, 0);
        QStringList numbers;
        for (const QRegularExpressionMatch& number : QRegularExpression("i\\d+ (\\d+)").globalMatch(node))
            numbers << number.captured(1);
        weights << (node.contains("entry_count") ? '[' + numbers.front() + ']' : numbers.join(':'));
    }
    return weights.join(' ');
}

} // namespace pgolens::test
