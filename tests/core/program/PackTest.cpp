#include "core/program/storage/Pack.h"

#include "core/jobs/RepairJob.h"
#include "core/program/Snapshot.h"
#include "core/program/StoredOrder.h"
#include "tests/support/Code.h"

#include <llvm/ADT/Sequence.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/xxhash.h>

#include <QTest>

#include <numeric>
#include <random>

using namespace pgolens;
using namespace pgolens::test;

namespace {

constexpr int helperCount = 40;

/// `main` runs `edited` and the first half of the helpers. Only `edited` depends on `EDITED`.
QByteArray programOfHelpers() {
    QString text = "volatile int sink;\n#define APART __attribute__((noinline))\n";
    QString calls;
    for (int index = 0; index < helperCount; ++index) {
        text += QString("APART void helper%1(int x) { if (x % (%1 + 2)) sink = %1; }\n").arg(index);
        if (index < helperCount / 2)
            calls += QString("helper%1(i); ").arg(index);
    }
    text += "APART void edited(int x) {\n if (x % 3) sink = 1;\n#ifdef EDITED\n if (x < 0) sink = "
            "2;\n#endif\n}\n";
    return (text + "int main(void) { for (int i = 0; i < 999; i++) { edited(i); " + calls + "} }\n").toUtf8();
}

std::string sealed(std::string pack) {
    llvm::support::endian::write64le(pack.data(), llvm::xxh3_64bits(llvm::StringRef(pack).drop_front(8)));
    return pack;
}

QStringList decodedIn(const Program& program) {
    QStringList names;
    for (const FunctionRef function : program.distinct())
        if (function.definition->isDecoded())
            names << QString::fromStdString(function.summary().name.str());
    return names;
}

} // namespace

class PackTest : public QObject {
    Q_OBJECT
    Sandbox box_;

    Unit unitOf(const QString& file, Stage stage = Stage::Instr) const {
        return *loadCode(box_, {file}, stage)->units().at(0);
    }

private Q_SLOTS:
    void initTestCase() {
        box_.write("a.c", branchyProgram());
        box_.compile("a.c", "a.bc");
        box_.write("helpers.c", programOfHelpers());
        box_.compile("helpers.c", "old.bc");
        box_.compile("helpers.c", "new.bc", {"-DEDITED"});
        box_.train({"helpers.c"}, "helpers.profdata");
        for (const QString name : {"old", "new"})
            QCOMPARE(box_.pgolens({"snapshot", name + ".bc", "-o", name + ".pgosnap"}).status, 0);
    }

    void everyFieldComesBack() {
        for (const Stage stage : usualStages) {
            std::vector<Function> functions;
            std::string packed;
            {
                // Were the unit still there, the pack's functions would be those very objects.
                const Unit unit = unitOf("a.bc", stage);
                llvm::append_range(functions, unit.functions);
                for (Function& function : functions) {
                    function.isMarkedHot = true;
                    function.preInlined = {Name("inlined")};
                    function.frontEndCounters = 2;
                    function.increments = {{1, BlockId(0), {}}};
                    function.cleanupExits = {{EdgeId(1), BlockId(0)}};
                    function.edges.back().caseValue = ~std::uint64_t{0};
                }
                packed = packUnit({.functions = FunctionList(functions)});
            }
            const Unit opened = must(openUnit(packed, "pack"));
            QCOMPARE_GE(functions.size(), 6U);
            for (const auto [definition, function] :
                 llvm::zip_equal(opened.functions.definitions(), functions)) {
                QVERIFY(definition->summary() == summaryOf(function));
                QVERIFY(definition->links() == linksOf(function));
                QVERIFY(*definition->borrow() == function);
                QVERIFY(!definition->isDecoded());
                QVERIFY(definition->function() == function);
            }
        }
    }

    void bodiesComeBackInAnyOrder() {
        // More packs and parts than a thread keeps open.
        constexpr int packs = 6;
        constexpr int copies = 20;
        std::vector<Function> functions;
        std::vector<std::shared_ptr<const Definition>> stored;
        const Unit original = unitOf("a.bc");
        for (int pack = 0; pack < packs; ++pack) {
            std::vector<Function> own;
            for (int copy = 0; copy < copies; ++copy)
                for (Function function : original.functions) {
                    function.name = Name(function.name.str() + std::to_string(pack * copies + copy));
                    function.preInlined = {function.name};
                    own.push_back(function);
                }
            const std::string packed = packUnit({.functions = FunctionList(own)});
            const Unit opened = must(openUnit(packed, "pack"));
            llvm::append_range(stored, opened.functions.definitions());
            llvm::append_range(functions, own);
        }
        std::vector<std::size_t> order(stored.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::shuffle(order, std::mt19937(1));
        for (const std::size_t index : order) {
            QVERIFY(!stored[index]->isDecoded());
            QVERIFY(stored[index]->links() == linksOf(functions[index]));
            QVERIFY(*stored[index]->borrow() == functions[index]);
        }

        // Steps without code, and with decoded code, are taken too.
        stored[order.back()]->function();
        std::vector<std::size_t> visited;
        forEachAsStored(
            Job(1), order.size(),
            [&](std::size_t step) { return step == 0 ? nullptr : stored[order[step]].get(); },
            [&](std::size_t step) { visited.push_back(order[step]); });
        QVERIFY(std::ranges::is_permutation(visited, order));
        const auto isJump = [&](std::size_t step) { return visited[step] != visited[step - 1] + 1; };
        // One into each pack; each of those two steps stands first, and leaves a gap.
        QCOMPARE_LE(llvm::count_if(llvm::seq<std::size_t>(1, visited.size()), isJump), packs + 4);
    }

    void aFunctionThatUnitsShareIsStoredOnce() {
        const Unit unit = unitOf("old.bc");
        std::vector<Unit> copies(100, unit);
        std::vector<const Unit*> units;
        for (const auto [index, copy] : llvm::enumerate(copies)) {
            copy.name = Name(std::to_string(index));
            units.push_back(&copy);
        }
        const std::size_t one = packUnits({&unit}, Job(), Compression::None).size();
        const std::size_t all = packUnits(units, Job(), Compression::None).size();
        // A further unit has its own fields, and a byte for each function.
        QCOMPARE_LT(all, one + copies.size() * (unit.functions.size() + 200));
        QCOMPARE_GT(one, 50 * unit.functions.size());
    }

    void repairDecodesOnlyWhatChanged() {
        Inputs inputs{.code = {box_.stdPath("new.pgosnap")},
                      .profiles = {box_.stdPath("helpers.profdata")},
                      .baselines = {box_.stdPath("old.pgosnap")}};
        Job job;
        must(repairProfileFile(inputs, {}, {.output = box_.stdPath("whole.profdata")}, job));

        inputs.codeOptions.decodesOnDemand = inputs.matchOptions.isBrief = true;
        const RepairedProfile repaired =
            must(repairProfileFile(inputs, {}, {.output = box_.stdPath("brief.profdata")}, job));
        const Analysis& layer = repaired.layers.front();
        QCOMPARE_GT(layer.match().weights[State::Recovered], 0U);
        QCOMPARE(box_.read("brief.profdata"), box_.read("whole.profdata"));
        QCOMPARE(decodedIn(*layer.match().program), QStringList{"edited"});
        // Its trained version was only borrowed.
        QCOMPARE(decodedIn(*layer.baseline), QStringList());
    }

    void repairOfSamplesDecodesOnlyWhatHasSome() {
        box_.write("helpers.prof", "edited:2000:999\n 1: 999\n 5: 999\nhelper3:999:999\n 0: 999\n");
        Inputs inputs{.code = {box_.stdPath("new.pgosnap")},
                      .profiles = {box_.stdPath("helpers.prof")},
                      .baselines = {box_.stdPath("old.pgosnap")}};
        Job job;
        must(repairProfileFile(inputs, {}, {.output = box_.stdPath("whole.prof")}, job));

        inputs.codeOptions.decodesOnDemand = inputs.matchOptions.isBrief = true;
        const RepairedProfile repaired =
            must(repairProfileFile(inputs, {}, {.output = box_.stdPath("brief.prof")}, job));
        QCOMPARE(box_.read("brief.prof"), box_.read("whole.prof"));
        QStringList decoded = decodedIn(*repaired.layers.front().match().program);
        decoded.sort();
        QCOMPARE(decoded, (QStringList{"edited", "helper3"}));
    }

    void factsBehindAValidChecksumAreStillChecked() {
        const std::string whole = [this] {
            const Unit unit = unitOf("a.bc");
            return packUnits({&unit}, Job(1), Compression::None);
        }();
        std::mt19937 random(1);
        int refused = 0;
        for (int round = 0; round < 3000; ++round) {
            std::string bytes = whole;
            bytes[random() % bytes.size()] = static_cast<char>(random());
            const std::optional<Unit> unit = llvm::expectedToOptional(openUnit(sealed(bytes), "pack"));
            if (!unit || llvm::errorToBool(decodeBodies(*unit))) {
                ++refused;
                continue;
            }
            for (const Function& function : unit->functions) {
                for (const Edge& edge : function.edges)
                    QVERIFY(!edge.to || edge.to.index() < function.blocks.size());
                for (const Site& site : function.sites)
                    QVERIFY(function.inlineStack(site.location).size() <= function.locations.size());
            }
        }
        QCOMPARE_GT(refused, 500);
    }

    void damageThatShowsLateIsStillNamed() {
        {
            Unit unit = unitOf("new.pgosnap");
            unit.functions.edit([](Function& function) { function.blocks.front().frequency = -1; });
            must(writeSnapshot({{{Stage::Instr, {std::make_shared<const Unit>(unit)}}}},
                               box_.stdPath("bad.pgosnap"), Job()));
        }
        for (const QStringList& command : {QStringList{"repair", "-o", "none"}, {"report"}}) {
            const Run run = box_.pgolens(
                command + QStringList{"bad.pgosnap", "-p", "helpers.profdata", "--baseline", "old.pgosnap"});
            QCOMPARE(run.status, 2);
            VERIFY_CONTAINS(run.err, "bad.pgosnap: this snapshot is damaged");
        }
        QVERIFY(!QFile::exists(box_.path("none")));
    }
};

QTEST_GUILESS_MAIN(PackTest)
#include "PackTest.moc"
