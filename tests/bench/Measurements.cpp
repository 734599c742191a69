#include "Measurements.h"

#include "IrText.h"
#include "core/support/Format.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>

#include <stdexcept>

namespace pgolens::bench {
namespace {

namespace fs = llvm::sys::fs;

constexpr std::size_t largeProgram = 200'000;

/// Finds the number that `opt` gives the loader, and returns the command that stops before it.
Words optUpToLoader(Bench& bench, const std::string& unit, const std::string& profile) {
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

void measureCorpus(Bench& bench, bool isCached, double target) {
    if (!fs::exists(bench.settings().corpus)) {
        llvm::outs() << "  skipped: there is no corpus in " << bench.settings().corpus << '\n';
        return;
    }
    for (const std::string name : {"boost", "duktape"}) {
        const std::string code = joinPath(bench.settings().corpus, name + "/new/ir");
        const std::string profile = joinPath(bench.settings().corpus, name + "/old/instr.profdata");
        std::vector<Words> peers;
        std::error_code failure;
        for (fs::directory_iterator unit(code, failure), end; unit != end; unit.increment(failure))
            peers.push_back(optUpToLoader(bench, unit->path(), profile));
        const Words report = {"pgolens", "report", code, "-p", profile, "-j", "2"};
        if (isCached)
            bench.run(report);
        const auto [ours, peer] = bench.compare(
            "pgolens report, " + name,
            [&] {
                if (!isCached)
                    bench.clearCache();
                return bench.run(report);
            },
            "opt up to the loader, unit after unit",
            [&] {
                Cost sum;
                for (const Words& command : peers)
                    sum += bench.run(command);
                return sum;
            });
        bench.expectAtLeast("times as fast", peer.wall / ours.wall, target);
    }
}

void measureOneUnitChanged(Bench& bench) {
    const std::string folder = bench.generate("ir", bench.scaled(1000) * functionsPerIrUnit);
    const std::string unit = joinPath(folder, "ir/unit0.ll");
    const std::string edited = joinPath(folder, "edited.ll");
    const Words report = {
        "pgolens", "report", joinPath(folder, "ir"), "-p", joinPath(folder, "profile.profdata"), "-j", "2"};
    const auto swapRevisions = [&] {
        for (const auto& [from, to] :
             {std::pair(unit, edited + ".old"), {edited, unit}, {edited + ".old", edited}})
            if (const std::error_code failure = fs::rename(from, to))
                throw std::system_error(failure, from);
    };
    const auto [second, first] = bench.compare(
        "pgolens report, after the change",
        [&] {
            swapRevisions();
            const Cost cost = bench.run(report);
            swapRevisions();
            return cost;
        },
        "pgolens report, first run",
        [&] {
            bench.clearCache();
            return bench.run(report);
        });
    bench.expectAtLeast("times as fast", first.wall / second.wall, 20);
}

void compareWithProfdata(Bench& bench, const Words& command, const Words& peerCommand, double speed,
                         double memory) {
    const auto [ours, peer] = bench.compare(
        "pgolens " + command[1], [&] { return bench.run(command); }, "llvm-profdata " + peerCommand[1],
        [&] { return bench.run(peerCommand); });
    bench.expectAtLeast("times as fast", peer.wall / ours.wall, speed);
    bench.expectAtMost("times the memory", shareOf(ours.memory, peer.memory), memory);
}

void measureOpen(Bench& bench) {
    const std::string profile = joinPath(bench.generate("profiles", bench.scaled(1'000'000)), "0.profdata");
    compareWithProfdata(bench, {"pgolens", "report", "-p", profile, "--top", "10"},
                        {"llvm-profdata-22", "show", "--topn=10", profile}, 1.5, 2);
}

void measureMerge(Bench& bench) {
    const std::string folder = bench.generate("profiles", bench.scaled(1'000'000));
    const auto merge = [&](const std::string& program) -> Words {
        return {program,
                "merge",
                joinPath(folder, "0.profdata"),
                joinPath(folder, "1.profdata"),
                "-o",
                bench.file("merged")};
    };
    compareWithProfdata(bench, merge("pgolens"), merge("llvm-profdata-22"), 1, 1.5);
}

/// `command` with the code, profile and baseline of generated revisions.
Words withRevisions(Words command, const std::string& folder) {
    command.insert(command.end(), {joinPath(folder, "new.pgosnap"), "-p", joinPath(folder, "old.profdata"),
                                   "--baseline", joinPath(folder, "old.pgosnap")});
    return command;
}

std::function<Cost()> repairOf(Bench& bench, const std::string& folder) {
    return [&bench, folder] {
        return bench.run(withRevisions({"pgolens", "repair", "-o", bench.file("repaired")}, folder));
    };
}

void measureManyFunctions(Bench& bench) {
    const std::size_t size = bench.scaled(largeProgram / 10);
    const auto [large, small] = bench.compare("pgolens repair, " + formatAmount(10 * size, "function"),
                                              repairOf(bench, bench.generate("revisions", 10 * size)),
                                              "pgolens repair, " + formatAmount(size, "function"),
                                              repairOf(bench, bench.generate("revisions", size)));
    bench.expectAtMost("times the time", large.wall / small.wall, 12);
    bench.expectAtMost("times the memory", shareOf(large.memory, small.memory), 12);
    bench.expectAtMost("GiB", shareOf(large.memory, 1 << 30), 2);
}

void measureManyBlocks(Bench& bench) {
    const std::size_t blocks = bench.scaled(2000);
    // The other functions are its callees.
    const auto [large, small] = bench.compare("pgolens repair, " + formatAmount(10 * blocks, "block"),
                                              repairOf(bench, bench.generate("revisions", 100, 10 * blocks)),
                                              "pgolens repair, " + formatAmount(blocks, "block"),
                                              repairOf(bench, bench.generate("revisions", 100, blocks)));
    bench.expectAtMost("times the time", large.wall / small.wall, 20);
}

void measureWindow(Bench& bench) {
    bench.run(
        withRevisions({"pgolens-window-bench"}, bench.generate("revisions", bench.scaled(largeProgram))));
    const std::string output = bench.output();
    bool hasFigures = false;
    for (const llvm::StringRef line : llvm::split(output, '\n')) {
        const auto [action, stall] = line.split('\t');
        if (double milliseconds = 0; !stall.empty() && !stall.getAsDouble(milliseconds)) {
            bench.expectAtMost(action.str() + ": longest stall in ms", milliseconds, 100);
            hasFigures = true;
        }
    }
    if (!hasFigures)
        throw std::runtime_error("the window's driver measured nothing:\n" + output);
}

} // namespace

llvm::ArrayRef<Measurement> measurements() {
    static constexpr std::array<Measurement, 8> all = {{
        {"first", "first report on the corpus, on 2 cores",
         [](Bench& bench) { measureCorpus(bench, false, 1.5); }},
        {"cached", "the same again, from the cache", [](Bench& bench) { measureCorpus(bench, true, 20); }},
        {"changed", "report after one unit of many changed", measureOneUnitChanged},
        {"open", "open a huge indexed profile and list the top ten", measureOpen},
        {"merge", "merge two huge indexed profiles", measureMerge},
        {"functions", "match and repair a large program from snapshots", measureManyFunctions},
        {"blocks", "match and repair one huge function", measureManyBlocks},
        {"window", "work in the window on a large program", measureWindow},
    }};
    return all;
}

} // namespace pgolens::bench
