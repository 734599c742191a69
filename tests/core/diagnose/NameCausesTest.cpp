#include "tests/support/Findings.h"

#include <QTest>

using namespace pgolens::test;

namespace {

/// `helper` runs 100 times, and takes its branch in 34 of them.
QByteArray unitWithStatic(const QByteArray& entry) {
    return R"(static volatile int sink;
__attribute__((noinline)) static void helper(int x) {
    if (x % 3 == 0)
        sink = x;
}
int )" + entry +
           R"((void) {
    for (int i = 0; i < 100; ++i)
        helper(i);
    return 0;
}
)";
}

constexpr auto scoped = R"(static volatile int sink;
namespace SCOPE {
struct Packet { int size; };
__attribute__((noinline)) void send(Packet packet) { if (packet.size % 3) sink = 1; }
__attribute__((noinline)) void WAIT(TIME turns) { for (int i = 0; i < turns; ++i) if (i & 1) sink = i; }
}
int main() { for (int i = 0; i < 100; ++i) { SCOPE::send({i}); SCOPE::WAIT(i); } }
)";

QStringList scopedAs(const QString& scope, const QString& wait = "wait", const QString& time = "int") {
    return {"-DSCOPE=" + scope, "-DWAIT=" + wait, "-DTIME=" + time};
}

/// The symbol that clang gave `helper` in an IR file.
QByteArray helperIn(const Sandbox& box, const QString& ir) {
    return QRegularExpression("define .*@(\\S*helper[^(]*)").match(box.read(ir)).captured(1).toUtf8();
}

/// Of `unitWithStatic`.
QByteArray samplesOf(const QByteArray& helper) {
    return helper + ":134:100\n 1: 100\n 2: 34\nmain:200:1\n 1.1: 100\n 2: 100 " + helper + ":100\n";
}

} // namespace

/// The causes that lie in a function's name.
class NameCausesTest : public QObject {
    Q_OBJECT

    Sandbox box_;

private Q_SLOTS:
    void initTestCase() {
        box_.write("a.c", unitWithStatic("main"));
        box_.train({"a.c"}, "a.prof");
        box_.write("scoped.cpp", scoped);
        box_.train({"scoped.cpp"}, "net.prof", scopedAs("net"));
    }

    void pathPrefix_data() {
        QTest::addColumn<QString>("spelling");
        QTest::newRow("dot") << "./a.c";
        QTest::newRow("absolute") << box_.path("a.c");
        QTest::newRow("renamed file") << "other name.c";
    }
    void pathPrefix() {
        QFETCH(QString, spelling);
        box_.write(spelling, unitWithStatic("main"));
        box_.compile(spelling, "a.bc");
        const Findings found(box_, {"a.bc", "-p", "a.prof"});
        COMPARE_IDS(found, "path-prefix");
        VERIFY_CONTAINS(found.text(), "trained as a.c is now compiled as " + spelling);
        QCOMPARE(found.weight(), 134);

        QCOMPARE(box_.pgolens({"repair", "a.bc", "-p", "a.prof", "-o", "repaired"}).status, 0);
        const Findings repaired(box_, {"a.bc", "-p", "repaired"});
        COMPARE_IDS(repaired, "");
        QCOMPARE(repaired.weightIn("matched"), repaired.weightIn("total"));
    }

    void oneMovedTreeIsOneFinding() {
        const Sandbox box;
        for (const QString root : {"old", "new/tree"}) {
            box.write(root + "/main.c", "int io(void), net(void); int main(void) { return io() + net(); }");
            box.write(root + "/io/util.c", unitWithStatic("io"));
            box.write(root + "/net/util.c", unitWithStatic("net"));
        }
        box.train({"old/main.c", "old/io/util.c", "old/net/util.c"}, "prof");
        writeDatabase(box, {"new/tree/main.c", "new/tree/io/util.c", "new/tree/net/util.c"});
        const Findings found(box, {".", "-p", "prof"});
        COMPARE_IDS(found, "path-prefix");
        QCOMPARE(found.weight(), 2 * 134);

        // A namesake in a unit that was not given has not moved.
        box.compile("old/io/util.c", "part.bc");
        COMPARE_IDS(Findings(box, {"part.bc", "-p", "prof"}), "");
    }

    void symbolSuffix_data() {
        QTest::addColumn<bool>("wasUnique");
        QTest::addColumn<QString>("appended");
        QTest::addColumn<bool>("isUnique");
        QTest::addColumn<QString>("lesson");
        QTest::newRow("other path") << true << "" << true << "was a.c in training and is now ./a.c";
        QTest::newRow("flag dropped") << true << "" << false << "add -funique-internal-linkage-names";
        QTest::newRow("flag added") << false << "" << true << "Only today's code is built with -funique";
        QTest::newRow("ThinLTO") << false << ".llvm.4711" << false << "the suffix .llvm.4711 in the profile";
        QTest::newRow("clone") << false << ".part.0" << false << "the suffix .part.0 in the profile";
    }
    void symbolSuffix() {
        QFETCH(bool, wasUnique);
        QFETCH(QString, appended);
        QFETCH(bool, isUnique);
        QFETCH(QString, lesson);
        const auto flags = [](bool unique) {
            return QStringList(unique ? "-funique-internal-linkage-names" : "-w");
        };
        box_.compile("a.c", "old.ll", flags(wasUnique));
        box_.compile("./a.c", "new.ll", flags(isUnique));
        box_.write("samples", samplesOf(helperIn(box_, "old.ll") + appended.toUtf8()));
        const Findings found(box_, {"new.ll", "-p", "samples"});
        COMPARE_IDS(found, "symbol-suffix");
        VERIFY_CONTAINS(found.text(), lesson);
        QCOMPARE(found.weight(), 134);

        QCOMPARE(box_.pgolens({"repair", "new.ll", "-p", "samples", "--text", "-o", "repaired"}).status, 0);
        VERIFY_CONTAINS("\n" + box_.read("repaired"), "\n" + helperIn(box_, "new.ll") + ":");
        COMPARE_IDS(Findings(box_, {"new.ll", "-p", "repaired"}), "");
    }

    void symbolSuffixIsFoundBehindMd5Names() {
        box_.compile("a.c", "old.ll", {"-funique-internal-linkage-names"});
        box_.compile("./a.c", "new.ll", {"-funique-internal-linkage-names"});
        box_.write("samples", samplesOf(helperIn(box_, "old.ll")));
        box_.must(
            {"llvm-profdata-22", "merge", "--sample", "--extbinary", "--use-md5", "samples", "-o", "md5"});
        const Findings found(box_, {"new.ll", "-p", "md5"});
        COMPARE_IDS(found, "symbol-suffix");
        VERIFY_CONTAINS(found.text(), "was a.c in training");
    }

    void renamed_data() {
        QTest::addColumn<QStringList>("flags");
        QTest::addColumn<QString>("lesson");
        QTest::addColumn<int>("functions");
        QTest::newRow("namespace") << scopedAs("io") << "net became io: net::wait is now io::wait" << 2;
        QTest::newRow("nested") << scopedAs("app::net") << "net::wait is now app::net::wait" << 2;
        QTest::newRow("function") << scopedAs("net", "idle") << "net::wait is now net::idle" << 1;
        QTest::newRow("parameter") << scopedAs("net", "wait", "long") << "wait(int) is now net::wait(long)"
                                   << 1;
    }
    void renamed() {
        QFETCH(QStringList, flags);
        QFETCH(QString, lesson);
        QFETCH(int, functions);
        box_.compile("scoped.cpp", "new.bc", flags);
        const Findings found(box_, {"new.bc", "-p", "net.prof"});
        COMPARE_IDS(found, "renamed");
        VERIFY_CONTAINS(found.text(), lesson);
        VERIFY_CONTAINS(found.text(), "--write-remap");
        QCOMPARE(found.functionCount(), functions);
        QCOMPARE(found.weight(), found.weightIn("total") - found.weightIn("matched"));

        // With the remapping file, clang gives the old profile the effect of a fresh one.
        QCOMPARE(
            box_.pgolens({"repair", "new.bc", "-p", "net.prof", "-o", "out", "--write-remap", "map"}).status,
            0);
        box_.train({"scoped.cpp"}, "fresh.prof", flags);
        const auto counts = [&](const QStringList& profile) {
            return box_
                .must(QStringList{"clang++-22", "-O2", "-S", "-emit-llvm", "scoped.cpp", "-o", "-"} + flags +
                      profile)
                .out.split('\n')
                .filter(QRegularExpression("function_entry_count|branch_weights"));
        };
        QCOMPARE(counts({"-fprofile-use=net.prof", "-fprofile-remapping-file=map"}),
                 counts({"-fprofile-use=fresh.prof"}));
        QVERIFY(counts({"-fprofile-use=net.prof"}) != counts({"-fprofile-use=fresh.prof"}));
        COMPARE_IDS(Findings(box_, {"new.bc", "-p", "net.prof", "--remap", "map"}), "");
    }

    void remappingFileServesSampleProfiles() {
        box_.write(
            "samples",
            "_ZN3net4sendENS_6PacketE:90:77\n 0: 90\nmain:100:1\n 0: 100 _ZN3net4sendENS_6PacketE:77\n");
        box_.compile("scoped.cpp", "new.bc", scopedAs("io"));
        COMPARE_IDS(Findings(box_, {"new.bc", "-p", "samples"}), "renamed");
        QCOMPARE(
            box_.pgolens({"repair", "new.bc", "-p", "samples", "-o", "out", "--write-remap", "map"}).status,
            0);
        const Run clang =
            box_.must(QStringList{"clang++-22", "-O2", "-gmlt", "-S", "-emit-llvm", "scoped.cpp", "-o", "-",
                                  "-fprofile-sample-use=samples", "-fprofile-remapping-file=map"} +
                      scopedAs("io"));
        QVERIFY2(clang.out.contains(QRegularExpression("function_entry_count\", i64 \\d\\d")),
                 qPrintable(clang.out));
    }

    void renamedFamilyInC() {
        const auto source = [](const QByteArray& prefix) {
            return QByteArray(R"(volatile int sink;
__attribute__((noinline)) void @_send(int x) { if (x % 3) sink = 1; }
__attribute__((noinline)) void @_wait(int x) { for (int i = 0; i < x; ++i) if (i & 1) sink = i; }
int main(void) { for (int i = 0; i < 100; ++i) { @_send(i); @_wait(i); } })")
                .replace('@', prefix);
        };
        box_.write("family.c", source("net"));
        box_.train({"family.c"}, "family.prof");
        box_.write("family.c", source("my_io"));
        box_.compile("family.c", "new.bc");
        const Findings found(box_, {"new.bc", "-p", "family.prof"});
        COMPARE_IDS(found, "renamed");
        VERIFY_CONTAINS(found.text(), "net_* became my_io_*");
        QVERIFY(!found.text().contains("--write-remap"));

        QCOMPARE(box_.pgolens({"repair", "new.bc", "-p", "family.prof", "-o", "out", "--write-remap", "map"})
                     .status,
                 0);
        VERIFY_CONTAINS(box_.read("map"), "# net_send is now my_io_send");
        box_.must({"clang-22", "-O2", "-c", "family.c", "-fprofile-use=family.prof",
                   "-fprofile-remapping-file=map"});
    }
};

QTEST_GUILESS_MAIN(NameCausesTest)
#include "NameCausesTest.moc"
