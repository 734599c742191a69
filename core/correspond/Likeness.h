#pragma once

#include "core/correspond/SourceGraph.h"

#include <optional>

namespace pgolens {

/// A symbol's name without namespace, class, template arguments and parameters.
Name baseNameOf(Name symbol);

/// What a function is compared by, apart from its place in the call graph.
struct Traits {
    explicit Traits(const SourceFunction& node);

    /// The symbol without any suffix.
    Name stem;
    Name baseName;
    /// The qualified name, with template arguments folded.
    Name family;
    /// Sorted fingerprints of its own instructions, and hashes of their statements where those are known.
    std::vector<std::uint32_t> body;
    std::vector<std::uint32_t> statements;
    std::uint64_t hash = 0;

    /// Sorted hashes of the words in `baseName`, in `family`, and in the whole demangled name.
    struct Words {
        std::vector<std::uint32_t> ofBase;
        std::vector<std::uint32_t> ofFamily;
        std::vector<std::uint32_t> ofAll;
    };
    /// Made on first use, since most functions are never compared. Not for several threads at once.
    const Words& words() const;

private:
    Name symbol_;
    mutable std::optional<Words> words_;
};

/// How alike an old and a new function are. Each figure runs from 0 to 1, and is absent where nothing is
/// known.
struct Likeness {
    Likeness(const Traits& before, const Traits& after);

    bool isSameStem = false;
    bool isSameBaseName = false;
    std::optional<double> name;
    std::optional<double> body;
    /// How much `body` says: little for a function of a few instructions, since many look alike.
    double bodyWeight = 0;
    /// How well their callers and their callees correspond.
    std::optional<double> callers;
    std::optional<double> callees;

    double score() const;
    std::string describe() const;
};

} // namespace pgolens
