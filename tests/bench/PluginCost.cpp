#include "PluginCost.h"

#include "core/jobs/BuildEnvironment.h"
#include "core/support/Format.h"
#include "core/toolchain/clang/CommandLine.h"
#include "core/toolchain/clang/CompileDatabase.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>

#include <stdexcept>

namespace pgolens::bench {
namespace {

/// Enough to even out the differences between units, in a few minutes.
constexpr std::size_t sampledUnits = 20;
constexpr unsigned usualRuns = 3;
constexpr double mostCpuRatio = 1.10;

/// Spread evenly over the database.
std::vector<UnitSource> unitsToCompile(const Bench& bench) {
    Expected<Build> build = readCompileDatabase(bench.settings().database, {});
    if (!build)
        throw std::runtime_error(llvm::toString(build.takeError()));
    const std::size_t count = std::min(bench.scaled(sampledUnits), build->units.size());
    if (count == 0)
        throw std::runtime_error(build->failedUnits.front().error);
    std::vector<UnitSource> units;
    for (std::size_t index = 0; index < count; ++index)
        units.push_back(build->units[(2 * index + 1) * build->units.size() / (2 * count)]);
    return units;
}

Words trainingCommand(const UnitSource& unit, const std::string& object) {
    Words command = unit.command;
    std::erase(command, "-fpass-plugin=" + pluginPath());
    if (llvm::none_of(command, [](llvm::StringRef word) {
            return isAnyOf(word,
                           {"-fprofile-generate*", "-fprofile-instr-generate*", "-fcs-profile-generate*"});
        }))
        appendFlags(command, {"-fno-profile-use", "-fno-profile-sample-use", "-fprofile-generate"});
    appendFlags(command, {"-w", "-c", "-o", object, "-MD", "-MF", object + ".d"});
    return command;
}

struct Way {
    std::string label;
    /// Around the compile command.
    Words before;
    Words after;
    Cost total;
};

} // namespace

std::vector<Result> measurePlugin(const Bench& bench) {
    const std::string object = bench.file("unit.o");
    const std::vector<UnitSource> units = unitsToCompile(bench);
    const std::string work = "a training build of " + formatAmount(units.size(), "unit");
    std::array<Way, 3> ways = {{
        {"the same without"},
        {work + ", with the plugin", {}, {"-fpass-plugin=" + pluginPath()}},
        {work + ", with the launcher and the plugin",
         {installedPath("bin/pgolens"), "snapshot", "-j", "1", "--no-cache", "--kind", "instr", "--plugin",
          "--launch", "--"}},
    }};
    for (const UnitSource& unit : units) {
        std::array<Cost, 3> least;
        for (unsigned run = 0; run < bench.settings().runs.value_or(usualRuns); ++run)
            for (auto [way, best] : llvm::zip_equal(ways, least)) {
                Words command = trainingCommand(unit, object);
                appendFlags(command, way.after);
                command.insert(command.begin(), way.before.begin(), way.before.end());
                command.insert(command.begin(), {"env", "-C", unit.directory, "CCACHE_DISABLE=1"});
                std::ignore = llvm::sys::fs::remove(object + ".pgosnap");
                const Cost cost = bench.run(command);
                if (&way != &ways.front() && !llvm::sys::fs::exists(object + ".pgosnap"))
                    throw std::runtime_error(unit.path + " got no snapshot:\n" + bench.output());
                if (run == 0 || cost.cpu < best.cpu)
                    best = cost;
            }
        for (auto [way, best] : llvm::zip_equal(ways, least))
            way.total += best;
        if (bench.settings().isVerbose)
            llvm::errs() << llvm::formatv("{0,8:F3} {1,8:F3} {2,8:F3} s CPU  {3}\n", least[0].cpu,
                                          least[1].cpu, least[2].cpu, unit.path);
    }
    const Way& peer = ways.front();
    std::vector<Result> results;
    for (const Way& way : llvm::drop_begin(ways))
        results.push_back({way.label,
                           way.total,
                           peer.label,
                           peer.total,
                           {atMost(way.total.cpu / peer.total.cpu, mostCpuRatio, "x the CPU time")}});
    return results;
}

} // namespace pgolens::bench
