#include "core/formats/convert/Conversions.h"
#include "core/profile/Limits.h"
#include "core/profile/SampleSum.h"
#include "core/support/Format.h"

#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/ProfileData/SampleProfReader.h>
#include <llvm/Support/VirtualFileSystem.h>

namespace pgolens {
namespace {

namespace sp = llvm::sampleprof;

Symbol symbolOf(sp::FunctionId id) {
    return id.isStringRef() ? Symbol::of(Name(id.stringRef())) : Symbol{{}, id.getHashCode()};
}

SampleLocation locationOf(const sp::LineLocation& location) {
    return {location.LineOffset, location.Discriminator};
}

template <typename Map>
std::vector<SymbolCount> countsOf(const Map& counts) {
    std::vector<SymbolCount> result;
    result.reserve(counts.size());
    for (const auto& [id, count] : counts)
        result.push_back({symbolOf(id), count});
    sortByCount(result);
    return result;
}

/// False if the inlinees nest too deeply.
bool convert(const sp::FunctionSamples& samples, SampleRecord& record, std::size_t depth) {
    if (depth > maxProfileInlineDepth)
        return false;
    record.total = samples.getTotalSamples();
    record.head = samples.getHeadSamples();
    record.checksum = samples.getFunctionHash();
    record.attributes = samples.getContext().getAllAttributes();
    record.body.reserve(samples.getBodySamples().size());
    for (const auto& [location, line] : samples.getBodySamples())
        record.body.push_back({locationOf(location), line.getSamples(), countsOf(line.getCallTargets())});
    for (const auto& [location, vtables] : samples.getCallsiteTypeCounts())
        record.vtables.push_back({locationOf(location), countsOf(vtables)});
    for (const auto& [location, inlinees] : samples.getCallsiteSamples())
        for (const auto& [id, inlinee] : inlinees) {
            record.inlinees.push_back({.function = symbolOf(id), .callSite = locationOf(location)});
            if (!convert(inlinee, record.inlinees.back(), depth + 1))
                return false;
        }
    return true;
}

Error convertRecords(const sp::SampleProfileMap& profiles, SampleProfile& profile, llvm::StringRef path) {
    profile.records.reserve(profiles.size());
    for (const sp::FunctionSamples& samples : llvm::make_second_range(profiles)) {
        SampleRecord& record = profile.records.emplace_back();
        record.function = symbolOf(samples.getFunction());
        const sp::SampleContextFrames context = samples.getContext().getContextFrames();
        if (context.size() > maxContextLength)
            return beyondLimit(path, "the length of a calling context", maxContextLength);
        for (const sp::SampleContextFrame& frame : context.drop_back(context.empty() ? 0 : 1))
            record.callers.push_back({symbolOf(frame.Func), locationOf(frame.Location)});
        if (!convert(samples, record, 0))
            return beyondLimit(path, "the depth of inlining", maxProfileInlineDepth);
    }
    std::ranges::sort(profile.records, contextBefore);
    return Error::success();
}

std::vector<Name> symbolListOf(sp::SampleProfileReader& reader) {
    std::vector<Name> names;
    if (const std::unique_ptr<sp::ProfileSymbolList> list = reader.getProfileSymbolList()) {
        // The list cannot be walked, only written: sorted, with a zero after each name.
        std::string text;
        llvm::raw_string_ostream out(text);
        std::ignore = list->write(out);
        for (const llvm::StringRef name : llvm::split(text, '\0'))
            if (!name.empty())
                names.emplace_back(name);
    }
    return names;
}

/// LLVM's readers return a bare code, and tell the context where the fault is.
void keepFirstError(const llvm::DiagnosticInfo* diagnostic, void* firstError) {
    std::string& text = *static_cast<std::string*>(firstError);
    const auto* details = llvm::dyn_cast<llvm::DiagnosticInfoSampleProfile>(diagnostic);
    if (details && details->getSeverity() == llvm::DS_Error && details->getLineNum() != 0 && text.empty())
        text = ("line " + llvm::Twine(details->getLineNum()) + ": " + details->getMsg()).str();
}

Error explain(std::error_code failure, llvm::StringRef detail, llvm::StringRef path) {
    if (failure == llvm::sampleprof_error::truncated)
        return cutShort(path);
    return damaged(path, detail.empty() ? failure.message() : printable(detail.take_front(300)));
}

} // namespace

Expected<SampleProfile> readSamples(FileContent file, llvm::StringRef path) {
    llvm::LLVMContext context;
    std::string firstError;
    context.setDiagnosticHandlerCallBack(keepFirstError, &firstError);
    // For an earlier pass, the reader would mask flow-sensitive discriminators.
    auto opened = sp::SampleProfileReader::create(file, context, *llvm::vfs::getRealFileSystem(),
                                                  sp::FSDiscriminatorPass::PassLast);
    if (!opened)
        return explain(opened.getError(), firstError, path);
    sp::SampleProfileReader& reader = **opened;
    if (const std::error_code failure = reader.read())
        return explain(failure, firstError, path);
    // The plain binary format has no end mark, but its summary counts the functions.
    if (reader.getFormat() == sp::SPF_Binary &&
        reader.getProfiles().size() < reader.getSummary().getNumFunctions())
        return cutShort(path);

    SampleProfile profile;
    profile.isProbeBased = reader.profileIsProbeBased();
    profile.isContextSensitive = reader.profileIsCS();
    profile.isPreInlined = reader.profileIsPreInlined();
    profile.isFlowSensitive = reader.profileIsFS();
    profile.isPartial = reader.getSummary().isPartialProfile();
    profile.hasMd5Names = reader.useMD5();
    profile.hasUniqueSuffixes = sp::FunctionSamples::HasUniqSuffix;
    profile.loadsOnDemand = reader.getFormat() == sp::SPF_Ext_Binary;
    profile.hasNameTable = reader.getNameTable() != nullptr;
    profile.symbolList = symbolListOf(reader);
    if (Error error = convertRecords(reader.getProfiles(), profile, path))
        return error;
    return profile;
}

} // namespace pgolens
