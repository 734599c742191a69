#pragma once

#include "core/match/Match.h"

#include <llvm/ADT/StringSet.h>

#include <unordered_set>

namespace pgolens {

/// Empty for no location.
Position positionOf(const Function& function, LocationId location);
/// Where a function starts. Without debug information only its unit's file is known.
Position startOf(FunctionRef function);

SiteRole roleOf(SiteKind kind);
inline bool isCall(const Site& site) {
    return site.kind == SiteKind::Call || site.kind == SiteKind::IndirectCall;
}

/// The value that a unit's `-mllvm` options give to one of LLVM's options: empty for a bare flag.
std::optional<llvm::StringRef> loaderOption(const Unit& unit, llvm::StringRef name);
std::optional<bool> loaderFlag(const Unit& unit, llvm::StringRef name);
double loaderNumber(const Unit& unit, llvm::StringRef name, double fallback);

/// The code's sites that a profile of this kind can describe, in their order, all `Unprofiled`.
std::vector<SiteMatch> unprofiledSites(FunctionRef code, ProfileKind kind, Name cause);
/// The match of a function that the profile does not know, without its sites and with them.
FunctionMatch unprofiledFunction(FunctionRef code, Name name);
FunctionMatch unprofiledFunction(FunctionRef code, Name name, ProfileKind kind);

/// The cause of everything in a profile by itself.
Name noCodeCause();
/// The cause of an orphan's sites.
Name orphanSiteCause();

/// Explains the functions of a profile that the code does not define. Safe to use from several threads.
class OrphanFinder {
public:
    explicit OrphanFinder(const Program& program) : program_(program) {}

    /// Sets the state, mismatch, absence and cause of a function that has its name or GUID.
    void explain(FunctionMatch& function) const;

private:
    void index() const;

    const Program& program_;
    // Made on first use, since a fresh profile has no orphan.
    mutable std::once_flag indexed_;
    mutable std::unordered_map<Guid, Position> inlined_;
    mutable std::unordered_set<Guid> declared_;
    mutable llvm::StringSet<> unitFileNames_;
};

} // namespace pgolens
