#include "core/match/sample/CallOrder.h"

#include <llvm/ADT/DenseMap.h>

#include <algorithm>

namespace pgolens {

std::vector<const Function*> callersFirst(const Unit& unit) {
    llvm::DenseMap<Name, const Function*> unvisited;
    for (const Function& function : unit.functions)
        unvisited[function.name] = &function;
    std::vector<const Function*> order;
    std::vector<std::pair<const Function*, std::size_t>> path;
    const auto enter = [&](Name name) {
        if (const Function* function = unvisited.lookup(name)) {
            unvisited.erase(name);
            path.emplace_back(function, 0);
        }
    };
    for (const bool isLocal : {false, true})
        for (const Function& root : unit.functions) {
            if ((root.linkage == Linkage::Local) == isLocal)
                enter(root.name);
            while (!path.empty()) {
                auto& [function, nextSite] = path.back();
                if (nextSite < function->sites.size()) {
                    enter(function->sites[nextSite++].callee);
                } else {
                    order.push_back(function);
                    path.pop_back();
                }
            }
        }
    std::ranges::reverse(order);
    return order;
}

} // namespace pgolens
