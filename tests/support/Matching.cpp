#include "tests/support/Matching.h"

#include "core/load/CodeLoader.h"
#include "core/load/ProbeNames.h"
#include "core/load/ProfileFiles.h"
#include "core/match/ValueTargets.h"
#include "tests/support/Paths.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/SourceMgr.h>

namespace pgolens::test {
namespace {

using Numbers = QList<quint64>;

/// By default the loader rescales an entry count where its frequency model disagrees with the counters.
const QString measuredEntryCounts = "-pgo-fix-entry-count=false";

std::unique_ptr<llvm::Module> parse(const QString& path, llvm::LLVMContext& context) {
    llvm::SMDiagnostic error;
    std::unique_ptr<llvm::Module> module = llvm::parseIRFile(path.toStdString(), error, context);
    if (!module)
        qFatal("%s: %s", qPrintable(path), error.getMessage().str().c_str());
    return module;
}

/// The numbers of an instruction's `!prof` if it has this tag.
Numbers profileOf(const llvm::Instruction& instruction, llvm::StringRef tag) {
    Numbers numbers;
    const llvm::MDNode* node = instruction.getMetadata(llvm::LLVMContext::MD_prof);
    if (node && node->getOperand(0).equalsStr(tag))
        for (const llvm::MDOperand& operand : node->operands())
            if (const auto* number = llvm::mdconst::dyn_extract<llvm::ConstantInt>(operand))
                numbers.push_back(number->getZExtValue());
    return numbers;
}

/// Empty where the loader attaches none.
Numbers branchWeightsOf(llvm::ArrayRef<std::uint64_t> counts) {
    const std::uint64_t largest = *llvm::max_element(counts);
    Numbers weights;
    if (largest > 0)
        for (const std::uint64_t count : counts)
            weights.push_back(count / (largest / UINT32_MAX + 1));
    return weights;
}

Numbers valueProfileOf(const SiteMatch& site, ProfileKind kind) {
    Numbers numbers = {site.role == SiteRole::MemOp ? 1U : site.role == SiteRole::VTable ? 2U : 0U, 0};
    for (const auto [index, target] : llvm::enumerate(site.targets)) {
        numbers[1] += target.count;
        if (index < annotationLimit(kind, site.role).value_or(index + 1))
            numbers << target.value << target.count;
    }
    return numbers;
}

QMap<QString, quint64> storedStats(const QString& ir) {
    llvm::LLVMContext context;
    const std::unique_ptr<llvm::Module> module = parse(ir, context);
    QMap<QString, quint64> stats;
    if (const llvm::NamedMDNode* stored = module->getNamedMetadata("llvm.stats")) {
        const llvm::MDNode* node = stored->getOperand(stored->getNumOperands() - 1);
        for (unsigned index = 0; index < node->getNumOperands(); index += 2)
            stats[llvm::cast<llvm::MDString>(node->getOperand(index))->getString().str().c_str()] =
                llvm::mdconst::extract<llvm::ConstantInt>(node->getOperand(index + 1))->getZExtValue();
    }
    return stats;
}

class Comparer {
public:
    QStringList differences;

    template <typename Value>
    void expect(const llvm::Twine& what, const Value& ours, const Value& theirs) {
        if (ours != theirs)
            QDebug(&differences.emplace_back())
                << what.str().c_str() << "is" << ours << "and opt has" << theirs;
    }

    void compareCounts(const FunctionMatch& function, const llvm::Function& annotated) {
        const std::optional<llvm::Function::ProfileCount> entry = annotated.getEntryCount();
        expect(annotated.getName() + ": entry count", qint64(function.entryCount),
               entry ? qint64(entry->getCount()) : -1);
        QList<Numbers> branches, selects, values;
        for (const llvm::Instruction& instruction : llvm::instructions(annotated)) {
            if (instruction.isTerminator() && instruction.getNumSuccessors() > 1)
                branches.push_back(profileOf(instruction, "branch_weights"));
            if (llvm::isa<llvm::SelectInst>(instruction) &&
                !instruction.getOperand(0)->getType()->isVectorTy())
                selects.push_back(profileOf(instruction, "branch_weights"));
            if (const Numbers numbers = profileOf(instruction, "VP"); !numbers.empty())
                values.push_back(numbers);
        }
        const auto expectWeights = [&](const char* what, const Numbers& ours, QList<Numbers>& theirs) {
            const Numbers next = theirs.empty() ? Numbers() : theirs.takeFirst();
            // Where nothing ran, the loader leaves the weights that the IR had.
            if (!ours.empty())
                expect(annotated.getName() + what, ours, next);
        };
        for (const auto [block, count] : llvm::zip(function.code->blocks, function.blockCounts))
            if (block.edges.size() > 1)
                expectWeights(": branch",
                              count == 0 ? Numbers()
                                         : branchWeightsOf(llvm::ArrayRef(function.edgeCounts)
                                                               .slice(block.edges.begin, block.edges.size())),
                              branches);
        for (const auto [select, taken] : llvm::zip(function.code->selects, function.selectCounts))
            expectWeights(": select",
                          branchWeightsOf({taken, function.blockCounts[select.block.index()] - taken}),
                          selects);

        QList<Numbers> ours;
        for (const SiteMatch& site : function.sites)
            if (site.role != SiteRole::Call && site.state == State::Matched && !site.targets.empty() &&
                function.entryCount > 0)
                ours.push_back(valueProfileOf(site, ProfileKind::Instr));
        llvm::sort(ours);
        llvm::sort(values);
        expect(annotated.getName() + ": value profiles", ours, values);
    }

    void compareHints(const FunctionMatch& function, const llvm::Function& annotated) {
        const QStringList hints = {"", "notcold", "cold", "hot", "ambiguous"};
        auto site = function.sites.begin();
        for (const llvm::Instruction& instruction : llvm::instructions(annotated)) {
            const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
            if (!call || llvm::isa<llvm::IntrinsicInst>(call))
                continue;
            const std::string name =
                (annotated.getName() + ": call " + llvm::Twine(site - function.sites.begin())).str();
            expect(
                name + ": hint", hints[static_cast<int>(site->hint)],
                QString::fromStdString(call->getAttributes().getFnAttr("memprof").getValueAsString().str()));
            expect(name + ": !callsite",
                   site->state == State::Matched &&
                       (site->hint == AllocationHint::None || site->hint == AllocationHint::Ambiguous),
                   call->hasMetadata(llvm::LLVMContext::MD_callsite));

            expect(name + ": callees",
                   site->synthetic ? valueProfileOf(*site, ProfileKind::MemProf) : Numbers(),
                   profileOf(*call, "VP"));
            ++site;
        }
    }
};

QStringList differencesFrom(const QString& ir, const Match& match) {
    Comparer comparer;
    if (isSampleKind(match.kind)) {
        QMap<QString, quint64> ours;
        for (const auto& [name, value] : match.llvmStats)
            ours[QString::fromStdString(name)] = value;
        comparer.expect("llvm.stats", ours, storedStats(ir));
        return comparer.differences;
    }
    llvm::LLVMContext context;
    const std::unique_ptr<llvm::Module> module = parse(ir, context);
    llvm::DenseMap<Name, const FunctionMatch*> counted;
    for (const std::shared_ptr<const FunctionMatch>& function : match.functions)
        if (function->code && (match.kind == ProfileKind::MemProf || function->state == State::Matched))
            counted[function->code->name] = function.get();
    for (const llvm::Function& annotated : *module) {
        const FunctionMatch* function = counted.lookup(Name(annotated.getName()));
        if (function && match.kind == ProfileKind::MemProf)
            comparer.compareHints(*function, annotated);
        else if (function && !function->blockCounts.empty())
            comparer.compareCounts(*function, annotated);
        else if (match.kind == ProfileKind::Instr)
            comparer.expect(annotated.getName() + ": use", function && match.profile->instr->isCoverage,
                            annotated.getEntryCount().has_value());
    }
    return comparer.differences;
}

} // namespace

Match matchFiles(const QStringList& code, const QString& profile, const CodeOptions& codeOptions,
                 const MatchOptions& options) {
    Job job;
    const std::shared_ptr<const Profile> loaded = must(loadProfile(profile.toStdString(), {}, job));
    // A file that has only a later layer is empty to the first loader, which is the one that tests run.
    const ProfileKind first = loaded->kinds().front();
    const ProfileKind kind = traitsOf(first).earlierLayer.value_or(first);
    std::vector<std::string> paths;
    for (const QString& path : code)
        paths.push_back(path.toStdString());
    std::shared_ptr<const Program> program;
    if (!paths.empty()) {
        program =
            must(loadProgram(must(listCode(paths, codeOptions)), stageFor(*loaded, kind), codeOptions, job));
        if (!program->failedUnits().empty())
            qFatal("%s", program->failedUnits().front().error.c_str());
    }
    return matchProfile(loaded, kind, withProbeNames(program, *loaded), options, job);
}

const FunctionMatch& functionNamed(const Match& match, llvm::StringRef name) {
    for (const std::shared_ptr<const FunctionMatch>& function : match.functions)
        if (function->name.text() == name)
            return *function;
    qFatal("the match has no function %s", name.str().c_str());
}

std::vector<SiteMatch> sitesOf(const FunctionMatch& function, SiteRole role) {
    std::vector<SiteMatch> sites;
    llvm::copy_if(function.sites, std::back_inserter(sites),
                  [role](const SiteMatch& site) { return site.role == role; });
    return sites;
}

void captureAtLoader(const Sandbox& box, const QString& source, const QString& output, Stage stage,
                     const QStringList& flags) {
    QStringList command = {"clang-22",
                           "-O2",
                           "-w",
                           "-c",
                           "-o",
                           "/dev/null",
                           "-gline-tables-only",
                           "-fdebug-info-for-profiling",
                           "-mllvm",
                           "-print-module-scope",
                           "-mllvm"};
    if (stage == Stage::Instr)
        command << "-print-before=ctx-instr-gen" << "-fprofile-generate";
    else
        command << "-print-before=sample-profile"
                << "-fprofile-sample-use=" + box.write("none.prof", "none:1:1\n 1: 1\n");
    if (stage == Stage::Probes)
        command << "-fpseudo-probe-for-profiling";
    box.write(output, box.must(command + flags << source).err.toUtf8());
}

QStringList differencesFromOpt(const Sandbox& box, const QString& ir, const QString& profile,
                               const QStringList& llvmOptions, const MatchOptions& options) {
    CodeOptions codeOptions = {.asIs = true};
    for (const QString& option : llvmOptions)
        codeOptions.llvmOptions.push_back(option.toStdString());
    const Match match = matchFiles({box.path(ir)}, box.path(profile), codeOptions, options);

    Job job;
    const TemporaryFolder folder = must(TemporaryFolder::create());
    const QString file = QString::fromStdString(must(fileForLoader(*match.profile, folder, job)));
    QStringList opt = QStringList{"opt-22", ir, "-o", "annotated.bc"} + llvmOptions;
    if (isSampleKind(match.kind))
        opt << "-passes=sample-profile" << "-sample-profile-file=" + profile << "-persist-profile-staleness";
    else if (match.kind == ProfileKind::MemProf)
        opt << "-passes=memprof-use<profile-filename=" + file + ">";
    else
        opt << "-passes=pgo-instr-use" << "-pgo-test-profile-file=" + file << measuredEntryCounts;
    box.must(opt);
    return differencesFrom(box.path("annotated.bc"), match);
}

QStringList differencesFromExport(const Sandbox& box, const QString& ir, const QString& profile) {
    box.must({buildPath("bin/pgolens"), "annotate", ir, "-p", profile, "-o", "annotated.bc",
              "--persist-staleness", "--mllvm=" + measuredEntryCounts});
    return differencesFrom(box.path("annotated.bc"), matchFiles({box.path(ir)}, box.path(profile)));
}

} // namespace pgolens::test
