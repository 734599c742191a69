#pragma once

#include "core/callgraph/CallGraph.h"
#include "views/shell/View.h"

namespace pgolens {

class Table;

/// The callers and the callees of the selected function, side by side.
class CallersPane : public View {
    Q_OBJECT
public:
    explicit CallersPane(Explorer& explorer);

protected:
    void refresh(Changes changes) override;

private:
    void showCalls(Table* table, bool callers);
    llvm::ArrayRef<std::uint32_t> edgesOf(bool callers) const;

    Table* callers_;
    Table* callees_;
    std::shared_ptr<const CallGraph> graph_;
    /// The function whose calls the tables show.
    FunctionId function_;
    Runner builder_;
};

} // namespace pgolens
