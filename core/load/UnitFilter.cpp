#include "core/load/UnitFilter.h"

namespace pgolens {
namespace {

Error compile(llvm::ArrayRef<std::string> globs, std::vector<llvm::GlobPattern>& patterns) {
    constexpr std::size_t maxAlternatives = 1024;
    for (const std::string& glob : globs) {
        Expected<llvm::GlobPattern> pattern = llvm::GlobPattern::create(glob, maxAlternatives);
        if (!pattern)
            return problem(glob + ": " + llvm::toString(pattern.takeError()));
        patterns.push_back(std::move(*pattern));
    }
    return Error::success();
}

bool matches(llvm::ArrayRef<llvm::GlobPattern> patterns, llvm::StringRef path) {
    for (llvm::StringRef rest = path; !rest.empty(); rest = rest.split('/').second)
        if (llvm::any_of(patterns, [rest](const llvm::GlobPattern& pattern) { return pattern.match(rest); }))
            return true;
    return false;
}

} // namespace

Expected<UnitFilter> UnitFilter::create(llvm::ArrayRef<std::string> include,
                                        llvm::ArrayRef<std::string> exclude) {
    UnitFilter filter;
    if (Error error = compile(include, filter.include_))
        return error;
    if (Error error = compile(exclude, filter.exclude_))
        return error;
    return filter;
}

bool UnitFilter::takes(llvm::StringRef path) const {
    return (include_.empty() || matches(include_, path)) && !matches(exclude_, path);
}

} // namespace pgolens
