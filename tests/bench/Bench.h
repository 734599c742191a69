#pragma once

#include "core/support/Files.h"

#include <functional>
#include <vector>

namespace pgolens::bench {

struct Cost {
    /// In seconds. CPU time includes the workers.
    double wall = 0;
    double cpu = 0;
    /// The peak resident size of the largest process, in bytes.
    std::uint64_t memory = 0;

    /// The cost of running one after the other.
    Cost& operator+=(const Cost& other);
};

struct Settings {
    /// Multiplies every size.
    double scale = 1;
    unsigned runs = 3;
    std::uint64_t seed = 1;
    std::string corpus;
};

using Words = std::vector<std::string>;

/// Runs programs in a scratch folder, and prints what they cost. A program that fails ends the benchmark.
class Bench {
public:
    Bench(Settings settings, TemporaryFolder folder);

    const Settings& settings() const { return settings_; }
    std::size_t scaled(std::size_t size) const;
    std::string file(const llvm::Twine& name) const { return folder_.file(name); }

    /// Makes inputs with `pgolens-bench generate`, once, and returns their folder.
    std::string generate(const std::string& what, std::size_t size, std::size_t hugeBlocks = 0);
    /// pgolens's own programs are found beside this one, and others on the path.
    Cost run(Words command);
    /// What the last program printed.
    std::string output() const;
    void clearCache() const;

    /// Takes turns between the two, prints the quickest run of each, and returns those.
    std::pair<Cost, Cost> compare(llvm::StringRef work, const std::function<Cost()>& runWork,
                                  llvm::StringRef peer, const std::function<Cost()>& runPeer) const;
    void expectAtLeast(llvm::StringRef figure, double value, double target);
    void expectAtMost(llvm::StringRef figure, double value, double target);
    bool hasMetAllTargets() const { return hasMetAllTargets_; }

private:
    void judge(llvm::StringRef figure, double value, const llvm::Twine& target, bool isMet);

    Settings settings_;
    TemporaryFolder folder_;
    bool hasMetAllTargets_ = true;
};

} // namespace pgolens::bench
