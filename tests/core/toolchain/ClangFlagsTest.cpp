#include "tests/support/Code.h"
#include "tests/support/Matching.h"

#include <QTest>

#include <random>

using namespace pgolens;
using namespace pgolens::test;

namespace {

/// Each function's control flow depends on other flags.
constexpr auto sensitiveProgram = R"(#include <assert.h>
#include <profile/instr_prof_interface.h>
volatile int sink;
struct Guard { ~Guard() { if (sink > 9) sink = 0; } };
void mayThrow(int);
void (*volatile hook)(int) = mayThrow;
void mayThrow(int x) { sink = x; }
static int small(int x) { return x % 3 ? x : sink; }
static int middling(int x) {
    for (int i = 0; i < x; i++) { if (i & 1) hook(i); else if (i & 2) hook(-i); else sink = i * x; }
    return sink;
}
inline int hinted(int x) { if (x > 4) hook(x); return x; }
#define KEPT __attribute__((noinline))
KEPT int inlines(int x) { return small(x) + small(x + 1) + hinted(x); }
KEPT int inlinesMore(int x) { return middling(x) + middling(x / 2); }
KEPT int asserts(int x) { assert(x >= 0); return x; }
KEPT int unwinds(int x) { Guard guard; hook(x); return x; }
KEPT int wraps(int x) { if (x + 1 > x) hook(1); return x; }
KEPT int signs(char c) { if (c < 0) hook(2); return c; }
KEPT int compares(double x) { if (x != x) hook(3); return 0; }
KEPT int checksNull(int* p) { int x = *p; if (!p) hook(4); return x; }
KEPT int initializes(int x) { static int first = sink; return first + x; }
KEPT int resets(int x) { if (x == 77) __llvm_profile_reset_counters(); return x; }
KEPT int edited(int x) {
#ifdef EDITED
    if (x == 5) hook(5);
#endif
    return x;
}
int main() {
    for (int i = 0; i < 20; i++)
        sink = inlines(i) + inlinesMore(i) + asserts(i) + unwinds(i) + wraps(i) + signs(i) + compares(i) +
               checksNull(&i) + initializes(i) + resets(i) + edited(i);
}
)";

/// A build takes one of each group.
const QList<QStringList> choices = {
    {"-O2", "-O3", "-O1", "-Os", "-Oz", "-O0", "-Og", "--optimize=2", "--config=./size.cfg", "@speed.rsp",
     "-O0 -Xclang -O2", "-O3 -O1"},
    {"", "", "-flto", "-flto=thin", "-flto=thin -fno-lto", "-flto=thin -ffat-lto-objects"},
    {"", "", "-fno-inline", "-fno-inline-functions", "-mllvm -disable-preinline",
     "-Xclang -mllvm -Xclang -preinline-threshold=0", "-mllvm=-preinline-threshold=500",
     "-mllvm -pgo-cold-func-opt=optsize"},
    {"", "-DNDEBUG", "-Wp,-DEDITED", "-DEDITED -UEDITED", "--define-macro EDITED"},
    {"", "-fno-exceptions", "-fwrapv", "-funsigned-char", "-ffast-math", "-fno-threadsafe-statics",
     "-fno-delete-null-pointer-checks", "-fsanitize=signed-integer-overflow,bounds -fsanitize-trap=all"},
    {"", "-g", "-gsplit-dwarf -gz", "-fPIC", "-fstack-protector-strong", "-save-temps", "-fno-integrated-as"},
};

} // namespace

class ClangFlagsTest : public QObject {
    Q_OBJECT
    Sandbox box_;

    static QStringList clang(const QStringList& groups, const QStringList& rest) {
        return QStringList("clang++-22") + groups.join(' ').split(' ', Qt::SkipEmptyParts) + rest;
    }

    QStringList mismatchesByClang(const QStringList& flags) const {
        const Run run = box_.must(clang(flags, {"-fprofile-use=a.profdata", "-mllvm",
                                                "-no-pgo-warn-mismatch-comdat-weak=false", "-c", "a.cpp"}));
        QStringList names;
        for (const auto& found : QRegularExpression(R"(\(hash mismatch\) (\S+))").globalMatch(run.err))
            names << found.captured(1);
        names.sort();
        return names;
    }

    QStringList mismatchesByPgolens(const QStringList& flags, const CodeOptions& options = {}) const {
        writeDatabase(box_, "db.json", {clang(flags, {"-c", "a.cpp"})});
        QStringList names;
        for (const Match match = matchFiles({box_.path("db.json")}, box_.path("a.profdata"), options);
             const auto& function : match.functions)
            if (function->mismatch == Mismatch::Hash)
                names << QString::fromStdString(function->code->name.str());
        names.sort();
        return names;
    }

private Q_SLOTS:
    void theMismatchedFunctionsAreClangs() {
        box_.write("a.cpp", sensitiveProgram);
        box_.write("size.cfg", "# For small code\n@level.cfg\n");
        box_.write("level.cfg", "-Os\n");
        box_.write("speed.rsp", "-O3 -fno-math-errno");
        std::mt19937 random(12);
        const auto pick = [&random](const QStringList& group) { return group[random() % group.size()]; };
        QSet<QString> seen;
        const int trainings = std::max(qEnvironmentVariableIntValue("PGOLENS_TEST_TRAININGS"), 6);
        for (int training = 0; training < trainings; ++training) {
            QStringList trained;
            for (const QStringList& group : choices)
                trained << pick(group);
            box_.must(clang(trained, {"-fprofile-generate", "-fuse-ld=lld", "a.cpp", "-o", "app"}));
            box_.must({box_.path("app")}, {"LLVM_PROFILE_FILE=a.profraw"});
            box_.must({"llvm-profdata-22", "merge", "a.profraw", "-o", "a.profdata"});
            QVERIFY2(mismatchesByPgolens(trained, CodeOptions().forBaseline()).isEmpty(),
                     qPrintable(trained.join(' ')));

            QStringList used = trained;
            for (int build = 0; build < 4; ++build) {
                const QStringList expected = mismatchesByClang(used);
                const QString context = trained.join(' ') + " then " + used.join(' ') + ": ";
                QCOMPARE(context + mismatchesByPgolens(used).join(' '), context + expected.join(' '));
                seen.unite({expected.begin(), expected.end()});
                for (int change = 0; change < 2; ++change) {
                    const std::size_t group = random() % choices.size();
                    used[group] = pick(choices[group]);
                }
            }
        }
        QVERIFY2(seen.size() >= 6, "the sample should make many functions mismatch");
    }
};

QTEST_GUILESS_MAIN(ClangFlagsTest)
#include "ClangFlagsTest.moc"
