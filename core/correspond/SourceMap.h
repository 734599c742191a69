#pragma once

#include "core/correspond/SourcePoints.h"
#include "core/support/Job.h"

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVector.h>

#include <cstdint>
#include <vector>

namespace pgolens {

enum class Revision : std::uint8_t { Trained, Today };

/// Where one location of either revision stands in the correspondence of the source.
struct SourceTag {
    /// The trained point that it is, or comes from. None if the other revision has no counterpart.
    PointId point;
    /// Its statement has the same tokens in both revisions.
    bool isUntouched = false;
    /// Today's code has its point just once, so all of the trained point's executions belong there.
    bool isOnlyCopy = false;
    /// `point` with the calls through which it was inlined. Calls without a counterpart are left out, so it
    /// outlasts the extraction of a helper that is inlined again. 0 without a point.
    std::uint64_t context = 0;
};

/// Which point of the trained source is which of today's, across functions and files. It is a diff of the
/// statements that have code:
///
/// 1. A statement that occurs once in each revision votes for the pair of bodies that hold it. Bodies also
///    pair by their text and by their names.
/// 2. Within each pair of bodies, unique statements are linked, then equal ones in order between those.
/// 3. What is left was edited. It is linked by the tokens nearby, and then by its instructions, in order.
///
/// Without source, the fingerprints of instructions stand in for statements. Functions that did not change
/// and that no changed one has inlined are left out.
class SourceMap {
public:
    /// `todaysName` gives the name that a trained function has today.
    SourceMap(const Program& before, const Program& after, llvm::function_ref<Name(Name)> todaysName,
              const Job& job);

    /// By `LocationId`.
    std::vector<SourceTag> tagsOf(const Function& function, Revision revision) const;
    /// False if no location in this scope of the trained code can have a tag.
    bool hasTrained(const Scope& scope) const;
    /// `SourceTag::point` for a place that only a profile or a call graph names.
    PointId pointAt(const Scope& scope, std::uint32_t line, std::uint32_t column, Revision revision) const;
    /// For each of today's locations without a counterpart: the trained point that it repeats, as in a peeled
    /// loop.
    std::vector<PointId> modelsOf(const Function& function) const;
    /// `SourceBody::names` of each trained body from which today's `scope` has code, its own included.
    std::vector<llvm::ArrayRef<Name>> donorsOf(const Scope& scope) const;

private:
    class Linker;
    struct Link {
        PointId other;
        bool isUntouched = false;
    };

    explicit SourceMap(std::pair<SourcePoints, SourcePoints> points);

    SourcePoints before_;
    SourcePoints after_;
    /// By the `PointId` of their side.
    std::vector<Link> successors_;
    std::vector<Link> origins_;
    std::vector<PointId> models_;
    /// By today's `BodyId`.
    std::vector<llvm::SmallVector<BodyId, 1>> donors_;
};

} // namespace pgolens
