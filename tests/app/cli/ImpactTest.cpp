#include "tests/support/Code.h"
#include "tests/support/CostlyEdit.h"
#include "tests/support/EditedProject.h"
#include "tests/support/Paths.h"

#include <QDir>
#include <QJsonArray>
#include <QRegularExpression>
#include <QStandardPaths>
#include <QTest>

using namespace pgolens;
using namespace pgolens::test;

namespace {

/// What clang and llvm-objdump say of one build.
struct Oracle {
    /// "inline mix 18 work", "promote thrice 17", "unroll  24": only inlining names its function.
    QSet<QString> decisions;
    /// By symbol: "644 .text.hot".
    QMap<QString, QString> code;
};

Oracle compile(const Sandbox& box, const QStringList& command) {
    Oracle oracle;
    const QString remarks =
        box.must(command +
                 QStringList{"-o", "oracle.o", "-Rpass=inline|pgo-icall-prom|loop-unroll|loop-vectorize"})
            .err;
    const QRegularExpression remark(R"(a\.c:(\d+):\d+: remark: (?:'(.*?)' inlined into '(.*?)'|)"
                                    R"(Promote indirect call to (\S+)|(vectorized)|.*))");
    for (const QRegularExpressionMatch& found : remark.globalMatch(remarks)) {
        const QString line = ' ' + found.captured(1);
        oracle.decisions << (found.hasCaptured(2)
                                 ? "inline " + found.captured(2) + line + ' ' + found.captured(3)
                             : found.hasCaptured(4) ? "promote " + found.captured(4) + line
                             : found.hasCaptured(5) ? "vectorize " + line
                                                    : "unroll " + line);
    }
    if (command.contains("-flto=thin"))
        return oracle;
    const QRegularExpression symbol(
        R"( (\.text(?:\.hot|\.unlikely|\.split)?)\S*\t(0*[1-9a-f][0-9a-f]*) (\S+))");
    for (const QRegularExpressionMatch& found :
         symbol.globalMatch(box.must({"llvm-objdump-22", "-t", "oracle.o"}).out))
        oracle.code[found.captured(3)] =
            QString::number(found.captured(2).toInt(nullptr, 16)) + ' ' + found.captured(1);
    return oracle;
}

QJsonObject named(const QJsonValue& list, const QString& field, const QString& value) {
    for (const QJsonValue& item : list.toArray())
        if (item[field] == value)
            return item.toObject();
    return {};
}

/// How `impact` departs from the two builds; empty if it does not.
QStringList departures(const QJsonObject& impact, const Oracle& before, const Oracle& after) {
    QStringList found;
    QSet<QString> listed;
    for (const QJsonValue& function : impact["functions"].toArray()) {
        const QString name = function["name"].toString();
        for (const QJsonValue& decision : function["decisions"].toArray()) {
            const bool isInlining = decision["kind"] == "inline";
            const QString key = decision["kind"].toString() + ' ' + decision["callee"].toString() + ' ' +
                                QString::number(decision["line"].toInt()) + (isInlining ? ' ' + name : "");
            const bool isLost = decision["after"].toBool();
            listed << (isLost ? '+' : '-') + key;
            if (decision["before"] == decision["after"] ||
                !(isLost ? after : before).decisions.contains(key) ||
                (isInlining && (isLost ? before : after).decisions.contains(key)))
                found << "wrong: " + key;
        }
        for (const auto& [side, build] : {std::pair("before", &before), {"after", &after}}) {
            const QString code =
                QString::number(function["size"][side].toInt()) + ' ' + function["section"][side].toString();
            if (code != build->code.value(name, "0 ") ||
                function["split_size"][side].toInt() !=
                    build->code.value(name + ".cold").section(' ', 0, 0).toInt())
                found << name + ' ' + side + " is not " + code;
        }
    }
    for (const QString& key : (after.decisions | before.decisions) - (after.decisions & before.decisions))
        if (!listed.contains((after.decisions.contains(key) ? '+' : '-') + key))
            found << "missing: " + key;
    for (const QString& symbol : before.code.keys() + after.code.keys())
        if (before.code.value(symbol) != after.code.value(symbol) &&
            named(impact["functions"], "name", symbol.section(".cold", 0, 0)).isEmpty())
            found << "missing: " + symbol;
    return found;
}

} // namespace

/// `pgolens impact`, and `pgolens diff` with a repair.
class ImpactTest : public QObject {
    Q_OBJECT
    EditedProject box_{"a.c", costlyEdit};
    const QStringList command_ = {"clang-22", "-O2", "-gline-tables-only", "-fdebug-info-for-profiling",
                                  "-c",       "a.c"};

    Run impact(const QStringList& arguments) const {
        return box_.pgolens(QStringList{"impact", "--format", "json"} + arguments);
    }
    Oracle build(const QString& profile) const {
        return compile(box_, command_ + QStringList{"-fprofile-use=" + profile});
    }
    int lineOf(const QByteArray& text) const {
        const QByteArray source = box_.read("a.c");
        return static_cast<int>(source.left(source.indexOf(text)).count('\n')) + 1;
    }

private Q_SLOTS:
    void initTestCase() {
        box_.trainBoth();
        QCOMPARE(box_.repair().status, 0);
    }

    void showsWhatRepairWinsBack() {
        const Run run = impact({".", "-p", "old.prof", "--baseline", "old.pgosnap"});
        QVERIFY2(run.status == 0, qPrintable(run.err));
        const QJsonObject json = run.json();
        QCOMPARE(departures(json, build("old.prof"), build("repaired.prof")), QStringList());
        VERIFY_CONTAINS(json["summary"].toString(),
                        "The stale profile loses 2 inlined hot calls and 1 promotion");

        const QJsonValue decisions = named(json["functions"], "name", "work")["decisions"];
        const QJsonObject call = named(decisions, "callee", "mix");
        QCOMPARE(call["line"].toInt(), lineOf("mix(i)"));
        QCOMPARE(call["count"].toInt(), 300 * 1000);
        VERIFY_CONTAINS(call["reason"]["before"].toString(), "not inlined because too costly to inline");
        QCOMPARE(named(decisions, "kind", "promote")["count"].toInt(), 300 * 1000);
        // Without the inlining, that loop is peeled where it stands, so neither build lacks anything.
        QCOMPARE(named(decisions, "kind", "unroll")["elsewhere"].toString(), "mix");
        QCOMPARE(
            named(named(json["functions"], "name", "mix").value("decisions"), "kind", "unroll")["elsewhere"]
                .toString(),
            "work");
        QCOMPARE(json["lost"]["unroll"].toInt() + json["extra"]["unroll"].toInt(), 0);

        qint64 last = std::numeric_limits<qint64>::max();
        for (const QJsonValue& function : json["functions"].toArray())
            QVERIFY(function["weight"].toInteger() <= std::exchange(last, function["weight"].toInteger()));
    }

    void followsTheBuildsFlags_data() {
        QTest::addColumn<QStringList>("flags");
        QTest::newRow("plain") << QStringList();
        QTest::newRow("split") << QStringList{"-O3", "-g", "-ffunction-sections",
                                              "-fsplit-machine-functions"};
        QTest::newRow("LTO") << QStringList{"-flto=thin"};
    }
    void followsTheBuildsFlags() {
        QFETCH(QStringList, flags);
        const QStringList command = QStringList{"clang-22", "-O2"} + flags + QStringList{"-c", "a.c"};
        writeDatabase(box_, "flags.json", {command});
        const QJsonObject json = impact({"flags.json", "-p", "old.prof", "--against", "new.prof"}).json();
        QCOMPARE(departures(json, compile(box_, command + QStringList{"-fprofile-use=old.prof"}),
                            compile(box_, command + QStringList{"-fprofile-use=new.prof"})),
                 QStringList());
        const bool hasLto = flags.contains("-flto=thin");
        const QJsonValue work = named(json["functions"], "name", "work");
        QCOMPARE(json["partial"].toBool(), hasLto);
        QCOMPARE(work["left_to_link"].toBool(), hasLto);
        QCOMPARE(json["notes"][0].toString().contains("what the link decides"), hasLto);
        QCOMPARE(work["split_size"]["after"].toInt() > 0, flags.contains("-fsplit-machine-functions"));
        QCOMPARE(json["lost"]["promote"].toInt(), 1);
        QCOMPARE(json["lost"]["vectorize"].toInt(), hasLto ? 0 : 1);
        QCOMPARE(json["lost"]["unroll"].toInt() > 0, !hasLto);
    }

    void takesOtherKindsAndCompilers_data() {
        QTest::addColumn<QString>("release");
        QTest::addColumn<QString>("generate");
        QTest::newRow("front end") << "22" << "-fprofile-instr-generate";
        QTest::newRow("CS layer") << "22" << "-fcs-profile-generate";
        QTest::newRow("clang 16") << "16" << "-fprofile-generate";
    }
    void takesOtherKindsAndCompilers() {
        QFETCH(QString, release);
        QFETCH(QString, generate);
        if (QStandardPaths::findExecutable("clang-" + release).isEmpty())
            QSKIP("that clang is not installed");
        const QStringList compiler = {"clang-" + release, "-O2"};
        const bool isCs = generate.contains("-fcs");
        // A run that calls only `scale` stands for an outdated workload.
        box_.write("idle.c",
                   "#define main unused\n#include \"a.c\"\n#undef main\nint main(void) { scale(999); }\n");
        for (const auto& [source, profile] : {std::pair("idle.c", "before.prof"), {"a.c", "after.prof"}}) {
            box_.must(compiler + QStringList{generate, source, "-o", "run"} +
                      (isCs ? QStringList{"-fprofile-use=new.prof"} : QStringList()));
            box_.must({box_.path("run")}, {"LLVM_PROFILE_FILE=run.raw"});
            box_.must(QStringList{"llvm-profdata-" + release, "merge", "run.raw", "-o", profile} +
                      (isCs ? QStringList{"new.prof"} : QStringList()));
        }
        const QStringList command = compiler + QStringList{"-c", "a.c"};
        writeDatabase(box_, "other.json", {command});
        const QJsonObject json =
            impact({"other.json", "-p", "before.prof", "--against", "after.prof"}).json();
        QVERIFY(!json["functions"].toArray().isEmpty());
        QCOMPARE(departures(json, compile(box_, command + QStringList{"-fprofile-use=before.prof"}),
                            compile(box_, command + QStringList{"-fprofile-use=after.prof"})),
                 QStringList());
    }

    void takesSamples() {
        const int offset = lineOf("mix(i)") - lineOf("void work");
        const auto write = [this](const QString& name, int line) {
            box_.write(name, QString("work:90000:100\n 1: 100\n %1: mix:70000\n  1: 9000\n  2: 9000\n")
                                 .arg(line)
                                 .toUtf8());
        };
        write("moved.samples", offset + 20);
        write("fresh.samples", offset);
        const QJsonObject json = impact({".", "-p", "moved.samples", "--against", "fresh.samples"}).json();
        QCOMPARE(departures(json, compile(box_, command_ + QStringList{"-fprofile-sample-use=moved.samples"}),
                            compile(box_, command_ + QStringList{"-fprofile-sample-use=fresh.samples"})),
                 QStringList());
        const QJsonObject call =
            named(named(json["functions"], "name", "work")["decisions"], "callee", "mix");
        QVERIFY(call["after"].toBool() && call["hot"].toBool());
        QCOMPARE(call["count"].toInt(), 9000);
    }

    void leavesTheBuildAloneAndCaches() {
        const QStringList outputs = {"out/a.o",   "out/a.d",    "out/a.opt.yaml",
                                     "out/a.dwo", "out/a.json", "out/a.su"};
        for (const QString& output : outputs)
            box_.write(output, "the build's own");
        box_.write("idle.h", "");
        box_.write("b.c", "int idle(int x) { return x + 1; }\n");
        writeDatabase(box_, "own.json",
                      {{"clang-22", "-O2", "-g", "-gsplit-dwarf", "-MD", "-MF", "out/a.d", "-ftime-trace",
                        "-fstack-usage", "-fsave-optimization-record", "-fprofile-use=missing.prof",
                        "-include", "idle.h", "-o", "out/a.o", "-c", "a.c"},
                       {"clang-22", "-O2", "-c", "b.c"}});
        QDir(box_.path()).mkdir("cache");
        const QStringList files = QDir(box_.path()).entryList();
        const QStringList arguments = {"own.json", "-p", "old.prof", "--against", "new.prof"};
        const auto entries = [this] {
            QMap<QString, QDateTime> written;
            for (const QFileInfo& entry :
                 QDir(box_.path("cache/pgolens/facts")).entryInfoList({"llvmcache-*"}))
                written[entry.fileName()] = entry.lastModified();
            return written;
        };
        const auto run = [&](const QStringList& more = {}) {
            return box_.must(QStringList{buildPath("bin/pgolens"), "impact", "--format", "json"} + arguments +
                                 more,
                             {"XDG_CACHE_HOME=" + box_.path("cache")});
        };
        box_.must({buildPath("bin/pgolens"), "report", "own.json", "-p", "old.prof"},
                  {"XDG_CACHE_HOME=" + box_.path("cache")});
        const qsizetype factEntries = entries().size();
        const Run first = run();
        QCOMPARE(first.json()["compiled_units"].toInt(), 1);
        VERIFY_CONTAINS(first.out, "Not compiled: 1 unit");
        QCOMPARE(QDir(box_.path()).entryList(), files);
        QCOMPARE(QDir(box_.path("out")).entryList(QDir::Files).size(), outputs.size());
        for (const QString& output : outputs)
            QCOMPARE(box_.read(output), "the build's own");

        // One unit with each profile.
        const QMap<QString, QDateTime> cached = entries();
        QCOMPARE(cached.size(), factEntries + 2);
        QCOMPARE(run().out, first.out);
        QCOMPARE(entries(), cached);
        for (const QString& entry : cached.keys())
            box_.write("cache/pgolens/facts/" + entry, box_.read("cache/pgolens/facts/" + entry).chopped(9));
        QCOMPARE(run().out, first.out);
        box_.write("idle.h", "__attribute__((noinline)) int mix(int);\n");
        QCOMPARE(run().json().value("lost")["inline"].toInt(),
                 first.json().value("lost")["inline"].toInt() - 1);
        QCOMPARE(run({"--all-units"}).json()["compiled_units"].toInt(), 2);
    }

    void saysWhatItCannotSee() {
        box_.compile("a.c", "a.bc");
        for (const auto& [code, cause] :
             {std::pair("a.bc", "bare IR"), {"old.pgosnap", "a snapshot holds no"}}) {
            const Run run = impact({code, "-p", "old.prof"});
            QCOMPARE(run.status, 2);
            VERIFY_CONTAINS(run.err, cause);
        }
        VERIFY_CONTAINS(
            impact({".", "-p", "old.prof", "--against", box_.write("s.txt", "work:1:1\n 1: 1\n")}).err,
            "s.txt: it holds");
        VERIFY_CONTAINS(box_.pgolens({"impact", ".", "-p", "new.prof"}).out, "nothing was compiled");

        // The first has facts, and fails only when its machine code is made.
        box_.write("late.c", "void late(void) { __asm__(\"nonsense\"); }\n");
        box_.write("early.c", "nonsense\n");
        writeDatabase(box_, "broken.json",
                      {command_, {"clang-22", "-O2", "-c", "late.c"}, {"clang-22", "-O2", "-c", "early.c"}});
        const Run run =
            impact({"broken.json", "a.bc", "-p", "old.prof", "--baseline", "old.pgosnap", "--all-units"});
        QCOMPARE(run.status, 2);
        VERIFY_CONTAINS(run.err, "late.c: it does not compile");
        VERIFY_CONTAINS(run.err, "early.c: it does not compile");
        VERIFY_CONTAINS(run.out, "Not seen: 1 affected unit, since bare IR");
        VERIFY_CONTAINS(run.json()["summary"].toString(), "as far as can be seen");
        QCOMPARE(run.json()["failed_units"].toArray().size(), 2);
        QCOMPARE(run.json().value("lost")["promote"].toInt(), 1);
    }

    void writesEveryFormat() {
        const auto output = [this](const QString& format) {
            return box_
                .pgolens({"impact", ".", "-p", "old.prof", "--baseline", "old.pgosnap", "--format", format})
                .out;
        };
        const QString line = QString::number(lineOf("mix(i)"));
        VERIFY_CONTAINS(output("text"), QRegularExpression("300,000 +only after +inline mix +a.c:" + line));
        VERIFY_CONTAINS(output("markdown"), "| 300,000 | only after | inline mix |");
        VERIFY_CONTAINS(output("csv"), "\nwork,a.c,inline,mix,a.c," + line + ",300000,false,true,");
    }

    void diffRepairsBeforeItCompares() {
        const auto overlapOf = [this](const QString& profile) {
            const QString peer = box_.must({"llvm-profdata-22", "overlap", profile, "new.prof"}).out;
            return QRegularExpression("Edge profile overlap: (.*)").match(peer).captured(1);
        };
        const QStringList diff = {"diff", "old.prof", "new.prof", "--code", ".", "--baseline", "old.pgosnap"};
        const QString text = box_.pgolens(diff).out;
        VERIFY_CONTAINS(text, "Overlap: " + overlapOf("repaired.prof"));
        VERIFY_CONTAINS(text, "Without repair the overlap is " + overlapOf("old.prof"));
        QVERIFY2(!text.contains("tally") && !text.contains("look fresh"), qPrintable(text));
        VERIFY_CONTAINS(box_.pgolens({"diff", "old.prof", "old.prof", "--code", ".", "--repair"}).out,
                        "The second profile does not look fresh");
        const QJsonObject json = box_.pgolens(diff + QStringList{"--format", "json"}).json();
        QCOMPARE(json["before"]["profile"].toString(), "old.prof");
        QVERIFY(json["repair"]["overlap_as_given"].toDouble() < json["overlap"].toDouble());
        VERIFY_CONTAINS(box_.pgolens({"diff", "old.prof", "new.prof", "--baseline", "old.pgosnap"}).err,
                        "--code");
    }
};

QTEST_MAIN(ImpactTest)
#include "ImpactTest.moc"
