#include "core/program/StoredOrder.h"

#include <algorithm>

namespace pgolens {

void forEachAsStored(const Job& job, std::size_t count,
                     llvm::function_ref<const Definition*(std::size_t)> codeOf,
                     llvm::function_ref<void(std::size_t)> body) {
    std::vector<std::pair<Definition::Place, std::size_t>> order(count);
    job.forEachRun(count, [&](std::size_t index) {
        const Definition* code = codeOf(index);
        order[index] = {code ? code->place() : Definition::Place(), index};
    });
    std::ranges::sort(order);
    // What is in memory has no neighbours, and one such step may be long.
    const std::size_t decoded = std::ranges::count(llvm::make_first_range(order), Definition::Place());
    job.forEach(decoded, [&](std::size_t step) { body(order[step].second); });
    job.forEachRun(count - decoded, [&](std::size_t step) { body(order[decoded + step].second); });
}

} // namespace pgolens
