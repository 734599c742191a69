#include "core/repair/Repair.h"

#include "core/correspond/BaselineCheck.h"
#include "core/repair/instr/InstrRecoverer.h"
#include "core/repair/memory/MemoryRecoverer.h"
#include "core/repair/sample/SampleRecoverer.h"

#include <llvm/Support/ErrorHandling.h>

namespace pgolens {

Expected<std::shared_ptr<const Recoverer>> makeRecoverer(std::shared_ptr<const Match> match,
                                                         std::shared_ptr<const Program> baseline, Job& job) {
    if (!match->program || !whyNotMatchable(*match->profile, match->kind).empty())
        return nullptr;
    RepairSubject subject = {std::move(match), std::move(baseline)};
    if (subject.baseline)
        if (Error error = checkBaseline(*subject.match, subject.baseline, job).moveInto(subject.misfits))
            return error;
    switch (subject.match->traits().records) {
    case RecordType::Counters:
        return makeInstrRecoverer(std::move(subject), job);
    case RecordType::Samples:
        return makeSampleRecoverer(std::move(subject), job);
    case RecordType::Allocations:
        return makeMemoryRecoverer(std::move(subject), job);
    }
    llvm_unreachable("every type of record has a recoverer");
}

} // namespace pgolens
