#include "core/jobs/RepairJob.h"

#include "core/diagnose/RemapFile.h"
#include "core/jobs/CompilerLimits.h"
#include "core/jobs/CsLayerRepair.h"
#include "core/jobs/InputFiles.h"
#include "core/jobs/TopUpFile.h"
#include "core/profile/CorruptCounters.h"
#include "core/report/Explanation.h"
#include "core/support/Files.h"
#include "core/support/Format.h"
#include "core/support/Outputs.h"

#include <llvm/ADT/STLExtras.h>

#include <cassert>

namespace pgolens {
namespace {

bool hasCorruptRecord(const Match& match) {
    const InstrRecords& records = recordsOf(*match.profile, match.kind);
    return llvm::any_of(match.functions, [&](const std::shared_ptr<const FunctionMatch>& function) {
        return function->record && function->weights.total() >= leastCorruptCount &&
               hasCorruptCounter(records.record(*function->record).counters);
    });
}

Error writeSnapshotOf(const RepairedProfile& repaired, const std::string& path, OutputGroup& outputs) {
    std::vector<std::string> digests;
    std::vector<std::shared_ptr<const Program>> programs;
    for (const Analysis& layer : repaired.layers) {
        digests.push_back(digestOf(repaired.profile, layer.match().kind));
        if (!llvm::is_contained(programs, layer.match().program))
            programs.push_back(layer.match().program);
    }
    return saveSnapshot(programs, digests, path, outputs);
}

Error writeOutputs(const RepairedProfile& repaired, const RepairRequest& request, Job& job) {
    Expected<std::optional<unsigned>> version =
        indexVersionFor(repaired.layers.front().match(), request.indexVersion);
    if (!version)
        return version.takeError();
    OutputGroup outputs;
    if (Error error = saveProfile(repaired.profile, request.output, request.format, outputs, job, *version))
        return error;
    if (Error error = request.snapshot.empty() ? Error::success()
                                               : writeSnapshotOf(repaired, request.snapshot, outputs))
        return error;
    if (!request.remapFile.empty())
        if (Error error = outputs.add(request.remapFile, remappingFor(*repaired.layers.front().recovery)))
            return error;
    return outputs.commit();
}

} // namespace

Error checkAllUnitsRead(llvm::ArrayRef<FailedUnit> failedUnits) {
    if (failedUnits.empty())
        return Error::success();
    std::string errors;
    for (const FailedUnit& unit : failedUnits)
        errors += unit.error + '\n';
    return problem(errors + "nothing was written, since not all of the code could be read");
}

Expected<RepairedProfile> repairLayers(std::vector<Analysis> layers, const Inputs& inputs,
                                       const Decisions& decisions, Job& job) {
    // The functions of a failed unit would look deleted, and their records could be given to others.
    for (const Analysis& layer : layers)
        if (const Match& match = layer.match(); match.program && !match.traits().earlierLayer)
            if (Error error = checkAllUnitsRead(match.program->failedUnits()))
                return error;
    return previewRepair(std::move(layers), inputs, decisions, job);
}

Expected<RepairedProfile> previewRepair(std::vector<Analysis> layers, const Inputs& inputs,
                                        const Decisions& decisions, Job& job) {
    assert(!layers.empty());
    const std::shared_ptr<const Profile> given = layers.front().match().profile;
    const std::string obstacle = whyNotMatchable(layers.front().match()).str();
    if (!layers.front().match().program && obstacle.empty())
        return fileProblem(given->path, "it cannot be repaired without code");
    // The CS layer is analysed anew, once the layer that shapes its code is repaired.
    std::erase_if(layers, [](const Analysis& layer) {
        return !layer.match().program || layer.match().traits().earlierLayer;
    });
    RepairedProfile result = {
        .profile = *given, .layers = std::move(layers), .options = inputs.recoveryOptions};
    for (const Analysis& layer : result.layers) {
        if (!layer.recoverer)
            continue;
        job.report({"Repairing the profile"});
        result.profile = withLayer(std::move(result.profile), layer.match().kind,
                                   layer.recoverer->repair(decisions, inputs.recoveryOptions));
        fitHashesToCompiler(result.profile, layer.match());
        if (layer.baselineMisfit)
            result.notes.push_back("Warning: " + layer.baselineMisfit->message + ' ' +
                                   layer.baselineMisfit->remedy);
        if (hasCorruptRecord(layer.match()))
            result.notes.emplace_back("Its corrupt counters are worked out from the others. A record where "
                                      "they cannot be is dropped.");
    }
    if (Error error = repairCsLayer(result, *given, inputs, decisions, job))
        return error;
    if (llvm::none_of(result.layers, [](const Analysis& layer) { return bool(layer.recoverer); }))
        return fileProblem(given->path, "it cannot be repaired: " + obstacle, "wrong-kind");
    // It is no longer what that file holds.
    result.profile.path.clear();
    return result;
}

Expected<std::shared_ptr<const Match>> repairedMatch(const Analysis& analysis,
                                                     llvm::ArrayRef<std::shared_ptr<const Analysis>> open,
                                                     Inputs inputs, const Decisions& decisions, Job& job) {
    const Match& given = analysis.match();
    if (const llvm::StringRef obstacle = whyNotMatchable(given); !obstacle.empty())
        return fileProblem(given.profile->path, "it cannot be repaired: " + obstacle, "wrong-kind");
    std::vector<Analysis> layers = {analysis};
    for (const std::shared_ptr<const Analysis>& other : open)
        if (other->match().profile == given.profile && other->match().kind == given.traits().earlierLayer)
            layers.insert(layers.begin(), *other);
    // Repairing a CS layer compiles the code again, so it is done only where that layer is wanted.
    inputs.profileOptions.kind = given.kind;
    Expected<RepairedProfile> repaired = previewRepair(std::move(layers), inputs, decisions, job);
    if (!repaired)
        return repaired.takeError();
    const Match& last = repaired->layers.back().match();
    Match match = matchProfile(std::make_shared<const Profile>(std::move(repaired->profile)), given.kind,
                               last.kind == given.kind ? last.program : given.program, given.options, job);
    match.repair = last.repair;
    if (Error error = job.checkCancelled())
        return error;
    return std::make_shared<const Match>(std::move(match));
}

Expected<RepairedProfile> repairProfileFile(const Inputs& inputs, const Decisions& decisions,
                                            const RepairRequest& request, Job& job,
                                            std::vector<Analysis> layers) {
    if (layers.empty() && inputs.profiles.size() != 1)
        return problem("repair takes one profile; 'pgolens merge --code' repairs and joins several");
    std::vector<std::string> otherInputs = request.otherInputs;
    otherInputs.push_back(request.topUp);
    if (Error error =
            checkOutputs({request.output, request.remapFile, request.snapshot}, inputs, otherInputs))
        return error;
    if (Error error = layers.empty() ? analyze(inputs, decisions, job, Layers::ForRepair).moveInto(layers)
                                     : Error::success())
        return error;
    Inputs toppedUp = inputs;
    if (!request.topUp.empty()) {
        if (Error error = loadTopUp(request.topUp, layers.front().match(), job)
                              .moveInto(toppedUp.recoveryOptions.topUp))
            return error;
        for (Analysis& layer : layers)
            layer = withDecisions(layer, decisions, toppedUp.recoveryOptions);
    }
    Expected<RepairedProfile> repaired = repairLayers(std::move(layers), toppedUp, decisions, job);
    if (!repaired)
        return repaired;
    const auto lacksExplained = [&](const Analysis& layer) {
        return functionsCalled(*layer.recovery, request.explained).empty();
    };
    if (!request.explained.empty() && llvm::all_of(repaired->layers, lacksExplained))
        return problem("--explain: no function of the profile or the code is called '" +
                       printable(request.explained) + "'");
    for (const Analysis& layer : repaired->layers)
        if (Error error = checkCompilerTakesRepair(layer.match()))
            return error;
    if (Error error = writeOutputs(*repaired, request, job))
        return error;
    return repaired;
}

} // namespace pgolens
