#include "core/jobs/CompilerLimits.h"

#include "core/match/CodeFacts.h"
#include "core/match/ReadableVersion.h"
#include "core/profile/IndexVersion.h"

#include <llvm/Config/llvm-config.h>
#include <llvm/Support/FormatVariadic.h>

namespace pgolens {
namespace {

constexpr unsigned firstToReadMemProf4 = 21;

bool isByOtherClang(const Unit& unit) {
    return unit.compilerVersion != 0 && unit.compilerVersion != LLVM_VERSION_MAJOR;
}

/// Empty if there is no obstacle.
std::string obstacleToRepair(const Unit& unit, const Match& match) {
    if (match.traits().weighsAllocations && unit.compilerVersion < firstToReadMemProf4)
        return "it cannot read the MemProf format that pgolens writes, which needs clang " +
               std::to_string(firstToReadMemProf4);
    if (match.hasHashes() && !unit.isFromCommand && match.program->stage() != Stage::FrontEnd)
        return "its hashes cannot be worked out from bare IR; give the compile database instead";
    return {};
}

} // namespace

Error checkCounterOrder(const Profile& profile, ProfileKind kind, const Program& program) {
    if (!traitsOf(kind).countsBlocks || !profile.instr || program.stage() != Stage::Instr)
        return Error::success();
    for (const std::shared_ptr<const Unit>& unit : program.units())
        for (const auto& [isSet, option] : {std::pair(profile.instr->entryFirst, "pgo-instrument-entry"),
                                            {profile.instr->loopEntries, "pgo-instrument-loop-entries"}})
            if (isSet && unit->isFromCommand && isByOtherClang(*unit) && !loaderFlag(*unit, option))
                return fileProblem(
                    profile.path,
                    llvm::formatv("it was trained with -{0}, which changes the order of clang {1}'s "
                                  "counters; read the code with --mllvm=-{0}",
                                  option, unit->compilerVersion),
                    "compiler-differs");
    return Error::success();
}

Error checkCompilerTakesRepair(const Match& match) {
    if (!match.program)
        return Error::success();
    for (const std::shared_ptr<const Unit>& unit : match.program->units())
        if (isByOtherClang(*unit) && !unit->source.asIs)
            if (const std::string obstacle = obstacleToRepair(*unit, match); !obstacle.empty())
                return fileProblem(unit->source.path,
                                   "this code is for clang " + llvm::Twine(unit->compilerVersion) + ", and " +
                                       obstacle,
                                   "compiler-differs");
    return Error::success();
}

void fitHashesToCompiler(Profile& repaired, const Match& match) {
    const Unit* unit = unitOfOldestCompiler(*match.program);
    if (!match.traits().countsBlocks || !repaired.instr->hasLongHashes ||
        (unit && indexVersionOfClang(unit->compilerVersion) < newestIndexVersion))
        return;
    std::vector<InstrRecord> records;
    for (std::size_t index = 0; index < repaired.instr->records->size(); ++index)
        records.emplace_back(repaired.instr->records->record(index)).hash &= shortHashMask;
    InstrProfile instr = withRecords(*repaired.instr, match.kind, makeInstrRecords(std::move(records)));
    instr.hasLongHashes = false;
    repaired.instr = std::make_shared<const InstrProfile>(std::move(instr));
}

Expected<std::optional<unsigned>> indexVersionFor(const Match& match, std::optional<unsigned> chosen) {
    const Unit* unit = match.program ? unitOfOldestCompiler(*match.program) : nullptr;
    if (!unit)
        return chosen;
    const unsigned readable = indexVersionOfClang(unit->compilerVersion);
    const unsigned version = chosen.value_or(readable);
    if (match.profile->instr && match.profile->instr->isFrontEnd &&
        (version == newestIndexVersion) != (readable == newestIndexVersion))
        return problem(
            llvm::formatv(
                "a front-end profile for clang {0} cannot have version {1}, since hashes changed with "
                "version {2}; leave out --profile-version",
                unit->compilerVersion, version, newestIndexVersion),
            "format-version");
    return version;
}

} // namespace pgolens
