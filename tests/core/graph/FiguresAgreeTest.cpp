#include "core/callgraph/CallDiagram.h"
#include "core/callgraph/ContextTree.h"
#include "core/callgraph/FilteredProfile.h"
#include "core/diagram/Labels.h"
#include "core/heat/FlowDiagram.h"
#include "core/heat/LineHeat.h"
#include "core/heat/SourceTree.h"
#include "core/jobs/Analysis.h"
#include "core/match/BlockNames.h"
#include "core/match/memory/SiteTraffic.h"
#include "tests/support/Paths.h"
#include "tests/support/RandomProfiles.h"
#include "tests/support/Sandbox.h"

#include <QTest>

#include <map>
#include <random>
#include <set>

using namespace pgolens;
using namespace pgolens::test;

namespace {

NamePattern containing(const std::string& part) {
    return {part, [part](llvm::StringRef name) { return name.contains(part); }};
}

/// Each option alone, and all together.
std::vector<FrameFilter> filtersOf(const std::string& focus, const std::string& hide,
                                   const std::string& prune) {
    return {{},
            {.focus = containing(focus)},
            {.hide = containing(hide), .hidesSystemCode = true},
            {.prune = containing(prune)},
            {containing(focus), containing(hide), containing(prune)}};
}

/// Deep stacks over a few functions, so that most are recursive, with several outermost frames.
Profile randomHeap(unsigned seed) {
    std::mt19937 random(seed);
    MemProfile memory = {.schema = (1U << memFieldCount) - 1};
    const auto nameOf = [](unsigned function) { return Name("f" + std::to_string(function)); };
    constexpr unsigned functionCount = 14;
    for (unsigned function = 0; function < functionCount; ++function) {
        MemRecord& record = memory.records.emplace_back(MemRecord{nameOf(function).guid()});
        memory.names[record.function] = nameOf(function);
        for (unsigned context = random() % 6; context > 0; --context) {
            Allocation& allocation = record.allocations.emplace_back(Allocation{{{record.function, 1}}});
            for (unsigned depth = random() % 9; depth > 0; --depth)
                allocation.stack.push_back({nameOf(random() % functionCount).guid(), 2 + depth});
            if (random() % 5 != 0)
                allocation.stack.push_back({guidOf("main"), 1});
            allocation.info[MemField::AllocCount] = 1 + random() % 9;
            allocation.info[MemField::TotalSize] = 1 + random() % 5000;
            allocation.info[MemField::TotalLifetime] = random() % 2 * 9'000'000;
        }
    }
    std::ranges::sort(memory.records, {}, &MemRecord::function);
    return {.memory = std::make_shared<MemProfile>(std::move(memory))};
}

/// Gathers what does not add up, in words.
class Audit {
public:
    QString faults() const { return faults_.mid(0, 12).join('\n'); }

    void checkWeights(const FilteredProfile& profile) {
        subject_ = profile.filter().describe() + " in " + profile.scale().unit().str();
        const CallGraph& graph = profile.graph();
        checkTotals(profile);
        checkNodes(profile);
        checkEdges(graph, graph.edges, !profile.isEstimated());
        for (const std::size_t maxNodes : {3, 14, 40}) {
            const PrunedGraph pruned = prune(graph, {.maxNodes = maxNodes});
            expect(pruned.nodes.size() <= maxNodes, "too many nodes are shown");
            checkEdges(graph, pruned.edges, false);
            checkRoots(graph, pruned);
            checkLabels(graph, pruned);
        }
        for (const ContextNode& frame : buildContextTree(profile, TreeDirection::TopDown).nodes)
            if (frame.function) {
                const CallNode& node = graph.nodes[frame.function.index()];
                expect(frame.state == node.state, "the flame graph has another state", node);
                expect(!graph.isExact() || frame.total <= node.inclusive, "a frame outweighs its node", node);
            }
    }

    /// A line has the count that the profile has there, wherever it is shown.
    void checkLines(const FilteredProfile& profile) {
        subject_ = "lines";
        const Match& match = *profile.match();
        for (const auto& [index, function] : llvm::enumerate(match.functions)) {
            if (function->state == State::Unprofiled)
                continue;
            const CallNode named = {function->name, function->guid};
            std::map<Name, FileHeat> heat = lineHeat(match, FunctionId(index));
            std::map<std::tuple<SampleLocation, Name, std::uint32_t>, std::uint64_t> samples;
            for (const LineMatch& line : function->lines)
                if (line.position.line != 0)
                    samples[{line.recorded, line.position.file, line.position.line}] += line.count;
            for (const auto& [place, count] : samples)
                expect(heat[std::get<1>(place)][std::get<2>(place)].count >= count, "a line lacks samples",
                       named);
            if (!match.traits().weighsAllocations)
                continue;
            const std::uint64_t inclusive = profile.graph().nodes[index].inclusive;
            for (const SiteMatch& site : function->sites)
                expect(site.weight <= inclusive, "a site outweighs its function", named);
            for (const auto& [site, weight] :
                 llvm::zip(function->sites, weighSites(match, FunctionId(index), {})))
                expect(weight == site.weight,
                       llvm::formatv("a site at +{0} has {1} bytes, but its contexts have {2}",
                                     site.position.lineOffset, site.weight, weight),
                       named);
        }
    }

    /// Triage's blocks are those of the control flow, by name and count.
    void checkBlocks(const Analysis& analysis) {
        subject_ = "blocks";
        const Match& match = analysis.match();
        for (const Proposal& proposal : llvm::ArrayRef(analysis.recovery->proposals).take_front(40)) {
            const FunctionMatch& function = match[proposal.function];
            if (!proposal.applied || !proposal.before || !function.code || function.code != proposal.after ||
                function.blockCounts.empty())
                continue;
            const CallNode named = {function.name, function.guid};
            std::vector<Part> parts = analysis.recoverer->compare(proposal, {}).after;
            std::erase_if(parts, [](const Part& part) { return part.isCall; });
            const FlowDiagram flow = drawControlFlow(match, proposal.function, 30);
            for (const auto& [block, node] : llvm::zip(flow.blocks, flow.diagram.nodes)) {
                const Part& part = parts.at(block.index());
                expect(node.heading == blockName(*function.code, block) &&
                           part.label.starts_with(node.heading + ':'),
                       node.heading + " is also " + part.label, named);
                expect(match.traits().isSampled || part.count == function.blockCounts[block.index()],
                       node.heading + " has two counts", named);
            }
        }
    }

private:
    void expect(bool holds, const std::string& fault, const CallNode& node = {}) {
        if (!holds)
            faults_ << QString::fromStdString(subject_ + ": " + fault + ": " +
                                              shortLabel(node.name, node.guid));
    }

    void checkTotals(const FilteredProfile& profile) {
        const Match& match = *profile.match();
        const std::uint64_t shown = profile.shownWeight();
        const bool dropsNothing = profile.filter().focus.text.empty() && profile.filter().hide.text.empty();
        expect(dropsNothing ? shown == profile.scale().total : shown <= profile.scale().total,
               "weight has changed");
        for (const TreeDirection direction : {TreeDirection::TopDown, TreeDirection::BottomUp})
            expect(!hasContexts(match.kind) ||
                       buildContextTree(profile, direction).nodes.front().total == shown,
                   "the flame graph has another total");
        const SourceTree tree =
            buildSourceTree(match, {}, [&](FunctionId id) { return profile.weightsOf(id); });
        // Only frames without a record have no tile.
        expect(tree.nodes.front().amounts.weights.total() == shown ||
                   (profile.filter().isActive() && !match.program),
               "the treemap has another total");
        for (const State state : weightedStates)
            expect(profile.scale().metric != HeapMetric::Bytes ||
                       tree.nodes.front().amounts.weights[state] <= match.weights[state],
                   "weight has changed its state");
    }

    void checkNodes(const FilteredProfile& profile) {
        for (const CallNode& node : profile.graph().nodes) {
            expect(node.own <= node.inclusive && node.inclusive <= profile.shownWeight(), "it is too heavy",
                   node);
            if (node.function && !node.allocation)
                expect(node.weights == profile.weightsOf(node.function) &&
                           node.state == (*profile.match())[node.function].state,
                       "the graph and the list differ", node);
        }
    }

    /// With `areAll`, the edges must also account for all weight, but for rounding.
    void checkEdges(const CallGraph& graph, llvm::ArrayRef<CallEdge> edges, bool areAll) {
        std::map<NodeId, std::uint64_t> leaving;
        for (const CallEdge& edge : edges) {
            leaving[edge.from] += edge.weight;
            expect(edge.passing() <= std::min(graph[edge.from].inclusive, graph[edge.to].inclusive),
                   "an edge outweighs an end", graph[edge.from]);
        }
        for (const auto& [id, weight] : leaving) {
            const std::uint64_t below = graph[id].inclusive - (graph.isExact() ? 0 : graph[id].own);
            const std::uint64_t rounding = graph.isExact() ? 0 : graph.shape.leaving(id.index()).size() + 1;
            expect(weight <= below, "more leaves it than it has", graph[id]);
            expect(!areAll || weight + rounding >= below,
                   llvm::formatv("only {0} of {1} leave it", weight, below), graph[id]);
        }
    }

    void checkRoots(const CallGraph& graph, const PrunedGraph& pruned) {
        std::set<NodeId> roots(pruned.nodes.begin(), pruned.nodes.end());
        for (const CallEdge& edge : pruned.edges)
            if (edge.from != edge.to)
                roots.erase(edge.to);
        std::uint64_t sum = 0;
        for (const NodeId root : roots)
            sum += graph[root].inclusive;
        for (const NodeId id : pruned.nodes)
            expect(graph[id].inclusive <= sum, "it outweighs the roots", graph[id]);
    }

    void checkLabels(const CallGraph& graph, const PrunedGraph& pruned) {
        const Diagram diagram = drawCallGraph(graph, pruned);
        for (const auto& [id, drawn] : llvm::zip(pruned.nodes, diagram.nodes)) {
            const CallNode& node = graph[id];
            if (node.inclusive > node.own)
                expect(llvm::StringRef(drawn.details.front()).contains("≈") != graph.isExact(),
                       "an estimate is not marked, or a measurement is", node);
            if (node.function && !node.allocation && node.state == State::Matched && node.weights.lost() > 0)
                expect(describeState((*graph.match)[node.function], node.weights).ends_with(" lost"),
                       "its label hides what a filter has given it of lost weight", node);
            for (const State state : weightedStates)
                if (llvm::is_contained(drawn.details, (stateSymbol(state) + " " + stateName(state)).str()))
                    expect(node.weights[state] == node.own || node.weights.lost() == 0,
                           "its label gives all its weight one state", node);
        }
    }

    std::string subject_;
    QStringList faults_;
};

} // namespace

/// What one view says of a function, a line or a block, the others say too.
class FiguresAgreeTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void inGeneratedProfiles() {
        for (unsigned seed = 0; seed < 6; ++seed) {
            std::vector<std::pair<ProfileKind, Profile>> profiles = {
                {ProfileKind::MemProf, randomHeap(seed)}};
            for (const ProfileKind kind : {ProfileKind::Instr, ProfileKind::Sample, ProfileKind::Cs})
                profiles.emplace_back(kind, randomProfile(kind, seed));
            for (const auto& [kind, profile] : profiles) {
                Job job;
                const auto match = std::make_shared<Match>(
                    matchProfile(std::make_shared<Profile>(profile), kind, nullptr, {}, job));
                Audit audit;
                for (const FrameFilter& filter : filtersOf("2", "1", "3"))
                    for (const HeapMetric metric :
                         llvm::ArrayRef(allHeapMetrics)
                             .take_front(traitsOf(kind).weighsAllocations ? allHeapMetrics.size() : 1))
                        audit.checkWeights(FilteredProfile(match, filter, metric));
                QVERIFY2(audit.faults().isEmpty(), qPrintable(QString("%1, seed %2\n%3")
                                                                  .arg(kindName(kind).str().c_str())
                                                                  .arg(seed)
                                                                  .arg(audit.faults())));
            }
        }
    }

    void inTheCorpus_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("profile");
        for (const char* name : {"boost", "duktape"})
            for (const char* profile : {"instr.profdata", "sample.prof", "cs.prof", "memprof.profdata"})
                QTest::addRow("%s %s", name, profile) << name << profile;
    }

    void inTheCorpus() {
        SKIP_WITHOUT_SHARED_DATA();
        QFETCH(QString, name);
        QFETCH(QString, profile);
        const auto pathOf = [&](const QString& relative) { return corpusPath(name, relative).toStdString(); };
        Job job;
        const Analysis analysis =
            must(analyze({{pathOf("new/ir")}, {pathOf("old/" + profile)}, {pathOf("old/ir")}}, {}, job))
                .front();
        Audit audit;
        for (const FrameFilter& filter : filtersOf("parse", name == "boost" ? "boost::" : "duk__", "insert"))
            audit.checkWeights(FilteredProfile(analysis.recovery->match, filter));
        audit.checkLines(FilteredProfile(analysis.recovery->match));
        audit.checkBlocks(analysis);
        QVERIFY2(audit.faults().isEmpty(), qPrintable(audit.faults()));
    }
};

QTEST_GUILESS_MAIN(FiguresAgreeTest)
#include "FiguresAgreeTest.moc"
