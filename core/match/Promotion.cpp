#include "core/match/Promotion.h"

#include "core/match/CodeFacts.h"
#include "core/match/ValueTargets.h"
#include "core/match/sample/SampleCode.h"
#include "core/support/Format.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>

#include <algorithm>
#include <array>

namespace pgolens {
namespace {

using llvm::formatv;

/// One of LLVM's options, with its default.
struct Limit {
    const char* option;
    std::uint64_t fallback;
};

constexpr Limit mostCalls = {"icp-max-prom", 3};
constexpr Limit callPercentOfRest = {"icp-remaining-percent-threshold", 30};
constexpr Limit callPercentOfAll = {"icp-total-percent-threshold", 5};
constexpr Limit leastCallCount = {"icp-minimum-count-threshold", 0};
constexpr Limit mostSizes = {"pgo-memop-max-version", 3};
constexpr Limit sizePercentOfRest = {"pgo-memop-percent-threshold", 40};
constexpr Limit leastSizeCount = {"pgo-memop-count-threshold", 1000};
constexpr Limit largestSize = {"memop-value-prof-max-opt-size", 128};

bool reaches(std::uint64_t count, std::uint64_t percent, std::uint64_t whole) {
    return static_cast<long double>(count) * 100 >= static_cast<long double>(whole) * percent;
}

/// Judges the targets of one site.
class SiteJudge {
public:
    SiteJudge(const Match& match, const FunctionMatch& function, const SiteMatch& site)
        : match_(match), code_(function.code), site_(site), verdicts_(site.targets.size()) {
        for (const Target& target : site.targets)
            total_ = llvm::SaturatingAdd(total_, target.count);
        const Limit attached = {site.role == SiteRole::MemOp    ? "memop-max-annotations"
                                : site.role == SiteRole::VTable ? "icp-max-num-vtables"
                                : match.traits().isSampled      ? "sample-profile-icp-max-prom"
                                                                : "icp-max-annotations",
                                annotationLimit(match.kind, site.role).value_or(verdicts_.size())};
        attached_ = site.role == SiteRole::Call || site.synthetic
                        ? verdicts_.size()
                        : std::min<std::size_t>(valueOf(attached), verdicts_.size());
        std::fill(verdicts_.begin() + static_cast<std::ptrdiff_t>(attached_), verdicts_.end(),
                  TargetVerdict{Promotion::CutOff,
                                "the loader attaches only the heaviest " + formatCount(attached_)});
    }

    std::vector<TargetVerdict> judge(std::uint64_t hotCount, std::uint64_t coldCount) {
        if (site_.synthetic)
            refuseFrom(0, "MemProf has no counts for callees");
        else if (site_.role == SiteRole::VTable)
            refuseFrom(0, "a vtable only serves as a cheaper test for its call's promoted target");
        else if (site_.role == SiteRole::MemOp)
            judgeSizes();
        else if (site_.role == SiteRole::IndirectCall)
            judgeCalls(hotCount, coldCount);
        for (TargetVerdict& verdict : verdicts_)
            qualify(verdict);
        return std::move(verdicts_);
    }

private:
    std::uint64_t valueOf(const Limit& limit) const {
        return code_ ? static_cast<std::uint64_t>(std::max(
                           0.0, loaderNumber(*code_.unit, limit.option, static_cast<double>(limit.fallback))))
                     : limit.fallback;
    }
    bool flag(llvm::StringRef option, bool fallback) const {
        return code_ ? loaderFlag(*code_.unit, option).value_or(fallback) : fallback;
    }
    llvm::StringRef optLevel() const { return code_ ? llvm::StringRef(code_.unit->source.optLevel) : "2"; }
    bool hasLto() const { return code_ && !code_.unit->source.lto.empty(); }
    bool isFrontEnd() const { return match_.traits().countsBlocks && match_.profile->instr->isFrontEnd; }

    void refuseFrom(std::size_t first, const std::string& reason) {
        for (std::size_t index = first; index < attached_; ++index)
            verdicts_[index] = {Promotion::No, reason};
    }

    /// Empty if the pass looks at the site's targets.
    std::string whyCallIsSkipped(std::uint64_t hotCount, std::uint64_t coldCount) const {
        if (flag("disable-icp", false))
            return "the build has -disable-icp";
        if (optLevel() == "0")
            return "nothing is promoted at -O0";
        if (isFrontEnd() && !hasLto())
            return "with a front-end profile, clang promotes only under LTO";
        if (total_ < hotCount && flag("icp-allow-hot-only", true))
            return formatv("the site is not hot: its count is {0}, and the hot threshold is {1}",
                           formatCount(total_), formatCount(hotCount));
        if (total_ <= coldCount)
            return formatv("the site is cold: its count is {0}, and counts up to {1} are cold",
                           formatCount(total_), formatCount(coldCount));
        return {};
    }

    /// Empty if the target's count is worth a test. `rest` is what the heavier targets leave.
    std::string whyUnprofitable(std::size_t index, std::uint64_t rest) const {
        const std::uint64_t count = site_.targets[index].count;
        if (index >= valueOf(mostCalls))
            return "LLVM promotes at most " + formatAmount(valueOf(mostCalls), "target");
        if (count < valueOf(leastCallCount))
            return "its count is below " + formatCount(valueOf(leastCallCount));
        if (!reaches(count, valueOf(callPercentOfRest), rest))
            return formatv("it has {0} of the {1}, and needs {2}%", formatPercent(shareOf(count, rest)),
                           index == 0 ? "calls" : "calls that the heavier targets leave",
                           valueOf(callPercentOfRest));
        if (!reaches(count, valueOf(callPercentOfAll), total_))
            return formatv("it has {0} of all calls, and needs {1}%", formatPercent(shareOf(count, total_)),
                           valueOf(callPercentOfAll));
        return {};
    }

    bool isTarget(const Function& function, const Target& target) const {
        if (match_.traits().isSampled)
            return function.name == target.name ||
                   sampleNameOf(function, *match_.profile->sample) == target.name;
        return function.key == target.name || function.olderKey == target.name;
    }

    /// Empty if the call can name the target.
    std::string whyOutOfReach(const Target& target) const {
        if (target.name.empty())
            return target.value == 0 ? "training did not record which function this is"
                                     : "neither the code nor the profile has a function with this GUID";
        if (!code_ || llvm::any_of(code_.unit->functions,
                                   [&](const Function& function) { return isTarget(function, target); }))
            return {};
        const llvm::StringRef unit = llvm::sys::path::filename(code_.unit->name.text());
        if (!llvm::is_contained(code_.unit->declarations, target.name))
            return formatv("{0} has no function of this name", unit);
        return flag("icp-allow-decls", false) ? "" : formatv("{0} only declares it", unit).str();
    }

    void judgeCalls(std::uint64_t hotCount, std::uint64_t coldCount) {
        // Samples without a line come from several calls, which then look like one with several targets.
        if (code_ && !site_.site && site_.state == State::Matched)
            return refuseFrom(0, "no indirect call of the code has these samples");
        if (const std::string reason = whyCallIsSkipped(hotCount, coldCount); !reason.empty())
            refuseFrom(0, reason);
        else
            judgeEachCall();
        if (!site_.inlined)
            return;
        for (const auto [target, verdict] : llvm::zip_equal(site_.targets, verdicts_))
            if (const std::string reason = whyOutOfReach(target); reason.empty())
                verdict = {Promotion::Undecided, "training had a target inlined here, so the sample loader "
                                                 "decides as it inlines"};
            else
                verdict = outOfReach(target, reason);
    }

    TargetVerdict outOfReach(const Target& target, const std::string& reason) const {
        if (target.name.empty() ||
            (match_.program->withKey(target.name).empty() && match_.program->named(target.name).empty()))
            return {Promotion::No, reason};
        return hasLto() ? TargetVerdict{Promotion::Undecided, reason + ", so it is left to the link"}
                        : TargetVerdict{Promotion::No,
                                        reason + "; it is defined in another unit, which takes LTO"};
    }

    void judgeEachCall() {
        constexpr const char* afterRefusal = "LLVM stops at the first target that it does not promote";
        bool isLeftToLink = isFrontEnd();
        std::uint64_t rest = total_;
        for (std::size_t index = 0; index < attached_; rest -= site_.targets[index++].count) {
            const Target& target = site_.targets[index];
            TargetVerdict& verdict = verdicts_[index];
            if (std::string reason = whyUnprofitable(index, rest); !reason.empty()) {
                verdict = {Promotion::No, std::move(reason)};
                return refuseFrom(index + 1, afterRefusal);
            }
            if (const std::string reason = whyOutOfReach(target); !reason.empty())
                verdict = outOfReach(target, reason);
            else if (isLeftToLink)
                verdict = {Promotion::Undecided, "it passes the thresholds, and is left to the link"};
            else
                verdict = {
                    Promotion::Yes,
                    code_ ? "the site is hot, and it passes the thresholds"
                          : "it passes the thresholds; whether the caller's unit defines it is not checked"};
            if (verdict.promotion == Promotion::Yes || flag("icp-allow-candidate-skip", false))
                continue;
            if (verdict.promotion == Promotion::No)
                return refuseFrom(index + 1, afterRefusal);
            isLeftToLink = true;
        }
    }

    /// Empty if the pass looks at the site's sizes.
    std::string whySizesAreSkipped() const {
        const llvm::StringRef callee = code_ && site_.site ? (*code_)[site_.site].callee.text() : "";
        if (flag("disable-memop-opt", false))
            return "the build has -disable-memop-opt";
        if (llvm::is_contained({"0", "s", "z"}, optLevel()))
            return ("no size is promoted at -O" + optLevel()).str();
        if (match_.traits().earlierLayer)
            return "LLVM promotes sizes before it loads this layer";
        if (callee == "memmove")
            return "LLVM never promotes the sizes of memmove";
        if (callee.ends_with("cmp") && !flag("pgo-memop-optimize-memcmp-bcmp", true))
            return "the build turns this off for memcmp and bcmp";
        if (site_.count < valueOf(leastSizeCount) || total_ == 0)
            return formatv("the site's count is {0}, and LLVM needs {1}", formatCount(site_.count),
                           formatCount(valueOf(leastSizeCount)));
        return {};
    }

    void judgeSizes() {
        if (const std::string reason = whySizesAreSkipped(); !reason.empty())
            return refuseFrom(0, reason);
        std::uint64_t rest = site_.count;
        std::uint64_t promoted = 0;
        for (std::size_t index = 0; index < attached_; ++index) {
            const Target& target = site_.targets[index];
            TargetVerdict& verdict = verdicts_[index];
            // LLVM scales the counts to how often the operation's block ran.
            const std::uint64_t count = llvm::SaturatingMultiply(target.count, site_.count) / total_;
            if (const SizeRange range = sizeRangeOf(target.value); range.most != range.least) {
                verdict.reason = "it is a range of sizes, and only an exact size gets its own copy";
                continue;
            }
            if (target.value > valueOf(largestSize)) {
                verdict.reason = "LLVM promotes no size above " + formatCount(valueOf(largestSize));
                continue;
            }
            if (count < valueOf(leastSizeCount))
                verdict.reason = "its count is below " + formatCount(valueOf(leastSizeCount));
            else if (count < llvm::SaturatingMultiply(rest, valueOf(sizePercentOfRest)) / 100)
                verdict.reason = formatv(
                    "it has {0} of the runs{1}, and needs {2}%", formatPercent(shareOf(count, rest)),
                    promoted == 0 ? "" : " that the promoted sizes leave", valueOf(sizePercentOfRest));
            if (!verdict.reason.empty())
                return refuseFrom(index + 1, "LLVM stops at the first exact size that is too rare");
            verdict = {Promotion::Yes, "it is an exact size, and passes the thresholds"};
            rest -= count;
            if (++promoted == valueOf(mostSizes))
                return refuseFrom(index + 1, "LLVM promotes at most " + formatAmount(promoted, "size"));
        }
    }

    /// Takes in whether the compiler sees the site at all, and what these rules do not cover.
    void qualify(TargetVerdict& verdict) const {
        if (verdict.reason.empty() || verdict.promotion == Promotion::CutOff)
            return;
        const bool passes = verdict.promotion != Promotion::No;
        if (passes && (site_.state == State::Stale || site_.state == State::Orphan)) {
            verdict = {Promotion::No, "the compiler loses this site's record"};
            return;
        }
        if (verdict.promotion == Promotion::Yes && site_.state == State::Recovered)
            verdict = {Promotion::AfterRepair,
                       "it passes the thresholds, but only repair saves the site's record"};
        if (verdict.promotion == Promotion::Yes && site_.state == State::Suspect)
            verdict = {Promotion::AfterRepair,
                       "it passes the thresholds, but without repair the site may get "
                       "another's targets"};
        constexpr std::array unknown = {"icp-cutoff",
                                        "icp-csskip",
                                        "icp-call-only",
                                        "icp-invoke-only",
                                        "hot-func-cutoff-for-icp",
                                        "pgo-memop-scale-count",
                                        "profile-summary-cutoff-hot",
                                        "profile-summary-cutoff-cold",
                                        "profile-summary-hot-count",
                                        "profile-summary-cold-count"};
        for (const char* option : unknown)
            if (code_ && loaderOption(*code_.unit, option))
                verdict.reason += formatv("; the build's -{0} is not taken into account", option);
    }

    const Match& match_;
    FunctionRef code_;
    const SiteMatch& site_;
    std::vector<TargetVerdict> verdicts_;
    std::uint64_t total_ = 0;
    /// How many targets the passes see.
    std::size_t attached_ = 0;
};

} // namespace

PromotionRules::PromotionRules(const Match& match) : match_(&match) {
    if (!match.traits().weighsAllocations)
        thresholds_ = thresholdsOf(*match.profile, match.kind);
    if (!match.traits().countsBlocks)
        thresholds_.cold = 0;
}

std::vector<TargetVerdict> PromotionRules::judge(const FunctionMatch& function, const SiteMatch& site) const {
    return SiteJudge(*match_, function, site).judge(thresholds_.hot, thresholds_.cold);
}

} // namespace pgolens
