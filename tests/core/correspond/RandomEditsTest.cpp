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

/// One line of C, with the statements that it governs. `id` stays with it through edits.
struct Statement {
    int id = 0;
    QString text;
    std::vector<Statement> body;
};

/// Programs from a small vocabulary, so that much of their code looks alike.
class Author {
public:
    explicit Author(quint32 seed) : random_(seed) {}

    Statement function() {
        Statement result = {++lastId_, freshName()};
        for (int count = 3 + pick(8); count > 0; --count)
            result.body.push_back(statement(0));
        names_.append(result.text);
        return result;
    }

    /// Inserts, removes, swaps, wraps or retunes statements, and renames some functions.
    void edit(std::vector<Statement>& functions, QMap<QString, QString>& renames) {
        for (Statement& function : functions) {
            for (int count = pick(4); count > 0; --count)
                editList(function.body);
            if (pick(5) == 0)
                renames[function.text] = freshName();
        }
    }

private:
    int pick(int count) { return random_.bounded(count); }
    QString freshName() {
        const QStringList words = {"read", "scan", "emit", "fold", "node", "list", "item", "text"};
        return QString("%1_%2_%3x").arg(words[pick(8)], words[pick(8)]).arg(++lastId_);
    }
    QString value() { return QString("data[%1]").arg(pick(4)); }
    QString condition() {
        return QString("%1 %2 %3").arg(value(), QStringList{"<", "==", "&"}[pick(3)]).arg(1 + pick(4));
    }

    Statement statement(int depth) {
        const int kind = pick(depth < 3 ? 9 : 5);
        if (kind < 2)
            return {++lastId_, QString("%1 = %2 + %3;").arg(value(), value()).arg(pick(4))};
        if (kind < 4 || (kind == 4 && names_.empty()))
            return {++lastId_, QString("outside%1(%2);").arg(pick(4)).arg(value())};
        if (kind == 4)
            return {++lastId_, names_[pick(names_.size())] + "();"};
        Statement result = {++lastId_, QString("%1 (%2)").arg(kind == 8 ? "while" : "if", condition())};
        for (int count = 1 + pick(3); count > 0; --count)
            result.body.push_back(statement(depth + 1));
        return result;
    }

    void editList(std::vector<Statement>& list) {
        const auto at = list.begin() + pick(static_cast<int>(list.size()));
        const int kind = pick(6);
        if (!at->body.empty() && pick(2) == 0)
            editList(at->body);
        else if (kind == 0 && list.size() > 1)
            list.erase(at);
        else if (kind == 1)
            std::swap(*at, list[pick(static_cast<int>(list.size()))]);
        else if (kind == 2)
            *at = {++lastId_, "if (" + condition() + ")", {*at}};
        else if (kind == 3 && at->text.startsWith("if"))
            at->text = "if (" + condition() + ")";
        else
            list.insert(at, statement(1));
    }

    QRandomGenerator random_;
    int lastId_ = 0;
    QStringList names_;
};

/// A compiled revision, which knows the statement of each line. Pairing never looks at line numbers.
struct Revision {
    Revision(const Sandbox& box, const std::vector<Statement>& functions,
             const QMap<QString, QString>& renames) {
        add(0,
            "extern volatile int data[4]; void outside0(int), outside1(int), outside2(int), outside3(int);");
        for (const Statement& function : functions)
            add(0, "__attribute__((noinline)) void " + function.text + "(void);");
        for (const Statement& function : functions)
            print({function.id, "void " + function.text + "(void)", function.body});
        for (const auto [from, to] : renames.asKeyValueRange())
            text.replace(from, to);
        box.write("a.c", text.toUtf8());
        box.compile("a.c", "a.bc");
        Job job;
        program = must(
            loadProgram(must(listCode({box.stdPath("a.bc")}, {})), Stage::Instr, {.useCache = false}, job));
    }

    int idAt(const Function& function, LocationId location) const {
        return location ? ids[function[location].line] : 0;
    }
    int idOf(const Function& function) const { return ids[function.scopes.front().line]; }
    std::set<int> idsIn(const Function& function, const Block& block) const {
        std::set<int> found;
        for (const Instruction& instruction : function.instructionsOf(block))
            found.insert(idAt(function, instruction.location));
        found.erase(0);
        return found;
    }

    void add(int id, const QString& line) {
        ids.push_back(id);
        text += line + '\n';
    }
    void print(const Statement& statement) {
        add(statement.id, statement.text + (statement.body.empty() ? "" : " {"));
        for (const Statement& inner : statement.body)
            print(inner);
        if (!statement.body.empty())
            add(statement.id, "}");
    }

    QString text;
    std::vector<int> ids = {0};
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

    void judgePairs(const Revision& old, const Function& before, const Revision& today, const Function& after,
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
        const Flow trained = estimateFlow(before, evidence);
        PartialFlow measured(before);
        measured.blocks.assign(trained.blocks.begin(), trained.blocks.end());
        measured.edges.assign(trained.edges.begin(), trained.edges.end());
        const Flow flow = estimateFlow(after, carryCounts(before, measured, after, pairing));
        QVERIFY(conserves(before, trained) && conserves(after, flow));
        // A loop that the flow would leave cut off is joined to it by one more call.
        QCOMPARE_LE(llvm::AbsoluteDifference(flow.edges.front(), calls), calls / 10'000);
    }

private Q_SLOTS:
    void confidentPairsAreRightAndFlowIsConserved() {
        for (quint32 seed = 1; seed <= 8; ++seed) {
            const Sandbox box;
            Author author(seed);
            std::vector<Statement> functions(80);
            std::ranges::generate(functions, [&] { return author.function(); });
            QMap<QString, QString> newNames;
            const Revision old(box, functions, newNames);
            author.edit(functions, newNames);
            const Revision today(box, functions, newNames);

            const Outlines before(*old.program);
            const Outlines after(*today.program);
            const Renames renames(before, after, /*isBeforeComplete=*/true, Job());
            for (const FunctionRef& function : old.program->functions()) {
                const Outline* partner = after.find(renames.current(function->name.guid()));
                if (const Rename* rename = renames.find(function->name.guid()))
                    functions_.add(rename->confidence, old.idOf(*function) == today.idOf(*partner->host));
                if (!partner || isSameCode(*function, *partner->host, renames))
                    continue;
                const CodePairing pairing = pairCode(*function, *partner->host, renames, {});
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
