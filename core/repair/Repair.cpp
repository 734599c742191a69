#include "core/repair/Repair.h"

#include "core/recover/BaselineCheck.h"
#include "core/repair/instr/InstrRecoverer.h"

namespace pgolens {

Expected<std::shared_ptr<const Recoverer>> makeRecoverer(std::shared_ptr<const Match> match,
                                                         std::shared_ptr<const Program> baseline, Job& job) {
    if (!match->program || !whyNotMatchable(*match->profile, match->kind).empty() ||
        match->kind != ProfileKind::Instr)
        return nullptr;
    if (baseline)
        if (Error error = checkBaseline(*match, baseline, job))
            return error;
    return makeInstrRecoverer(std::move(match), std::move(baseline), job);
}

} // namespace pgolens
