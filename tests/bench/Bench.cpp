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

void print(llvm::StringRef label, const Cost& cost) {
    llvm::outs() << llvm::formatv("  {0,-44} {1,8:F3} s wall {2,8:F3} s CPU {3,11}\n", label, cost.wall,
                                  cost.cpu, formatBytes(cost.memory));
}

} // namespace

Cost& Cost::operator+=(const Cost& other) {
    *this = {wall + other.wall, cpu + other.cpu, std::max(memory, other.memory)};
    return *this;
}

Bench::Bench(Settings settings, TemporaryFolder folder)
    : settings_(std::move(settings)), folder_(std::move(folder)) {
    ::setenv("XDG_CACHE_HOME", file("cache").c_str(), /*replace=*/1);
    ::setenv("XDG_CONFIG_HOME", file("settings").c_str(), /*replace=*/1);
    ::setenv("QT_QPA_PLATFORM", "offscreen", /*replace=*/0);
}

std::size_t Bench::scaled(std::size_t size) const {
    return std::max<std::size_t>(1, size * settings_.scale);
}

std::string Bench::generate(const std::string& what, std::size_t size, std::size_t hugeBlocks) {
    const std::string folder = file(what + "-" + llvm::Twine(size) + "-" + llvm::Twine(hugeBlocks));
    // In a process of its own, since a child's peak memory starts at its parent's.
    if (!llvm::sys::fs::exists(folder))
        run({"pgolens-bench", "generate", what, folder, "--size", std::to_string(size), "--huge-blocks",
             std::to_string(hugeBlocks), "--seed", std::to_string(settings_.seed)});
    return folder;
}

Cost Bench::run(Words command) {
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

std::pair<Cost, Cost> Bench::compare(llvm::StringRef work, const std::function<Cost()>& runWork,
                                     llvm::StringRef peer, const std::function<Cost()>& runPeer) const {
    std::vector<Cost> ours;
    std::vector<Cost> theirs;
    for (unsigned round = 0; round < settings_.runs; ++round) {
        theirs.push_back(runPeer());
        ours.push_back(runWork());
    }
    const std::pair best(std::ranges::min(ours, {}, &Cost::wall), std::ranges::min(theirs, {}, &Cost::wall));
    print(work, best.first);
    print(peer, best.second);
    return best;
}

void Bench::expectAtLeast(llvm::StringRef figure, double value, double target) {
    judge(figure, value, llvm::formatv("at least {0:F1}", target), value >= target);
}

void Bench::expectAtMost(llvm::StringRef figure, double value, double target) {
    judge(figure, value, llvm::formatv("at most {0:F1}", target), value <= target);
}

void Bench::judge(llvm::StringRef figure, double value, const llvm::Twine& target, bool isMet) {
    llvm::outs() << llvm::formatv("  {0,-44} {1,8:F2}   ({2}) {3}\n", figure, value, target.str(),
                                  isMet ? "met" : "MISSED");
    llvm::outs().flush();
    hasMetAllTargets_ = hasMetAllTargets_ && isMet;
}

} // namespace pgolens::bench
