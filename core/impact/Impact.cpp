#include "core/impact/Impact.h"

#include "core/support/Demangle.h"
#include "core/support/Format.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>

namespace pgolens {
namespace {

/// ELF and COFF spell the sections differently.
llvm::StringRef temperatureOf(const FunctionCode& code) {
    return llvm::StringSwitch<llvm::StringRef>(code.section)
        .Cases({".text.hot", ".text$hot"}, "hot")
        .Cases({".text.unlikely", ".text$unlikely"}, "cold")
        .Case(".text", "plain")
        .Default(code.section);
}

/// "41 inlined hot calls, 6 promotions and 1 unrolled hot loop"; empty for none.
std::string describeAmounts(const std::array<std::size_t, optimizationKindCount>& amounts) {
    constexpr std::array<llvm::StringLiteral, optimizationKindCount> nouns = {
        "inlined hot call", "promotion", "unrolled hot loop", "vectorised hot loop"};
    std::vector<std::string> parts;
    for (const auto [amount, noun] : llvm::zip_equal(amounts, nouns))
        if (amount != 0)
            parts.push_back(formatAmount(amount, noun));
    if (parts.size() < 2)
        return llvm::join(parts, "");
    return llvm::join(llvm::ArrayRef(parts).drop_back(), ", ") + " and " + parts.back();
}

/// The file's name, with its folder's where that is needed to tell it from `other`.
std::string shortNameOf(llvm::StringRef file, llvm::StringRef other) {
    namespace path = llvm::sys::path;
    const llvm::StringRef name = path::filename(file);
    return name == path::filename(other) ? joinPath(path::filename(path::parent_path(file)), name)
                                         : name.str();
}

} // namespace

void ImpactSum::add(const FunctionImpact& function) {
    for (const ChangedOptimization& change : function.optimizations)
        if (change.elsewhere.empty() && (change.isHot || change.kind == OptimizationKind::Promote))
            ++(change.isLost ? lost : extra)[static_cast<std::size_t>(change.kind)];
    const auto& [before, after] = function.code;
    if (before.size != 0 && temperatureOf(before) != "hot" && temperatureOf(after) == "hot")
        ++notInHotSection;
    if (!function.reallyDiffers())
        return;
    size.before += before.size + before.splitSize;
    size.after += after.size + after.splitSize;
}

ImpactSum sumOf(const Impact& impact) {
    ImpactSum sum;
    for (const FunctionImpact& function : impact.functions)
        sum.add(function);
    return sum;
}

std::string describeImpact(const Impact& impact) {
    const ImpactSum sum = sumOf(impact);
    const std::string other = impact.against.empty()
                                  ? "the repaired one"
                                  : shortNameOf(impact.against, impact.given->profile->path);
    const std::string losses = describeAmounts(sum.lost);
    std::string text = (impact.against.empty() ? "The " : "Against " + other + ", the ") +
                       (impact.given->weights.lost() > 0 ? "stale" : "given") + " profile loses " +
                       (losses.empty() ? "no hot decision" : losses);
    if (sum.notInHotSection != 0)
        text += (losses.empty() ? ", but" : ", and") + std::string(" keeps ") +
                formatAmount(sum.notInHotSection, "hot function") + " out of the hot section";
    text += impact.isPartial ? ", as far as can be seen." : ".";
    if (const std::string extra = describeAmounts(sum.extra); !extra.empty())
        text += " It has " + extra + " that " + other + " lacks.";
    return text;
}

std::string describeBuilds(const Impact& impact) {
    if (impact.compiledUnits == 0)
        return impact.isPartial
                   ? "No unit could be compiled."
                   : "Both profiles give each function of the code the same counts, so nothing was compiled.";
    std::string text = llvm::formatv(
        "Before is the build with this profile, and after that with {0}. In {1}, {2}",
        impact.against.empty() ? "the repaired one" : impact.against,
        formatAmount(impact.compiledUnits, "compiled unit"),
        formatAmount(llvm::count_if(impact.functions, std::mem_fn(&FunctionImpact::reallyDiffers)),
                     "function differs", "functions differ"));
    if (const BeforeAndAfter<std::uint64_t> size = sumOf(impact).size; size.before != 0 || size.after != 0)
        text += llvm::formatv(", with {0} bytes of code before and {1} after", formatCount(size.before),
                              formatCount(size.after));
    return text + '.';
}

llvm::StringRef optimizationName(OptimizationKind kind) {
    switch (kind) {
    case OptimizationKind::Inline:
        return "inline";
    case OptimizationKind::Promote:
        return "promote";
    case OptimizationKind::Unroll:
        return "unroll";
    case OptimizationKind::Vectorize:
        return "vectorize";
    }
    llvm_unreachable("unknown optimisation");
}

std::string describeCode(const FunctionCode& code) {
    if (code.size == 0)
        return "no code of its own";
    const llvm::StringRef section = temperatureOf(code);
    return formatAmount(code.size, "byte") + " in the " + section.str() + " section" +
           (code.splitSize != 0 ? ", and " + formatCount(code.splitSize) + " split off" : "");
}

std::string describeReason(const ChangedOptimization& optimization, bool isAfter) {
    if (const std::string& reason = isAfter ? optimization.reason.after : optimization.reason.before;
        !reason.empty())
        return reason;
    return optimization.elsewhere.empty() ? "no reason recorded"
                                          : "made in " + foldedName(optimization.elsewhere.text());
}

} // namespace pgolens
