#include "tests/fuzz/Seeds.h"

#include "core/annotate/UnitRequest.h"
#include "core/formats/Indexed.h"
#include "core/formats/Transfer.h"
#include "core/load/CodeLoader.h"
#include "core/load/FactCache.h"
#include "core/load/ProfileFiles.h"
#include "core/program/Snapshot.h"
#include "core/program/UnitEncoding.h"
#include "core/project/ProjectFile.h"
#include "tests/support/Paths.h"
#include "tests/support/RandomProfiles.h"
#include "tests/support/Sandbox.h"

namespace pgolens::test {
namespace {

std::string example(const QString& name) {
    return sourcePath("resources/example/old/" + name).toStdString();
}

std::string contentOf(const std::string& path) {
    return must(readFile(path))->getBuffer().str();
}

/// The example's smallest unit with calls, value sites and allocations.
const Unit& exampleUnit(Stage stage) {
    static std::map<Stage, std::shared_ptr<const Program>> programs;
    if (!programs.contains(stage)) {
        Job job;
        const CodeOptions options{.useCache = false};
        programs[stage] =
            must(loadProgram(must(listCode(example("ir/buffer.bc"), options)), stage, options, job));
    }
    return *programs[stage]->units().at(0);
}

std::string textOf(llvm::json::Object message) {
    return llvm::formatv("{0}", llvm::json::Value(std::move(message)));
}

} // namespace

llvm::ArrayRef<std::shared_ptr<const Profile>> exampleProfiles() {
    static const auto profiles = [] {
        const Sandbox sandbox;
        const QByteArray samples = "_ZN6Buffer6appendEPKcm:900:100\n 1: 100\n 2: 40 _ZN6Buffer7reserveEm:40\n"
                                   " 3: _ZN6Buffer7reserveEm:60\n  1: 30\n  2: 30 _Znam:30\n";
        sandbox.write("lines", samples);
        sandbox.write("probes", samples + "  !CFGChecksum: 1\n !CFGChecksum: 2\n");
        std::vector<std::shared_ptr<const Profile>> loaded;
        Job job;
        for (const std::string& path : {example("instr.profdata"), example("memprof.profdata"),
                                        sandbox.stdPath("lines"), sandbox.stdPath("probes")})
            loaded.push_back(must(loadProfile(path, {}, job)));
        return loaded;
    }();
    return profiles;
}

Seeds factsSeeds() {
    Seeds seeds;
    for (const Stage stage : usualStages)
        seeds.push_back(encodeUnit(exampleUnit(stage)));
    return seeds;
}

Seeds snapshotSeeds() {
    const std::string facts = packUnit(exampleUnit(Stage::Instr));
    Seeds seeds(2);
    llvm::raw_string_ostream empty(seeds[0]);
    writeSnapshot({}, empty);
    llvm::raw_string_ostream full(seeds[1]);
    writeSnapshot({{Stage::Instr, Stage::Lines},
                   {"digest"},
                   {{Stage::Instr, "a.c", facts}, {Stage::Lines, "b.c", facts}}},
                  full);
    return seeds;
}

Seeds cacheSeeds() {
    const std::string facts = packUnit(exampleUnit(Stage::Instr));
    return {encodeCacheEntry({{}, 0, facts}), encodeCacheEntry({{"/src/a.c", "/src/a.h"}, 7, facts})};
}

Seeds projectSeeds() {
    Project project{.inputs = {.code = {"ir"}, .profiles = {"a.profdata"}, .baselines = {"old.pgosnap"}}};
    project.inputs.codeOptions = {.llvmOptions = {"-disable-vp"}, .clang = "bin/clang", .include = {"src/*"}};
    project.inputs.profileOptions = {ProfileKind::MemProf, "program", "names.map"};
    project.decisions.keptApart = {"twin"};
    project.decisions.repairs[{ProfileKind::Instr, "old"}] = {Verdict::Accepted, "new", {{"1", "2"}}};
    const Sandbox sandbox;
    must(writeProject(project, sandbox.stdPath("seed")));
    return {contentOf(sandbox.stdPath("seed"))};
}

Seeds messageSeeds() {
    const InstructionProfile weights{.weights = {3, 1}};
    const InstructionProfile targets{.valueKind = ValueKind::IndirectCall, .total = 9, .values = {{5, 9}}};
    const FoldGroup group{.unit = "a.c",
                          .members = {{"f", FoldMethod::Kept, 4}, {"g", FoldMethod::Thunk}},
                          .instructions = {{.text = "call", .before = {weights, targets}, .after = targets}},
                          .targetNames = {{5, "h"}}};
    return {textOf(toMessage(UnitResult{{"warning"}, {group}})),
            textOf(toMessage(
                UnitRequest{.source = {.path = "a.c", .driver = Driver::Clang, .command = {"clang", "a.c"}},
                            .keptApart = {"f"}}))};
}

Seeds transferSeeds() {
    const Sandbox sandbox;
    const std::string path = sandbox.stdPath("seed");
    Seeds seeds;
    for (const ProfileKind kind :
         {ProfileKind::Sample, ProfileKind::Probe, ProfileKind::Cs, ProfileKind::MemProf}) {
        const Profile profile = randomProfile(kind, 1);
        must(profile.sample ? writeTransfer(*profile.sample, path) : writeTransfer(*profile.memory, path));
        seeds.push_back(contentOf(path));
    }
    return seeds;
}

Seeds indexedSeeds() {
    return {contentOf(example("instr.profdata")), contentOf(example("memprof.profdata")),
            writeIndexed(*randomProfile(ProfileKind::Instr, 1).instr), writeIndexed({})};
}

} // namespace pgolens::test
