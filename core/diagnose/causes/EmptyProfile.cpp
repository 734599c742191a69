#include "core/diagnose/causes/Causes.h"

namespace pgolens {
namespace {

/// Marks of hotness and temporal traces steer the compiler without any count.
bool hasOtherContent(const Match& match) {
    if (match.traits().weighsAllocations)
        return match.profile->memory && !match.profile->memory->dataAccesses.empty();
    if (!match.traits().countsBlocks || !match.profile->instr)
        return false;
    const InstrRecords& records = recordsOf(*match.profile, match.kind);
    for (std::size_t index = 0; index < records.size(); ++index)
        if (llvm::any_of(records.record(index).counters, isHotnessMark))
            return true;
    return !match.profile->instr->temporalTraces.empty();
}

} // namespace

void findEmptyProfile(CauseSearch& search) {
    const Match& match = search.match;
    if (match.weights.total() > 0 || hasOtherContent(match))
        return;
    Diagnosis finding = {.id = "empty-profile", .verdict = "This profile is empty: nothing was measured."};
    switch (match.traits().records) {
    case RecordType::Samples:
        finding.message = "The profile holds no samples: none was recorded, or none was traced to a line of "
                          "the program.";
        finding.remedy = "Record a longer run, and give llvm-profgen the very program that ran, built with "
                         "-gline-tables-only -fdebug-info-for-profiling.";
        break;
    case RecordType::Allocations:
        finding.message = "The profile holds no allocations: none was recorded, or none was traced to a line "
                          "of the program.";
        finding.remedy = "Build with -fmemory-profile -gline-tables-only -fdebug-info-for-profiling, and let "
                         "the program leave by exit or by returning from main.";
        break;
    case RecordType::Counters:
        finding.message =
            "No counter is above 0: either the counters were never written, as when a program is "
            "killed or leaves by _exit, or they were reset before it ended.";
        finding.remedy = "Build with -fprofile-continuous -mllvm -disable-vp and put %c in "
                         "LLVM_PROFILE_FILE, which keeps the "
                         "counters in the file as the program runs; or call __llvm_profile_write_file() "
                         "before it leaves.";
        break;
    }
    search.conclude(std::move(finding));
}

} // namespace pgolens
