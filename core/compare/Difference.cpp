#include "core/compare/Difference.h"

#include "core/compare/ProfileDiff.h"
#include "core/support/Format.h"

#include <cmath>

namespace pgolens {

double Difference::level() const {
    if (first == 0 || second == 0)
        return (second > 0) - (first > 0);
    return std::clamp(std::log2(second / first) / 2, -1.0, 1.0);
}

std::string Difference::text() const {
    return formatPercent(first) + " → " + formatPercent(second);
}

std::vector<Difference> differencesOf(const Match& first, const Match& second,
                                      const std::unordered_map<Guid, Guid>& newNames) {
    if (llvm::errorToBool(checkComparable(*first.profile, first.kind, *second.profile, second.kind)))
        return {};
    struct Both {
        Weights before;
        Weights after;
    };
    std::unordered_map<Guid, Both> weights;
    for (const std::shared_ptr<const FunctionMatch>& function : second.functions)
        weights[function->guid].after += function->weights;
    const auto weightsOf = [&](Guid guid) -> Both& {
        const auto renamed = newNames.find(guid);
        return weights[renamed != newNames.end() && weights[guid].after.total() == 0 ? renamed->second
                                                                                     : guid];
    };
    for (const std::shared_ptr<const FunctionMatch>& function : first.functions)
        weightsOf(function->guid).before += function->weights;

    std::vector<Difference> differences;
    differences.reserve(first.functions.size());
    for (const std::shared_ptr<const FunctionMatch>& function : first.functions) {
        const Both& all = weightsOf(function->guid);
        // The records of one name divide its share.
        const double part =
            all.before.total() == 0 ? 1 : shareOf(function->weights.total(), all.before.total());
        differences.push_back({shareOf(function->weights.total(), first.weights.total()),
                               shareOf(all.after.total(), second.weights.total()) * part});
    }
    return differences;
}

std::vector<FunctionId> mostChanged(llvm::ArrayRef<Difference> differences, std::size_t limit) {
    const auto changeOf = [&](FunctionId id) {
        return std::abs(differences[id.index()].second - differences[id.index()].first);
    };
    std::vector<FunctionId> functions;
    for (std::size_t index = 0; index < differences.size(); ++index)
        if (changeOf(FunctionId(index)) >= 0.01)
            functions.emplace_back(index);
    std::ranges::sort(functions, {}, [&](FunctionId id) { return std::pair(-changeOf(id), id); });
    functions.resize(std::min(functions.size(), limit));
    return functions;
}

} // namespace pgolens
