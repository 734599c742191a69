#pragma once

#include "core/load/FactCache.h"
#include "core/program/storage/Pack.h"

namespace pgolens {

/// The facts of units in the cache. A new unit is stored by itself, so that a run which is cut off loses
/// nothing. When a load has met many of those, it moves all its units into one pack, which holds each
/// distinct function once. One object serves one load, from any thread.
class UnitCache {
public:
    /// An entry whose files have not changed.
    struct Hit {
        std::string file;
        std::string facts;
        std::vector<Name> inputs;
    };

    explicit UnitCache(const Job& job) : job_(job) {}

    std::optional<Hit> find(const UnitSource& source, Stage stage);
    /// Nothing if the facts are damaged, or their pack has been pruned.
    std::optional<Unit> read(const Hit& hit, Stage stage);
    /// `packed` is what `unit` was opened from.
    void store(const UnitSource& source, Stage stage, const Unit& unit, std::vector<std::string> inputs,
               llvm::StringRef packed);
    /// Packs and prunes, where that is due.
    void finish();

private:
    /// An entry that this load has read or written.
    struct Used {
        std::string file;
        std::uint64_t factsHash = 0;
        bool isLoose = false;
        Unit unit;
    };

    const std::vector<Unit>& packWith(std::uint64_t digest);
    void note(Stage stage, Used used);
    void pack(std::vector<Used>& entries);

    const Job& job_;
    FactCache entries_;
    std::mutex packsMutex_;
    std::map<std::uint64_t, std::vector<Unit>> packs_;
    std::mutex usedMutex_;
    std::map<Stage, std::vector<Used>> used_;
    std::atomic<bool> hasStored_ = false;
};

} // namespace pgolens
