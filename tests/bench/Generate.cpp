#include "Generate.h"

#include "Facts.h"
#include "IrText.h"
#include "core/load/CodeLoader.h"
#include "core/load/ProfileFiles.h"
#include "core/match/instr/FlowCounts.h"

#include <llvm/Support/FileSystem.h>

namespace pgolens::bench {
namespace {

std::vector<InstrRecord> recordsOf(const SyntheticProgram& program, unsigned run) {
    std::vector<InstrRecord> records;
    records.reserve(program.functionCount);
    for (std::size_t function = 0; function < program.functionCount; ++function) {
        const Outline outline = program.outlineOf(function, Revision::Old);
        records.push_back({Name(outline.name), hashOf(outline), program.countersOf(outline, run)});
    }
    return records;
}

Error saveSnapshots(const SyntheticProgram& program, Stage stage, const std::string& folder) {
    if (Error error =
            saveSnapshot({factsOf(program, Revision::Old, stage)}, {}, joinPath(folder, "old.pgosnap")))
        return error;
    return saveSnapshot({factsOf(program, Revision::New, stage)}, {}, joinPath(folder, "new.pgosnap"));
}

Error writeIrFile(const SyntheticProgram& program, std::size_t unit, Revision revision,
                  const std::string& path) {
    return writeFile(path, [&](llvm::raw_ostream& out) {
        writeIrUnit(program, unit, revision, out);
        return Error::success();
    });
}

/// Only the pipeline knows the hashes and counters of real IR.
Expected<std::vector<InstrRecord>> recordsForIr(const SyntheticProgram& program, const std::string& folder) {
    const CodeOptions options{.useCache = false};
    Expected<CodeList> code = listCode({folder}, options);
    if (!code)
        return code.takeError();
    Job job;
    Expected<std::shared_ptr<const Program>> facts = loadProgram(*code, Stage::Instr, options, job);
    if (!facts)
        return facts.takeError();
    if (!(*facts)->failedUnits().empty())
        return problem((*facts)->failedUnits().front().error);
    std::vector<InstrRecord> records;
    for (const FunctionRef function : (*facts)->functions()) {
        const std::uint64_t count = program.outlineOf(records.size(), Revision::Old).entries;
        records.push_back({function->key, function->hash, std::vector(counterCount(*function, {}), count)});
    }
    return records;
}

} // namespace

Error saveRecords(std::vector<InstrRecord> records, const std::string& path) {
    const InstrProfile instr{.records = makeInstrRecords(std::move(records))};
    Job job;
    return saveProfile({.instr = std::make_shared<InstrProfile>(instr)}, path, ProfileFormat::Binary, job);
}

Error generateProfiles(const SyntheticProgram& program, const std::string& folder) {
    for (const unsigned run : {0, 1}) {
        std::vector<InstrRecord> records = recordsOf(program, run);
        // One function in ten has an indirect call.
        for (std::size_t index = 0; index + 3 < records.size(); index += 10)
            if (const std::uint64_t calls = records[index].counters.front(); calls > 0)
                records[index].valueSites[0] = {{{records[index + 1].key.guid(), calls - calls / 4},
                                                 {records[index + 2 + run].key.guid(), calls / 4}}};
            else
                records[index].valueSites[0].resize(1);
        if (Error error = saveRecords(std::move(records), joinPath(folder, llvm::Twine(run) + ".profdata")))
            return error;
    }
    return Error::success();
}

Error generateRevisions(const SyntheticProgram& program, const std::string& folder) {
    if (Error error = saveSnapshots(program, Stage::Instr, folder))
        return error;
    return saveRecords(recordsOf(program, 0), joinPath(folder, "old.profdata"));
}

Error generateSampledRevisions(const SyntheticProgram& program, const std::string& folder) {
    if (Error error = saveSnapshots(program, Stage::Lines, folder))
        return error;
    Job job;
    return saveProfile({.sample = std::make_shared<SampleProfile>(samplesOf(program))},
                       joinPath(folder, "old.profdata"), ProfileFormat::Binary, job);
}

Error generateIr(const SyntheticProgram& program, const std::string& folder) {
    const std::string irFolder = joinPath(folder, "ir");
    if (const std::error_code failure = llvm::sys::fs::create_directories(irFolder))
        return fileProblem(irFolder, failure.message());
    for (std::size_t unit = 0; unit * functionsPerIrUnit < program.functionCount; ++unit)
        if (Error error = writeIrFile(program, unit, Revision::Old,
                                      joinPath(irFolder, "unit" + llvm::Twine(unit) + ".ll")))
            return error;
    if (Error error = writeIrFile(program, 0, Revision::New, joinPath(folder, "edited.ll")))
        return error;
    Expected<std::vector<InstrRecord>> records = recordsForIr(program, irFolder);
    if (!records)
        return records.takeError();
    return saveRecords(std::move(*records), joinPath(folder, "profile.profdata"));
}

} // namespace pgolens::bench
