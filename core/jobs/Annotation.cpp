#include "core/jobs/Annotation.h"

#include "core/jobs/AnnotatedFiles.h"
#include "core/jobs/LoaderInputs.h"
#include "core/load/ProfileFiles.h"
#include "core/load/StagedCode.h"
#include "core/support/Outputs.h"
#include "core/support/Worker.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>

namespace pgolens {
namespace {

Expected<CodeList> listUnits(const Inputs& inputs, Job& job) {
    Expected<CodeList> code = listCode(inputs.code, inputs.codeOptions);
    if (code && !code->snapshots.empty())
        return fileProblem(code->snapshots.front(),
                           "a snapshot holds facts about code, but no IR to annotate; give "
                           "the IR or the compile database");
    if (code && code->units.empty() && code->failedUnits.empty())
        return problem("there is no code to annotate; give IR or a compile database");
    return code ? runWholeBuilds(std::move(*code), inputs.codeOptions, job) : std::move(code);
}

Expected<LoaderInputs> prepareLoaders(const Inputs& inputs, const Decisions& decisions,
                                      const AnnotateOptions& options, Job& job) {
    Expected<std::vector<ProfileLayer>> layers =
        options.repair ? repairedLayers(inputs, decisions, job)
                       : loadLayers(inputs.profiles, inputs.profileOptions, job);
    if (!layers)
        return layers.takeError();
    return LoaderInputs::prepare(*layers, inputs.matchOptions, inputs.profileOptions.remapFile, job);
}

UnitRequest requestFor(const UnitSource& unit, const LoaderInputs& loaders, const Decisions& decisions,
                       const AnnotateOptions& options) {
    UnitRequest request{unit, loaders.files(), options.promote, options.mergeFunctions};
    request.keptApart.assign(decisions.keptApart.begin(), decisions.keptApart.end());
    llvm::append_range(request.source.llvmOptions, loaders.llvmOptions());
    if (options.persistStaleness)
        request.source.llvmOptions.emplace_back("-persist-profile-staleness");
    return request;
}

Expected<UnitResult> runRequest(const UnitRequest& request, const LoaderInputs& loaders, const Job& job) {
    Expected<WorkerReply> reply = runWorker({"annotate", request.source.path, toMessage(request)}, job);
    if (!reply)
        return problem(loaders.inUsersTerms(llvm::toString(reply.takeError())));
    UnitResult result;
    if (Error error = resultIn(std::move(reply->result)).moveInto(result))
        return error;
    protectInputs(result.inputs);
    for (const llvm::StringRef line : llvm::split(reply->log, '\n'))
        if (!line.empty())
            result.warnings.push_back(line.str());
    for (std::string& warning : result.warnings)
        warning = loaders.inUsersTerms(std::move(warning));
    return result;
}

/// Hands the IR to `take`. The worker writes to a private file, so one that dies leaves nothing behind.
Expected<UnitResult> annotateInWorker(UnitRequest request, const LoaderInputs& loaders, const Job& job,
                                      llvm::function_ref<Error(llvm::StringRef)> take) {
    Expected<TemporaryFolder> folder = TemporaryFolder::create();
    if (!folder)
        return folder.takeError();
    request.output = folder->file("module");
    Expected<UnitResult> result = runRequest(request, loaders, job);
    if (!result)
        return result;
    Expected<std::unique_ptr<llvm::MemoryBuffer>> module = readFile(request.output);
    if (Error error = module ? take((*module)->getBuffer()) : module.takeError())
        return error;
    return result;
}

/// Runs `work` on all units in parallel, and gathers the results in their order.
Expected<Export> forEachUnit(const CodeList& code, const std::string& activity, Job& job,
                             llvm::function_ref<Expected<UnitResult>(std::size_t)> work) {
    std::vector<UnitResult> results(code.units.size());
    std::vector<std::string> errors(code.units.size());
    job.forEach(activity, code.units.size(), [&](std::size_t index) {
        errors[index] = llvm::toString(work(index).moveInto(results[index]));
    });
    if (Error error = job.checkCancelled())
        return error;
    Export all{.failedUnits = code.failedUnits};
    for (auto [unit, result, error] : llvm::zip_equal(code.units, results, errors)) {
        if (!error.empty())
            all.failedUnits.push_back({unit.path, error});
        llvm::append_range(all.warnings, result.warnings);
        all.countedFunctions += result.countedFunctions;
        all.hintedAllocations += result.hintedAllocations;
        std::ranges::move(result.groups, std::back_inserter(all.foldedGroups));
    }
    return all;
}

/// LLVM's loaders are silent when nothing fits.
void warnOfWhatHadNoEffect(Export& done, const LoaderFiles& profiles, const AnnotateOptions& options) {
    if (profiles.hasCounts() && done.countedFunctions == 0)
        done.warnings.emplace_back("no function got counts from the profile; 'pgolens report' says why");
    if (!profiles.memory.empty() && done.hintedAllocations == 0)
        done.warnings.emplace_back(
            "no allocation got a hint from the MemProf profile; 'pgolens report' says why");
    if (options.persistStaleness && profiles.sample.empty())
        done.warnings.emplace_back(
            "no llvm.stats was added: LLVM has staleness figures only for sample profiles");
}

} // namespace

Expected<Export> exportAnnotated(const Inputs& inputs, const Decisions& decisions,
                                 const AnnotateOptions& options, const std::string& output, Job& job) {
    if (output.empty())
        return problem("the output has no name");
    Expected<CodeList> code = listUnits(inputs, job);
    if (!code)
        return code.takeError();
    Expected<std::vector<AnnotatedFile>> outputs =
        planFiles(inputs, *code, output, options.text, options.otherInputs);
    if (!outputs)
        return outputs.takeError();
    Expected<LoaderInputs> loaders = prepareLoaders(inputs, decisions, options, job);
    if (!loaders)
        return loaders.takeError();
    if (!namesOneFile(output))
        if (const std::error_code failure = llvm::sys::fs::create_directories(output))
            return fileProblem(output, "cannot make this folder: " + failure.message());

    OutputGroup group;
    std::vector<std::string> written(outputs->size());
    std::vector<std::string> writeErrors(outputs->size());
    Expected<Export> result = forEachUnit(*code, "Annotating", job, [&](std::size_t index) {
        const AnnotatedFile& target = (*outputs)[index];
        UnitRequest request = requestFor(code->units[index], *loaders, decisions, options);
        request.text = target.text;
        return annotateInWorker(std::move(request), *loaders, job, [&](llvm::StringRef module) {
            written[index] = target.path;
            writeErrors[index] = llvm::toString(group.add(target.path, module));
            return Error::success();
        });
    });
    if (!result)
        return result;
    std::erase(writeErrors, "");
    if (Error error = writeErrors.empty() ? group.commit() : problem(writeErrors.front()))
        return error;
    std::erase(written, "");
    result->files = std::move(written);
    llvm::append_range(result->warnings, loaders->warnings());
    if (!result->files.empty())
        warnOfWhatHadNoEffect(*result, loaders->files(), options);
    return result;
}

Expected<std::string> annotatedText(const UnitSource& unit, const Match& match, const ProfileOptions& options,
                                    Job& job) {
    const ProfileLayer layer{match.profile, match.kind, match.profile->path};
    Expected<LoaderInputs> loaders = LoaderInputs::prepare(layer, match.options, options.remapFile, job);
    if (!loaders)
        return loaders.takeError();
    UnitRequest request = requestFor(unit, *loaders, {}, {});
    request.text = true;
    Expected<TemporaryFolder> folder = TemporaryFolder::create();
    if (!folder)
        return folder.takeError();
    if (match.traits().earlierLayer) {
        request.profiles.isCsLayer = true;
        if (Error error = fileForLoader(*match.profile, *folder, job).moveInto(request.profiles.instr))
            return error;
        if (Error error = applyEarlierLayer(*match.profile, match.kind, *folder, request.source, job))
            return error;
    }
    std::string text;
    Expected<UnitResult> result =
        annotateInWorker(std::move(request), *loaders, job, [&text](llvm::StringRef module) {
            text = module;
            return Error::success();
        });
    if (!result)
        return result.takeError();
    return text;
}

Expected<FoldPreview> previewFolding(const Inputs& inputs, const Decisions& decisions,
                                     const AnnotateOptions& options, Job& job) {
    Expected<CodeList> code = listUnits(inputs, job);
    if (!code)
        return code.takeError();
    Expected<LoaderInputs> loaders = prepareLoaders(inputs, decisions, options, job);
    if (!loaders)
        return loaders.takeError();
    Expected<Export> result = forEachUnit(*code, "Finding identical functions", job, [&](std::size_t index) {
        return runRequest(requestFor(code->units[index], *loaders, decisions, {.mergeFunctions = true}),
                          *loaders, job);
    });
    if (!result)
        return result.takeError();
    std::ranges::stable_sort(result->foldedGroups, std::greater(), &FoldGroup::saved);
    return FoldPreview{std::move(result->foldedGroups), std::move(result->failedUnits)};
}

} // namespace pgolens
