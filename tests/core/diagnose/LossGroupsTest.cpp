#include "core/diagnose/LossGroups.h"

#include "core/diagnose/Conditionals.h"
#include "core/git/LineHistory.h"
#include "core/jobs/Analysis.h"
#include "core/support/Demangle.h"
#include "tests/support/Code.h"
#include "tests/support/GitProject.h"

#include <QTest>

#include <functional>
#include <random>

using namespace pgolens;
using namespace pgolens::test;

namespace {

struct Causes {
    Analysis analysis;
    std::vector<LossCause> causes;

    explicit Causes(const Inputs& inputs) {
        Job job;
        analysis = must(analyze(inputs, {}, job)).front();
        causes = findLossCauses(*analysis.recovery, analysis.baseline.get(), job);
    }

    /// "TITLE: a b" for each, sorted.
    QStringList list(const std::vector<LossGroup>& groups) const {
        QStringList lines;
        for (const LossGroup& group : groups) {
            QStringList names;
            for (const FunctionId id : group.functions)
                names << QString::fromStdString(foldedName(analysis.match()[id].name.text()));
            names.sort();
            lines << QString::fromStdString(group.title) + ": " + names.join(' ');
        }
        lines.sort();
        return lines;
    }
};

/// Pairs of functions, each of which one change affects. `@` stands for what differs between the revisions.
const QByteArray shop = R"(#include "util.h"
#define APART __attribute__((noinline))
volatile int sink;
APART void clampA(int x) { sink = clamp(x); }
APART void clampB(int x) { sink += clamp(x + 1); }
APART void fastA(int x) {
#if FAST
    if (x == 3) sink = 3;
#endif
    if (x & 1) sink++;
}
APART void fastB(int x) {
#if FAST
    if (x == 4) sink = 4;
#endif
    if (x & 2) sink--;
}
APART void checkedA(int x) { CHECK(x); if (x & 4) sink ^= x; }
APART void checkedB(int x) { CHECK(x + 1); if (x & 8) sink |= x; }
APART void @_read(int x) { if (x % 3) sink = x * 5; }
APART void @_write(int x) { while (x > 90) sink = --x; }
int main(void) {
    for (int i = 0; i < 100; ++i) {
        clampA(i), clampB(i), fastA(i), fastB(i), checkedA(i), checkedB(i), @_read(i), @_write(i);
        first(i), second(i);
    }
}
)";

QByteArray utilities(bool isEdited) {
    const QByteArray edit = isEdited ? "if (x == -7) sink = 7; " : "";
    return "extern volatile int sink;\n"
           "static inline int clamp(int x) { " +
           edit +
           "return x * sink; }\n"
           "__attribute__((noinline)) static void first(int x) { " +
           edit +
           "sink = x; }\n"
           "__attribute__((noinline)) static void second(int x) { " +
           edit +
           "sink -= x; }\n"
           "#define CHECK(y) { int x = 0; x = sink; " +
           edit + "}\n";
}

/// Nested conditions on four macros, in which some branches have code and some only a declaration.
QByteArray randomConditionals(std::mt19937& random) {
    const auto macro = [&random] { return QByteArray(1, static_cast<char>('A' + random() % 4)); };
    const auto condition = [&]() -> QByteArray {
        const QByteArray one = macro();
        const QByteArray other = macro();
        const std::array<QByteArray, 6> forms = {"defined(" + one + ')',
                                                 "!defined " + one,
                                                 "defined(" + one + ") && !defined(" + other + ')',
                                                 "!(defined(" + one + ") || \\\n defined(" + other + "))",
                                                 one + " == 1 /* #else */",
                                                 "0"};
        return forms[random() % forms.size()];
    };
    int count = 0;
    const std::function<QByteArray(int)> body = [&](int depth) {
        const QByteArray number = QByteArray::number(++count);
        QByteArray text = random() % 3 == 0 ? "int mark_" + number + "_;\n" : "use(mark_" + number + "_);\n";
        for (int chains = depth == 0 ? 25 : static_cast<int>(random() % (4 - depth)) / 2; chains > 0;
             --chains) {
            text += random() % 4 == 0 ? "#ifndef " + macro() : "#  if " + condition();
            text += '\n' + body(depth + 1);
            if (random() % 3 == 0) {
                text += "#elif " + condition() + '\n';
                text += body(depth + 1);
            }
            if (random() % 2 == 0)
                text += "#else\n" + body(depth + 1);
            text += "#endif\n";
        }
        return text;
    };
    return "void use(const char*);\n#define use(word) use(#word)\nvoid f(void) {\n" + body(0) + "}\n";
}

} // namespace

class LossGroupsTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void eachChangeHasItsLosses() {
        const Sandbox box;
        const auto lay = [&box](bool isEdited) {
            box.write("a.c", QByteArray(shop).replace('@', isEdited ? "io" : "net"));
            box.write("util.h", utilities(isEdited));
            writeDatabase(box, "compile_commands.json",
                          {{"clang-22", "-O2", isEdited ? "-DFAST=1" : "-DFAST=0", "-c", "a.c"}});
        };
        lay(false);
        box.train({"a.c"}, "a.profdata");
        QCOMPARE(box.pgolens({"snapshot", "compile_commands.json", "-o", "a.pgosnap"}).status, 0);
        lay(true);
        Inputs inputs = {
            {box.stdPath("compile_commands.json")}, {box.stdPath("a.profdata")}, {box.stdPath("a.pgosnap")}};
        const Causes found(inputs);
        const QString macro = "-DFAST went from 0 to 1: fastA fastB";
        const QString rename = "Renamed net_* → io_*: net_read net_write";
        QCOMPARE(found.list(groupByChange(found.causes)).join('\n'),
                 QStringList({macro, "Edit of clamp, util.h:2: clampA clampB", rename,
                              "Same text, other code in a.c: checkedA checkedB",
                              "Single changes in util.h: first second"})
                     .join('\n'));
        QCOMPARE(found.list(groupByFile(found.causes)), QStringList({macro, rename, "a.c: checkedA checkedB",
                                                                     "util.h: clampA clampB first second"}));

        // Without the trained code, only the names show a change.
        inputs.baselines.clear();
        const Causes blind(inputs);
        QCOMPARE(blind.list(groupByChange(blind.causes)), QStringList{rename});
    }

    void anEditedCallerLosesTheSamplesOfItsInlinees() {
        const Sandbox box;
        const QByteArray text = R"(volatile int sink;
void leaf(int x) {
    sink = x;
}
void middle(int x) {
    sink += x;
    leaf(x);
}
void top(int x) {
    sink = 0;@
    middle(x);
}
)";
        box.write("old/a.c", QByteArray(text).replace('@', ""));
        box.compile("old/a.c", "old.bc");
        box.write("samples", "top:310:10\n 1: 10\n 2: middle:300\n  1: 100\n  2: leaf:200\n   1: 200\n");
        for (const auto& [edit, title] : {std::pair("\n    sink = 1;", "Edit of top, a.c:9"),
                                          std::pair("\n    // Go on.", "Lines moved in a.c")}) {
            box.write("new/a.c", QByteArray(text).replace('@', edit));
            box.compile("new/a.c", "new.bc");
            const Causes found({{box.stdPath("new.bc")}, {box.stdPath("samples")}, {box.stdPath("old.bc")}});
            const std::vector<LossGroup> groups = groupByChange(found.causes);
            QCOMPARE(found.list(groups), QStringList{QString(title) + ": leaf middle"});
            QCOMPARE(groups.front().loss, 300U);
            QCOMPARE(found.analysis.match()[found.causes.front().culprit].name.text(), "top");
        }

        // Without the source, a moved line is not called an edit.
        QVERIFY(QFile::remove(box.path("new/a.c")));
        const Causes blind({{box.stdPath("new.bc")}, {box.stdPath("samples")}, {box.stdPath("old.bc")}});
        QCOMPARE(blind.list(groupByChange(blind.causes)),
                 QStringList{"Other code in top, a.c:9: leaf middle"});
    }

    void linesKnowTheirCommits() {
        const GitProject project;
        const std::string trained = project.git({"rev-parse", "HEAD"}).toStdString();
        project.editStep();
        project.commit("Guard step");
        project.edit("src/tally.c", "    for (int i = 0; i < n; i++)\n", "");
        project.commit("Only remove a line");
        project.edit("src/tally.c", "#include", "\n\n\n\n\n\n\n\n#include");
        const auto historyOf = [&](std::uint32_t first, std::uint32_t last) {
            const LineHistory history =
                must(historyOfLines(project.stdPath("shop/src/tally.c"), first, last, trained, Job()));
            QStringList subjects;
            for (const Commit& commit : history.commits)
                subjects << QString::fromStdString(commit.subject);
            return subjects.join(", ") + (history.isUncommitted ? " and uncommitted" : "");
        };
        QCOMPARE(historyOf(10, 16), "Guard step");
        QCOMPARE(historyOf(17, 20), "Only remove a line");
        project.edit("src/tally.c", "    return 0;\n", "");
        QCOMPARE(historyOf(17, 19), "Only remove a line and uncommitted");
        QCOMPARE(historyOf(10, 16), "Guard step");
        VERIFY_CONTAINS(messageOf(historyOfLines(project.stdPath("shop/src/tally.c"), 1, 2, "HEAD~", Job())),
                        "not the hash");
    }

    void leftOutLinesAreThoseThatClangDrops() {
        const Sandbox box;
        std::mt19937 random(3);
        int dropped = 0;
        int greyed = 0;
        for (int round = 0; round < 6; ++round) {
            const QByteArray text = randomConditionals(random);
            const QStringList flags = {"-DA", round % 2 == 0 ? "-DC" : "-DB=2"};
            box.write("a.c", text);
            box.compile("a.c", "a.bc", flags);
            const QString seen = box.must(QStringList{"clang-22", "-E", "a.c"} + flags).out;
            const std::shared_ptr<const Program> program = loadCode(box, {"a.bc"});
            const std::vector<LeftOutLines> leftOut =
                findLeftOutLines(text.toStdString(), *program->units().front(), Name("a.c"));
            QVERIFY(!leftOut.empty());
            std::uint32_t number = 0;
            for (const QByteArray& line : text.split('\n')) {
                ++number;
                if (!line.contains("mark_"))
                    continue;
                const bool isDropped =
                    !seen.contains(line.mid(line.indexOf("mark_")).chopped(line.startsWith("use") ? 2 : 1));
                const bool isGreyed = llvm::any_of(leftOut, [number](const LeftOutLines& lines) {
                    return lines.first <= number && number <= lines.last;
                });
                QVERIFY2(isDropped || !isGreyed, line.constData());
                dropped += isDropped ? 1 : 0;
                greyed += isGreyed ? 1 : 0;
            }
        }
        // Of a branch with only a declaration, the code may show nothing either way.
        QCOMPARE_GT(greyed, dropped * 9 / 10);
    }
};

QTEST_GUILESS_MAIN(LossGroupsTest)
#include "LossGroupsTest.moc"
