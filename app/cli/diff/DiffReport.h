#pragma once

#include "core/compare/ProfileDiff.h"
#include "core/report/Document.h"
#include "core/report/Report.h"

namespace pgolens {

/// `top` is the most rows of each list.
void writeDiff(const ProfileDiff& diff, ReportFormat format, std::size_t top, llvm::raw_ostream& out);

Document composeDiff(const ProfileDiff& diff, std::size_t top);
void writeDiffJson(const ProfileDiff& diff, std::size_t top, llvm::raw_ostream& out);
void writeDiffCsv(const ProfileDiff& diff, std::size_t top, llvm::raw_ostream& out);

/// The functions for which `test` holds, such as `&FunctionChange::becameHot`.
std::vector<const FunctionChange*> functionsThat(const ProfileDiff& diff,
                                                 bool (FunctionChange::*test)() const);
/// A callee, a vtable or a range of sizes, for people.
std::string describeTarget(const Target& target, SiteRole role);

} // namespace pgolens
