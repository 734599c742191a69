#include "core/repair/Repair.h"

#include "core/correspond/BaselineCheck.h"
#include "core/repair/instr/InstrRecoverer.h"
#include "core/repair/memory/MemoryRecoverer.h"
#include "core/repair/sample/SampleRecoverer.h"

namespace pgolens {

Expected<std::shared_ptr<const Recoverer>> makeRecoverer(std::shared_ptr<const Match> match,
                                                         std::shared_ptr<const Program> baseline, Job& job) {
    if (!match->program || !whyNotMatchable(*match->profile, match->kind).empty())
        return nullptr;
    if (baseline)
        if (Error error = checkBaseline(*match, baseline, job).takeError())
            return error;
    if (match->kind == ProfileKind::MemProf)
        return makeMemoryRecoverer(std::move(match), std::move(baseline), job);
    if (isSampleKind(match->kind))
        return makeSampleRecoverer(std::move(match), std::move(baseline), job);
    return makeInstrRecoverer(std::move(match), std::move(baseline), job);
}

} // namespace pgolens
