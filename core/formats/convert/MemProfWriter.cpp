#include "core/formats/convert/Conversions.h"

#include <llvm/ProfileData/InstrProfWriter.h>
#include <llvm/ProfileData/MemProfYAML.h>

namespace pgolens {
namespace {

namespace mp = llvm::memprof;

/// LLVM numbers the fields from 1.
std::uint32_t bitOf(mp::Meta field) {
    return schemaBit(static_cast<MemField>(llvm::to_underlying(field) - 1));
}

mp::MemProfSchema schemaOf(std::uint32_t bits) {
    mp::MemProfSchema schema = mp::getFullSchema();
    llvm::erase_if(schema, [bits](mp::Meta field) { return (bits & bitOf(field)) == 0; });
    return schema;
}

mp::PortableMemInfoBlock blockOf(const AllocationInfo& info, const mp::MemProfSchema& schema) {
    mp::MemInfoBlock block;
#define MIBEntryDef(Tag, Field, Type)                                                                        \
    block.Field = std::min<std::uint64_t>(info[MemField::Field], std::numeric_limits<Type>::max());
#include <llvm/ProfileData/MIBEntryDef.inc>
#undef MIBEntryDef
    return mp::PortableMemInfoBlock(block, schema);
}

std::vector<mp::Frame> framesOf(const MemStack& stack) {
    std::vector<mp::Frame> frames;
    frames.reserve(stack.size());
    for (const MemFrame& frame : stack)
        frames.emplace_back(frame.function, frame.lineOffset, frame.column, frame.isInlined);
    return frames;
}

mp::CallStackId addStack(const MemStack& stack, mp::IndexedMemProfData& data) {
    llvm::SmallVector<mp::FrameId> ids;
    for (const mp::Frame& frame : framesOf(stack))
        ids.push_back(data.addFrame(frame));
    return data.addCallStack(std::move(ids));
}

mp::SymbolHandleRef handleOf(const DataAccess& access) {
    return access.symbol.empty() ? mp::SymbolHandleRef(access.literalHash) : access.symbol.text();
}

llvm::SmallVector<mp::SourceLocation> locationsOf(const DataAccess& access) {
    llvm::SmallVector<mp::SourceLocation> locations;
    for (const auto& [file, line] : access.locations)
        locations.emplace_back(file.text(), line);
    return locations;
}

Error addDataAccesses(const MemProfile& profile, llvm::InstrProfWriter& writer) {
    auto data = std::make_unique<mp::DataAccessProfData>();
    for (const DataAccess& access : profile.dataAccesses)
        if (Error error = data->setDataAccessProfile(handleOf(access), access.count, locationsOf(access)))
            return error;
    for (const Name symbol : profile.coldSymbols)
        if (Error error = data->addKnownSymbolWithoutSamples(symbol.text()))
            return error;
    for (const std::uint64_t hash : profile.coldLiteralHashes)
        if (Error error = data->addKnownSymbolWithoutSamples(hash))
            return error;
    if (!data->empty())
        writer.addDataAccessProfData(std::move(data));
    return Error::success();
}

} // namespace

Error addMemProf(const MemProfile& profile, llvm::InstrProfWriter& writer) {
    // An indexed file has all fields, or the four that hints are made from.
    std::uint32_t otherFields = profile.schema;
    for (const mp::Meta field : mp::getHotColdSchema())
        otherFields &= ~bitOf(field);
    const mp::MemProfSchema schema = otherFields != 0 ? mp::getFullSchema() : mp::getHotColdSchema();
    writer.setMemProfFullSchema(otherFields != 0);
    writer.setMemProfVersionRequested(mp::Version4);

    mp::IndexedMemProfData data;
    for (const MemRecord& record : profile.records) {
        mp::IndexedMemProfRecord& indexed = data.Records[record.function];
        for (const Allocation& allocation : record.allocations)
            indexed.AllocSites.emplace_back(addStack(allocation.stack, data),
                                            blockOf(allocation.info, schema));
        for (const MemCallSite& site : record.callSites)
            indexed.CallSites.emplace_back(addStack(site.stack, data), llvm::to_vector<1>(site.callees));
    }
    // A writer that holds no MemProf data yet has nothing to conflict with.
    writer.addMemProfData(std::move(data), llvm::consumeError);
    if (Error error = addDataAccesses(profile, writer))
        return error;
    const auto frontEnd = writer.getProfileKind() & llvm::InstrProfKind::FrontendInstrumentation;
    return writer.mergeProfileKind(llvm::InstrProfKind::MemProf | frontEnd);
}

void writeMemProfYaml(const MemProfile& profile, llvm::raw_ostream& out) {
    const mp::MemProfSchema schema = schemaOf(profile.schema);
    mp::AllMemProfData data;
    for (const MemRecord& record : profile.records) {
        data.HeapProfileRecords.push_back({record.function, {}});
        mp::MemProfRecord& written = data.HeapProfileRecords.back().Record;
        for (const Allocation& allocation : record.allocations) {
            mp::AllocationInfo& site = written.AllocSites.emplace_back();
            site.CallStack = framesOf(allocation.stack);
            site.Info = blockOf(allocation.info, schema);
        }
        for (const MemCallSite& site : record.callSites)
            written.CallSites.emplace_back(framesOf(site.stack), llvm::to_vector<1>(site.callees));
    }
    mp::YamlDataAccessProfData& accesses = data.YamlifiedDataAccessProfiles;
    for (const DataAccess& access : profile.dataAccesses) {
        accesses.Records.push_back({handleOf(access), access.count, {}});
        accesses.Records.back().Locations = locationsOf(access);
    }
    for (const Name symbol : profile.coldSymbols)
        accesses.KnownColdSymbols.push_back(symbol.str());
    accesses.KnownColdStrHashes = profile.coldLiteralHashes;

    // Wide enough for one frame on each line.
    llvm::yaml::Output yaml(out, nullptr, /*WrapColumn=*/80);
    yaml << data;
}

} // namespace pgolens
