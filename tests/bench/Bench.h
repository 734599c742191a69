#pragma once

#include "Results.h"
#include "core/support/Files.h"

#include <functional>
#include <vector>

namespace pgolens::bench {

struct Settings {
    /// Multiplies every size.
    double scale = 1;
    /// Without it, a comparison is repeated for as long as that is cheap.
    std::optional<unsigned> runs;
    std::uint64_t seed = 1;
    std::string corpus;
    /// A compile_commands.json.
    std::string database;
    /// A folder in which the facts of that database outlast the run; empty for none.
    std::string cache;
    bool isVerbose = false;
};

using Words = std::vector<std::string>;

struct Contender {
    std::string label;
    std::function<Cost()> run;
};

/// Runs programs in a scratch folder, and tells what they cost. A program that fails throws.
class Bench {
public:
    Bench(Settings settings, TemporaryFolder folder);

    const Settings& settings() const { return settings_; }
    std::size_t scaled(std::size_t size) const;
    std::string file(const llvm::Twine& name) const { return folder_.file(name); }

    /// Makes inputs with `pgolens-bench generate`, once, and returns their folder.
    std::string generate(const std::string& what, std::size_t size, std::size_t hugeBlocks = 0) const;
    /// pgolens's own programs are found beside this one, and others on the path.
    Cost run(Words command) const;
    /// What the last program printed.
    std::string output() const;
    void clearCache() const;

    /// Takes turns between the two, and keeps the quickest run of each.
    Result compare(const Contender& work, const Contender& peer) const;

private:
    Settings settings_;
    TemporaryFolder folder_;
};

} // namespace pgolens::bench
