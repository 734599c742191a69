#include "core/annotate/AnnotateUnit.h"

#include "core/annotate/ProfilePasses.h"
#include "core/fold/Folding.h"
#include "core/support/Files.h"
#include "core/support/Format.h"
#include "core/toolchain/Replay.h"

#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/BuryPointer.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace pgolens {
namespace {

/// What LLVM's passes have to say. Left to itself, LLVM would print an error and exit.
struct Diagnostics {
    std::vector<std::string> warnings;
    std::string firstError;

    static void collect(const llvm::DiagnosticInfo* info, void* self) {
        auto& diagnostics = *static_cast<Diagnostics*>(self);
        std::string message;
        llvm::raw_string_ostream stream(message);
        llvm::DiagnosticPrinterRawOStream printer(stream);
        info->print(printer);
        if (info->getSeverity() != llvm::DS_Error)
            diagnostics.warnings.push_back(printable(message));
        else if (diagnostics.firstError.empty())
            diagnostics.firstError = printable(message);
    }
};

/// The groups that folding would make if none were kept apart, and that have a member which is.
std::vector<FoldGroup> groupsKeptApart(const llvm::Module& module, FoldOptions options) {
    const std::set<std::string> keptApart = std::exchange(options.keptApart, {});
    std::vector<FoldGroup> groups = foldIdenticalFunctions(*llvm::CloneModule(module), options);
    for (FoldGroup& group : groups)
        group.isKeptApart = llvm::any_of(
            group.members, [&](const FoldMember& member) { return keptApart.contains(member.symbol); });
    std::erase_if(groups, [](const FoldGroup& group) { return !group.isKeptApart; });
    return groups;
}

std::vector<FoldGroup> fold(Replay& replay, const UnitRequest& request, Temperatures sourceTemperatures) {
    FoldOptions options{.keptApart = {request.keptApart.begin(), request.keptApart.end()},
                        .describeInstructions = request.output.empty()};
    if (request.profiles.hasProfile())
        options.sourceTemperatures = std::move(sourceTemperatures);
    // Cached analyses would point at functions that are about to go.
    replay.moduleAnalyses().invalidate(replay.module(), llvm::PreservedAnalyses::none());

    std::vector<FoldGroup> groups;
    if (options.describeInstructions && !options.keptApart.empty())
        groups = groupsKeptApart(replay.module(), options);
    llvm::append_range(groups, foldIdenticalFunctions(replay.module(), options));
    return groups;
}

Error writeModule(const llvm::Module& module, const UnitRequest& request) {
    std::string complaint;
    if (llvm::raw_string_ostream stream(complaint); llvm::verifyModule(module, &stream))
        return fileProblem(request.source.path, "the annotated IR fails LLVM's verifier: " +
                                                    printable(llvm::StringRef(complaint).split('\n').first));
    return writeFile(request.output, [&](llvm::raw_ostream& out) {
        if (request.text)
            module.print(out, nullptr);
        else
            llvm::WriteBitcodeToFile(module, out);
        return Error::success();
    });
}

void countAnnotations(const llvm::Module& module, UnitResult& result) {
    for (const llvm::Function& function : module) {
        result.countedFunctions += function.hasProfileData() ? 1 : 0;
        result.hintedAllocations +=
            llvm::count_if(llvm::instructions(function), [](const llvm::Instruction& each) {
                const auto* call = llvm::dyn_cast<llvm::CallBase>(&each);
                return call &&
                       (call->hasFnAttr("memprof") || call->hasMetadata(llvm::LLVMContext::MD_memprof));
            });
    }
}

Expected<UnitResult> annotate(Replay& replay, const UnitRequest& request) {
    llvm::Module& module = replay.module();
    // Messages and the output then name the source, and never a temporary file.
    module.setModuleIdentifier(module.getSourceFileName());
    Diagnostics diagnostics;
    module.getContext().setDiagnosticHandlerCallBack(Diagnostics::collect, &diagnostics,
                                                     /*RespectFilters=*/true);

    if (Error error = checkFit(replay, request.profiles, diagnostics.warnings))
        return error;
    Temperatures sourceTemperatures = temperaturesOf(module);
    if (Error error = loadProfiles(replay, request.profiles))
        return error;
    if (!diagnostics.firstError.empty())
        return fileProblem(request.source.path, diagnostics.firstError);

    UnitResult result;
    countAnnotations(module, result);
    // Folding comes first: twins that have promoted different targets are twins no more.
    if (request.mergeFunctions)
        result.groups = fold(replay, request, std::move(sourceTemperatures));
    if (request.promote)
        promoteValues(replay);
    if (Error error = request.output.empty() ? Error::success() : writeModule(module, request))
        return error;
    result.inputs = replay.compilation().dependencies;
    result.warnings = std::move(diagnostics.warnings);
    return result;
}

} // namespace

Expected<std::unique_ptr<Replay>> replayFor(const UnitRequest& request) {
    std::vector<Name> names;
    if (!request.profiles.probeNames.empty()) {
        Expected<std::unique_ptr<llvm::MemoryBuffer>> list = readFile(request.profiles.probeNames);
        if (!list)
            return list.takeError();
        for (const llvm::StringRef name : llvm::split((*list)->getBuffer(), '\n'))
            names.emplace_back(name);
    }
    UnitSource source = request.source;
    // With no loader to reach, the IR is taken as it stands.
    source.asIs |= !request.profiles.hasProfile();
    if (!request.profiles.frontEnd.empty()) {
        if (source.driver != Driver::Clang)
            return fileProblem(
                source.path,
                "only clang's front end can apply a front-end profile; give the compile database",
                "wrong-kind");
        source.appliedProfile = request.profiles.frontEnd;
    }
    return Replay::run(source, stageOf(request.profiles), names);
}

Expected<UnitResult> annotateUnit(const UnitRequest& request) {
    Expected<std::unique_ptr<Replay>> replay = replayFor(request);
    if (!replay)
        return replay.takeError();
    Expected<UnitResult> result = annotate(**replay, request);
    // The process is about to end, so freeing the module would only take time.
    llvm::BuryPointer(std::move(*replay));
    return result;
}

} // namespace pgolens
