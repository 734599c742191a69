#include "DatabaseCost.h"

#include "Database.h"
#include "Generate.h"
#include "core/load/CodeLoader.h"
#include "core/match/instr/FlowCounts.h"
#include "core/support/Format.h"
#include "core/toolchain/clang/CommandLine.h"
#include "score/WorkFolder.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>

#include <cmath>
#include <stdexcept>

namespace pgolens::bench {
namespace {

namespace fs = llvm::sys::fs;

/// Enough to even out the differences between units, in a few minutes.
constexpr std::size_t sampledUnits = 20;
constexpr double mostSnapshotRatio = 1.15;
constexpr std::size_t unitsAroundEdit = 1000;
constexpr double mostEditRatio = 2;

std::vector<UnitSource> trainingUnits(const Bench& bench, std::size_t most) {
    std::vector<UnitSource> units = unitsOfDatabase(bench, most);
    for (UnitSource& unit : units)
        unit.command = trainingCommand(unit, bench.file("unit.o"));
    return units;
}

Words frontEndCommand(const UnitSource& unit) {
    Words command = unit.command;
    appendFlags(command, {"-emit-llvm", "-Xclang", "-disable-llvm-passes"});
    return command;
}

/// Of the C++ files, if there are any, the one of middle size.
UnitSource& usualUnit(std::vector<UnitSource>& units) {
    std::vector<std::pair<std::uint64_t, UnitSource*>> bySize;
    const auto isC = [](const UnitSource& unit) { return unit.path.ends_with(".c"); };
    const bool areAllC = llvm::all_of(units, isC);
    for (UnitSource& unit : units)
        if (std::uint64_t size = 0; (areAllC || !isC(unit)) && !fs::file_size(unit.path, size))
            bySize.emplace_back(size, &unit);
    if (bySize.empty())
        throw std::runtime_error("the database's source files are not there");
    llvm::sort(bySize);
    return *bySize[bySize.size() / 2].second;
}

/// Makes the unit compile `copy`, so that the checkout stays as it is. Returns the source's text.
std::string redirect(UnitSource& unit, const std::string& copy) {
    std::string text = orThrow(readFile(unit.path))->getBuffer().str();
    orThrow(writeFile(copy, text));
    for (std::string& word : unit.command)
        if (fs::equivalent(absolutePath(word, unit.directory), unit.path))
            word = copy;
    appendFlags(unit.command, {"-iquote", llvm::sys::path::parent_path(unit.path).str()});
    unit.path = copy;
    return text;
}

InstrRecord estimatedRecord(const Function& function, const InstrProfile& profile) {
    // As in real programs, most functions never run, and the others' counts are far apart.
    constexpr Guid functionsForEachRun = 3;
    constexpr Guid orders = 7;
    const Guid guid = function.key.guid();
    const double entries = guid % functionsForEachRun == 0 ? std::pow(10, guid % orders) : 0;
    const auto countOf = [entries](double frequency) {
        constexpr double mostRuns = 1000;
        return static_cast<std::uint64_t>(entries * std::min(frequency, mostRuns));
    };
    FlowCounts counts = {.selects = std::vector<std::uint64_t>(function.selects.size())};
    for (const Block& block : function.blocks)
        counts.blocks.push_back(countOf(block.frequency));
    for (const Edge& edge : function.edges)
        counts.edges.push_back(countOf(edge.from ? function[edge.from].frequency * edge.probability : 1));
    InstrRecord record = {
        .key = function.key, .hash = function.hash, .counters = gatherCounters(function, profile, counts)};
    const RecordShape shape = recordShapeOf(function);
    record.valueSites[0].resize(shape.sitesOf(SiteKind::IndirectCall));
    record.valueSites[1].resize(shape.sitesOf(SiteKind::MemOp));
    return record;
}

} // namespace

std::vector<Result> measureSnapshot(const Bench& bench) {
    std::vector<UnitSource> units = trainingUnits(bench, bench.scaled(sampledUnits));
    std::erase_if(units,
                  [&](const UnitSource& unit) { return !tryBeside(bench, unit, frontEndCommand(unit)); });
    const std::string database = bench.file("sampled.json");
    writeDatabase(units, database);
    const auto runSnapshot = [&] {
        bench.clearCache();
        return bench.run({"pgolens", "snapshot", database, "--kind", "instr", "-j", "1", "-o",
                          bench.file("sampled.pgosnap")});
    };
    const auto runFrontEnds = [&] {
        Cost sum;
        for (const UnitSource& unit : units)
            sum += runBeside(bench, unit, frontEndCommand(unit));
        return sum;
    };
    Result result = bench.compare({"`snapshot` of " + formatAmount(units.size(), "unit"), runSnapshot},
                                  {"their front ends alone", runFrontEnds});
    result.figures = {atMost(result.cost.cpu / result.peerCost.cpu, mostSnapshotRatio, "x the CPU time")};
    return {result};
}

std::vector<Result> measureEdit(const Bench& bench) {
    if (!bench.settings().cache.empty())
        ::setenv("XDG_CACHE_HOME", bench.settings().cache.c_str(), /*replace=*/1);
    const llvm::scope_exit restore([&] { ::setenv("XDG_CACHE_HOME", bench.file("cache").c_str(), 1); });

    // The commands stay as they are, so that a cache of this database serves.
    std::vector<UnitSource> units = unitsOfDatabase(bench, bench.scaled(unitsAroundEdit));
    UnitSource& edited = usualUnit(units);
    const std::string text = redirect(edited, bench.file(llvm::sys::path::filename(edited.path)));
    const std::string database = bench.file("edited.json");
    const std::string baseline = bench.file("trained.pgosnap");
    const std::string profile = bench.file("trained.profdata");
    writeDatabase(units, database);
    bench.run({"pgolens-bench", "estimate", database, baseline, profile});

    const Words repair = {
        "pgolens", "repair", database, "-p", profile, "--baseline", baseline, "-o", bench.file("repaired")};
    int edits = 0;
    const auto runRepair = [&] {
        // Every line moves, and there is a new function.
        orThrow(
            writeFile(edited.path, llvm::formatv("\n{0}\n__attribute__((used)) static int added{1}(int x) "
                                                 "{{ return x > 9 ? added{1}(x / 2) * x : 1; }\n",
                                                 text, ++edits)
                                       .str()));
        return bench.run(repair);
    };
    Words compile = edited.command;
    appendFlags(compile, {"-w", "-c", "-o", bench.file("unit.o"), "-MD", "-MF", bench.file("unit.d")});
    Result result =
        bench.compare({"`repair`, one of " + formatAmount(units.size(), "unit") + " changed", runRepair},
                      {"compiling " + llvm::sys::path::filename(edited.path).str(),
                       [&] { return runBeside(bench, edited, compile); }});
    result.figures = {atMost(result.timeRatio(), mostEditRatio, "x the time")};
    return {result};
}

Error estimateTraining(const std::string& database, const std::string& snapshot, const std::string& profile) {
    Expected<CodeList> code = listCode({database}, {});
    if (!code)
        return code.takeError();
    Job job;
    std::shared_ptr<const Program> program;
    if (Error error = loadProgram(*code, Stage::Instr, {}, job).moveInto(program))
        return error;
    if (!program->failedUnits().empty())
        return problem(program->failedUnits().front().error);
    std::vector<InstrRecord> records;
    llvm::DenseSet<std::pair<Name, std::uint64_t>> seen;
    const InstrProfile flags;
    for (const FunctionRef function : program->distinct())
        if (function->takesProfile && function->linkage != Linkage::AvailableExternally &&
            seen.insert({function->key, function->hash}).second)
            records.push_back(estimatedRecord(*function, flags));
    if (Error error = saveRecords(std::move(records), profile))
        return error;
    return saveSnapshot({program}, {}, snapshot);
}

} // namespace pgolens::bench
