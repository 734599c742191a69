#include "tests/support/Code.h"
#include "tests/support/Paths.h"

#include <QDirIterator>
#include <QProcess>
#include <QTest>

#include <random>
#include <thread>

using namespace pgolens;
using namespace pgolens::test;

class CodeLoaderTest : public QObject {
    Q_OBJECT
    std::optional<Sandbox> box_;

    /// A compiler that runs `script`, and then clang. It notes each compilation in the file "runs".
    QString wrapCompiler(const QString& name, const QByteArray& script = {}) const {
        const QString path = box_->write(name, "#!/bin/sh\n[ \"$1\" = --version ] || { echo >> runs\n" +
                                                   script + "\n}\nexec clang-22 \"$@\"\n");
        QFile::setPermissions(path, QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
        return path;
    }

    QStringList filesIn(const QString& folder) const {
        QStringList files;
        for (QDirIterator entry(box_->path(folder), QDir::Files | QDir::Hidden, QDirIterator::Subdirectories);
             entry.hasNext();)
            files << entry.next();
        files.sort();
        return files;
    }

    /// With a cache in the sandbox.
    Run calls(const QStringList& arguments, const QStringList& environment = {}) const {
        return box_->run(QStringList{buildPath("bin/pgolens"), "calls"} + arguments,
                         QStringList("XDG_CACHE_HOME=" + box_->path("cache")) + environment);
    }

    Expected<CodeList> list(const QString& name, const CodeOptions& options = {}) const {
        return listCode(box_->stdPath(name), options);
    }

private Q_SLOTS:
    void init() {
        box_.emplace();
        box_->write("a.h", "void first(void);\n#define CALL first()\n");
        box_->write("a.c", "#include \"a.h\"\nvoid a(void) { CALL; }\n");
        box_->write("b.c", "void other(void);\nvoid b(void) { other(); }\n");
    }

    void commandsAreReadAsBuildsWriteThem() {
        box_->write("my flags.rsp", "-Os \"-DTEXT=a b\"\r\n-mllvm -disable-vp");
        box_->write("build é/compile_commands.json", "\xEF\xBB\xBF[\r\n\r\n"
                                                     R"(
{"directory": "..", "file": "a.c", "command": "CCACHE_DIR=/x /usr/bin/ccache clang-22 -O3 @'my flags.rsp' -flto=thin -fprofile-use=p -MD -MF a.d -oout.o -c a.c && touch done"},
{"directory": ".", "file": "../b.c", "arguments": ["sccache", "clang-22", "-Xclang", "-dependency-file", "-Xclang", "b.d", "-save-temps", "-c", "../b.c"]},
{"directory": ".", "file": "start.S", "command": "clang-22 -c start.S"}])");
        const CodeList code = must(list("build é"));
        using Words = std::vector<std::string>;
        QCOMPARE(code.units.size(), 2);
        QVERIFY(code.units[0].command ==
                Words({"clang-22", "-O3", "-Os", "-DTEXT=a b", "-mllvm", "-disable-vp", "-flto=thin",
                       "-fprofile-use=p", "-oout.o", "a.c"}));

        const QStringList before = filesIn(".");
        const std::shared_ptr<const Program> program = loadCode(*box_, {"build é"});
        QCOMPARE(program->functions().size(), 2);
        const Unit& first = *program->units().at(0);
        QVERIFY(first.source.optLevel == "s" && first.source.lto == "thin");
        QVERIFY(first.loaderOptions == Words{"-disable-vp"});
        QVERIFY(program->units().at(1)->source.optLevel == "0");
        QCOMPARE(filesIn("."), before);
        QCOMPARE(must(list("build é", {.exclude = {"a.*"}})).units.size(), 1);
        VERIFY_CONTAINS(messageOf(list("build é", {.include = {"z.c"}})), "leave no unit");
    }

    void gccIsRefusedByName() {
        writeDatabase(*box_, "db.json", {{"gcc", "-O2", "-g", "-c", "a.c"}});
        const Run run = calls({"db.json"});
        QCOMPARE(run.status, 2);
        VERIFY_CONTAINS(run.err, "db.json: the compiler gcc (GCC) is not clang");
        VERIFY_CONTAINS(calls({"db.json", "--clang", "clang-22"}).out, "first");
    }

    void badFilesAreNamedWithTheCause_data() {
        QTest::addColumn<QByteArray>("content");
        QTest::addColumn<QString>("cause");
        QTest::newRow("empty") << QByteArray() << "is empty";
        QTest::newRow("source") << QByteArray("int main() {}") << "not valid LLVM IR: line 1";
        QTest::newRow("binary") << QByteArray("\x7F"
                                              "ELF\0\0",
                                              6)
                                << "not LLVM IR";
        QTest::newRow("unverified") << QByteArray("define void @f() {\n%a = add i8 %a, 1\nret void\n}")
                                    << "not valid LLVM IR";
        QTest::newRow("cut bitcode") << QByteArray("BC\xC0\xDE\x35\x14") << "cut short";
        QTest::newRow("cut database") << QByteArray("[{\"file\": ") << "not valid JSON";
        QTest::newRow("nested") << QByteArray(100'000, '[') << "nested more than";
        QTest::newRow("no entries") << QByteArray("[]") << "no C or C++ entry";
        QTest::newRow("no command") << QByteArray(R"([{"directory": ".", "file": "a.c"}])")
                                    << "expected a command";
    }

    void badFilesAreNamedWithTheCause() {
        QFETCH(QByteArray, content);
        QFETCH(QString, cause);
        const Run run = calls({box_->write("bad", content)});
        QCOMPARE(run.status, 2);
        VERIFY_CONTAINS(run.err, "bad: ");
        VERIFY_CONTAINS(run.err, cause);
    }

    void damagedBitcodeCostsOnlyItsUnit() {
        box_->compile("b.c", "ir/sound.bc");
        box_->compile("a.c", "a.bc");
        std::mt19937 random(7);
        for (int index = 0; index < 30; ++index) {
            QByteArray bytes = box_->read("a.bc");
            bytes[random() % bytes.size()] ^= 1 << random() % 8;
            box_->write(QString("ir/%1.bc").arg(index), bytes);
        }
        const Run run = calls({"ir"});
        QCOMPARE(run.status, 2);
        VERIFY_CONTAINS(run.out, "other");
        for (const QString& line : run.err.trimmed().split('\n'))
            VERIFY_CONTAINS(line, QRegularExpression(R"(^pgolens: .*/ir/\d+\.bc: )"));
    }

    void failedUnitsAreListedAndTheOthersLoad() {
        box_->write("wrong.c", "int x = ;\n");
        writeDatabase(*box_, "db.json",
                      {{wrapCompiler("killer", "kill -KILL $PPID; exit"), "-c", "a.c"},
                       {"clang-22", "-g", "-c", "b.c"},
                       {"clang-22", "-c", "wrong.c"},
                       {"clang-22", "@gone.rsp", "-c", "c.c"},
                       {"./absent", "-c", "d.c"}});
        QDir().mkpath(box_->path("temporary"));
        const Run run = calls({"db.json"}, {"TMPDIR=" + box_->path("temporary")});
        QCOMPARE(run.status, 2);
        VERIFY_CONTAINS(run.out, "other");
        for (const char* message :
             {"a.c: the worker process died (Killed)", "wrong.c: it does not compile: wrong.c:1:9: error",
              "c.c: its response file gone.rsp is missing", "d.c: its compiler ./absent is not installed"})
            VERIFY_CONTAINS(run.err, message);
        QVERIFY(QDir(box_->path("temporary")).isEmpty());
    }

    void cancellingEndsTheCompilers() {
        writeDatabase(*box_, "db.json",
                      {{wrapCompiler("slow", "echo $$ > new; mv new pid; exec sleep 600"), "-c", "a.c"}});
        Job job;
        const std::jthread canceller([&] {
            while (!QFile::exists(box_->path("pid")))
                QThread::msleep(10);
            job.cancel();
        });
        QCOMPARE(messageOf(loadProgram(must(list("db.json")), Stage::Instr, {}, job)), "cancelled");
        // A process that has ended has no program, even before it is reaped.
        QTRY_VERIFY(!QFile::exists("/proc/" + box_->read("pid").trimmed() + "/exe"));
    }

    void theCacheFollowsContentFlagsAndHeaders() {
        const QString compiler = wrapCompiler("counting");
        const auto compilations = [&](const QString& flag, const QStringList& options = {}) {
            writeDatabase(*box_, "db.json",
                          {{compiler, "-g", flag, "-c", "a.c"}, {compiler, "-g", "-c", "b.c"}});
            box_->write("runs", "");
            return calls(QStringList("db.json") + options).status == 0 ? box_->read("runs").size() : -1;
        };
        QCOMPARE(compilations("-O2"), 2);
        QCOMPARE(compilations("-O2"), 0);
        QCOMPARE(compilations("-O2", {"--no-cache"}), 2);
        box_->write("a.h", box_->read("a.h"));
        QCOMPARE(compilations("-O2"), 0);
        QCOMPARE(compilations("-O1"), 1);
        box_->write("a.h", box_->read("a.h").replace("first", "later"));
        QCOMPARE(compilations("-O1"), 1);
        VERIFY_CONTAINS(calls({"db.json"}).out, "later");
        box_->write("b.c", box_->read("b.c") + "\n");
        QCOMPARE(compilations("-O1"), 1);
        wrapCompiler("counting", ": another release");
        QCOMPARE(compilations("-O1"), 2);
    }

    void irIsCachedWhereverItLies() {
        box_->compile("a.c", "a.bc");
        const QString expected = calls({"a.bc"}).out;
        const QStringList entries = filesIn("cache");
        QCOMPARE(calls({box_->write("copy/b.bc", box_->read("a.bc"))}).out, expected);
        QCOMPARE(filesIn("cache"), entries);

        for (const QString name : {"one.ll", "two.ll"}) {
            box_->write(name, "define void @f() { ret void }");
            QVERIFY(loadCode(*box_, {name})->units().at(0)->name.text() == box_->stdPath(name));
        }
    }

    void irWithoutItsSourceDoesNotStandForACopyThatHasIt() {
        box_->compile("a.c", "a.bc", {"-fdebug-compilation-dir=."});
        box_->write("far/away/a.bc", box_->read("a.bc"));
        const auto snapshotOf = [this](const QStringList& arguments) {
            box_->must(QStringList{buildPath("bin/pgolens"), "snapshot", "-o", "out.pgosnap"} + arguments,
                       {"XDG_CACHE_HOME=" + box_->path("cache")});
            return box_->read("out.pgosnap");
        };
        snapshotOf({"far/away/a.bc"});
        QCOMPARE(snapshotOf({"a.bc"}), snapshotOf({"a.bc", "--no-cache"}));
    }

    void equalCopiesOfAnInlineFunctionAreOneObject() {
        box_->write("step.h",
                    "void sink(int);\n__attribute__((noinline)) inline void step() { sink(STEP); }\n");
        QList<QStringList> commands;
        for (const auto& [name, step] : {std::pair<QString, QString>("x", "1"), {"y", "1"}, {"z", "2"}}) {
            box_->write(name + ".cpp", ("#include \"step.h\"\nvoid " + name + "() { step(); }\n").toUtf8());
            commands.push_back({"clang++-22", "-O2", "-g", "-DSTEP=" + step, "-c", name + ".cpp"});
        }
        writeDatabase(*box_, "db.json", commands);
        const auto program = loadCode(*box_, {"db.json"}, Stage::Instr);
        const llvm::ArrayRef<FunctionRef> copies = program->named(Name("_Z4stepv"));
        QCOMPARE(copies.size(), 3U);
        QVERIFY(copies[0].definition == copies[1].definition && copies[0] != copies[1]);
        QVERIFY(copies[0]->instructions != copies[2]->instructions);

        Unit edited = *copies[0].unit;
        edited.functions.edit([](Function& function) { function.hash = 0; });
        QVERIFY(llvm::none_of(edited.functions, std::mem_fn(&Function::hash)));
        QVERIFY(copies[0]->hash != 0);
    }

    void manyUnitsShareOnePackInTheCache() {
        QByteArray header = "void sink(int);\n";
        QByteArray uses;
        for (int index = 0; index < 100; ++index) {
            header +=
                QString("__attribute__((noinline)) inline void f%1(int x) { if (x > %1) sink(x * %1); }\n")
                    .arg(index)
                    .toUtf8();
            uses += QString("f%1(x);").arg(index).toUtf8();
        }
        box_->write("many.h", header + "__attribute__((noinline)) inline void all(int x) {" + uses + "}\n");
        const QString compiler = wrapCompiler("clang-wrapper");
        QList<QStringList> commands;
        for (int index = 0; index < 16; ++index) {
            const QString name = QString("u%1").arg(index);
            box_->write(name + ".cpp",
                        ("#include \"many.h\"\nvoid " + name + "(int x) { all(x); }\n").toUtf8());
            commands << QStringList{compiler, "-O2", "-c", name + ".cpp"};
        }
        const auto cacheSize = [this] {
            qint64 size = 0;
            for (const QString& file : filesIn("cache"))
                size += QFileInfo(file).size();
            return size;
        };
        writeDatabase(*box_, "db.json", commands.first(15));
        QCOMPARE(calls({"db.json"}).status, 0);
        const qint64 loose = cacheSize();
        writeDatabase(*box_, "db.json", commands);
        const QString expected = calls({"db.json"}).out;
        VERIFY_CONTAINS(expected, "u15");
        QCOMPARE_LT(cacheSize(), loose / 2);

        QFile::remove(box_->path("runs"));
        QCOMPARE(calls({"db.json"}).out, expected);
        QVERIFY(!QFile::exists(box_->path("runs")));

        const QStringList packs = filesIn("cache").filter("-pack-");
        QCOMPARE(packs.size(), 1);
        QVERIFY(QFile::resize(packs.front(), 100));
        QCOMPARE(calls({"db.json"}).out, expected);
        QVERIFY(QFile::exists(box_->path("runs")));
    }

    void aDamagedEntryIsRebuilt() {
        writeDatabase(*box_, "db.json", {{"clang-22", "-g", "-c", "a.c"}});
        const QString expected = calls({"db.json"}).out;
        const QString entry = filesIn("cache").filter("llvmcache-").value(0);
        const QByteArray sound = box_->read(entry);
        for (const QByteArray& damaged :
             {QByteArray(), sound.chopped(9), QByteArray(sound).replace(20, 1, "?"),
              QByteArray(sound).replace(sound.size() - 40, 4, "????")}) {
            box_->write(entry, damaged);
            QCOMPARE(calls({"db.json"}).out, expected);
            QCOMPARE(box_->read(entry), sound);
        }
    }

    void theCacheKeepsToItsLimitUnderRunsAtOnce() {
        box_->compile("a.c", "ir/a.bc");
        box_->compile("b.c", "ir/b.bc");
        const QString expected = calls({"ir", "--no-cache"}).out;
        for (const QString limit : {"0", "1"}) {
            std::array<Run, 4> runs;
            {
                std::vector<std::jthread> threads;
                for (Run& run : runs)
                    threads.emplace_back([&] { run = calls({"ir"}, {"PGOLENS_CACHE_MIB=" + limit}); });
            }
            for (const Run& run : runs)
                QCOMPARE(run.out + run.err, expected);
            QCOMPARE(filesIn("cache").filter("llvmcache-").size(), limit == "0" ? 0 : 2);
        }
    }

    void aCacheThatCannotBeWrittenOnlyCostsTime() {
        box_->compile("a.c", "a.bc");
        box_->write("cache", "a file where the folder belongs");
        const Run run = calls({"a.bc"});
        QCOMPARE(run.status, 0);
        VERIFY_CONTAINS(run.out, "first");
    }
};

QTEST_GUILESS_MAIN(CodeLoaderTest)
#include "CodeLoaderTest.moc"
