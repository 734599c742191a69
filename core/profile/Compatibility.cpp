#include "core/profile/Compatibility.h"

namespace pgolens {
namespace {

/// What each of two profiles is, where that keeps them apart.
using Contrast = std::optional<std::pair<std::string, std::string>>;

template <typename Layer>
struct Trait {
    bool Layer::* flag;
    const char* with;
    const char* without;
};

template <typename Layer>
Contrast contrast(const Layer& first, const Layer& second, std::initializer_list<Trait<Layer>> traits) {
    for (const auto& [flag, with, without] : traits)
        if (first.*flag != second.*flag)
            return first.*flag ? Contrast({with, without}) : Contrast({without, with});
    return std::nullopt;
}

Contrast contrast(const InstrProfile& first, const InstrProfile& second) {
    return contrast<InstrProfile>(
        first, second,
        {{&InstrProfile::isFrontEnd, "a front-end instrumentation profile (-fprofile-instr-generate)",
          "an IR-level instrumentation profile (-fprofile-generate)"},
         {&InstrProfile::isCoverage, "a coverage profile, which has no counts", "a profile of counts"},
         {&InstrProfile::entryOnly, "a profile of function entries only", "a profile of blocks"},
         // The hash does not cover the order of the counters, so LLVM adds such profiles up wrongly.
         {&InstrProfile::entryFirst, "a profile with the entry counter first (-pgo-instrument-entry)",
          "a profile with the counters in their usual order"},
         {&InstrProfile::loopEntries, "a profile that counts loop entries (-pgo-instrument-loop-entries)",
          "a profile with the counters in their usual places"}});
}

Contrast contrast(const SampleProfile& first, const SampleProfile& second) {
    if (first.records.empty() || second.records.empty())
        return std::nullopt;
    if (Contrast found = contrast<SampleProfile>(
            first, second,
            {{&SampleProfile::isProbeBased, "a probe-based sample profile", "a line-based sample profile"},
             {&SampleProfile::isContextSensitive, "a context-sensitive sample profile",
              "a sample profile without full contexts"}}))
        return found;
    // Only the extended-binary format records this.
    if (!first.loadsOnDemand || !second.loadsOnDemand)
        return std::nullopt;
    return contrast<SampleProfile>(first, second,
                                   {{&SampleProfile::isFlowSensitive, "a flow-sensitive sample profile",
                                     "a sample profile with plain discriminators"}});
}

Contrast contrast(const Profile& first, const Profile& second) {
    if (first.sample && second.sample)
        return contrast(*first.sample, *second.sample);
    if (first.sample || second.sample)
        return Contrast({describeContent(first), describeContent(second)});
    return first.instr && second.instr ? contrast(*first.instr, *second.instr) : std::nullopt;
}

} // namespace

Error checkCompatible(const Profile& first, const Profile& second, llvm::StringRef action) {
    const Contrast found = contrast(first, second);
    if (!found)
        return Error::success();
    return problem(first.path + " is " + found->first + " and " + second.path + " is " + found->second +
                   "; they cannot be " + action);
}

Profile onlyLayer(const Profile& profile, ProfileKind kind) {
    return withLayer({profile.path, profile.format}, kind, profile);
}

} // namespace pgolens
