#include "core/formats/convert/Conversions.h"

#include <llvm/ProfileData/InstrProfReader.h>
#include <llvm/ProfileData/InstrProfWriter.h>

namespace pgolens {
namespace {

constexpr std::uint64_t unlimited = std::numeric_limits<std::uint32_t>::max();

void addVTableNames(const llvm::InstrProfSymtab& symbols, llvm::InstrProfWriter& writer) {
    for (const llvm::StringRef name : symbols.getVTableNames().keys())
        writer.addVTableName(name);
}

Error addInstr(FileContent file, llvm::InstrProfWriter& writer) {
    Expected<std::unique_ptr<llvm::InstrProfReader>> opened = llvm::InstrProfReader::create(std::move(file));
    if (!opened)
        return opened.takeError();
    llvm::InstrProfReader& reader = **opened;
    if (Error error = writer.mergeProfileKind(reader.getProfileKind()))
        return error;

    // Each of several raw profiles in one file has its own symbols, and the text reader gathers them as it
    // goes.
    const llvm::InstrProfSymtab* symbols = nullptr;
    for (llvm::NamedInstrProfRecord& record : reader) {
        if (&reader.getSymtab() != symbols)
            addVTableNames(*(symbols = &reader.getSymtab()), writer);
        // As in llvm-profdata, sums saturate, and the first of two records that disagree in shape stays.
        writer.addRecord(std::move(record), llvm::consumeError);
    }
    if (reader.hasError())
        return reader.getError();
    addVTableNames(reader.getSymtab(), writer);

    if (reader.hasTemporalProfile()) {
        auto& traces = reader.getTemporalProfTraces();
        writer.addTemporalProfileTraces(traces, reader.getTemporalProfTraceStreamSize());
    }
    std::vector<llvm::object::BuildID> binaryIds;
    if (Error error = reader.readBinaryIds(binaryIds))
        return error;
    writer.addBinaryIds(binaryIds);
    return Error::success();
}

} // namespace

Error convertInstr(FileContent instr, const MemProfile* memory, bool asText, llvm::StringRef output,
                   llvm::StringRef path) {
    llvm::InstrProfWriter writer(/*Sparse=*/false, /*TemporalProfTraceReservoirSize=*/unlimited,
                                 /*MaxTemporalProfTraceLength=*/unlimited);
    if (instr)
        if (Error error = addInstr(std::move(instr), writer))
            return explainReaderError(std::move(error), path);
    if (memory)
        if (Error error = addMemProf(*memory, writer))
            return explainReaderError(std::move(error), path);

    // LLVM's writer needs a stream that it can seek in.
    std::error_code failure;
    llvm::raw_fd_ostream out(output, failure);
    if (!failure) {
        Error error = asText ? writer.writeText(out) : writer.write(out);
        out.close();
        failure = out.error();
        out.clear_error();
        // The writer also remarks on a size that a site lists twice. The file is whole, and LLVM uses it.
        if (error &&
            llvm::InstrProfError::take(std::move(error)).first != llvm::instrprof_error::invalid_prof)
            return fileProblem(path, "LLVM cannot write this profile");
    }
    return failure ? fileProblem(output, "cannot write it: " + failure.message()) : Error::success();
}

} // namespace pgolens
