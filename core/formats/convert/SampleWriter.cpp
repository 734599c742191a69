#include "core/formats/convert/Conversions.h"

#include <llvm/ProfileData/SampleProfWriter.h>

#include <deque>

namespace pgolens {
namespace {

namespace sp = llvm::sampleprof;

sp::LineLocation locationOf(SampleLocation location) {
    return {location.offset, location.discriminator};
}

/// A profile in LLVM's types, which only point to their names and contexts.
class LlvmSamples {
public:
    LlvmSamples(const SampleProfile& profile, bool byGuid) : byGuid_(byGuid) {
        for (const SampleRecord& record : profile.records)
            add(record,
                profiles_.create(profile.isContextSensitive ? contextOf(record)
                                                            : sp::SampleContext(idOf(record.function))));
    }

    const sp::SampleProfileMap& profiles() const { return profiles_; }
    bool hasVTables() const { return hasVTables_; }

private:
    sp::FunctionId idOf(const Symbol& symbol) const {
        return byGuid_ || symbol.name.empty() ? sp::FunctionId(symbol.guid)
                                              : sp::FunctionId(symbol.name.text());
    }

    sp::SampleContext contextOf(const SampleRecord& record) {
        sp::SampleContextFrameVector& frames = contexts_.emplace_back();
        for (const ContextFrame& caller : record.callers)
            frames.emplace_back(idOf(caller.function), locationOf(caller.callSite));
        frames.emplace_back(idOf(record.function), sp::LineLocation(0, 0));
        return {frames};
    }

    void add(const SampleRecord& record, sp::FunctionSamples& samples) {
        samples.addTotalSamples(record.total);
        samples.addHeadSamples(record.head);
        samples.setFunctionHash(record.checksum);
        samples.getContext().setAllAttributes(record.attributes);
        for (const auto& [location, count, targets] : record.body) {
            samples.addBodySamples(location.offset, location.discriminator, count);
            for (const SymbolCount& target : targets)
                samples.addCalledTargetSamples(location.offset, location.discriminator, idOf(target.symbol),
                                               target.count);
        }
        for (const VTableSample& site : record.vtables)
            for (const SymbolCount& vtable : site.vtables) {
                samples.addTypeSamplesAt(locationOf(site.location), idOf(vtable.symbol), vtable.count);
                hasVTables_ = true;
            }
        for (const SampleRecord& inlinee : record.inlinees) {
            const sp::FunctionId id = idOf(inlinee.function);
            sp::FunctionSamples& nested = samples.functionSamplesAt(locationOf(inlinee.callSite))[id];
            nested.setFunction(id);
            add(inlinee, nested);
        }
    }

    bool byGuid_;
    bool hasVTables_ = false;
    std::deque<sp::SampleContextFrameVector> contexts_;
    sp::SampleProfileMap profiles_;
};

/// Sets two flags that LLVM's writer would lose.
class ExtendedBinaryWriter final : public sp::SampleProfileWriterExtBinary {
public:
    ExtendedBinaryWriter(std::unique_ptr<llvm::raw_ostream>& out, const SampleProfile& profile,
                         bool hasVTables)
        : SampleProfileWriterExtBinary(out) {
        Format = sp::SPF_Ext_Binary;
        // It looks for the suffix in the names, which hashes hide.
        if (profile.hasMd5Names && profile.hasUniqueSuffixes)
            addSectionFlag(sp::SecNameTable, sp::SecNameTableFlags::SecFlagUniqSuffix);
        WriteVTableProf = hasVTables;
        if (hasVTables)
            addSectionFlag(sp::SecProfSummary, sp::SecProfSummaryFlags::SecFlagHasVTableTypeProf);
    }
};

} // namespace

Error writeSamples(const SampleProfile& profile, bool asText, llvm::raw_ostream& out) {
    sp::FunctionSamples::ProfileIsProbeBased = profile.isProbeBased;
    sp::FunctionSamples::ProfileIsCS = profile.isContextSensitive;
    sp::FunctionSamples::ProfileIsPreInlined = profile.isPreInlined;
    sp::FunctionSamples::ProfileIsFS = profile.isFlowSensitive;
    const LlvmSamples samples(profile, /*byGuid=*/profile.hasMd5Names && !asText);

    // The binary writer goes back to fill in its header, which not every stream allows.
    llvm::SmallString<0> bytes;
    std::unique_ptr<llvm::raw_ostream> stream = std::make_unique<llvm::raw_svector_ostream>(bytes);
    std::unique_ptr<sp::SampleProfileWriter> writer;
    if (!asText)
        writer = std::make_unique<ExtendedBinaryWriter>(stream, profile, samples.hasVTables());
    else if (auto textWriter = sp::SampleProfileWriter::create(stream, sp::SPF_Text))
        writer = std::move(*textWriter);
    else
        return problem(textWriter.getError().message());

    sp::ProfileSymbolList symbols;
    for (const Name name : profile.symbolList)
        symbols.add(name.text());
    if (!profile.symbolList.empty())
        writer->setProfileSymbolList(&symbols);
    if (profile.hasMd5Names)
        writer->setUseMD5();
    if (profile.isPartial)
        writer->setPartialProfile();
    if (const std::error_code failure = writer->write(samples.profiles()))
        return problem("cannot write the sample profile: " + failure.message());
    out << bytes;
    return Error::success();
}

} // namespace pgolens
