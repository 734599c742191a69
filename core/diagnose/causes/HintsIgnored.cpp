#include "core/diagnose/causes/Causes.h"
#include "core/match/CodeFacts.h"

#include <llvm/ADT/StringExtras.h>

// The MemProf loader only marks calls. Under -optimize-hot-cold-new a marked call becomes one of an overload
// of operator new that takes the hint. That happens in the compilation if all of the call's contexts agree.
// If they differ, an LTO link has to clone the callers first.

namespace pgolens {
namespace {

constexpr llvm::StringLiteral rewritesCalls = "optimize-hot-cold-new";
/// Without it, an LTO link drops the marks.
constexpr llvm::StringLiteral keepsMarks = "supports-hot-cold-new";
constexpr llvm::StringLiteral clonesCallers = "enable-memprof-context-disambiguation";

bool hasLinkOption(const Unit& unit, llvm::StringRef option) {
    return llvm::any_of(*unit.build.linkFlags, [option](Name flag) {
        const auto [name, value] = flag.text().ltrim('-').split('=');
        return name == option && value != "false" && value != "0";
    });
}

std::string linkFlagsFor(llvm::ArrayRef<llvm::StringRef> options) {
    return "-Wl,-mllvm,-" + llvm::join(options, ",-mllvm,-");
}

/// Why the hints of some calls have no effect, and the remedy.
using Obstacle = std::pair<std::string, std::string>;

std::optional<Obstacle> obstacleInFlags(const Unit& unit, bool needsCloning) {
    const bool hasLto = !unit.source.lto.empty();
    if (needsCloning && !hasLto)
        return Obstacle("their calls are cold in only some contexts, which only an LTO link can tell apart",
                        "Compile and link with -flto=thin, and link with " +
                            linkFlagsFor({rewritesCalls, keepsMarks, clonesCallers}) + ".");
    if (!needsCloning && loaderFlag(unit, rewritesCalls).value_or(false))
        return std::nullopt;
    if (!hasLto)
        return Obstacle("without -mllvm -optimize-hot-cold-new, clang passes no hint to operator new",
                        "Compile with -mllvm -optimize-hot-cold-new.");
    if (!unit.build.linkFlags)
        return std::nullopt;
    std::vector<llvm::StringRef> missing = {rewritesCalls, keepsMarks};
    if (needsCloning)
        missing.push_back(clonesCallers);
    std::erase_if(missing, [&unit](llvm::StringRef option) { return hasLinkOption(unit, option); });
    if (missing.empty())
        return std::nullopt;
    return Obstacle("the LTO link lacks the options that turn them into calls of operator new",
                    "Link with " + linkFlagsFor(missing) + ".");
}

bool lacksAllocator(const Unit& unit) {
    return unit.build.linkFlags && llvm::none_of(*unit.build.linkFlags, [](Name flag) {
               // A shared library takes its allocator from the program.
               return flag.text().contains("tcmalloc") || flag.text() == "-shared";
           });
}

} // namespace

void findIgnoredHints(CauseSearch& search) {
    const Match& match = search.match;
    if (!match.traits().weighsAllocations)
        return;
    const bool definesOverload = llvm::any_of(match.program->functions(), [](const FunctionRef& function) {
        return function->name.text().contains("__hot_cold_t");
    });
    std::map<Obstacle, std::map<FunctionId, std::uint64_t>> ignored;
    for (const AllocationMatch& context : match.allocations) {
        if (context.state != State::Matched || context.hint != AllocationHint::Cold || !context.site)
            continue;
        const FunctionMatch& function = match[context.function];
        // Only a command that uses the profile is that of the optimised build.
        if (!function.code || !isGivenProfile(*function.code.unit, match))
            continue;
        const Unit& unit = *function.code.unit;
        std::vector<Obstacle> obstacles;
        if (auto obstacle =
                obstacleInFlags(unit, function.sites[*context.site].hint == AllocationHint::Ambiguous))
            obstacles.push_back(std::move(*obstacle));
        if (!definesOverload && lacksAllocator(unit))
            obstacles.emplace_back("the link names no allocator that is known to take them",
                                   "Link TCMalloc, or another allocator that defines operator new with a "
                                   "__hot_cold_t parameter.");
        for (const Obstacle& obstacle : obstacles) {
            std::uint64_t& bytes = ignored[obstacle][context.function];
            bytes = llvm::SaturatingAdd(bytes, context.info[MemField::TotalSize]);
        }
    }
    for (const auto& [obstacle, functions] : ignored) {
        Diagnosis finding = {
            .id = "hints-ignored", .remedy = obstacle.second, .functions = heaviestFirst(functions)};
        for (const std::uint64_t bytes : llvm::make_second_range(functions))
            finding.weight = llvm::SaturatingAdd(finding.weight, bytes);
        finding.message =
            llvm::formatv("The cold hints for {0} in {1} fit the code, but {2}.", formatBytes(finding.weight),
                          search.labels(finding.functions), obstacle.first);
        search.note(std::move(finding));
    }
}

} // namespace pgolens
