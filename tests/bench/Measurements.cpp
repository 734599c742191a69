#include "Measurements.h"

#include "DatabaseCost.h"
#include "IrText.h"
#include "PluginCost.h"
#include "core/support/Format.h"
#include "score/WorkFolder.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>

#include <stdexcept>

namespace pgolens::bench {
namespace {

namespace fs = llvm::sys::fs;

using Results = std::vector<Result>;

constexpr std::size_t largeProgram = 200'000;
constexpr std::size_t hugeProfile = 1'000'000;

/// Finds the number that `opt` gives the loader, and returns the command that stops before it.
Words optUpToLoader(const Bench& bench, const std::string& unit, const std::string& profile) {
    Words command = {"opt-22",
                     "-O2",
                     "-pgo-kind=pgo-instr-use-pipeline",
                     "-profile-file=" + profile,
                     "-disable-output",
                     unit,
                     "-opt-bisect-limit=-1"};
    bench.run(command);
    const std::string log = bench.output();
    const llvm::StringRef before = llvm::StringRef(log).split(") pgo-instr-use").first;
    unsigned number = 0;
    if (before.rsplit('(').second.getAsInteger(10, number))
        throw std::runtime_error("opt did not run the loader on " + unit);
    command.back() = "-opt-bisect-limit=" + std::to_string(number - 1);
    // Naming each skipped pass would slow the peer down.
    command.emplace_back("-opt-bisect-verbose=false");
    return command;
}

Result withSpeedUp(Result result, double target) {
    result.figures.push_back(atLeast(1 / result.timeRatio(), target, "x as fast"));
    return result;
}

bool hasCorpus(const Bench& bench) {
    const bool exists = fs::exists(bench.settings().corpus);
    if (!exists)
        llvm::errs() << "skipped: there is no corpus in " << bench.settings().corpus << '\n';
    return exists;
}

Results measureCorpus(const Bench& bench, bool isCached, double target) {
    if (!hasCorpus(bench))
        return {};
    Results results;
    for (const std::string name : {"boost", "duktape"}) {
        const std::string code = joinPath(bench.settings().corpus, name + "/new/ir");
        const std::string profile = joinPath(bench.settings().corpus, name + "/old/instr.profdata");
        std::vector<Words> peers;
        std::error_code failure;
        for (fs::directory_iterator unit(code, failure), end; unit != end; unit.increment(failure))
            peers.push_back(optUpToLoader(bench, unit->path(), profile));
        const auto runPeers = [&] {
            Cost sum;
            for (const Words& command : peers)
                sum += bench.run(command);
            return sum;
        };
        const auto runReport = [&] {
            if (!isCached)
                bench.clearCache();
            return bench.run({"pgolens", "report", code, "-p", profile, "-j", "2"});
        };
        if (isCached)
            runReport();
        results.push_back(withSpeedUp(
            bench.compare({"`report` on " + name, runReport}, {"`opt` up to the loader", runPeers}), target));
    }
    return results;
}

Results measureOneUnitChanged(const Bench& bench) {
    const std::size_t units = bench.scaled(1000);
    const std::string folder = bench.generate("ir", units * functionsPerIrUnit);
    const std::string unit = joinPath(folder, "ir/unit0.ll");
    const std::string edited = joinPath(folder, "edited.ll");
    const Words report = {
        "pgolens", "report", joinPath(folder, "ir"), "-p", joinPath(folder, "profile.profdata"), "-j", "2"};
    const auto runFirst = [&] {
        bench.clearCache();
        return bench.run(report);
    };
    const auto runAfterChange = [&] {
        for (const auto& [from, to] :
             {std::pair(unit, edited + ".old"), {edited, unit}, {edited + ".old", edited}})
            if (const std::error_code failure = fs::rename(from, to))
                throw std::system_error(failure, from);
        return bench.run(report);
    };
    return {withSpeedUp(
        bench.compare({"`report`, one of " + formatAmount(units, "unit") + " changed", runAfterChange},
                      {"its first run", runFirst}),
        20)};
}

Contender commandOf(const Bench& bench, std::string label, Words command) {
    return {std::move(label), [&bench, command = std::move(command)] { return bench.run(command); }};
}

Results withSpeedAndMemory(const Result& costs, double speed, double memory) {
    Result result = withSpeedUp(costs, speed);
    result.figures.push_back(atMost(result.memoryRatio(), memory, "x the memory"));
    return {result};
}

Results measureOpen(const Bench& bench) {
    const std::size_t size = bench.scaled(hugeProfile);
    const std::string profile = joinPath(bench.generate("profiles", size), "0.profdata");
    return withSpeedAndMemory(bench.compare(commandOf(bench, "top ten of " + formatAmount(size, "function"),
                                                      {"pgolens", "report", "-p", profile, "--top", "10"}),
                                            commandOf(bench, "`llvm-profdata show`",
                                                      {"llvm-profdata-22", "show", "--topn=10", profile})),
                              1.5, 2);
}

Results measureMerge(const Bench& bench) {
    const std::size_t size = bench.scaled(hugeProfile);
    const std::string folder = bench.generate("profiles", size);
    const auto merge = [&](std::string label, const std::string& program) {
        return commandOf(bench, std::move(label),
                         {program, "merge", joinPath(folder, "0.profdata"), joinPath(folder, "1.profdata"),
                          "-o", bench.file(program + ".merged")});
    };
    return withSpeedAndMemory(
        bench.compare(merge("`merge`, twice " + formatAmount(size, "function"), "pgolens"),
                      merge("`llvm-profdata merge`", "llvm-profdata-22")),
        1, 1.5);
}

/// `command` with the code, profile and baseline of generated revisions.
Words withRevisions(Words command, const std::string& folder) {
    command.insert(command.end(), {joinPath(folder, "new.pgosnap"), "-p", joinPath(folder, "old.profdata"),
                                   "--baseline", joinPath(folder, "old.pgosnap")});
    return command;
}

/// Compares the repair of ten times `size` things with that of `size`, for each kind of profile.
Results measureGrowth(const Bench& bench, std::size_t size, llvm::StringRef thing,
                      llvm::function_ref<std::string(const std::string& what, std::size_t size)> generate) {
    const Words repair = {"pgolens", "repair", "-o", bench.file("repaired")};
    Results results;
    for (const auto& [what, kind] :
         {std::pair<std::string, std::string>("revisions", "counters"), {"sampled-revisions", "samples"}})
        results.push_back(bench.compare(
            commandOf(bench, "`repair` of " + kind + ", " + formatAmount(10 * size, thing),
                      withRevisions(repair, generate(what, 10 * size))),
            commandOf(bench, formatAmount(size, thing), withRevisions(repair, generate(what, size)))));
    return results;
}

Results measureManyFunctions(const Bench& bench) {
    Results results =
        measureGrowth(bench, bench.scaled(largeProgram / 10), "function",
                      [&](const std::string& what, std::size_t size) { return bench.generate(what, size); });
    for (Result& result : results)
        result.figures = {atMost(result.timeRatio(), 12, "x the time"),
                          atMost(result.memoryRatio(), 12, "x the memory"),
                          atMost(shareOf(result.cost.memory, 1 << 30), 2, " GiB")};
    return results;
}

Results measureManyUnits(const Bench& bench) {
    if (!hasCorpus(bench))
        return {};
    const auto repair = [&](const std::string& label, std::size_t units) {
        const std::string folder = bench.file("copies-" + llvm::Twine(units));
        bench.run({"pgolens-bench", "copy", joinPath(bench.settings().corpus, "boost"), folder, "--size",
                   std::to_string(units)});
        return commandOf(bench, label + formatAmount(units, "unit"),
                         withRevisions({"pgolens", "repair", "-o", bench.file("repaired")}, folder));
    };
    const std::size_t units = bench.scaled(3000);
    Result result = bench.compare(repair("`repair` of Boost's copies, ", 10 * units), repair("", units));
    result.figures = {atMost(result.timeRatio(), 12, "x the time"),
                      atMost(shareOf(result.cost.memory, 1 << 30), 8, " GiB")};
    return {result};
}

Results measureManyBlocks(const Bench& bench) {
    constexpr std::size_t callees = 100;
    Results results =
        measureGrowth(bench, bench.scaled(2000), "block", [&](const std::string& what, std::size_t size) {
            return bench.generate(what, callees, size);
        });
    for (Result& result : results)
        result.figures = {atMost(result.timeRatio(), 20, "x the time")};
    return results;
}

/// A loop around a switch. The new revision has a new case after every twentieth.
std::string interpreterSource(std::size_t cases, Revision revision) {
    std::string source = "volatile long sum;\nvoid add(int k) { sum += k; }\nint main() {\n"
                         "for (int x = 0; x < " +
                         std::to_string(cases) +
                         "; x++)\n"
                         "for (int k = 0; k <= x % 50; k++)\nswitch (x) {\n";
    for (std::size_t value = 0; value < cases; ++value) {
        source += llvm::formatv("case {0}: if (k % 3) add({0}); break;\n", value);
        if (revision == Revision::New && value % 20 == 0)
            source += llvm::formatv("case {0}: sum++; break;\n", value + cases);
    }
    return source + "}\n}\n";
}

/// Trains the old interpreter, and saves both revisions under the names that generated ones have.
std::string prepareInterpreter(const Bench& bench, std::size_t cases) {
    const std::string folder = bench.file("interpreter-" + llvm::Twine(cases));
    const std::string source = joinPath(folder, "interpreter.c");
    const std::string ir = joinPath(folder, "interpreter.bc");
    const std::string program = joinPath(folder, "interpreter");
    if (const std::error_code failure = fs::create_directories(folder))
        throw std::system_error(failure, folder);
    for (const auto& [revision, name] :
         {std::pair(Revision::New, "new.pgosnap"), {Revision::Old, "old.pgosnap"}}) {
        orThrow(writeFile(source, interpreterSource(cases, revision)));
        bench.run({"clang-22", "-O0", "-gline-tables-only", "-c", "-emit-llvm", "-Xclang",
                   "-disable-llvm-passes", source, "-o", ir});
        bench.run({"pgolens", "snapshot", ir, "-O", "0", "--kind", "instr", "-o", joinPath(folder, name)});
    }
    bench.run({"clang-22", "-O0", "-fprofile-generate", source, "-o", program});
    bench.run({"env", "LLVM_PROFILE_FILE=" + program + ".profraw", program});
    bench.run({"llvm-profdata-22", "merge", program + ".profraw", "-o", joinPath(folder, "old.profdata")});
    return folder;
}

Results measureInterpreter(const Bench& bench) {
    const auto repair = [&](const std::string& label, std::size_t cases) {
        return commandOf(bench, label + formatAmount(cases, "case"),
                         withRevisions({"pgolens", "repair", "-o", bench.file("repaired")},
                                       prepareInterpreter(bench, cases)));
    };
    const std::size_t cases = bench.scaled(250);
    Result result =
        bench.compare(repair("`repair` of an interpreter's loop, ", 10 * cases), repair("", cases));
    result.figures = {atMost(result.timeRatio(), 20, "x the time")};
    return {result};
}

Results measureWindow(const Bench& bench) {
    const std::size_t size = bench.scaled(largeProgram);
    bench.run(withRevisions({"pgolens-window-bench"}, bench.generate("revisions", size)));
    const std::string output = bench.output();
    if (bench.settings().isVerbose)
        llvm::errs() << output;
    std::optional<std::pair<double, llvm::StringRef>> longest;
    for (const llvm::StringRef line : llvm::split(output, '\n')) {
        const auto [action, stall] = line.split('\t');
        if (double milliseconds = 0; !stall.empty() && !stall.getAsDouble(milliseconds))
            longest = std::max(longest, std::optional(std::pair(milliseconds, action)));
    }
    if (!longest)
        throw std::runtime_error("the window's driver measured nothing:\n" + output);
    return {{.work = "the window at " + formatAmount(size, "function"),
             .figures = {atMost(longest->first, 100,
                                " ms at the longest stall, in “" + longest->second.str() + "”")}}};
}

} // namespace

llvm::ArrayRef<Measurement> measurements() {
    static constexpr std::array<Measurement, 13> all = {{
        {"first", [](const Bench& bench) { return measureCorpus(bench, false, 1.5); }},
        {"cached", [](const Bench& bench) { return measureCorpus(bench, true, 20); }},
        {"changed", measureOneUnitChanged},
        {"open", measureOpen},
        {"merge", measureMerge},
        {"functions", measureManyFunctions},
        {"units", measureManyUnits},
        {"blocks", measureManyBlocks},
        {"interpreter", measureInterpreter},
        {"plugin", measurePlugin},
        {"snapshot", measureSnapshot},
        {"edit", measureEdit},
        {"window", measureWindow},
    }};
    return all;
}

} // namespace pgolens::bench
