#include "Bench.h"

#include "core/support/Format.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Program.h>

#include <chrono>
#include <stdexcept>

namespace pgolens::bench {
namespace {

double secondsOf(std::chrono::duration<double> duration) {
    return duration.count();
}

/// Another round starts only if it would end within this many seconds of the first one's start.
constexpr double repeatingSeconds = 15;
constexpr unsigned mostRounds = 7;

} // namespace

Bench::Bench(Settings settings, TemporaryFolder folder)
    : settings_(std::move(settings)), folder_(std::move(folder)) {
    ::setenv("XDG_CACHE_HOME", file("cache").c_str(), /*replace=*/1);
    ::setenv("XDG_CONFIG_HOME", file("settings").c_str(), /*replace=*/1);
    ::setenv("QT_QPA_PLATFORM", "offscreen", /*replace=*/0);
}

std::size_t Bench::scaled(std::size_t size) const {
    return std::max<std::size_t>(1, size * settings_.scale);
}

std::string Bench::generate(const std::string& what, std::size_t size, std::size_t hugeBlocks) const {
    const std::string folder = file(what + "-" + llvm::Twine(size) + "-" + llvm::Twine(hugeBlocks));
    // In a process of its own, since a child's peak memory starts at its parent's.
    if (!llvm::sys::fs::exists(folder))
        run({"pgolens-bench", "generate", what, folder, "--size", std::to_string(size), "--huge-blocks",
             std::to_string(hugeBlocks), "--seed", std::to_string(settings_.seed)});
    return folder;
}

Cost Bench::run(Words command) const {
    if (llvm::StringRef(command.front()).starts_with("pgolens"))
        command.front() = installedPath("bin/" + command.front());
    else if (const auto found = llvm::sys::findProgramByName(command.front()))
        command.front() = *found;
    // A redirection does not shorten a file that is there.
    const std::string log = file("output");
    std::ignore = llvm::sys::fs::remove(log);

    std::optional<llvm::sys::ProcessStatistics> usage;
    std::string failure;
    const auto start = std::chrono::steady_clock::now();
    const int status = llvm::sys::ExecuteAndWait(
        command.front(), std::vector<llvm::StringRef>(command.begin(), command.end()), std::nullopt,
        {"", log, log}, 0, 0, &failure, nullptr, &usage);
    const double wall = secondsOf(std::chrono::steady_clock::now() - start);
    if (status != 0)
        throw std::runtime_error(llvm::join(command, " ") + " failed: " + failure + '\n' + output());
    return {wall, secondsOf(usage->TotalTime), usage->PeakMemory * 1024};
}

std::string Bench::output() const {
    const auto content = llvm::MemoryBuffer::getFile(file("output"));
    return content ? (*content)->getBuffer().str() : std::string();
}

void Bench::clearCache() const {
    std::ignore = llvm::sys::fs::remove_directories(file("cache"));
}

Result Bench::compare(const Contender& work, const Contender& peer) const {
    double spent = 0;
    const auto measure = [&](const Contender& contender, Cost& best) {
        const Cost cost = contender.run();
        spent += cost.wall;
        if (best.wall == 0 || cost.wall < best.wall)
            best = cost;
        if (settings_.isVerbose)
            llvm::errs() << llvm::formatv("{0,8:F3} s wall {1,8:F3} s CPU {2,11}  {3}\n", cost.wall, cost.cpu,
                                          formatBytes(cost.memory), contender.label);
    };
    Result result{.work = work.label, .peer = peer.label};
    for (unsigned round = 1; round <= settings_.runs.value_or(mostRounds); ++round) {
        measure(peer, result.peerCost);
        measure(work, result.cost);
        if (!settings_.runs && spent + spent / round > repeatingSeconds)
            break;
    }
    return result;
}

} // namespace pgolens::bench
