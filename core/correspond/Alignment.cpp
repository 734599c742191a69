#include "core/correspond/Alignment.h"

#include <algorithm>
#include <unordered_map>

namespace pgolens {
namespace {

/// How far from the diagonal two items may be, and still be aligned.
constexpr std::size_t bandRadius = 128;

} // namespace

double overlapOf(llvm::ArrayRef<std::uint32_t> left, llvm::ArrayRef<std::uint32_t> right) {
    if (left.empty() && right.empty())
        return 1;
    std::size_t shared = 0;
    for (std::size_t l = 0, r = 0; l < left.size() && r < right.size();) {
        const std::uint32_t least = std::min(left[l], right[r]);
        shared += left[l] == right[r] ? 1 : 0;
        l += left[l] == least ? 1 : 0;
        r += right[r] == least ? 1 : 0;
    }
    return 2.0 * static_cast<double>(shared) / static_cast<double>(left.size() + right.size());
}

std::vector<IndexPair> pairUniqueKeys(llvm::ArrayRef<std::uint64_t> before,
                                      llvm::ArrayRef<std::uint64_t> after) {
    struct Occurrences {
        std::uint32_t before = 0;
        std::uint32_t after = 0;
        std::uint32_t beforeIndex = 0;
    };
    std::unordered_map<std::uint64_t, Occurrences> keys(before.size());
    for (std::uint32_t index = 0; index < before.size(); ++index) {
        Occurrences& key = keys[before[index]];
        ++key.before;
        key.beforeIndex = index;
    }
    for (const std::uint64_t key : after)
        ++keys[key].after;
    std::vector<IndexPair> pairs;
    for (std::uint32_t index = 0; index < after.size(); ++index)
        if (const Occurrences& key = keys[after[index]];
            after[index] != 0 && key.before == 1 && key.after == 1)
            pairs.emplace_back(key.beforeIndex, index);
    return pairs;
}

std::vector<IndexPair> longestOrderedRun(llvm::ArrayRef<IndexPair> pairs) {
    std::vector<std::size_t> tails;
    std::vector<std::size_t> previous(pairs.size());
    for (std::size_t index = 0; index < pairs.size(); ++index) {
        const auto place = std::ranges::lower_bound(tails, pairs[index].first, {},
                                                    [&](std::size_t tail) { return pairs[tail].first; });
        previous[index] = place == tails.begin() ? index : *(place - 1);
        if (place == tails.end())
            tails.push_back(index);
        else
            *place = index;
    }
    std::vector<IndexPair> run(tails.size());
    std::size_t index = tails.empty() ? 0 : tails.back();
    for (std::size_t place = run.size(); place-- > 0; index = previous[index])
        run[place] = pairs[index];
    return run;
}

std::vector<IndexPair> alignSequences(std::size_t beforeSize, std::size_t afterSize,
                                      llvm::function_ref<double(std::uint32_t, std::uint32_t)> gain) {
    if (beforeSize == 0 || afterSize == 0)
        return {};
    struct Link {
        IndexPair pair;
        double total = 0;
        std::size_t previous = 0;
    };
    // Link 0 is the empty alignment. A Fenwick tree gives the best chain that ends before a column.
    std::vector<Link> links(1);
    std::vector<std::size_t> tree(afterSize + 1, 0);
    const auto bestBefore = [&](std::size_t column) {
        std::size_t best = 0;
        for (; column > 0; column &= column - 1)
            if (links[tree[column]].total > links[best].total)
                best = tree[column];
        return best;
    };
    for (std::uint32_t row = 0; row < beforeSize; ++row) {
        const std::size_t first = row * afterSize / beforeSize;
        const std::size_t last = (row + 1) * afterSize / beforeSize;
        // Columns run backwards, so that a chain never takes two pairs from one row.
        for (std::size_t column = std::min(afterSize, last + bandRadius);
             column-- > first - std::min(first, bandRadius);) {
            const double value = gain(row, static_cast<std::uint32_t>(column));
            if (value <= 0)
                continue;
            const std::size_t previous = bestBefore(column);
            const double total = links[previous].total + value;
            if (total <= links[bestBefore(column + 1)].total)
                continue;
            links.push_back({{row, static_cast<std::uint32_t>(column)}, total, previous});
            for (std::size_t node = column + 1; node <= afterSize; node += node & -node)
                if (total >= links[tree[node]].total)
                    tree[node] = links.size() - 1;
        }
    }
    std::vector<IndexPair> pairs;
    for (std::size_t link = bestBefore(afterSize); link != 0; link = links[link].previous)
        pairs.push_back(links[link].pair);
    std::ranges::reverse(pairs);
    return pairs;
}

} // namespace pgolens
