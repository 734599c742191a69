#include "core/match/Promotion.h"

#include "tests/support/Code.h"
#include "tests/support/Matching.h"

#include <QRegularExpression>
#include <QTest>

#include <random>

using namespace pgolens;
using namespace pgolens::test;

namespace {

/// `declared` and `hidden` are defined in another unit, which has the latter's address.
const QByteArray header = R"(#include <string.h>
#define APART __attribute__((noinline))
extern volatile int sink;
extern void (*volatile elsewhere)(void);
void declared(void);
APART static void local(void) { sink = 1; }
APART void f1(void) { sink = 2; }
APART void f2(void) { sink = 3; }
APART void f3(void) { sink = 4; }
char from[600], to[600];
void (*volatile targets[6])(void) = {local, f1, f2, f3, declared};
volatile size_t sizes[] = {1, 4, 8, 12, 32, 256};
APART static int pick(const int* counts, int run) {
    int index = 0;
    while (run >= counts[index]) run -= counts[index++];
    return index;
}
)";

const QByteArray other = R"(volatile int sink;
void declared(void) { sink = 5; }
void hidden(void) { sink = 6; }
void (*volatile elsewhere)(void) = hidden;
)";

/// Each site is on a line of its own, with seeded counts for its six values.
QByteArray program() {
    std::mt19937 random(7);
    QByteArray text = header;
    QByteArray calls;
    for (int site = 0; site < 90; ++site) {
        const unsigned scale = std::array{2U, 60U, 4000U, 9000U, 20000U}[random() % 5];
        QByteArrayList counts;
        unsigned total = 0;
        for (unsigned value = 0; value < 6; ++value) {
            // Distinct, since LLVM's order among equals is arbitrary.
            const unsigned count = random() % 3 == 0 ? 0 : (random() % scale >> random() % 4) * 6 + value;
            counts << QByteArray::number(count);
            total += count;
        }
        const char* action = site % 3 != 0   ? "targets[i]()"
                             : site % 9 == 0 ? "memmove(to, to + i, sizes[i])"
                                             : "memcpy(to, from, sizes[i])";
        text +=
            QString("APART void site%1(void) { static const int counts[] = {%2}; for (int run = 0; run < %3; "
                    "++run) { int i = pick(counts, run); %4; } }\n")
                .arg(QString::number(site), counts.join(','), QString::number(total), action)
                .toUtf8();
        calls += "site" + QByteArray::number(site) + "();";
    }
    return text + "int main(void) { targets[5] = elsewhere; " + calls + " }\n";
}

/// "LINE: WHAT" for each remark that `pattern` finds, with its one capture.
QStringList remarks(const QString& output, const QString& pattern) {
    QStringList found;
    for (const QRegularExpressionMatch& match :
         QRegularExpression(R"(a\.c:(\d+):\d+: remark: )" + pattern).globalMatch(output))
        found << match.captured(1) + ": " + match.captured(2);
    found.sort();
    return found;
}

struct Verdicts {
    QStringList calls;
    QStringList sizes;
    QStringList undeclared;
    QStringList onlyDeclared;
    QString reasons;

    explicit Verdicts(const Match& match) {
        const PromotionRules rules(match);
        for (const auto& function : match.functions)
            for (const SiteMatch& site : function->sites)
                if (site.role != SiteRole::Call)
                    add(site, rules.judge(*function, site));
        for (QStringList* list : {&calls, &sizes, &undeclared, &onlyDeclared})
            list->sort();
    }

    void add(const SiteMatch& site, const std::vector<TargetVerdict>& verdicts) {
        const QString line = QString::number(site.position.line) + ": ";
        int promotedSizes = 0;
        for (const auto [target, verdict] : llvm::zip_equal(site.targets, verdicts)) {
            const QString reason = QString::fromStdString(verdict.reason);
            reasons += (reason.isEmpty() ? "NO REASON" : reason) + '\n';
            if (verdict.promotion == Promotion::Yes && site.role == SiteRole::MemOp)
                ++promotedSizes;
            else if (verdict.promotion == Promotion::Yes)
                calls << line + QString::fromStdString(target.name.str()).section(';', -1);
            if (reason.contains("has no function of this name"))
                undeclared << line + QString::number(target.value);
            if (reason.contains("only declares it"))
                onlyDeclared << line + QString::number(target.value);
        }
        if (promotedSizes != 0)
            sizes << line + QString::number(promotedSizes);
    }
};

} // namespace

/// Holds the rules for promotion against clang's remarks.
class PromotionTest : public QObject {
    Q_OBJECT
    Sandbox box_;

    /// What pgolens says of the build, and clang's remarks on it.
    std::pair<Verdicts, QString> judge(const QStringList& flags, const QString& profile, const QString& use) {
        const QStringList clang = QStringList{"clang-22", "-O2", "-w", "-gline-tables-only"} + flags;
        writeDatabase(box_, "compile_commands.json",
                      {clang + QStringList{"-c", "a.c"}, clang + QStringList{"-c", "b.c"}});
        return {Verdicts(matchFiles({box_.path("compile_commands.json")}, box_.path(profile))),
                box_.must(clang + QStringList{use + profile, "-Rpass=pgo-icall-prom|pgo-memop-opt",
                                              "-Rpass-missed=pgo-icall-prom", "-c", "a.c"})
                    .err};
    }

private Q_SLOTS:
    void initTestCase() {
        init();
        box_.write("b.c", other);
        box_.train({"a.c", "b.c"}, "a.profdata", {"-mllvm", "-vp-counters-per-site=8"});
    }

    void init() { box_.write("a.c", program()); }

    void agreesWithClang_data() {
        QTest::addColumn<QStringList>("flags");
        QTest::addColumn<QStringList>("reasons");
        const auto options = [](const QString& text) {
            return QString(" " + text).replace(" ", " -mllvm ").split(' ', Qt::SkipEmptyParts);
        };
        QTest::newRow("defaults") << QStringList()
                                  << QStringList{
                                         "is not hot",       "and needs 30%",     "stops at the first target",
                                         "only declares",    "has no function",   "only the heaviest 3",
                                         "range of sizes",   "no size above 128", "and needs 40%",
                                         "sizes of memmove", "LLVM needs 1,000"};
        QTest::newRow("limits")
            << options("-icp-max-prom=1 -pgo-memop-max-version=1 -pgo-memop-percent-threshold=10")
            << QStringList{"at most 1 target", "at most 1 size"};
        QTest::newRow("thresholds") << options(
                                           "-icp-max-annotations=5 -icp-max-prom=5 -icp-allow-candidate-skip "
                                           "-icp-remaining-percent-threshold=10 -icp-allow-hot-only=false")
                                    << QStringList{"of all calls, and needs 5%"};
        QTest::newRow("declarations") << options("-icp-allow-decls") << QStringList{"has no function"};
        QTest::newRow("ThinLTO") << QStringList{"-flto=thin"} << QStringList{"left to the link"};
    }
    void agreesWithClang() {
        QFETCH(const QStringList, flags);
        QFETCH(const QStringList, reasons);
        const auto [ours, output] = judge(flags, "a.profdata", "-fprofile-use=");
        QVERIFY(!ours.calls.isEmpty() && !ours.sizes.isEmpty());
        QCOMPARE(ours.calls, remarks(output, R"(Promote indirect call to (\w+))"));
        QCOMPARE(ours.sizes, remarks(output, R"(optimized \w+ with count .* for (\d+) versions)"));
        for (const QString& reason : reasons)
            VERIFY_CONTAINS(ours.reasons, reason);
        QVERIFY(!ours.reasons.contains("NO REASON"));
        // The compiler stops where pgolens goes on to say what is left to the link.
        if (flags.contains("-flto=thin"))
            return;
        QCOMPARE(ours.undeclared,
                 remarks(output, R"(Cannot promote indirect call: target with md5sum (\d+))"));
        QCOMPARE(ours.onlyDeclared,
                 remarks(output, R"(Do not promote indirect call: target with md5sum (\d+))"));
    }

    void aFrontEndProfilePromotesNothing() {
        const QStringList flags = {"-mllvm", "-enable-value-profiling"};
        box_.must(
            QStringList{"clang-22", "-O2", "-w", "-fprofile-instr-generate", "a.c", "b.c", "-o", "front"} +
            flags);
        box_.must({box_.path("front")}, {"LLVM_PROFILE_FILE=front.raw"});
        box_.must({"llvm-profdata-22", "merge", "front.raw", "-o", "front.profdata"});
        const auto [ours, output] = judge(flags, "front.profdata", "-fprofile-instr-use=");
        QVERIFY(!output.contains("remark"));
        QCOMPARE(ours.calls, QStringList());
        VERIFY_CONTAINS(ours.reasons, "only under LTO");
    }

    void samplesAgreeWithClang() {
        box_.write("a.c", header + "void calls(void) {\ntargets[0]();\ntargets[1]();\ntargets[2]();\n}\n");
        box_.write("samples", "calls:18005:1\n 1: 9000 f1:5000 local:3000 declared:1000\n"
                              " 2: 9000 f2:2600 f1:2500 f3:2400 local:1500\n 3: 5 f1:5\n");
        const auto [ours, output] = judge({}, "samples", "-fprofile-sample-use=");
        QCOMPARE(ours.calls.size(), 2);
        QCOMPARE(ours.calls, remarks(output, R"(Promote indirect call to (\w+))"));
    }
};

QTEST_GUILESS_MAIN(PromotionTest)
#include "PromotionTest.moc"
