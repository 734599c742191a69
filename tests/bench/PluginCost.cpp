#include "PluginCost.h"

#include "Database.h"
#include "core/jobs/BuildEnvironment.h"
#include "core/support/Format.h"
#include "core/toolchain/clang/CommandLine.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>

#include <stdexcept>

namespace pgolens::bench {
namespace {

/// Enough to even out the differences between units, in a few minutes.
constexpr std::size_t sampledUnits = 20;
constexpr unsigned usualRuns = 3;
constexpr double mostCpuRatio = 1.10;

/// Words to put around a compile command.
struct Way {
    Words before;
    Words after;
};

Cost compile(const Bench& bench, const UnitSource& unit, const Way& way) {
    const std::string object = bench.file("unit.o");
    Words command = trainingCommand(unit, object);
    appendFlags(command, way.after);
    command.insert(command.begin(), way.before.begin(), way.before.end());
    std::ignore = llvm::sys::fs::remove(object + ".pgosnap");
    const Cost cost = runBeside(bench, unit, command);
    if ((!way.before.empty() || !way.after.empty()) && !llvm::sys::fs::exists(object + ".pgosnap"))
        throw std::runtime_error(unit.path + " got no snapshot:\n" + bench.output());
    return cost;
}

/// Without the plugin, with it, and with the launcher too.
using Costs = std::array<Cost, 3>;

/// Nothing for a unit that does not compile by itself, as when a header that it needs has not been built.
std::optional<Costs> leastCostsOf(const Bench& bench, const UnitSource& unit) {
    const std::array<Way, 3> ways = {
        {{},
         {.after = {"-fpass-plugin=" + pluginPath()}},
         {.before = {installedPath("bin/pgolens"), "snapshot", "-j", "1", "--no-cache", "--kind", "instr",
                     "--plugin", "--launch", "--"}}}};
    const std::optional<Cost> plain = tryBeside(bench, unit, trainingCommand(unit, bench.file("unit.o")));
    if (!plain)
        return std::nullopt;
    Costs least = {*plain};
    // The ways take turns, so that a busy spell of the machine meets them all.
    for (std::size_t turn = 1; turn < ways.size() * bench.settings().runs.value_or(usualRuns); ++turn) {
        const Cost cost = compile(bench, unit, ways[turn % ways.size()]);
        if (Cost& best = least[turn % ways.size()]; turn < ways.size() || cost.cpu < best.cpu)
            best = cost;
    }
    if (bench.settings().isVerbose)
        llvm::errs() << llvm::formatv("{0,8:F3} {1,8:F3} {2,8:F3} s CPU  {3}\n", least[0].cpu, least[1].cpu,
                                      least[2].cpu, unit.path);
    return least;
}

} // namespace

std::vector<Result> measurePlugin(const Bench& bench) {
    Costs totals;
    std::size_t count = 0;
    for (const UnitSource& unit : unitsOfDatabase(bench, bench.scaled(sampledUnits)))
        if (const std::optional<Costs> costs = leastCostsOf(bench, unit)) {
            ++count;
            for (auto [total, cost] : llvm::zip_equal(totals, *costs))
                total += cost;
        }
    if (count == 0)
        throw std::runtime_error("none of the chosen units of " + bench.settings().database + " compiles");
    const auto resultOf = [&](const std::string& way, const Cost& cost) -> Result {
        return {"a training build of " + formatAmount(count, "unit") + ", with " + way,
                cost,
                "the same without",
                totals[0],
                {atMost(cost.cpu / totals[0].cpu, mostCpuRatio, "x the CPU time")}};
    };
    return {resultOf("the plugin", totals[1]), resultOf("the launcher and the plugin", totals[2])};
}

} // namespace pgolens::bench
