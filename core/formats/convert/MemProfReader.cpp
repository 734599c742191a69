#include "core/formats/convert/Conversions.h"
#include "core/profile/Limits.h"
#include "core/support/Format.h"

#include <llvm/ProfileData/InstrProfReader.h>
#include <llvm/ProfileData/MemProfReader.h>
#include <llvm/Support/SourceMgr.h>

#include <unordered_set>

namespace pgolens {
namespace {

namespace mp = llvm::memprof;

static_assert(memFieldCount + 1 == llvm::to_underlying(mp::Meta::Size));

Expected<mp::AllMemProfData> readIndexed(FileContent file, llvm::StringRef path) {
    auto reader = llvm::IndexedInstrProfReader::create(std::move(file));
    if (!reader)
        return explainReaderError(reader.takeError(), path);
    return (*reader)->getAllMemProfData();
}

Expected<mp::AllMemProfData> readRaw(FileContent file, llvm::StringRef binary, llvm::StringRef path) {
    if (binary.empty()) {
        const std::vector<std::string> ids = mp::RawMemProfReader::peekBuildIds(file.get());
        return fileProblem(path, "a raw MemProf profile holds only addresses; give the profiled program with "
                                 "--binary" +
                                     (ids.empty() ? "" : " (build id " + ids.front() + ")"));
    }
    if (Error error = checkIsProgram(binary))
        return error;
    auto reader = mp::RawMemProfReader::create(std::move(file), binary, /*KeepName=*/true);
    if (!reader && reader.errorIsA<llvm::InstrProfError>())
        return llvm::handleErrors(reader.takeError(), [&](std::unique_ptr<llvm::InstrProfError> failure) {
            if (!llvm::StringRef(failure->getMessage()).contains("after symbolization"))
                return explainReaderError(Error(std::move(failure)), path);
            return fileProblem(path,
                               "none of its frames can be named, since " + binary +
                                   " has no line tables with linkage names; build it with -gline-tables-only "
                                   "-fdebug-info-for-profiling, do not strip it, and profile it again",
                               "no-debug-info");
        });
    if (!reader)
        return fileProblem(
            path,
            printable(llvm::StringRef(llvm::toString(reader.takeError())).trim()) +
                "; --binary must be the very program that was run, with its build id and debug information");
    mp::AllMemProfData data;
    for (auto& [function, record] : **reader)
        data.HeapProfileRecords.push_back({function, std::move(record)});
    return data;
}

/// LLVM's own YAML reader takes a file with errors for an empty one.
Expected<mp::AllMemProfData> readYaml(llvm::StringRef text, llvm::StringRef path) {
    std::string firstError;
    const auto keepFirst = [](const llvm::SMDiagnostic& diagnostic, void* context) {
        std::string& kept = *static_cast<std::string*>(context);
        if (kept.empty())
            kept = ("line " + llvm::Twine(diagnostic.getLineNo()) + ": " + diagnostic.getMessage()).str();
    };
    llvm::yaml::Input input(text, nullptr, keepFirst, &firstError);
    mp::AllMemProfData data;
    input >> data;
    if (input.error())
        return damaged(path, printable(firstError));
    return data;
}

MemStack stackOf(llvm::ArrayRef<mp::Frame> frames, MemProfile& profile) {
    MemStack stack;
    stack.reserve(frames.size());
    for (const mp::Frame& frame : frames) {
        stack.push_back({frame.Function, frame.LineOffset, frame.Column, frame.IsInlineFrame});
        if (frame.hasSymbolName())
            profile.names.try_emplace(frame.Function, frame.getSymbolName());
    }
    return stack;
}

AllocationInfo infoOf(const mp::PortableMemInfoBlock& block, MemProfile& profile) {
    AllocationInfo info;
    const auto schema = block.getSchema();
#define MIBEntryDef(Tag, Field, Type)                                                                        \
    if (schema.test(llvm::to_underlying(mp::Meta::Field))) {                                                 \
        info[MemField::Field] = block.get##Field();                                                          \
        profile.schema |= schemaBit(MemField::Field);                                                        \
    }
#include <llvm/ProfileData/MIBEntryDef.inc>

#include <set>
#undef MIBEntryDef
    // The histogram is a pointer into the reader's memory, and no indexed or YAML file holds its content.
    info[MemField::AccessHistogramSize] = info[MemField::AccessHistogram] = 0;
    return info;
}

void convertDataAccesses(const mp::YamlDataAccessProfData& data, MemProfile& profile) {
    for (const mp::DataAccessProfRecord& record : data.Records) {
        DataAccess& access = profile.dataAccesses.emplace_back();
        if (const auto* symbol = std::get_if<std::string>(&record.SymHandle))
            access.symbol = Name(*symbol);
        else
            access.literalHash = std::get<std::uint64_t>(record.SymHandle);
        access.count = record.AccessCount;
        for (const mp::SourceLocation& location : record.Locations)
            access.locations.emplace_back(Name(location.FileName), location.Line);
    }
    for (const std::string& symbol : data.KnownColdSymbols)
        profile.coldSymbols.emplace_back(symbol);
    profile.coldLiteralHashes = data.KnownColdStrHashes;
}

MemProfile convert(mp::AllMemProfData data) {
    MemProfile profile;
    llvm::stable_sort(data.HeapProfileRecords,
                      [](const auto& left, const auto& right) { return left.GUID.value < right.GUID.value; });
    for (auto& [function, source] : data.HeapProfileRecords) {
        if (profile.records.empty() || profile.records.back().function != function.value)
            profile.records.push_back({function});
        MemRecord& record = profile.records.back();
        for (const mp::AllocationInfo& allocation : source.AllocSites)
            record.allocations.push_back(
                {stackOf(allocation.CallStack, profile), infoOf(allocation.Info, profile)});
        for (const mp::CallSiteInfo& site : source.CallSites)
            record.callSites.push_back(
                {stackOf(site.Frames, profile), {site.CalleeGuids.begin(), site.CalleeGuids.end()}});
        // Each part is freed as soon as it is converted, which halves the peak.
        source = {};
    }
    convertDataAccesses(data.YamlifiedDataAccessProfiles, profile);
    return profile;
}

Error checkStacks(const MemProfile& profile, llvm::StringRef path) {
    std::set<std::size_t> lengths;
    for (const MemRecord& record : profile.records) {
        for (const Allocation& allocation : record.allocations)
            lengths.insert(allocation.stack.size());
        for (const MemCallSite& site : record.callSites)
            lengths.insert(site.stack.size());
    }
    if (lengths.contains(0))
        return damaged(path, "a call stack has no frames");
    if (lengths.upper_bound(maxContextLength) != lengths.end())
        return beyondLimit(path, "the length of a call stack", maxContextLength);
    return Error::success();
}

std::unordered_set<Guid> functionsOf(const MemProfile& profile) {
    std::unordered_set<Guid> functions;
    const auto add = [&functions](const MemStack& stack) {
        for (const MemFrame& frame : stack)
            functions.insert(frame.function);
    };
    for (const MemRecord& record : profile.records) {
        functions.insert(record.function);
        for (const Allocation& allocation : record.allocations)
            add(allocation.stack);
        for (const MemCallSite& site : record.callSites) {
            add(site.stack);
            functions.insert(site.callees.begin(), site.callees.end());
        }
    }
    return functions;
}

/// Names functions by the words of `yaml`, whose reader keeps only their GUIDs, and by the program.
Error addNames(MemProfile& profile, llvm::StringRef yaml, llvm::StringRef binary) {
    if (yaml.empty() && binary.empty())
        return Error::success();
    const std::unordered_set<Guid> functions = functionsOf(profile);
    const auto offer = [&](llvm::StringRef name) {
        if (const Guid guid = mp::getGUID(name); functions.contains(guid))
            profile.names.try_emplace(guid, name);
    };
    while (!yaml.empty()) {
        const auto [word, rest] = llvm::getToken(yaml, " \n,[]{}'\"");
        if (!word.empty() && !word.ends_with(':') && !llvm::isDigit(word.front()))
            offer(word);
        yaml = rest;
    }
    return binary.empty() ? Error::success() : forEachFunctionName(binary, offer);
}

} // namespace

Expected<MemProfile> readMemProf(FileContent file, FileFormat format, llvm::StringRef binary,
                                 llvm::StringRef path) {
    const bool isRaw = format == FileFormat::RawMemProf;
    const llvm::StringRef yaml = format == FileFormat::YamlMemProf ? file->getBuffer() : "";
    Expected<mp::AllMemProfData> data = !yaml.empty() ? readYaml(yaml, path)
                                        : isRaw       ? readRaw(std::move(file), binary, path)
                                                      : readIndexed(std::move(file), path);
    if (!data)
        return data.takeError();
    MemProfile profile = convert(std::move(*data));
    if (Error error = checkStacks(profile, path))
        return error;
    // The raw reader has named every frame already.
    if (Error error = addNames(profile, yaml, isRaw ? "" : binary))
        return error;
    return profile;
}

} // namespace pgolens
