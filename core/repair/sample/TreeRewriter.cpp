#include "core/repair/sample/TreeRewriter.h"

#include "core/profile/SampleSum.h"
#include "core/repair/sample/BodySamples.h"
#include "core/repair/sample/NewCalls.h"
#include "core/repair/sample/Tidy.h"

namespace pgolens {
namespace {

/// Of LLVM's context attributes: the instance was inlined, and the pre-inliner wants it inlined.
constexpr std::uint32_t wasInlined = 1;
constexpr std::uint32_t shouldBeInlined = 2;
/// Marks, until its body is estimated, a record that stands for a new function between a caller and its
/// callee.
constexpr std::uint32_t isNewLayer = 1U << 31;

class TreeRewriter {
public:
    TreeRewriter(const SampleMoves& moves, const SamplePlan& plan)
        : moves_(moves), profile_(moves.profile()), plan_(plan) {}

    SampleRecord rewriteTop(const SampleRecord& record) const {
        std::vector<ContextFrame> callers;
        const Outline* function = rewriteContext(record, callers);
        SampleRecord result = rewrite(record, function);
        result.callers = std::move(callers);
        return result;
    }

private:
    const SampleStep& stepOf(Symbol symbol) const { return plan_.at(symbol.guid); }

    /// Today's function for a name; null where the name stays as it is.
    const Outline* todayOf(Symbol symbol) const {
        const SampleStep& step = stepOf(symbol);
        return step.isHeldBack ? nullptr : step.after;
    }

    Symbol nameOf(Symbol old, const Outline* today) const {
        return !today || today->guid == old.guid ? old : moves_.symbolFor(*today);
    }

    /// Null where the samples stay where they are.
    const SampleMove* moveOf(Symbol old, const Outline* today) const {
        if (!today || !today->definition())
            return nullptr;
        const SampleMove* move =
            today == stepOf(old).after ? stepOf(old).move : &moves_.moveOnto(old, *today, {});
        return move && !move->keepsLocations ? move : nullptr;
    }

    /// The calls by which a function under `move` now reaches `callee`; none if it no longer does.
    std::vector<Hop> wayTo(Symbol callee, const SampleMove* move, std::optional<SampleLocation> from) const {
        const Outline* today = todayOf(callee);
        const Guid guid = today ? today->guid : SampleMoves::outlineOf(callee);
        if (!move || stepOf(callee).isHeldBack)
            return from ? std::vector<Hop>{{*from, guid}} : std::vector<Hop>();
        return moves_.router().route(move->calls,
                                     from ? std::optional(loadedLocation(*from, profile_)) : std::nullopt,
                                     SampleMoves::outlineOf(callee), guid);
    }

    const Outline* endOf(llvm::ArrayRef<Hop> way, Symbol callee) const {
        return stepOf(callee).isHeldBack ? nullptr : moves_.revisions().after().find(way.back().callee);
    }

    /// Fills in today's `callers` of a record, and returns today's function at their end.
    const Outline* rewriteContext(const SampleRecord& record, std::vector<ContextFrame>& callers) const {
        Symbol caller = record.callers.empty() ? record.function : record.callers.front().function;
        const Outline* today = todayOf(caller);
        bool isDirect = true;
        for (const auto [index, frame] : llvm::enumerate(record.callers)) {
            const bool isLast = index + 1 == record.callers.size();
            const Symbol callee = isLast ? record.function : record.callers[index + 1].function;
            const std::vector<Hop> way =
                wayTo(callee, moveOf(caller, today), isDirect ? std::optional(frame.callSite) : std::nullopt);
            isDirect = !way.empty();
            if (way.empty() && isLast) {
                // Without its callers, a context still describes its function.
                callers.clear();
                return todayOf(callee);
            }
            if (way.empty())
                continue;
            for (const auto [step, hop] : llvm::enumerate(way))
                callers.push_back({step == 0 ? nameOf(caller, today) : layerName(way[step - 1]), hop.place});
            caller = callee;
            today = endOf(way, callee);
        }
        return today;
    }

    Symbol layerName(const Hop& hop) const {
        return moves_.symbolFor(*moves_.revisions().after().find(hop.callee));
    }

    SampleRecord rewrite(const SampleRecord& record, const Outline* today) const {
        const SampleMove* move = moveOf(record.function, today);
        SampleRecord result = withoutSamples(record);
        result.function = nameOf(record.function, today);
        result.total = record.total;
        result.head = record.head;
        result.attributes = record.attributes;
        result.checksum = profile_.isProbeBased && move ? move->after->hash : record.checksum;
        if (move)
            result.body = moves_.bodyOf(record, *move);
        else
            for (const BodySample& sample : record.body)
                result.body.push_back({sample.location, sample.count});
        for (const VTableSample& sample : record.vtables)
            if (const std::optional<SampleLocation> landing =
                    move ? move->landingOf(sample.location) : sample.location)
                result.vtables.push_back({*landing, sample.vtables});
        placeCalls(result, move, record, /*isDirect=*/true);
        tidy(result);
        completeLayers(result);
        if (move)
            describeNewCalls(result, *move, moves_);
        return result;
    }

    /// Puts the calls and inlinees of `old` into `into`. Unless `isDirect`, `old` is a layer that is gone.
    void placeCalls(SampleRecord& into, const SampleMove* move, const SampleRecord& old,
                    bool isDirect) const {
        for (const BodySample& sample : old.body)
            for (const SymbolCount& target : sample.targets) {
                const std::vector<Hop> way =
                    wayTo(target.symbol, move, isDirect ? std::optional(sample.location) : std::nullopt);
                if (way.empty())
                    continue;
                SampleRecord& caller =
                    addLayers(into, way, sample.count, profile_.isPreInlined ? shouldBeInlined : 0);
                caller.body.push_back({way.back().place,
                                       sample.count,
                                       {{nameOf(target.symbol, endOf(way, target.symbol)), target.count}}});
            }
        for (const SampleRecord& inlinee : old.inlinees) {
            const std::vector<Hop> way =
                wayTo(inlinee.function, move, isDirect ? std::optional(inlinee.callSite) : std::nullopt);
            if (way.empty()) {
                placeCalls(into, move, inlinee, /*isDirect=*/false);
                continue;
            }
            SampleRecord child = rewrite(inlinee, endOf(way, inlinee.function));
            child.callSite = way.back().place;
            addLayers(into, way, child.total, child.attributes & (wasInlined | shouldBeInlined))
                .inlinees.push_back(std::move(child));
        }
    }

    /// Adds a record for each function that `way` leads through, and returns the one that makes the last
    /// call.
    SampleRecord& addLayers(SampleRecord& into, llvm::ArrayRef<Hop> way, std::uint64_t total,
                            std::uint32_t attributes) const {
        SampleRecord* caller = &into;
        for (const Hop& hop : way.drop_back()) {
            const std::uint64_t checksum =
                profile_.isProbeBased ? moves_.revisions().after().find(hop.callee)->hash : 0;
            caller = &caller->inlinees.emplace_back(SampleRecord{.function = layerName(hop),
                                                                 .callSite = hop.place,
                                                                 .total = total,
                                                                 .checksum = checksum,
                                                                 .attributes = attributes | isNewLayer});
        }
        return *caller;
    }

    void completeLayers(SampleRecord& record) const {
        for (SampleRecord& layer : record.inlinees) {
            if ((layer.attributes & isNewLayer) == 0)
                continue;
            layer.attributes &= ~isNewLayer;
            const std::uint64_t before = layer.total;
            completeLayers(layer);
            if (const Outline* function = moves_.revisions().after().find(layer.function.guid);
                function && function->definition())
                layer.total =
                    llvm::SaturatingAdd(layer.total, completeBody(layer, *function->host, profile_));
            record.total = llvm::SaturatingAdd(record.total, layer.total - before);
        }
    }

    const SampleMoves& moves_;
    const SampleProfile& profile_;
    const SamplePlan& plan_;
};

} // namespace

std::optional<std::vector<SampleRecord>> rewriteRecords(const SampleMoves& moves, const SamplePlan& plan,
                                                        llvm::ArrayRef<const SampleRecord*> old,
                                                        const Job& job) {
    const TreeRewriter rewriter(moves, plan);
    std::vector<SampleRecord> records(old.size());
    job.forEach(old.size(), [&](std::size_t index) { records[index] = rewriter.rewriteTop(*old[index]); });
    if (llvm::equal(records, llvm::make_pointee_range(old)))
        return std::nullopt;
    tidy(records);
    return records;
}

} // namespace pgolens
