#include "core/infer/FlowEstimate.h"

#include "core/infer/ErrorPaths.h"
#include "core/infer/Loops.h"
#include "core/infer/Propagation.h"
#include "core/infer/Provenance.h"
#include "core/infer/Surroundings.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/ErrorHandling.h>

#include <algorithm>
#include <numeric>

namespace pgolens {
namespace {

/// The compiler guesses 32, but a guess in a profile also moves the program's hot threshold.
constexpr double turnsOfNewLoop = 4;
/// Below this, the compiler's estimate says that a way out of a loop is an error path.
constexpr double leastOrdinaryShare = 0.01;
/// What a way gets that is taken to be rare, at most. It must not thin out the code behind its branch.
constexpr double rareShare = 0.002;
/// How often a new guard is taken to fire, at most. It has no code that needs a count. And once its function
/// is inlined, an error may end the caller's main loop, all of which then seems colder by the number of
/// errors.
constexpr double countOfBypass = 1;
/// What new code gets that competes with trained code. It may be a fast path, so it has to be hot where that
/// is.
constexpr double shareOfNewPath = 0.1;
/// What a hint or a short run can take from trained code, which so never turns cold.
constexpr double mostShareOfHint = 0.98;
/// The part of its share that a short run is sure of where only a condition was edited. The trained counts on
/// both sides still say much, and come from the real workload.
constexpr double trustOverEditedBranch = 0.5;
/// By this factor a count may stray from the known one before the shares that lead to it are doubted.
constexpr double mostStray = 8;

void normalize(llvm::MutableArrayRef<double> shares) {
    const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
    for (double& share : shares)
        share = total > 0 ? share / total : 1.0 / static_cast<double>(shares.size());
}

/// The share of a guard whose branch runs `count` times.
double shareOfBypass(double count) {
    return countOfBypass / std::max(count, countOfBypass / rareShare);
}

class Estimator {
public:
    Estimator(const Function& function, const FlowEvidence& evidence)
        : function_(function), evidence_(evidence), order_(function),
          surroundings_(function, evidence.known, order_), expected_(evidence.shares),
          rules_(function.blocks.size()), isReleased_(function.blocks.size()),
          exitShares_(function.edges.size()) {
        const auto ran = [](std::optional<std::uint64_t> count) { return count > 0; };
        knownEntries_ = evidence.known.edges.front();
        if (!knownEntries_ && llvm::none_of(evidence.known.blocks, ran))
            knownEntries_ = evidence.entries;
    }

    EstimatedFlow estimate() && {
        for (const BlockId block : order_.blocks)
            expect(block);
        std::vector<double> guesses = guessCounts();
        if (heedErrorPaths(guesses))
            guesses = guessCounts();
        if (heedLimits(guesses))
            guesses = guessCounts();
        if (heedDecidedBranches(guesses))
            guesses = guessCounts();
        balanced_ = balance(function_, wantedFlow(guesses));

        const bool hasRun = llvm::any_of(balanced_.blocks, [](double count) { return count > 0; });
        const double naturalEntries = std::max(balanced_.edges.front(), hasRun ? 1.0 : 0.0);
        entries_ = evidence_.entries ? static_cast<double>(*evidence_.entries) : naturalEntries;
        scale_ = naturalEntries > 0 ? entries_ / naturalEntries : 1;
        FractionalFlow flow = followShares();
        if (releaseDoubtfulShares(flow))
            flow = followShares();
        if (openClosedLoops(flow))
            flow = followShares();

        const bool fitsSamples = evidence_.areCountsSampled && !evidence_.entries;
        EstimatedFlow result = {fitsSamples ? betweenSamples() : round(flow), {}, {}, std::move(rules_)};
        markEstimates(function_, evidence_, order_, scale_, result);
        return result;
    }

private:
    std::optional<std::uint64_t> knownCount(BlockId block) const {
        return evidence_.known.blocks[block.index()];
    }
    const BlockEvidence& evidenceOf(BlockId block) const { return evidence_.blocks[block.index()]; }
    double surplusOf(BlockId block) const {
        return evidence_.surplus.empty() ? 0 : evidence_.surplus[block.index()];
    }

    llvm::MutableArrayRef<double> sharesOf(BlockId block, std::vector<double>& shares) const {
        return llvm::MutableArrayRef(shares).slice(function_[block].edges.begin,
                                                   function_[block].edges.size());
    }

    /// Training counted it, and nothing speaks against that.
    bool isFirm(BlockId block, std::uint32_t edge) const {
        return evidence_.isShareCounted[edge] && evidenceOf(block).basis > Basis::TopUp &&
               !isReleased_[block.index()];
    }

    void expect(BlockId block) {
        const Basis basis = evidenceOf(block).basis;
        if (function_[block].edges.size() > 1 && function_[block].terminator != Terminator::Invoke &&
            basis < Basis::TopUp)
            rules_[block.index()] = basis == Basis::Static  ? Rule::Static
                                    : basis == Basis::Model ? Rule::Model
                                                            : Rule::Expectation;
        if (basis < Basis::Model && surroundings_.isInNewLoop(block))
            for (const std::uint32_t edge : edgeIndices(function_[block])) {
                const bool isOrdinary = expected_[edge] >= leastOrdinaryShare || isOnlyExit(block);
                if (order_.leavesLoop(function_.edges[edge]) && isOrdinary &&
                    expected_[edge] < 1 / turnsOfNewLoop) {
                    expected_[edge] = 1 / (turnsOfNewLoop - 1);
                    rules_[block.index()] = Rule::NewLoop;
                }
            }
        normalize(sharesOf(block, expected_));
    }

    bool isOnlyExit(BlockId block) const {
        return order_.exitCounts[order_.heads[block.index()].index()] == 1;
    }

    /// The counts that follow from `shares`, starting anew from `sources` at each known block.
    std::vector<double> propagateBetweenKnown(std::vector<double> shares,
                                              const std::vector<double>& sources) const {
        for (const auto [edge, share] : llvm::zip_equal(function_.edges, shares))
            share = edge.to && knownCount(edge.to) ? 0 : share;
        return propagate(function_, shares, sources, sources);
    }

    /// The counts of new code if every branch went as expected.
    std::vector<double> guessCounts() const {
        std::vector<double> sources;
        for (const std::optional<std::uint64_t>& count : evidence_.known.blocks)
            sources.push_back(static_cast<double>(count.value_or(0)));
        if (!knownCount(BlockId(0)))
            sources.front() = static_cast<double>(knownEntries_.value_or(0));
        return propagateBetweenKnown(expected_, sources);
    }

    /// Sets one edge's expected share. The block's other edges keep their proportions.
    void expectShare(EdgeId edge, double share, Rule rule) {
        const BlockId block = function_[edge].from;
        expected_[edge.index()] = 0;
        normalize(sharesOf(block, expected_));
        for (double& other : sharesOf(block, expected_))
            other *= 1 - share;
        expected_[edge.index()] = share;
        normalize(sharesOf(block, expected_));
        rules_[block.index()] = rule;
    }

    bool heedErrorPaths(llvm::ArrayRef<double> guesses) {
        bool hasChanged = false;
        for (const BlockId block : order_.blocks) {
            if (evidenceOf(block).basis != Basis::Static)
                continue;
            if (const EdgeId error = errorPathOf(function_, function_[block])) {
                expectShare(error, shareOfBypass(guesses[block.index()]), Rule::ErrorPath);
                hasChanged = true;
            }
        }
        return hasChanged;
    }

    /// New code that calls what seldom ran, such as a handler of errors, is likely to be as rare.
    bool heedLimits(llvm::ArrayRef<double> guesses) {
        bool hasChanged = false;
        for (const BlockId block : order_.blocks) {
            if (rules_[block.index()] != Rule::Static || guesses[block.index()] <= 0)
                continue;
            for (const std::uint32_t edge : edgeIndices(function_[block])) {
                const BlockId to = function_.edges[edge].to;
                if (knownCount(to) || !evidenceOf(to).limit)
                    continue;
                const double most =
                    std::max(static_cast<double>(*evidenceOf(to).limit) / guesses[block.index()], rareShare);
                if (most < expected_[edge]) {
                    expected_[edge] = most;
                    rules_[block.index()] = Rule::RareCallee;
                    hasChanged = true;
                }
            }
            normalize(sharesOf(block, expected_));
        }
        return hasChanged;
    }

    /// The edge of the branch that alone leads to `edge`, which may be `edge` itself; none if several do.
    EdgeId branchBefore(EdgeId edge) const {
        while (function_[edge].from && function_[function_[edge].from].edges.size() == 1) {
            const llvm::ArrayRef<EdgeId> incoming = order_.incoming[function_[edge].from.index()];
            if (incoming.size() != 1)
                return {};
            edge = incoming.front();
        }
        return function_[edge].from ? edge : EdgeId();
    }

    /// Where a way sets the result that a later branch tests, the optimiser will join the two. A guess for
    /// the one would then replace what was counted of the other, so it has to agree with that.
    bool heedDecidedBranches(llvm::ArrayRef<double> guesses) {
        bool hasChanged = false;
        const auto isGuessed = [&](BlockId block) {
            return rules_[block.index()] != Rule::None && guesses[block.index()] > 0;
        };
        const auto setShare = [&](std::uint32_t edge, double share) {
            expectShare(EdgeId(edge), share, Rule::SameResult);
            hasChanged = true;
        };
        for (const BlockId test : order_.blocks)
            for (const EdgeId way : order_.incoming[test.index()]) {
                const EdgeId cause = function_[way].decidedSlot > 0 ? branchBefore(way) : EdgeId();
                if (!cause)
                    continue;
                const BlockId source = function_[cause].from;
                const std::uint32_t outcome = function_[test].edges.begin + function_[way].decidedSlot - 1;
                const double caused = guesses[source.index()] * expected_[cause.index()];
                const double taken = guesses[test.index()] * expected_[outcome];
                const std::optional<std::uint64_t> after = knownCount(function_.edges[outcome].to);
                if (isGuessed(source) && (after || evidence_.isShareCounted[outcome])) {
                    const double most =
                        evidence_.isShareCounted[outcome] ? taken : static_cast<double>(*after);
                    if (most < caused)
                        setShare(cause.index(), most / guesses[source.index()]);
                } else if (isGuessed(test) && evidence_.isShareCounted[cause.index()] && taken < caused) {
                    setShare(outcome, std::min(caused / guesses[test.index()], 1.0));
                }
            }
        return hasChanged;
    }

    WantedFlow wantedFlow(llvm::ArrayRef<double> guesses) const {
        WantedFlow wanted(function_);
        wanted.surplus = evidence_.surplus;
        wanted.edges.front() = knownEntries_
                                   ? WantedCount{static_cast<double>(*knownEntries_), Firmness::Entry}
                                   : WantedCount{guesses.front()};
        // An exception or a fatal call is the shortest way out for a surplus, but seldom the true one.
        const std::vector<bool> isDoomed =
            findDoomedBlocks(function_, [&](BlockId end) { return knownCount(end) > 0; });
        const auto fails = [&](const Edge& edge) {
            if (evidenceOf(edge.from).basis == Basis::TopUp)
                return false;
            return (function_[edge.to].isLandingPad ||
                    (isDoomed[edge.to.index()] && !isDoomed[edge.from.index()])) &&
                   !surroundings_.leadsToCodeThatRan(edge.to);
        };
        for (const BlockId block : order_.blocks) {
            const Firmness firmness = evidenceOf(block).firmness;
            const double count = guesses[block.index()];
            wanted.blocks[block.index()] = {count, knownCount(block) ? firmness : Firmness::Free};
            const bool branches = function_[block].edges.size() > 1;
            for (const std::uint32_t edge : edgeIndices(function_[block]))
                if (const std::optional<std::uint64_t> known = evidence_.known.edges[edge])
                    wanted.edges[edge] = {static_cast<double>(*known),
                                          std::min(firmness, Firmness::Measured)};
                else if (!branches)
                    wanted.edges[edge] = {count * expected_[edge]};
                else if (fails(function_.edges[edge]))
                    wanted.edges[edge] = {0, Firmness::Measured};
                else
                    wanted.edges[edge] = {count * expected_[edge],
                                          isFirm(block, edge) ? Firmness::Borrowed : Firmness::Guessed};
        }
        return wanted;
    }

    /// A new case of a switch is taken to be as common as the median of the trained ones. In an interpreter
    /// or a lexer a few cases do most of the work, and a new one is seldom among them.
    double shareOfNewWay(BlockId block) const {
        std::vector<double> trained;
        for (const std::uint32_t edge : edgeIndices(function_[block]))
            if (const BlockId to = function_.edges[edge].to;
                to && knownCount(to) && function_[to].terminator != Terminator::Unreachable)
                trained.push_back(balanced_.edges[edge] / balanced_.blocks[block.index()]);
        if (trained.size() < 2)
            return shareOfNewPath;
        const auto median = trained.begin() + static_cast<std::ptrdiff_t>((trained.size() - 1) / 2);
        std::ranges::nth_element(trained, median);
        return std::clamp(*median, rareShare, shareOfNewPath);
    }

    /// The share that an edge keeps although known counts leave it none.
    double leastShareOf(BlockId block, std::uint32_t edge, double shareOfWay) const {
        const BlockEvidence& own = evidenceOf(block);
        const BlockId to = function_.edges[edge].to;
        double share = std::min(expected_[edge], surroundings_.isBypass(to)
                                                     ? shareOfBypass(balanced_.blocks[block.index()])
                                                     : shareOfWay);
        if (own.basis == Basis::TopUp)
            share = std::min(expected_[edge], mostShareOfHint) *
                    (own.isEdited && knownCount(to) ? trustOverEditedBranch : 1);
        else if (!own.isEdited && own.basis != Basis::Static)
            share = std::min(expected_[edge], mostShareOfHint);
        // A way out of a loop is taken at most once for each entry, however often its branch runs.
        const double capacity = surroundings_.capacityOf(to, std::max(balanced_.edges.front(), 1.0));
        const bool isBounded = own.basis != Basis::TopUp || order_.leavesLoop(function_.edges[edge]);
        return isBounded ? share * std::min(1.0, capacity / balanced_.blocks[block.index()]) : share;
    }

    void settleShares(BlockId block, llvm::MutableArrayRef<double> shares) {
        const Block& own = function_[block];
        double leaving = 0;
        for (const std::uint32_t edge : edgeIndices(own))
            leaving += balanced_.edges[edge];
        if (leaving <= 0 || own.edges.size() < 2 ||
            (!isReleased_[block.index()] && !surroundings_.dividesKnownCode(own)))
            return;

        // Edges that are raised, and open ones beside counted ones, are fixed. The others share the rest.
        const bool isTrained =
            llvm::any_of(edgeIndices(own), [&](std::uint32_t edge) { return isFirm(block, edge); });
        const double shareOfWay = own.edges.size() > 2 ? shareOfNewWay(block) : shareOfNewPath;
        llvm::SmallVector<bool, 2> isFixed;
        double fixed = 0;
        double flexible = 0;
        bool isRaised = false;
        for (const auto [edge, share] : llvm::zip_equal(edgeIndices(own), shares)) {
            const double least = isFirm(block, edge) ? 0 : leastShareOf(block, edge, shareOfWay);
            const double needed = isFirm(block, edge) ? share : balanced_.edges[edge] / leaving;
            share = std::max(least, needed);
            isRaised |= least > needed;
            isFixed.push_back(isTrained ? !isFirm(block, edge) : least > needed);
            (isFixed.back() ? fixed : flexible) += share;
        }
        for (const auto [share, stays] : llvm::zip_equal(shares, isFixed))
            share *= stays || flexible <= 0 ? 1 : std::max(1 - fixed, 1 - mostShareOfHint) / flexible;
        normalize(shares);

        Rule& rule = rules_[block.index()];
        if (isReleased_[block.index()] || rule == Rule::Static || (rule != Rule::None && !isRaised))
            rule = isRaised ? Rule::NewPath : Rule::KnownCode;
    }

    FractionalFlow followShares() {
        std::vector<double>& shares = settled_ = expected_;
        std::vector<double> sources(function_.blocks.size());
        for (const BlockId block : order_.blocks) {
            settleShares(block, sharesOf(block, shares));
            for (const std::uint32_t edge : edgeIndices(function_[block]))
                shares[edge] = std::max(shares[edge], exitShares_[edge]);
            normalize(sharesOf(block, shares));
            sources[block.index()] = std::max(surplusOf(block), 0.0) * scale_;
            if (const double count = balanced_.blocks[block.index()]; surplusOf(block) < 0 && count > 0)
                for (double& share : sharesOf(block, shares))
                    share *= std::max(0.0, 1 + surplusOf(block) / count);
        }
        sources.front() += entries_;

        FractionalFlow flow = {propagate(function_, shares, std::move(sources), balanced_.blocks),
                               {entries_}};
        for (const auto [edge, share] : llvm::drop_begin(llvm::zip_equal(function_.edges, shares)))
            flow.edges.push_back(flow.blocks[edge.from.index()] * share);
        return flow;
    }

    /// Trained code that starves shows a wrong pair among the branches that only instructions vouch for. A
    /// loop that runs away has lost its usual way out. Either way the known counts are the better evidence.
    bool releaseDoubtfulShares(const FractionalFlow& flow) {
        bool starves = false;
        std::vector<bool> runsAway(function_.blocks.size());
        for (const BlockId block : order_.blocks) {
            const double known = static_cast<double>(knownCount(block).value_or(0));
            const double supported = std::min(known, balanced_.blocks[block.index()]) * scale_;
            starves |= flow.blocks[block.index()] * mostStray < supported;
            if (const BlockId head = order_.heads[block.index()]; head == block && known > 0)
                runsAway[head.index()] = turnsOf(head, flow) > mostStray * turnsOf(head, balanced_);
        }
        bool hasReleased = false;
        for (const BlockId block : order_.blocks) {
            const BlockId head = order_.heads[block.index()];
            const Basis basis = evidenceOf(block).basis;
            if ((starves && basis == Basis::SameCode && strays(block)) ||
                (head && runsAway[head.index()] && basis >= Basis::SameCode && strays(block)))
                hasReleased = isReleased_[block.index()] = true;
        }
        return hasReleased;
    }

    /// Samples can show a loop's body and miss every way out of it. Shares that follow from such counts would
    /// hardly let the loop end, so its open exits get what makes it turn as often as the counts say.
    bool openClosedLoops(const FractionalFlow& flow) {
        bool hasOpened = false;
        for (const Span loop : order_.loops) {
            const BlockId head = order_.blocks[loop.begin];
            const double count = balanced_.blocks[head.index()];
            const double turns = std::max(turnsOf(head, balanced_), turnsOfNewLoop);
            if (count <= 0 || turnsOf(head, flow) <= mostStray * turns)
                continue;
            std::vector<std::uint32_t> exits;
            double leaving = 0;
            for (const BlockId block : llvm::ArrayRef(order_.blocks).slice(loop.begin, loop.size()))
                for (const std::uint32_t edge : edgeIndices(function_[block])) {
                    const BlockId to = function_.edges[edge].to;
                    const std::uint32_t rank = to ? order_.ranks[to.index()] : loop.begin;
                    if ((rank < loop.begin || rank >= loop.end) && !isFirm(block, edge)) {
                        exits.push_back(edge);
                        leaving += expected_[edge] * balanced_.blocks[block.index()];
                    }
                }
            if (leaving <= 0)
                continue;
            for (const std::uint32_t edge : exits)
                exitShares_[edge] = std::min(expected_[edge] * count / (turns * leaving), mostShareOfHint);
            hasOpened = true;
        }
        return hasOpened;
    }

    /// Whether balancing has changed how often any of the block's edges is taken.
    bool strays(BlockId block) const {
        return llvm::any_of(edgeIndices(function_[block]), [&](std::uint32_t edge) {
            return evidence_.known.edges[edge] != toCount(balanced_.edges[edge]);
        });
    }

    double turnsOf(BlockId head, const FractionalFlow& flow) const {
        double entering = 0;
        for (const EdgeId edge : order_.incoming[head.index()])
            entering += order_.closesLoop(function_[edge]) ? 0 : flow.edges[edge.index()];
        return flow.blocks[head.index()] / std::max(entering, 1.0);
    }

    /// The flow through a whole loop swings with the smallest change of its exits. Sampled counts stay as
    /// they are whatever it comes to, so the counts between them follow from the nearest ones instead.
    Flow betweenSamples() const {
        std::vector<double> sources(function_.blocks.size());
        sources.front() = entries_;
        for (const BlockId block : order_.blocks)
            if (const std::optional<std::uint64_t> known = knownCount(block))
                sources[block.index()] =
                    std::max(static_cast<double>(*known), balanced_.blocks[block.index()]);
        const std::vector<double> counts = propagateBetweenKnown(settled_, sources);
        Flow flow = {{}, {toCount(entries_)}};
        for (const double count : counts)
            flow.blocks.push_back(toCount(count));
        for (const auto [edge, share] : llvm::drop_begin(llvm::zip_equal(function_.edges, settled_)))
            flow.edges.push_back(toCount(counts[edge.from.index()] * share));
        return flow;
    }

    Flow round(const FractionalFlow& flow) const {
        WantedFlow wanted(function_);
        for (const auto [edge, count] : llvm::zip_equal(wanted.edges, flow.edges))
            edge = {count, Firmness::Guessed};
        wanted.edges.front().firmness = Firmness::Entry;
        for (const BlockId block : order_.blocks) {
            const double count = flow.blocks[block.index()];
            WantedCount& own = wanted.blocks[block.index()];
            own = {count};
            // Rounding must not leave trained code with 0.
            if (knownCount(block) > 0 && count > 0 && count < 1 && scale_ >= 1)
                own = {1, Firmness::Borrowed};
            if (evidenceOf(block).firmness == Firmness::Pinned && knownCount(block))
                own = {static_cast<double>(*knownCount(block)), Firmness::Pinned};
        }
        for (const double surplus : evidence_.surplus)
            wanted.surplus.push_back(surplus * scale_);
        return balanceToCounts(function_, wanted);
    }

    const Function& function_;
    const FlowEvidence& evidence_;
    LoopOrder order_;
    Surroundings surroundings_;
    /// By `EdgeId`.
    std::vector<double> expected_;
    /// By `EdgeId`: the shares that the last flow followed.
    std::vector<double> settled_;
    /// By `BlockId`.
    std::vector<Rule> rules_;
    std::vector<bool> isReleased_;
    /// By `EdgeId`: the least share of a way out of a loop that would otherwise run away.
    std::vector<double> exitShares_;
    std::optional<std::uint64_t> knownEntries_;
    FractionalFlow balanced_;
    double entries_ = 0;
    /// From the known counts to today's.
    double scale_ = 1;
};

} // namespace

llvm::StringRef describe(Rule rule) {
    switch (rule) {
    case Rule::None:
        return "";
    case Rule::Static:
        return "its branch goes as the compiler's static estimate has it";
    case Rule::Expectation:
        return "its branch goes as its hint in the source has it";
    case Rule::Model:
        return "its branch goes as trained code like it did";
    case Rule::NewLoop:
        return "a new loop is taken to turn four times";
    case Rule::RareCallee:
        return "its branch calls a function no more often than training did";
    case Rule::ErrorPath:
        return "its branch passes an error on, which is taken to be rare";
    case Rule::SameResult:
        return "its branch agrees with a counted one that sets or tests the same result";
    case Rule::KnownCode:
        return "its branch goes so that the trained code behind it runs as it did";
    case Rule::NewPath:
        return "its branch leaves most to the trained code behind it, and enough to keep the new way from "
               "being cold";
    }
    llvm_unreachable("every rule is described");
}

double EstimatedFlow::estimatedShare() const {
    double estimated = 0;
    double total = 0;
    for (const auto [index, count] : llvm::enumerate(counts.edges)) {
        total += static_cast<double>(count);
        estimated += !estimatedEdges.empty() && estimatedEdges[index] ? static_cast<double>(count) : 0;
    }
    return total > 0 ? estimated / total : 0;
}

EstimatedFlow estimateFlow(const Function& function, const FlowEvidence& evidence) {
    return Estimator(function, evidence).estimate();
}

} // namespace pgolens
