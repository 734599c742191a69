#include "core/diagnose/causes/Causes.h"

#include <llvm/Support/Format.h>

#include <unordered_set>

namespace pgolens {
namespace {

std::uint64_t bytesOf(const AllocationMatch& context) {
    return context.info[MemField::TotalSize];
}

double secondsOf(const AllocationMatch& context) {
    return shareOf(context.info[MemField::TotalLifetime], context.info[MemField::AllocCount]) / 1000;
}

std::string formatNumber(double number) {
    return llvm::formatv("{0}", llvm::format("%g", number));
}

/// A finding with the weight and the functions of some contexts.
Diagnosis findingOn(const Match& match, llvm::function_ref<bool(const AllocationMatch&)> isWanted) {
    Diagnosis finding = {.id = "no-hints"};
    std::map<FunctionId, std::uint64_t> bytes;
    for (const AllocationMatch& context : llvm::make_filter_range(match.allocations, isWanted)) {
        finding.weight = llvm::SaturatingAdd(finding.weight, bytesOf(context));
        bytes[context.function] = llvm::SaturatingAdd(bytes[context.function], bytesOf(context));
    }
    finding.functions = heaviestFirst(bytes);
    return finding;
}

void reportAllocators(CauseSearch& search) {
    const Match& match = search.match;
    Diagnosis finding = findingOn(match, [](const AllocationMatch& context) { return context.takesNoHint; });
    // Most C++ programs call malloc now and then.
    constexpr double leastShare = 0.1;
    if (shareOf(finding.weight, match.weights.total()) < leastShare)
        return;
    finding.message =
        llvm::formatv("{0} are allocated by malloc or the like, in {1}. MemProf records them, but "
                      "clang hints only calls of operator new. This is no drift.",
                      formatBytes(finding.weight), search.labels(finding.functions));
    finding.remedy =
        "Allocate with operator new where hints matter, and link an allocator that honours them, "
        "such as TCMalloc.";
    finding.verdict =
        "Much of this profile is of allocators that take no hints, such as malloc; that is no drift.";
    search.note(std::move(finding));
}

/// The MemProf runtime follows frame pointers. Without them a stack ends at the function that allocates, so
/// all its callers share one context. Returns whether that has happened.
bool reportShortStacks(CauseSearch& search) {
    const Match& match = search.match;
    // Without code, a thread's first function cannot be told from one whose callers are missing.
    std::unordered_set<Guid> called;
    for (const FunctionRef& function :
         match.program ? match.program->functions() : llvm::ArrayRef<FunctionRef>())
        for (const Site& site : function->sites)
            called.insert(site.callee.guid());
    const auto hasOneFrame = [](const AllocationMatch& context) {
        return llvm::count_if(context.frames, [](const FrameMatch& frame) { return !frame.isInlined; }) == 1;
    };
    const auto lacksCallers = [&](const AllocationMatch& context) {
        return hasOneFrame(context) && called.contains(context.frames.back().guid);
    };
    // Libraries with frame pointers of their own give some longer stacks.
    if (2 * static_cast<std::size_t>(llvm::count_if(match.allocations, hasOneFrame)) <=
        match.allocations.size())
        return false;
    Diagnosis finding = findingOn(match, lacksCallers);
    if (finding.functions.empty())
        return false;
    finding.id = "short-stacks";
    finding.message =
        llvm::formatv("The stacks of the allocations in {0} have one frame, although the code has "
                      "callers there. Most likely the profiled program had no frame pointers. All "
                      "callers then share one context, in which a busy one hides a cold one.",
                      search.labels(finding.functions));
    finding.remedy = "Build the profiled program with -fno-omit-frame-pointer -mno-omit-leaf-frame-pointer "
                     "-fno-optimize-sibling-calls, and profile it again.";
    search.note(std::move(finding));
    return true;
}

void reportNothingCold(CauseSearch& search) {
    const Match& match = search.match;
    const auto takesHint = [](const AllocationMatch& context) {
        return !context.takesNoHint && context.state != State::Orphan;
    };
    double longest = 0;
    for (const AllocationMatch& context : match.allocations) {
        if (context.hint != AllocationHint::NotCold)
            return;
        longest = std::max(longest, secondsOf(context));
    }
    Diagnosis finding = findingOn(match, takesHint);
    if (finding.functions.empty())
        return;
    if (longest < match.options.coldLifetime) {
        finding.message =
            llvm::formatv("No allocation is hinted cold, most likely since the run was too short: a cold "
                          "context lives for {0} s on average, and the longest-lived one here for "
                          "{1:F1} s.",
                          formatNumber(match.options.coldLifetime), longest);
        finding.remedy =
            "Profile a longer run, or lower the threshold: try it with --cold-lifetime S, and build "
            "with -mllvm -memprof-ave-lifetime-cold-threshold=S.";
    } else {
        finding.message =
            llvm::formatv("No allocation is hinted cold: all that live for {0} s or more are "
                          "accessed more than {1} times for each byte and second.",
                          formatNumber(match.options.coldLifetime), formatNumber(match.options.coldDensity));
        finding.remedy =
            "If that is cold enough, raise the threshold: try it with --cold-density D, and build "
            "with -mllvm -memprof-lifetime-access-density-cold-threshold=D.";
    }
    search.note(std::move(finding));
}

} // namespace

void findNoHints(CauseSearch& search) {
    if (!search.match.traits().weighsAllocations)
        return;
    reportAllocators(search);
    if (!reportShortStacks(search))
        reportNothingCold(search);
}

} // namespace pgolens
