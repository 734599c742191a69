#include "core/program/Calls.h"
#include "core/program/Limits.h"
#include "tests/support/Code.h"
#include "tests/support/Matching.h"
#include "tests/support/Paths.h"

// moc cannot parse these.
#ifndef Q_MOC_RUN
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Transforms/Instrumentation/MemProfUse.h>
#endif

#include <QJsonArray>
#include <QTest>

#include <random>

using namespace pgolens;
using namespace pgolens::test;

namespace {

/// Functions with random jumps, branches, hints and switches. Block N is called "bN".
QByteArray randomFunctions(unsigned seed) {
    std::mt19937 random(seed);
    QString text = "declare void @rare() cold\n!0 = !{!\"branch_weights\", i32 2000, i32 1}\n";
    for (int function = 0; function < 300; ++function) {
        const unsigned size = 2 + random() % 12;
        const auto label = [&] { return QString("label %b") + QString::number(1 + random() % (size - 1)); };
        text += "define void @f" + QString::number(function) + "(i1 %c, i32 %x) {\n";
        for (unsigned block = 0; block < size; ++block) {
            const QStringList ends = {"ret void",
                                      "br " + label(),
                                      "br i1 %c, " + label() + ", " + label(),
                                      "br i1 %c, " + label() + ", " + label(),
                                      "br i1 %c, " + label() + ", " + label() + ", !prof !0",
                                      "call void @rare()\nbr " + label(),
                                      "switch i32 %x, " + label() + " [i32 1, " + label() + " i32 2, " +
                                          label() + "]"};
            text += "b" + QString::number(block) + ":\n" + ends[random() % ends.size()] + "\n";
        }
        text += "}\n";
    }
    return text.toUtf8();
}

/// The block in which LLVM counts an edge.
QString counterBlockOf(const Function& function, const Edge& edge) {
    const auto name = [](BlockId block) { return "b" + QString::number(block.index()); };
    if (!edge.from || !edge.to || function[edge.from].edges.size() == 1)
        return name(edge.from ? edge.from : edge.to);
    if (std::ranges::count(function.edges, edge.to, &Edge::to) == 1)
        return name(edge.to);
    return name(edge.from) + "/" + QString::number(&edge - function.edgesOf(function[edge.from]).data());
}

QString counterBlockOf(const llvm::BasicBlock& block) {
    if (!block.getName().contains("_crit_edge"))
        return QString::fromStdString(block.getName().str());
    const llvm::BasicBlock* from = block.getSinglePredecessor();
    return counterBlockOf(*from) + "/" +
           QString::number(llvm::find(successors(from), &block) - succ_begin(from));
}

std::uint32_t detailOfFirstBranch(const Program& program, llvm::StringRef name) {
    const Function& function = *program.named(Name(name)).front();
    return function.instructionsOf(function.blocks.front()).back().detail;
}

} // namespace

class ExtractionTest : public QObject {
    Q_OBJECT
    Sandbox box_;
    llvm::LLVMContext context_;

    std::unique_ptr<llvm::Module> parse(const QString& name) {
        llvm::SMDiagnostic error;
        return llvm::parseIRFile(box_.stdPath(name), error, context_);
    }

private Q_SLOTS:
    void initTestCase() { box_.write("a.c", branchyProgram()); }

    void hashesAndCountersAreThoseOfOpt_data() {
        QTest::addColumn<bool>("entryFirst");
        QTest::addColumn<bool>("loopEntries");
        for (int flags = 0; flags < 4; ++flags)
            QTest::addRow("flags %d", flags) << bool(flags & 1) << bool(flags & 2);
    }

    void hashesAndCountersAreThoseOfOpt() {
        QFETCH(bool, entryFirst);
        QFETCH(bool, loopEntries);
        box_.write("random.ll", randomFunctions(entryFirst + 2 * loopEntries));
        box_.must({"opt-22", "-passes=pgo-instr-gen", QString("-pgo-instrument-entry=%1").arg(entryFirst),
                   QString("-pgo-instrument-loop-entries=%1").arg(loopEntries), "random.ll", "-o",
                   "counted.bc"});
        const std::unique_ptr<llvm::Module> counted = parse("counted.bc");
        const auto program = loadCode(box_, {"random.ll"}, Stage::Instr, {.asIs = true});
        QCOMPARE(program->functions().size(), 300);
        for (const FunctionRef function : program->functions()) {
            QMap<quint64, QString> expected;
            for (const llvm::BasicBlock& block : *counted->getFunction(function->name.text()))
                for (const llvm::Instruction& instruction : block)
                    if (const auto* counter = llvm::dyn_cast<llvm::InstrProfIncrementInst>(&instruction)) {
                        QCOMPARE(function->hash, counter->getHash()->getZExtValue());
                        expected[counter->getIndex()->getZExtValue()] = counterBlockOf(block);
                    }
            QStringList found;
            for (const EdgeId edge : function->counterPlan(entryFirst, loopEntries).counted)
                found << counterBlockOf(*function, (*function)[edge]);
            QCOMPARE(found, expected.values());
        }
    }

    void eachUnitsOwnFlagsCount_data() {
        QTest::addColumn<QString>("flags");
        for (const char* flags :
             {"-O0", "-O1", "-O3 -fPIC", "-Os", "-Oz", "-O2 -flto", "-O2 -flto=thin", "-O2 -g",
              "-O2 -mllvm -disable-preinline", "-O2 -mllvm -pgo-instr-select=false"})
            QTest::newRow(flags) << flags;
    }

    void eachUnitsOwnFlagsCount() {
        QFETCH(QString, flags);
        box_.train({"a.c"}, "fresh.profdata", flags.split(' '));
        writeDatabase(box_, "db.json", {("clang-22 -gmlt -c " + flags + " a.c").split(' ')});
        QCOMPARE(matchedShare(box_, {"db.json", "-p", "fresh.profdata"}), 1);
    }

    void callsAreThoseThatMemProfExtracts() {
        box_.write("calls.cpp", R"(#include <vector>
void use(int*), (*hook)();
static int* make() { return new int; }
inline void twice() { use(make()); use(make()); }
void run(std::vector<int>& all) { twice(); hook(); all.push_back(1); use(new int[4]); }
)");
        box_.compile("calls.cpp", "calls.bc");
        captureAtLoader(box_, "calls.cpp", "loader.ll", Stage::Instr);
        const std::unique_ptr<llvm::Module> module = parse("loader.ll");
        const llvm::TargetLibraryInfoImpl library(module->getTargetTriple());
        QMap<QString, QStringList> expected;
        for (const auto& [caller, calls] :
             llvm::memprof::extractCallsFromIR(*module, llvm::TargetLibraryInfo(library)))
            for (const auto& [place, callee] : calls)
                expected[QString::number(caller)]
                    << QString("%1:%2 %3").arg(place.LineOffset).arg(place.Column).arg(callee);

        QMap<QString, QStringList> found;
        for (const QJsonValue caller :
             box_.pgolens({"calls", "calls.bc", "--format", "json"}).json()["functions"].toArray())
            for (const QJsonValue call : caller["calls"].toArray())
                found[caller["guid"].toString()] << QString("%1:%2 %3")
                                                        .arg(call["line_offset"].toInt())
                                                        .arg(call["column"].toInt())
                                                        .arg(call["callee_guid"].toString());
        QCOMPARE(found.keys(), expected.keys());
        for (const QString& caller : expected.keys())
            QCOMPARE(found[caller], expected[caller]);
        QCOMPARE(found[QString::number(guidOf("_ZL4makev"))], QStringList("0:29 0"));
    }

    void probesAreThoseOfAProbeBuild() {
        box_.compile("a.c", "a.bc");
        const QString ir = box_.must({"clang-22", "-O2", "-fpseudo-probe-for-profiling", "-S", "-emit-llvm",
                                      "-o", "-", "a.c"})
                               .out;
        QByteArray profile;
        for (const auto& probe : QRegularExpression(R"re(i64 (\d+), !"(.*)"\})re").globalMatch(ir))
            profile +=
                (probe.captured(2) + ":9:9\n 1: 9\n !CFGChecksum: " + probe.captured(1) + "\n").toUtf8();
        QVERIFY(profile.contains("_ZL8classifyi.__uniq."));
        box_.write("probes.prof", profile);
        writeDatabase(box_, "db.json", {{"clang-22", "-O2", "-gmlt", "-c", "a.c"}});
        for (const QString code : {"a.bc", "db.json"})
            QCOMPARE(matchedShare(box_, {code, "-p", "probes.prof"}), 1);
    }

    void conditionsAreToldApartByWhatTheyTest() {
        box_.write("conditions.c",
                   R"(struct S { int a, b; struct S* next; }; int first, second; void act(void);
void a(struct S* s) { if (s->next->a + 1 > 5) act(); }
void b(struct S* s) { if (s->next->b + 1 > 5) act(); }
void c(struct S* s) { if (s->next->a + 1 > 6) act(); }
void d(void) { if (first) act(); }
void e(void) { if (second) act(); }
void moved(struct S* t) { act(); if (t->next->a + 1 > 5) act(); }
)");
        box_.compile("conditions.c", "conditions.bc");
        const auto program = loadCode(box_, {"conditions.bc"});
        std::set<std::uint32_t> details;
        for (const char* name : {"a", "b", "c", "d", "e"})
            details.insert(detailOfFirstBranch(*program, name));
        QCOMPARE(details.size(), 5);
        QCOMPARE(detailOfFirstBranch(*program, "moved"), detailOfFirstBranch(*program, "a"));
    }

    void inliningIsKnownWithoutDebugInformation() {
        box_.write("nested.c", "void act(void);\nstatic void in(void) { act(); }\nstatic void out(void) { "
                               "in(); }\nvoid top(void) { out(); }\n");
        box_.compile("nested.c", "nested.bc", {"-g0"});
        QVERIFY(loadCode(box_, {"nested.bc"})->named(Name("top")).front()->preInlined ==
                std::vector({Name("in"), Name("out")}));
    }

    void theStateOfGivenIrIsRecognised() {
        box_.compile("a.c", "front.bc");
        captureAtLoader(box_, "a.c", "loader.ll", Stage::Instr);
        box_.must({"clang-22", "-O2", "-c", "-emit-llvm", "a.c", "-o", "late.bc"});
        box_.must({"clang-22", "-O2", "-fprofile-generate", "-c", "-emit-llvm", "a.c", "-o", "counted.bc"});
        std::vector<IrState> states;
        const auto program = loadCode(box_, {"front.bc", "loader.ll", "late.bc", "counted.bc"});
        for (const auto& unit : program->units())
            states.push_back(unit->givenState);
        QVERIFY(states == std::vector({IrState::FrontEnd, IrState::Simplified, IrState::Optimized,
                                       IrState::Instrumented}));
    }

    void codeBeyondALimitIsRefused() {
        const auto inlined = [](std::size_t depth) {
            QByteArray text = R"(define void @f() !dbg !3 { ret void, !dbg !10 }
!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !2, emissionKind: LineTablesOnly)
!2 = !DIFile(filename: "f.c", directory: "/")
!3 = distinct !DISubprogram(name: "f", file: !2, spFlags: DISPFlagDefinition, unit: !1)
)";
            for (std::size_t frame = 10; frame < 10 + depth; ++frame)
                text +=
                    "!" + QByteArray::number(frame) + " = distinct !DILocation(line: 1, scope: !3" +
                    (frame < 9 + depth ? ", inlinedAt: !" + QByteArray::number(frame + 1) : QByteArray()) +
                    ")\n";
            return text;
        };
        QCOMPARE(box_.pgolens({"calls", box_.write("deep.ll", inlined(limits::inlineDepth))}).status, 0);
        VERIFY_CONTAINS(box_.pgolens({"calls", box_.write("deep.ll", inlined(limits::inlineDepth + 1))}).err,
                        "deep.ll: the function f is beyond the limit of 1,000 levels of inlining");

        box_.write("long.ll", "define void @f() {\n" +
                                  QByteArray("unreachable\n").repeated(limits::blocksOfFunction + 1) + "}\n");
        VERIFY_CONTAINS(box_.pgolens({"calls", "long.ll", "--as-is"}).err,
                        "beyond the limit of 1,000,000 blocks");
    }

    void freshProfilesOfTheCorpusMatch() {
        SKIP_WITHOUT_SHARED_DATA();
        for (const auto& [name, stalePermille] : {std::pair("boost", 768), {"duktape", 550}}) {
            const QString code = corpusPath(name, "new/ir");
            QCOMPARE(matchedShare(box_, {code, "-p", corpusPath(name, "new/instr.profdata")}), 1);
            QCOMPARE(qRound(1000 * matchedShare(box_, {code, "-p", corpusPath(name, "old/instr.profdata")})),
                     stalePermille);
        }
    }
};

QTEST_GUILESS_MAIN(ExtractionTest)
#include "ExtractionTest.moc"
