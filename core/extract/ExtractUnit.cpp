#include "core/extract/ExtractUnit.h"

#include "core/extract/CounterPlanner.h"
#include "core/extract/FunctionBody.h"
#include "core/toolchain/FrontEndCounters.h"
#include "core/toolchain/LlvmOptions.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/ProfileData/InstrProf.h>
#include <llvm/ProfileData/SampleProf.h>
#include <llvm/Transforms/Instrumentation/BlockCoverageInference.h>

namespace pgolens {
namespace {

Linkage linkageOf(const llvm::Function& function) {
    if (function.hasLocalLinkage())
        return Linkage::Local;
    if (function.hasAvailableExternallyLinkage())
        return Linkage::AvailableExternally;
    return function.isWeakForLinker() ? Linkage::Shared : Linkage::External;
}

SuffixPolicy suffixPolicyOf(const llvm::Function& function) {
    return llvm::StringSwitch<SuffixPolicy>(
               function.getFnAttribute("sample-profile-suffix-elision-policy").getValueAsString())
        .Case("selected", SuffixPolicy::Selected)
        .Case("none", SuffixPolicy::None)
        .Default(SuffixPolicy::All);
}

std::vector<ProbeDescriptor> probeDescriptorsOf(const llvm::Module& module) {
    std::vector<ProbeDescriptor> descriptors;
    const llvm::NamedMDNode* list = module.getNamedMetadata(llvm::PseudoProbeDescMetadataName);
    if (!list)
        return descriptors;
    for (const llvm::MDNode* node : list->operands()) {
        if (node->getNumOperands() < 3)
            continue;
        const auto* guid = llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(node->getOperand(0));
        const auto* checksum = llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(node->getOperand(1));
        const auto* name = llvm::dyn_cast_or_null<llvm::MDString>(node->getOperand(2));
        if (guid && checksum)
            descriptors.push_back({name ? Name(name->getString()) : Name(), guid->getLimitedValue(),
                                   checksum->getLimitedValue()});
    }
    return descriptors;
}

class Extractor {
public:
    Extractor(Replay& replay, SourceFiles& sources)
        : replay_(replay), sources_(sources), unit_(replay.header()) {}

    Expected<Unit> extract() {
        replay_.findCounters();
        unit_.probeDescriptors = probeDescriptorsOf(replay_.module());
        for (const ProbeDescriptor& descriptor : unit_.probeDescriptors)
            checksums_.try_emplace(descriptor.guid, descriptor.checksum);
        std::vector<Function> functions;
        for (llvm::Function& function : replay_.module()) {
            if (!function.isDeclaration()) {
                if (Error error = describe(function, functions.emplace_back()))
                    return error;
                replay_.functionAnalyses().clear(function, function.getName());
            } else if (!function.isIntrinsic()) {
                unit_.declarations.emplace_back(function.getName());
            }
        }
        unit_.functions = FunctionList(std::move(functions));
        for (const llvm::GlobalVariable& variable : replay_.module().globals())
            if (variable.hasMetadata(llvm::LLVMContext::MD_type) || variable.getName().starts_with("_ZTV"))
                unit_.vtables.emplace_back(llvm::getPGOName(variable));
        return std::move(unit_);
    }

private:
    Error describe(llvm::Function& function, Function& facts) {
        facts.name = Name(function.getName());
        facts.key = Name(llvm::getIRPGOFuncName(function));
        if (const Name older(llvm::getPGOFuncName(function)); older != facts.key)
            facts.olderKey = older;
        facts.linkage = linkageOf(function);
        facts.isMarkedHot = function.hasFnAttribute(llvm::Attribute::Hot);
        facts.suffixPolicy = suffixPolicyOf(function);
        if (Error error = describeBody(replay_, function, siteFinder_, sources_, facts))
            return error;
        llvm::append_range(facts.preInlined, replay_.inlinedFunctions().lookup(facts.name));
        if (const Instrumentation* instrumentation = replay_.instrumentationOf(function)) {
            takeCounters(*instrumentation, function, facts);
            return Error::success();
        }
        switch (replay_.stage()) {
        case Stage::Instr:
            describeCounters(function, facts);
            break;
        case Stage::Lines:
        case Stage::Probes:
            describeSampling(function, facts);
            break;
        case Stage::FrontEnd:
        case Stage::CsInstr:
            facts.takesProfile = false;
            break;
        }
        return Error::success();
    }

    /// The one plan that was seen stands for all four: a profile with other flags is refused.
    static void takeCounters(const Instrumentation& instrumentation, const llvm::Function& function,
                             Function& facts) {
        facts.key = instrumentation.key;
        if (facts.olderKey == facts.key)
            facts.olderKey = {};
        facts.hash = facts.coverageHash = instrumentation.hash;
        if (instrumentation.frontEndCounters != 0)
            addFrontEndCounters(instrumentation, function, facts);
        else
            facts.counterPlans.fill(planOf(instrumentation, function, facts));
    }

    void describeCounters(llvm::Function& function, Function& facts) {
        const CounterPlanner planner(function, facts, replay_.functionAnalyses());
        for (std::size_t flags = 0; flags < facts.counterPlans.size(); ++flags)
            facts.counterPlans[flags] =
                flags >= 2 && !planner.hasLoops()
                    ? facts.counterPlans[flags - 2]
                    : planner.plan(entryFirst_.value_or(flags & 1), loopEntries_.value_or(flags & 2));
        facts.takesProfile = planner.criticalEdges() <= llvmNumber("pgo-critical-edge-threshold");
        facts.hash = cfgHash(facts);
        if (unit_.source.asIs || llvmFlag("pgo-block-coverage"))
            facts.coverageHash =
                cfgHash(facts, llvm::BlockCoverageInference(function, entryFirst_.value_or(false))
                                   .getInstrumentedBlocksHash());
        if (llvmFlag("do-comdat-renaming") &&
            llvm::canRenameComdatFunc(function, /*CheckAddressTaken=*/true) &&
            (!function.hasComdat() || function.getComdat()->getUsers().size() == 1))
            facts.key = Name(facts.key.str() + "." + std::to_string(facts.hash));
    }

    void describeSampling(const llvm::Function& function, Function& facts) const {
        facts.takesProfile = function.hasFnAttribute("use-sample-profile");
        if (replay_.stage() != Stage::Probes)
            return;
        const auto found =
            checksums_.find(guidOf(llvm::sampleprof::FunctionSamples::getCanonicalFnName(function)));
        if (found != checksums_.end())
            std::tie(facts.probeGuid, facts.hash) = *found;
    }

    Replay& replay_;
    SourceFiles& sources_;
    Unit unit_;
    SiteFinder siteFinder_;
    std::unordered_map<Guid, std::uint64_t> checksums_;
    // Given as options, these override the flags in a profile's header.
    std::optional<bool> entryFirst_ = givenLlvmFlag("pgo-instrument-entry");
    std::optional<bool> loopEntries_ = givenLlvmFlag("pgo-instrument-loop-entries");
};

} // namespace

Expected<Unit> extractUnit(Replay& replay, std::vector<std::string>* searchedFiles) {
    SourceFiles sources(replay.header().source, replay.compilation().dependencies);
    Expected<Unit> unit = Extractor(replay, sources).extract();
    if (searchedFiles)
        llvm::append_range(*searchedFiles, sources.searched());
    return unit;
}

} // namespace pgolens
