#include "core/match/sample/CallOrder.h"

#include <llvm/ADT/DenseMap.h>

#include <algorithm>

namespace pgolens {

std::vector<const Definition*> callersFirst(const Unit& unit) {
    llvm::DenseMap<Name, const Definition*> unvisited;
    for (const std::shared_ptr<const Definition>& function : unit.functions.definitions())
        unvisited[function->summary().name] = function.get();
    struct Visit {
        const Definition* function;
        std::vector<CallLink> calls;
        std::size_t nextCall = 0;
    };
    std::vector<const Definition*> order;
    std::vector<Visit> path;
    const auto enter = [&](Name name) {
        if (const Definition* function = unvisited.lookup(name)) {
            unvisited.erase(name);
            path.push_back({function, function->links().calls});
        }
    };
    for (const bool isLocal : {false, true})
        for (const FunctionSummary& root : unit.functions.summaries()) {
            if ((root.linkage == Linkage::Local) == isLocal)
                enter(root.name);
            while (!path.empty()) {
                Visit& visit = path.back();
                if (visit.nextCall == visit.calls.size()) {
                    order.push_back(visit.function);
                    path.pop_back();
                } else if (const CallLink& call = visit.calls[visit.nextCall++];
                           call.kind == CallLink::Kind::Direct) {
                    enter(call.callee);
                }
            }
        }
    std::ranges::reverse(order);
    return order;
}

} // namespace pgolens
