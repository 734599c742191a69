// The ways in which a unit's facts take less of the front end's time, and that they change no fact.

#include "core/support/Files.h"
#include "core/toolchain/clang/Macros.h"
#include "tests/support/Code.h"

#include <QDateTime>
#include <QTest>

using namespace pgolens;
using namespace pgolens::test;

namespace {

constexpr auto library = R"(#include <algorithm>
#include <vector>
template <typename T> T largest(const std::vector<T>& all) { return *std::max_element(all.begin(), all.end()); }
inline int limit() { return 11; }
)";

constexpr auto program = R"(int outside(int);
static int local(int x) { return x > limit() ? outside(x) : 0; }
int entry(const std::vector<int>& all) { return local(largest(all)); }
)";

/// In any order, since a precompiled header may instantiate templates earlier. With one, clang also writes
/// "lib.h" for "./lib.h".
std::set<WideDigest> functionsOf(const Unit& unit) {
    std::set<WideDigest> identities;
    for (Function function : unit.functions) {
        for (Scope& scope : function.scopes)
            scope.file = Name(absolutePath(scope.file.text(), unit.directory.text()));
        identities.insert(summaryOf(function).identity);
    }
    return identities;
}

} // namespace

class FrontEndRunsTest : public QObject {
    Q_OBJECT
    std::optional<Sandbox> box_;

    /// The driver names itself as the front end, so this script puts its own name into the plan.
    QString compiler() const {
        const QString path = box_->write(
            "clang-noting",
            "#!/bin/sh\n"
            "[ \"$1\" = -cc1 ] && { echo \"$@\" >> runs; exec clang-22 \"$@\"; }\n"
            "clang++-22 \"$@\" 2>&1 | sed 's|^ \"[^\"]*\" \"-cc1\"| \"'\"$0\"'\" \"-cc1\"|' >&2\n");
        QFile::setPermissions(path, QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
        return path;
    }

    void describe(const QString& flags) const {
        writeDatabase(*box_, "db.json", {QStringList{compiler()} + (flags + " -O2 -c a.cpp").split(' ')});
    }

    /// Those since the last call.
    QStringList runs() const {
        const QStringList lines = QFile::exists(box_->path("runs"))
                                      ? QString(box_->read("runs")).split('\n', Qt::SkipEmptyParts)
                                      : QStringList();
        QFile::remove(box_->path("runs"));
        return lines;
    }

    Unit unitOf(const QString& code = "db.json", Stage stage = Stage::Instr) const {
        const std::shared_ptr<const Program> loaded = loadCode(*box_, {code}, stage, {.useCache = false});
        if (!loaded->failedUnits().empty())
            qFatal("%s", loaded->failedUnits().front().error.c_str());
        return *loaded->units().at(0);
    }

    void precompile(const QStringList& flags = {}) const {
        box_->must(QStringList{"clang++-22", "-O2", "-Xclang", "-fno-pch-timestamp", "-x", "c++-header",
                               "all.h", "-o", "all.h.pch"} +
                   flags);
    }

private Q_SLOTS:
    void init() {
        box_.emplace();
        box_->write("lib.h", library);
        box_->write("all.h", "#pragma clang system_header\n#include \"lib.h\"\n");
        box_->write("a.cpp", program);
    }

    void aValidPrecompiledHeaderIsUsed() {
        describe("-include all.h");
        const Unit plain = unitOf();
        QCOMPARE(runs().size(), 1);
        precompile();
        const Unit quick = unitOf();
        const QStringList made = runs();
        QCOMPARE(made.size(), 1);
        VERIFY_CONTAINS(made.front(), "-include-pch");
        QVERIFY(functionsOf(quick) == functionsOf(plain));
        QVERIFY(llvm::is_contained(quick.inputs, Name(box_->stdPath("lib.h"))));
        QVERIFY(!llvm::is_contained(quick.inputs, Name(box_->stdPath("all.h.pch"))));
    }

    void aRepairIsTheSameWithAPrecompiledHeader() {
        const QByteArray header = "int outside(int);\n"
                                  "__attribute__((noinline)) inline int step(int x) {\n"
                                  "    if (x % 7 == 0)\n"
                                  "        return outside(x);\n"
                                  "    return x;\n"
                                  "}\n";
        box_->write("lib.h", header);
        box_->write("a.cpp", "volatile int sum;\n"
                             "__attribute__((noinline)) int outside(int x) { return sum += x; }\n"
                             "int main() { for (int x = 0; x < 700; x++) sum = step(x); }\n");
        box_->train({"a.cpp"}, "old.profdata", {"-include", "all.h"});
        describe("-include all.h");
        QCOMPARE(box_->pgolens({"snapshot", "db.json", "-p", "old.profdata", "-o", "old.pgosnap"}).status, 0);
        box_->write("lib.h",
                    QByteArray(header).replace("    if", "    if (x < 0)\n        outside(0);\n    if"));
        const auto repair = [this](const QString& output) {
            return box_->pgolens({"repair", "db.json", "-p", "old.profdata", "--baseline", "old.pgosnap",
                                  "--no-cache", "-o", output});
        };
        QCOMPARE(repair("plain.profdata").status, 0);
        precompile();
        runs();
        QCOMPARE(repair("quick.profdata").status, 0);
        VERIFY_CONTAINS(runs().join('\n'), "-include-pch");
        QVERIFY(box_->read("quick.profdata") == box_->read("plain.profdata"));
        QVERIFY(matchedShare(*box_, {"db.json", "-p", "old.profdata"}) < 1);
        QCOMPARE(matchedShare(*box_, {"db.json", "-p", "quick.profdata"}), 1);
    }

    void anEditThatClangDoesNotNoticeIsNoticed() {
        describe("-include all.h");
        precompile();
        const Unit before = unitOf();
        box_->write("lib.h", QByteArray(library).replace("11", "22"));
        QFile built(box_->path("all.h.pch"));
        QVERIFY(built.open(QFile::ReadWrite) &&
                built.setFileTime(QFileInfo(box_->path("lib.h")).lastModified().addMSecs(-1),
                                  QFile::FileModificationTime));
        const Unit after = unitOf();
        QVERIFY(built.remove());
        QVERIFY(functionsOf(after) != functionsOf(before));
        QVERIFY(functionsOf(after) == functionsOf(unitOf()));
    }

    void aHeaderUnderOtherProfileFlagsIsPassedOver() {
        box_->write("lib.h",
                    library +
                        QByteArray("#ifdef __LLVM_INSTR_PROFILE_USE\nint used() { return 1; }\n#endif\n"));
        describe("-include all.h");
        precompile();
        QVERIFY(llvm::any_of(unitOf().functions,
                             [](const Function& each) { return each.name == Name("_Z4usedv"); }));
    }

    void theMacrosOfAPrecompiledHeaderAreKnown() {
        box_->write("all.h", "#define USE_CACHE 1\n#include \"lib.h\"\n");
        describe("-include all.h");
        precompile();
        const std::vector<Macro> macros = unitOf().build.macros;
        QCOMPARE(macros.size(), 1U);
        QCOMPARE(macros.front().name, Name("USE_CACHE"));
    }

    void macrosAreThoseOfThePreprocessor_data() {
        QTest::addColumn<QString>("flags");
        QTest::addColumn<int>("runs");
        QTest::newRow("plain") << "-DGIVEN=7" << 1;
        QTest::newRow("full debug information") << "-g -DGONE -DFROM(x)=x" << 1;
        QTest::newRow("mapped paths") << "-ffile-prefix-map=./inc=/nowhere" << 2;
    }
    void macrosAreThoseOfThePreprocessor() {
        QFETCH(QString, flags);
        box_->write("inc/config.h",
                    "#ifndef CONFIG_H\n#define CONFIG_H\n#if GIVEN\n#define MODE 1\n#else\n#define MODE 0\n"
                    "#endif\n#undef GONE\n#define HAS(a, b) a + b\n#include <foreign.h>\n#endif\n");
        box_->write("sys/foreign.h", "#define FOREIGN 1\n");
        box_->write("a.cpp",
                    QByteArray("#include \"config.h\"\n#if HAS(MODE, FOREIGN)\n#define LATE 0\n#endif\n") +
                        program);
        flags += " -I./inc -isystem sys -include all.h";
        describe(flags);
        const std::vector<Macro> macros = unitOf().build.macros;
        QTEST(static_cast<int>(runs().size()), "runs");

        const QString text = box_->must(("clang++-22 -E -dD a.cpp " + flags).split(' ')).out;
        const QString previous = QDir::currentPath();
        QDir::setCurrent(box_->path());
        const std::vector<Macro> expected = macrosIn(text.toStdString());
        QDir::setCurrent(previous);
        QCOMPARE_GE(expected.size(), 3U);
        QVERIFY(macros == expected);
    }

    void stagesShareARunWhereThatIsExact_data() {
        QTest::addColumn<QString>("flags");
        QTest::addColumn<QByteArray>("extra");
        QTest::addColumn<int>("runs");
        QTest::newRow("plain") << "-w" << QByteArray() << 2;
        QTest::newRow("training") << "-fprofile-generate -g" << QByteArray() << 2;
        QTest::newRow("probes") << "-fpseudo-probe-for-profiling -gline-tables-only" << QByteArray() << 1;
        QTest::newRow("a test of the flags")
            << "-w" << QByteArray("#ifdef __LLVM_INSTR_PROFILE_USE\nint used() { return 1; }\n#endif\n") << 3;
    }
    void stagesShareARunWhereThatIsExact() {
        QFETCH(QString, flags);
        QFETCH(QByteArray, extra);
        box_->write("a.cpp", program + extra);
        describe(flags + " -include all.h");
        QCOMPARE(box_->pgolens({"snapshot", "db.json", "-j", "1", "--no-cache", "-o", "shared.pgosnap"}).err,
                 "");
        QTEST(static_cast<int>(runs().size()), "runs");
        // With more cores than units, each stage has a run of its own.
        QCOMPARE(box_->pgolens({"snapshot", "db.json", "-j", "2", "--no-cache", "-o", "apart.pgosnap"}).err,
                 "");
        QCOMPARE(runs().size(), 3);
        QVERIFY(box_->read("shared.pgosnap") == box_->read("apart.pgosnap"));
    }
};

QTEST_GUILESS_MAIN(FrontEndRunsTest)
#include "FrontEndRunsTest.moc"
