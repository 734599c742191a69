#include "tests/support/FoldedModule.h"

#include <QRandomGenerator>
#include <QTest>

using namespace pgolens;
using namespace pgolens::test;

namespace {

/// Twins `a` and `b` with the given body, in which "%PROFILE" stands for each one's metadata.
QString twins(const QString& body, const QString& aTail, const QString& aProfile, const QString& bTail,
              const QString& bProfile) {
    const auto define = [&body](const QString& name, const QString& tail, const QString& profile) {
        return "define i32 @" + name + "(i32 %x, i64 %size, ptr %p) personality ptr @unwind" + tail +
               " {\n%larger_than_a_thunk = add i32 %x, 1\n" +
               QString(body).replace("%PROFILE", profile.isEmpty() ? "" : ", !prof !{" + profile + "}") +
               "\n}\n";
    };
    return "declare i32 @unwind(...)\ndeclare i32 @work()\n" + define("a", aTail, aProfile) +
           define("b", bTail, bProfile);
}

/// "branch_weights 3 1" as the content of a node.
QString node(const QString& words) {
    const bool isValueProfile = words.startsWith("VP");
    QStringList operands;
    for (const QString& word : words.split(' ', Qt::SkipEmptyParts))
        operands += word[0].isLetter() ? "!\"" + word + "\""
                                       : (isValueProfile && operands.size() > 1 ? "i64 " : "i32 ") + word;
    return operands.join(", ");
}

const QString branch =
    "%c = icmp eq i32 %x, 0\nbr i1 %c, label %y, label %n %PROFILE\ny: ret i32 1\nn: ret i32 2";
const QString choice = "switch i32 %x, label %d [i32 1, label %y i32 2, label %n] %PROFILE\n"
                       "y: ret i32 1\nn: ret i32 2\nd: ret i32 3";
const QString selection = "%c = icmp eq i32 %x, 0\n%r = select i1 %c, i32 5, i32 %x %PROFILE\nret i32 %r";
const QString invocation = "%r = invoke i32 @work() to label %y unwind label %n %PROFILE\ny: ret i32 %r\n"
                           "n: %e = landingpad {ptr, i32} cleanup\nret i32 0";
const QString call = "%r = call i32 @work() %PROFILE\nret i32 %r";
const QString indirectCall = "%r = call i32 %p() %PROFILE\nret i32 %r";
const QString fill = "call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 %size, i1 false) %PROFILE\nret i32 0";
const QString vtableLoad = "%t = load ptr, ptr %p %PROFILE\n%r = load i32, ptr %t\nret i32 %r";

/// Counts from 1,000 up are hot, and those up to 10 are cold.
const QString summary = R"(!llvm.module.flags = !{!0}
!0 = !{i32 1, !"ProfileSummary", !{!{!"ProfileFormat", !"InstrProf"}, !{!"TotalCount", i64 100000},
  !{!"MaxCount", i64 5000}, !{!"MaxInternalCount", i64 5000}, !{!"MaxFunctionCount", i64 5000},
  !{!"NumCounts", i64 50}, !{!"NumFunctions", i64 9},
  !{!"DetailedSummary", !{!{i32 990000, i64 1000, i32 20}, !{i32 999999, i64 10, i32 40}}}}}
)";

} // namespace

class FoldedProfileTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void sumsOneInstruction_data() {
        QTest::addColumn<QString>("body");
        QTest::addColumn<QString>("aEntry");
        QTest::addColumn<QString>("a");
        QTest::addColumn<QString>("bEntry");
        QTest::addColumn<QString>("b");
        QTest::addColumn<QString>("sum");
        const auto row = [](const char* name, const QString& body, int aEntry, const char* a, int bEntry,
                            const char* b, const char* sum) {
            QTest::newRow(name) << body << (aEntry < 0 ? "" : entered(aEntry)) << a
                                << (bEntry < 0 ? "" : entered(bEntry)) << b << sum;
        };
        row("branch", branch, 1000, "branch_weights 3 1", 100, "branch_weights 10 90",
            "branch_weights 760 340");
        row("rounding", branch, 10, "branch_weights 1 2", 1, "branch_weights 1 3", "branch_weights 3 8");
        row("switch", choice, 60, "branch_weights 1 2 3", 8, "branch_weights 2 1 1",
            "branch_weights 14 22 32");
        row("select", selection, 100, "branch_weights 1 4", 30, "branch_weights 2 1", "branch_weights 40 90");
        row("invoke", invocation, 100, "branch_weights 99 1", 50, "branch_weights 4 1",
            "branch_weights 139 11");
        row("counted invoke", invocation, 100, "branch_weights 99 1", 7, "branch_weights 7",
            "branch_weights 106 1");
        row("call", call, 70, "branch_weights 70", 30, "branch_weights 30", "branch_weights 100");
        row("busy call", call, 1, "branch_weights 4000000000", 1, "branch_weights 4000000000",
            "branch_weights -1");
        row("no entry counts", branch, -1, "branch_weights 9 1", -1, "branch_weights 8 2",
            "branch_weights 2 0");
        row("first unprofiled", branch, -1, "", 40, "branch_weights 3 1", "branch_weights 30 10");
        row("second unprofiled", branch, 40, "branch_weights 3 1", 500, "", "branch_weights 30 10");
        row("zero total", branch, 40, "branch_weights 0 0", 8, "branch_weights 3 1", "branch_weights 6 2");
        row("never entered", branch, 0, "branch_weights 1 1", 0, "branch_weights 0 0", "branch_weights 0 0");
        row("both expected", branch, 2001, "branch_weights expected 2000 1", 2001,
            "branch_weights expected 1 2000", "branch_weights expected 2001 2001");
        row("one expected", branch, 2001, "branch_weights expected 2000 1", 10, "branch_weights 1 1",
            "branch_weights 2005 6");
        row("targets", indirectCall, 1000, "VP 0 100 11 60 22 30", 5, "VP 0 75 22 50 33 25",
            "VP 0 175 22 80 11 60 33 25");
        row("sizes", fill, 9, "VP 1 9 8 5 16 4", 9, "VP 1 9 16 6 1 3", "VP 1 18 16 10 8 5 1 3");
        row("vtables", vtableLoad, 9, "VP 2 9 44 9", 9, "VP 2 7 55 4 44 3", "VP 2 16 44 12 55 4");
        row("values on one side", indirectCall, 9, "", 9, "VP 0 9 11 7", "VP 0 9 11 7");
        row("values and a count", indirectCall, 9, "branch_weights 9", 9, "VP 0 9 11 7", "VP 0 9 11 7");
        row("different kinds", indirectCall, 9, "VP 0 9 11 9", 9, "VP 1 9 8 9", "");
        row("values near 2^64", indirectCall, 9, "VP 0 -5 11 -9 22 4", 9, "VP 0 100 11 99 22 1",
            "VP 0 -1 11 -1 22 5");
    }
    void sumsOneInstruction() {
        QFETCH(QString, body);
        QFETCH(QString, aEntry);
        QFETCH(QString, a);
        QFETCH(QString, bEntry);
        QFETCH(QString, b);
        const FoldedModule folded = fold(twins(body, aEntry, node(a), bEntry, node(b)));
        QCOMPARE(folded.methods(), "a kept, b thunk");
        QTEST(folded.ir.profiles("a").filter(QRegularExpression("^(?!function)")).join("; "), "sum");
    }

    void entryCountsAdd() {
        const FoldedModule folded =
            fold(branching("i32 @a", entered(700)) + branching("i32 @b", entered(42)));
        QCOMPARE(folded.ir.profiles("a"), QStringList{"function_entry_count 742"});
        QCOMPARE(folded.ir.profiles("b"), QStringList{"function_entry_count 42"});
    }

    void branchInALoopIsScaledByItsBlockCount() {
        const QString loop = "br label %l\nl: %r = call i32 @work()\n%c = icmp eq i32 %r, 0\n"
                             "br i1 %c, label %l, label %e %PROFILE\ne: ret i32 0";
        // The header runs 4 times for each of 100 calls, and twice for each of 10.
        const FoldedModule folded = fold(
            twins(loop, entered(100), node("branch_weights 3 1"), entered(10), node("branch_weights 1 1")));
        QCOMPARE(folded.ir.profiles("a").last(), "branch_weights 310 110");
    }

    void countsNearTheLimitSaturate() {
        const quint64 huge = UINT64_MAX - 10;
        const FoldedModule folded = fold(branching("i32 @a", entered(huge), "i32 3, i32 1") +
                                         branching("i32 @b", entered(huge), "i32 3, i32 1"));
        // One more would read as "unknown".
        QCOMPARE(folded.groups.at(0).entryCount, UINT64_MAX - 1);
        const QStringList weights = folded.ir.profiles("a").last().split(' ');
        const double first = static_cast<quint32>(weights[1].toInt());
        const double second = static_cast<quint32>(weights[2].toInt());
        // 1.5 x 2^64 saturates at 2^64, beside 0.5 x 2^64.
        QVERIFY2(std::abs(first / second - 2) < 1e-6, qPrintable(weights.join(' ')));
    }

    void attributesFollowTheSum_data() {
        QTest::addColumn<QString>("a");
        QTest::addColumn<QString>("b");
        QTest::addColumn<bool>("isHinted");
        QTest::addColumn<bool>("isCold");
        QTest::newRow("hot and cold") << "inlinehint" + entered(5000) << "cold" + entered(0) << true << false;
        QTest::newRow("cold and hot") << "cold" + entered(2) << "inlinehint" + entered(5000) << true << false;
        QTest::newRow("hot together") << entered(600) << entered(600) << true << false;
        QTest::newRow("warm together") << "cold" + entered(8) << "cold" + entered(8) << false << false;
        QTest::newRow("still cold") << "cold" + entered(3) << "cold" + entered(0) << false << true;
    }
    void attributesFollowTheSum() {
        QFETCH(QString, a);
        QFETCH(QString, b);
        const FoldedModule folded = fold(branching("i32 @a", a) + branching("i32 @b", b) + summary);
        QCOMPARE(folded.methods(), "a kept, b thunk");
        QTEST(folded.ir.attributes("a").contains("inlinehint"), "isHinted");
        QTEST(folded.ir.attributes("a").contains("cold"), "isCold");
    }

    void orderOfMembersDoesNotMatter() {
        QRandomGenerator random(5);
        for (int trial = 0; trial < 8; ++trial) {
            std::vector<std::array<int, 3>> members(random.bounded(3, 7));
            std::array<quint64, 2> expected = {};
            for (auto& [entries, taken, other] : members) {
                entries = random.bounded(1000000), taken = random.bounded(1, 999),
                other = random.bounded(999);
                expected[0] += std::llround(1.0 * entries * taken / (taken + other));
                expected[1] += std::llround(1.0 * entries * other / (taken + other));
            }
            for (int order = 0; order < 2; ++order) {
                std::ranges::shuffle(members, random);
                QString module;
                for (const auto& [index, member] : llvm::enumerate(members))
                    module += branching("i32 @f" + QString::number(index), entered(member[0]),
                                        QString("i32 %1, i32 %2").arg(member[1]).arg(member[2]));
                QCOMPARE(fold(module).ir.profiles("f0").last(),
                         QString("branch_weights %1 %2").arg(expected[0]).arg(expected[1]));
            }
        }
    }

    void blocksArePairedByFlowNotByLayout() {
        const QString entry = "%c = icmp eq i32 %x, 0\nbr i1 %c, label %y, label %n\n";
        const QString yes = "y: %r = call i32 @work(), !prof !{!\"branch_weights\", i32 7}\nret i32 %r\n";
        const QString no = "n: %s = call i32 @work(), !prof !{!\"branch_weights\", i32 100}\nret i32 %x\n";
        const FoldedModule folded = fold("declare i32 @work()\ndefine i32 @a(i32 %x) {" + entry + yes + no +
                                         "}\ndefine i32 @b(i32 %x) {" + entry + no + yes + "}");
        QCOMPARE(folded.ir.profiles("a"), (QStringList{"branch_weights 14", "branch_weights 200"}));
    }

    void indirectCallsFollowAnErasedTarget() {
        const auto guid = [](const char* name) { return QString::number(static_cast<qint64>(guidOf(name))); };
        const FoldedModule folded =
            fold(branching("i32 @t", "unnamed_addr") + branching("linkonce_odr i32 @u", "unnamed_addr") +
                 "define i32 @caller(ptr %p) { %r = call i32 %p(i32 0), !prof !{" +
                 node("VP 0 20 5 8 " + guid("u") + " 7 " + guid("t") + " 5") + "}\nret i32 %r }");
        QCOMPARE(folded.ir.profiles("caller"), QStringList{"VP 0 20 " + guid("t") + " 12 5 8"});
    }

    void previewShowsBeforeAndAfter() {
        const Sandbox sandbox;
        Job job;
        const Inputs inputs = moduleInputs(sandbox, branching("i32 @a", entered(100), "i32 9, i32 1") +
                                                        branching("i32 @b", entered(50), "i32 1, i32 4"));
        const FoldGroup group = must(previewFolding(inputs, {}, {}, job)).groups.at(0);
        QCOMPARE(group.size, 4U);
        QCOMPARE(group.saved, 2U);
        QCOMPARE(group.members.at(1).entryCount, 50U);
        QCOMPARE(group.entryCount, 150U);
        QVERIFY(!group.isKeptApart);
        const FoldedInstruction& instruction = group.instructions.at(0);
        QCOMPARE(instruction.text, "br i1 %low, label %small, label %large");
        QCOMPARE(instruction.before.at(1).weights, (std::vector<std::uint64_t>{1, 4}));
        QCOMPARE(instruction.after.weights, (std::vector<std::uint64_t>{100, 50}));
        QVERIFY(instruction.differs);
        VERIFY_CONTAINS(QString::fromStdString(group.warning), "a and b behave very differently");
        VERIFY_CONTAINS(QString::fromStdString(group.warning), "70.0%");

        const FoldPreview apart = must(previewFolding(inputs, {.keptApart = {"b"}}, {}, job));
        QCOMPARE(apart.groups.size(), 1U);
        QVERIFY(apart.groups.front().isKeptApart);
    }

    void warningTellsInstancesOfATemplateApart() {
        const FoldedModule folded = fold(branching("i32 @_Z1fIiEii", entered(100), "i32 9, i32 1") +
                                         branching("i32 @_Z1fIjEii", entered(50), "i32 1, i32 4"));
        VERIFY_CONTAINS(QString::fromStdString(folded.groups.at(0).warning),
                        "int f<int>(int) and int f<unsigned int>(int) behave");
    }

    void similarMembersGetNoWarning() {
        const FoldedModule folded =
            fold(branching("i32 @a", entered(100), "i32 9, i32 1") +
                 branching("i32 @b", entered(50), "i32 3, i32 2") + branching("i32 @c", entered(0)));
        QCOMPARE(folded.groups.at(0).warning, "");
    }
};

QTEST_GUILESS_MAIN(FoldedProfileTest)
#include "FoldedProfileTest.moc"
