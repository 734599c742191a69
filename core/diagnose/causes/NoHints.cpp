#include "core/diagnose/causes/Causes.h"

#include <llvm/Support/Format.h>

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
Diagnosis findingOn(const Match& match, llvm::function_ref<bool(const AllocationMatch&)> isMeant) {
    Diagnosis finding = {.id = "no-hints"};
    std::map<FunctionId, std::uint64_t> bytes;
    for (const AllocationMatch& context : llvm::make_filter_range(match.allocations, isMeant)) {
        finding.weight = llvm::SaturatingAdd(finding.weight, bytesOf(context));
        bytes[context.function] = llvm::SaturatingAdd(bytes[context.function], bytesOf(context));
    }
    llvm::append_range(finding.functions, llvm::make_first_range(bytes));
    std::ranges::stable_sort(finding.functions, std::greater(),
                             [&bytes](FunctionId id) { return bytes[id]; });
    return finding;
}

void reportAllocators(Inquiry& inquiry) {
    const Match& match = inquiry.match;
    Diagnosis finding = findingOn(match, [](const AllocationMatch& context) { return context.takesNoHint; });
    // Most C++ programs call malloc now and then.
    if (shareOf(finding.weight, match.weights.total()) < 0.1)
        return;
    finding.message =
        llvm::formatv("{0} are allocated by malloc or the like, in {1}. MemProf records them, but "
                      "clang hints only calls of operator new. This is no drift.",
                      formatBytes(finding.weight), inquiry.labels(finding.functions));
    finding.remedy =
        "Allocate with operator new where hints matter, and link an allocator that honours them, "
        "such as TCMalloc.";
    finding.verdict =
        "Much of this profile is of allocators that take no hints, such as malloc; that is no drift.";
    inquiry.note(std::move(finding));
}

void reportNothingCold(Inquiry& inquiry) {
    const Match& match = inquiry.match;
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
            llvm::formatv("No allocation is hinted cold, since the run was too short: a cold "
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
    inquiry.note(std::move(finding));
}

} // namespace

void findNoHints(Inquiry& inquiry) {
    if (!inquiry.match.traits().weighsAllocations)
        return;
    reportAllocators(inquiry);
    reportNothingCold(inquiry);
}

} // namespace pgolens
