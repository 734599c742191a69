#include "views/flame/CallersPane.h"

#include "core/callgraph/FilteredProfile.h"
#include "core/diagram/Labels.h"
#include "core/support/Format.h"
#include "views/text/Text.h"
#include "views/widgets/Table.h"
#include "views/widgets/Widgets.h"

namespace pgolens {

CallersPane::CallersPane(Explorer& explorer)
    : View(explorer), callers_(new Table(explorer, tr("Callers"))),
      callees_(new Table(explorer, tr("Callees"))) {
    fill(body(), splitter("callers and callees", Qt::Horizontal, {{callers_, 1}, {callees_, 1}}));
    for (const bool callers : {true, false})
        connect(callers ? callers_ : callees_, &Table::rowActivated, this, [this, callers](std::size_t row) {
            const CallEdge& edge = graph_->edges[edgesOf(callers)[row]];
            const CallNode& node = (*graph_)[callers ? edge.from : edge.to];
            if (!node.function)
                return this->explorer().notify(tr("That function has no record of its own."));
            this->explorer().select(
                {.function = node.function,
                 .allocation = node.allocation ? node.allocation->contexts.front() : AllocationId()});
        });
}

void CallersPane::refresh(Changes changes) {
    if (changes & Change::Profile)
        graph_.reset();
    const auto show = [this] {
        function_ = explorer().selection().function;
        showCalls(callers_, true);
        showCalls(callees_, false);
    };
    if (changes & (Change::Match | Change::Exploration))
        builder_.run([profile = explorer().filtered()](
                         Job&) { return std::shared_ptr<const CallGraph>(profile, &profile->graph()); },
                     [this, show](std::shared_ptr<const CallGraph> graph) {
                         graph_ = std::move(graph);
                         show();
                     });
    if (!graph_ || function_ != explorer().selection().function)
        show();
}

llvm::ArrayRef<std::uint32_t> CallersPane::edgesOf(bool callers) const {
    if (!graph_ || function_.index() >= graph_->match->functions.size())
        return {};
    return callers ? graph_->shape.entering(function_.index()) : graph_->shape.leaving(function_.index());
}

void CallersPane::showCalls(Table* table, bool callers) {
    table->setEmptyText(!function_ ? tr("Select a function.")
                        : callers  ? tr("The profile shows no call to this function.")
                                   : tr("The profile shows no call from this function."));
    table->setCurrentRow(std::nullopt);
    if (!graph_)
        return table->clear();
    const llvm::ArrayRef<std::uint32_t> numbers = edgesOf(callers);
    const auto edge = [graph = graph_, numbers](std::size_t row) -> const CallEdge& {
        return graph->edges[numbers[row]];
    };
    const auto other = [graph = graph_, edge, callers](std::size_t row) -> const CallNode& {
        return (*graph)[callers ? edge(row).from : edge(row).to];
    };
    const auto share = [edge, total = graph_->scale.total](std::size_t row) {
        return shareOf(edge(row).weight, total);
    };
    Column weight =
        shareColumn(tr("Weight"), share)
            .explained(graph_->isExact()
                           ? tr("The share of the profile that is allocated through this call.")
                           : tr("The share of the profile that lies in and below the callee and is due to "
                                "this call, estimated from the counts of its callers."));
    weight.text = [edge, share, isEstimate = !graph_->isExact()](std::size_t row) {
        return edge(row).weight == 0 && edge(row).returning > 0 ? tr("recursion")
                                                                : toQt(markedPercent(share(row), isEstimate));
    };
    table->setRows(
        numbers.size(),
        {nameColumn(tr("Function"),
                    [other](std::size_t row) { return Symbol{other(row).name, other(row).guid}; })
             .withState([other](std::size_t row) { return other(row).state; }),
         textColumn(tr("Call"), [edge](std::size_t row) { return toQt(callKindName(edge(row).kind)); })
             .withState([edge](std::size_t row) { return edge(row).state; }),
         weightColumn(tr("Count"), ProfileKind::Instr, [edge](std::size_t row) { return edge(row).count; })
             .explained(tr("Calls, samples at the call, or allocations. It is 0 where that is not known.")),
         std::move(weight)});
}

} // namespace pgolens
