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

std::vector<Difference> differencesOf(std::shared_ptr<const Match> first,
                                      std::shared_ptr<const Match> second) {
    if (!second)
        return {};
    const std::optional<ProfileDiff> diff =
        llvm::expectedToOptional(compareProfiles(std::move(first), std::move(second)));
    if (!diff)
        return {};
    std::vector<Difference> differences(diff->before->functions.size());
    for (auto [difference, function] : llvm::zip(differences, diff->before->functions))
        if (const FunctionChange* change = diff->find(function->guid)) {
            // The records of one name divide its shares.
            const double part =
                change->before.weight == 0 ? 1 : shareOf(function->weights.total(), change->before.weight);
            difference = {change->before.share * part, change->after.share * part};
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
