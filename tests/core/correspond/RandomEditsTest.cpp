#include "tests/support/RandomEdits.h"

#include "core/infer/FlowEstimate.h"
#include "core/load/CodeLoader.h"
#include "core/repair/Recovery.h"
#include "tests/support/Sandbox.h"

#include <QRandomGenerator>
#include <QTest>

#include <set>

using namespace pgolens;
using namespace pgolens::test;

namespace {

/// A compiled revision.
struct CompiledListing : Listing {
    CompiledListing(const Sandbox& box, const Author& author, bool keepsSource) : Listing(author) {
        box.write("a.c", text.toUtf8());
        box.compile("a.c", "a.bc");
        if (!keepsSource)
            box.write("a.c", "");
        Job job;
        program = must(
            loadProgram(must(listCode({box.stdPath("a.bc")}, {})), Stage::Instr, {.useCache = false}, job));
    }

    std::shared_ptr<const Program> program;
};

struct Tally {
    void add(double confidence, bool isRight) {
        ++all;
        confident += confidence >= confidentPair ? 1 : 0;
        right += confidence >= confidentPair && isRight ? 1 : 0;
    }
    int all = 0;
    int confident = 0;
    int right = 0;
};

/// Whether each block's count is the sum of its edges in, and of its edges out.
bool conserves(const Function& function, const Flow& flow) {
    std::vector<std::uint64_t> in(function.blocks.size());
    std::vector<std::uint64_t> out(function.blocks.size());
    for (const auto [edge, count] : llvm::zip_equal(function.edges, flow.edges)) {
        if (edge.to)
            in[edge.to.index()] += count;
        if (edge.from)
            out[edge.from.index()] += count;
    }
    return in == flow.blocks && out == flow.blocks;
}

} // namespace

class RandomEditsTest : public QObject {
    Q_OBJECT
    Tally functions_;
    Tally blocks_;
    Tally sites_;

    void judgePairs(const Listing& old, const Function& before, const Listing& today, const Function& after,
                    const CodePairing& pairing) {
        for (const auto [block, origin] : llvm::zip_equal(after.blocks, pairing.blocks)) {
            const std::set<int> ids = today.idsIn(after, block);
            if (origin.id && !ids.empty())
                blocks_.add(origin.confidence, llvm::any_of(old.idsIn(before, before[origin.id]),
                                                            [&](int id) { return ids.contains(id); }));
        }
        for (const auto [site, origin] : llvm::zip_equal(after.sites, pairing.sites))
            if (origin.id)
                sites_.add(origin.confidence,
                           today.idAt(after, site.location) == old.idAt(before, before[origin.id].location));
    }

    static void checkFlow(const Function& before, const Function& after, const CodePairing& pairing) {
        constexpr std::uint64_t calls = 100'000;
        FlowEvidence evidence(before);
        evidence.known.edges.front() = calls;
        const Flow trained = estimateFlow(before, evidence).counts;
        PartialFlow measured(before);
        measured.blocks.assign(trained.blocks.begin(), trained.blocks.end());
        measured.edges.assign(trained.edges.begin(), trained.edges.end());
        FlowEvidence carried(after);
        carried.known.edges.front() = calls;
        carryCounts(before, measured, after, pairing, carried);
        const Flow flow = estimateFlow(after, carried).counts;
        QVERIFY(conserves(before, trained) && conserves(after, flow));
        QCOMPARE(flow.edges.front(), calls);
    }

private Q_SLOTS:
    void confidentPairsAreRightAndFlowIsConserved_data() {
        QTest::addColumn<bool>("keepsSource");
        QTest::newRow("with the source") << true;
        QTest::newRow("by IR alone") << false;
    }
    void confidentPairsAreRightAndFlowIsConserved() {
        QFETCH(bool, keepsSource);
        functions_ = blocks_ = sites_ = {};
        for (quint32 seed = 1; seed <= 8; ++seed) {
            const Sandbox box;
            Author author(seed, Author::Style::Repetitive, 80);
            const CompiledListing old(box, author, keepsSource);
            author.edit();
            const CompiledListing today(box, author, keepsSource);
            QCOMPARE(hasSource(*old.program), keepsSource);
            const Correspondence correspondence(*old.program, *today.program, Job());
            const SourceGraph& after = correspondence.after();
            const Renames& renames = correspondence.renames();
            for (const FunctionRef& function : old.program->functions()) {
                const SourceFunction* partner = after.find(renames.current(function->name.guid()));
                if (const Rename* rename = renames.find(function->name.guid()))
                    functions_.add(rename->confidence, old.idOf(*function) == today.idOf(*partner->host));
                if (!partner || isSameCode(*function, *partner->host, renames))
                    continue;
                const CodePairing pairing = pairCode(*function, *partner->host, correspondence, {});
                judgePairs(old, *function, today, *partner->host, pairing);
                checkFlow(*function, *partner->host, pairing);
            }
        }
        for (const auto& [name, tally] :
             {std::pair("renames", functions_), {"blocks", blocks_}, {"sites", sites_}}) {
            qInfo("%s: %d pairs, %d confident, %d of those right", name, tally.all, tally.confident,
                  tally.right);
            QVERIFY(tally.confident * 4 > tally.all);
            QVERIFY(tally.right * 100 >= tally.confident * 98);
        }
    }
};

QTEST_GUILESS_MAIN(RandomEditsTest)
#include "RandomEditsTest.moc"
