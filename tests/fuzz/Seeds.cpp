#include "tests/fuzz/Seeds.h"

#include "core/annotate/UnitRequest.h"
#include "core/formats/Indexed.h"
#include "core/formats/Transfer.h"
#include "core/load/CodeLoader.h"
#include "core/load/FactCache.h"
#include "core/load/ProfileFiles.h"
#include "core/program/Snapshot.h"
#include "core/project/ProjectFile.h"
#include "tests/support/Paths.h"
#include "tests/support/RandomProfiles.h"
#include "tests/support/Sandbox.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Compression.h>
#include <llvm/Support/Endian.h>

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

std::string firstFormatSnapshot() {
    return sourcePath("tests/release/data/format-1/compiled.pgosnap").toStdString();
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
    // In the first format, each unit is its size and then one frame of zstd, which starts with these bytes.
    const llvm::StringRef frameStart = "\x28\xB5\x2F\xFD";
    const std::string snapshot = contentOf(firstFormatSnapshot());
    Seeds seeds;
    for (std::size_t start = snapshot.find(frameStart); start != std::string::npos;) {
        constexpr std::size_t unitHeader = 16;
        const std::size_t next = snapshot.find(frameStart, start + 1);
        const llvm::StringRef frame =
            llvm::StringRef(snapshot).slice(start, next == std::string::npos ? next : next - unitHeader);
        llvm::SmallVector<std::uint8_t, 0> facts;
        must(llvm::compression::zstd::decompress(llvm::arrayRefFromStringRef(frame), facts,
                                                 llvm::support::endian::read64le(&snapshot[start - 8])));
        seeds.push_back(llvm::toStringRef(facts).str());
        start = next;
    }
    return seeds;
}

Seeds packSeeds() {
    Seeds seeds = {packUnit(exampleUnit(Stage::Instr))};
    // Few mutations of compressed bytes get past zstd.
    for (const Stage stage : usualStages)
        seeds.push_back(packUnits({&exampleUnit(stage)}, Job(1), Compression::None));
    return seeds;
}

Seeds snapshotSeeds() {
    const auto unit = std::make_shared<const Unit>(exampleUnit(Stage::Instr));
    Seeds seeds = {{}, {}, contentOf(firstFormatSnapshot())};
    llvm::raw_string_ostream empty(seeds[0]);
    writeSnapshot({}, empty, Job(1));
    llvm::raw_string_ostream full(seeds[1]);
    writeSnapshot({{{Stage::Instr, {unit}}, {Stage::Lines, {unit}}}, {"digest"}}, full, Job(1));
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
