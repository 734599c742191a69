#include "core/formats/FileFormat.h"

#include "core/formats/ByteReader.h"
#include "core/support/WrappedFiles.h"

#include <llvm/BinaryFormat/Magic.h>
#include <llvm/ProfileData/InstrProf.h>
#include <llvm/ProfileData/MemProfData.inc>
#include <llvm/ProfileData/SampleProf.h>

namespace pgolens {
namespace {

using llvm::StringRef;

constexpr llvm::StringLiteral byteOrderMark = "\xEF\xBB\xBF";

Error otherVersion(StringRef path, StringRef format, std::uint64_t version, const llvm::Twine& advice) {
    return fileProblem(path, "this " + format + " has format version " + llvm::Twine(version) + ", " + advice,
                       "format-version");
}

/// Each release reads one raw version only.
StringRef releasesForRawVersion(std::uint64_t version) {
    if (version > llvm::RawInstrProf::Version)
        return "an LLVM newer than 22";
    switch (version) {
    case 9:
        return "LLVM 18";
    case 8:
        return "LLVM 14 to 17";
    case 7:
        return "LLVM 13";
    default:
        return "an LLVM older than 13";
    }
}

Expected<FileFormat> checkRawInstr(StringRef content, StringRef path) {
    const bool isBigEndian = content.front() == '\xFF';
    ByteReader reader(content, sizeof(std::uint64_t));
    const auto next = [&] { return isBigEndian ? llvm::byteswap(reader.word()) : reader.word(); };
    const std::uint64_t version = next();
    if (!reader.failed() && GET_VERSION(version) != llvm::RawInstrProf::Version)
        return otherVersion(
            path, "raw profile", GET_VERSION(version),
            "which only " + releasesForRawVersion(GET_VERSION(version)) +
                " reads; index it with the llvm-profdata of the compiler that built the program "
                "(llvm-profdata merge FILE -o OUT.profdata), and open that");
    reader.word(); // The size of the binary ids.
    const std::uint64_t functions = next();
    reader.word(); // Padding.
    const std::uint64_t counters = next();
    if (content.size() < sizeof(llvm::RawInstrProf::Header))
        return cutShort(path);
    if ((version & VARIANT_MASK_DBG_CORRELATE) != 0 || (functions == 0 && counters != 0))
        return fileProblem(path,
                           "this raw profile holds only counters and needs correlation with its program; run "
                           "llvm-profdata merge with --debug-info=PROGRAM or --binary-file=PROGRAM, and "
                           "open the result");
    return FileFormat::RawInstr;
}

Expected<FileFormat> checkIndexed(StringRef content, StringRef path) {
    const std::uint64_t version = GET_VERSION(ByteReader(content, sizeof(std::uint64_t)).word());
    if (version > llvm::IndexedInstrProf::Version)
        return otherVersion(path, "indexed profile", version,
                            "which only an LLVM newer than 22 reads; pgolens reads up to version " +
                                llvm::Twine(llvm::IndexedInstrProf::Version) +
                                ", so convert it with that LLVM's llvm-profdata merge --text");
    return FileFormat::Indexed;
}

Expected<FileFormat> checkRawMemProf(StringRef content, StringRef path) {
    // A process may append several dumps to one file.
    for (StringRef rest = content; !rest.empty();) {
        ByteReader reader(rest);
        const std::uint64_t magic = reader.word();
        const std::uint64_t version = reader.word();
        const std::uint64_t size = reader.word();
        if (reader.failed())
            return cutShort(path);
        if (magic != MEMPROF_RAW_MAGIC_64 || size < sizeof(llvm::memprof::Header))
            return damaged(path, "the header of a dump is wrong");
        if (!llvm::is_contained(MEMPROF_RAW_SUPPORTED_VERSIONS, version))
            return otherVersion(
                path, "raw MemProf profile", version,
                "and LLVM 22 reads 3 to 5; index it with the llvm-profdata of the compiler that "
                "built the program");
        if (size > rest.size())
            return cutShort(path);
        rest = rest.drop_front(size);
    }
    return FileFormat::RawMemProf;
}

Expected<FileFormat> checkBinarySample(StringRef content, StringRef path) {
    using namespace llvm::sampleprof;
    ByteReader reader(content);
    const std::uint64_t magic = reader.number();
    const std::uint64_t version = reader.number();
    if (reader.failed())
        return cutShort(path);
    if (magic == SPMagic(SPF_Compact_Binary))
        return fileProblem(
            path,
            "this is a compact-binary sample profile, which only LLVM 16 and older read; convert it "
            "with their llvm-profdata merge --sample --extbinary",
            "format-version");
    if (version != SPVersion())
        return otherVersion(path, "sample profile", version, "and LLVM 22 reads " + llvm::Twine(SPVersion()));
    if (magic == SPMagic(SPF_Binary))
        return FileFormat::BinarySample;
    // LLVM's reader trusts the table of sections.
    for (std::uint64_t sections = reader.word(); sections != 0 && !reader.failed(); --sections) {
        reader.take(2, sizeof(std::uint64_t)); // Type and flags.
        ByteReader section(content, reader.word());
        section.take(reader.word());
        if (section.failed())
            return cutShort(path);
    }
    if (reader.failed())
        return cutShort(path);
    return FileFormat::ExtendedBinarySample;
}

Expected<FileFormat> acceptGccSample(StringRef /*content*/, StringRef /*path*/) {
    return FileFormat::GccSample;
}

Expected<FileFormat> refuseContextual(StringRef /*content*/, StringRef path) {
    return fileProblem(path,
                       "this is a contextual profile (for -use-ctx-profile), which pgolens does not read");
}

struct Signature {
    llvm::StringLiteral magic;
    Expected<FileFormat> (*check)(StringRef content, StringRef path);
};

constexpr std::array<Signature, 11> signatures = {{
    {"\x81rforpl\xFF", checkRawInstr},
    {"\x81Rforpl\xFF", checkRawInstr},
    {"\xFFlprofr\x81", checkRawInstr},
    {"\xFFlprofR\x81", checkRawInstr},
    {"\xFFlprofi\x81", checkIndexed},
    {"\x81rforpm\xFF", checkRawMemProf},
    {"\xFF\xE5\xD0\xB1\xF4\xC9\x94\xA8\x53", checkBinarySample},
    {"\x84\xE4\xD0\xB1\xF4\xC9\x94\xA8\x53", checkBinarySample},
    {"\x82\xE4\xD0\xB1\xF4\xC9\x94\xA8\x53", checkBinarySample},
    {"adcg*704", acceptGccSample},
    {"CTXP", refuseContextual},
}};

/// Takes the next line that is neither blank nor a comment; empty at the end.
StringRef takeLine(StringRef& text) {
    while (!text.empty()) {
        const auto [line, rest] = text.split('\n');
        text = rest;
        if (!line.trim().empty() && !line.ltrim().starts_with('#'))
            return line.rtrim();
    }
    return {};
}

bool isNumber(StringRef text) {
    std::uint64_t value = 0;
    return !text.getAsInteger(0, value);
}

Error notAProfile(StringRef content, StringRef path) {
    if (content.starts_with("PERFILE2"))
        return fileProblem(path, "this is a recording of perf; make a profile of it with llvm-profgen");
    if (content.starts_with("adcg"))
        return fileProblem(path, "this is a .gcda file of GCC or gcov, which clang cannot optimise with");
    if (llvm::identify_magic(content) == llvm::file_magic::bitcode || content.starts_with("; ModuleID"))
        return fileProblem(path, "this is LLVM IR, and a profile is needed");
    return fileProblem(path,
                       "this is not a profile: its content is in none of LLVM's instrumentation, sample or "
                       "MemProf formats");
}

Expected<FileFormat> detectText(StringRef content, StringRef path) {
    StringRef text = content;
    text.consume_front(byteOrderMark);
    const StringRef first = takeLine(text);
    if (first.empty())
        return fileProblem(
            path,
            "the profile is empty. If it is to hold counters, they were never written, as when a program is "
            "killed "
            "or leaves by _exit; build it with -fprofile-continuous -mllvm -disable-vp, and put %c in "
            "LLVM_PROFILE_FILE. If it is to hold samples, record a longer run with perf record -b, and give "
            "llvm-profgen the very program that ran, built with -gline-tables-only "
            "-fdebug-info-for-profiling",
            "empty-profile");
    const StringRef second = takeLine(text);
    StringRef yamlKey = first == "---" ? second : first;
    // llvm-profdata prints the summary as a document of its own, which holds only comments.
    while (yamlKey == "---")
        yamlKey = takeLine(text);
    if (yamlKey.starts_with("Contexts:") || yamlKey.starts_with("FlatProfiles:"))
        return refuseContextual(content, path);
    if (yamlKey.starts_with("HeapProfileRecords:") || yamlKey.starts_with("DataAccessProfiles:") ||
        (first == "---" && (yamlKey == "..." || yamlKey == "{}")))
        return FileFormat::YamlMemProf;
    const auto [nameAndTotal, head] = first.rsplit(':');
    if (isNumber(head) && isNumber(nameAndTotal.rsplit(':').second))
        return FileFormat::TextSample;
    if (first.starts_with(':') || isNumber(second))
        return FileFormat::TextInstr;
    return notAProfile(content, path);
}

} // namespace

bool isText(FileFormat format) {
    return llvm::is_contained({FileFormat::TextInstr, FileFormat::TextSample, FileFormat::YamlMemProf},
                              format);
}

bool needsIndexing(FileFormat format) {
    return format == FileFormat::RawInstr || format == FileFormat::TextInstr;
}

bool holdsSamples(FileFormat format) {
    return llvm::is_contained({FileFormat::TextSample, FileFormat::BinarySample,
                               FileFormat::ExtendedBinarySample, FileFormat::GccSample},
                              format);
}

StringRef describeFormat(FileFormat format) {
    constexpr std::array<llvm::StringLiteral, 9> descriptions = {
        "raw instrumentation",     "text instrumentation", "indexed",     "text samples", "binary samples",
        "extended-binary samples", "GCC samples",          "raw MemProf", "YAML MemProf"};
    return descriptions[static_cast<std::size_t>(format)];
}

Expected<FileFormat> detectFormat(StringRef content, StringRef path) {
    if (Error error = checkIsNotWrapped(content, path))
        return error;
    for (const Signature& signature : signatures) {
        if (content.starts_with(signature.magic))
            return signature.check(content, path);
        if (!content.empty() && signature.magic.starts_with(content))
            return cutShort(path);
    }
    return detectText(content, path);
}

Error cutShort(StringRef path) {
    return fileProblem(
        path,
        "the file is cut short: it ends before the data that it announces. The program may have "
        "been killed while writing it, or a copy may be incomplete",
        "truncated");
}

Error damaged(StringRef path, const llvm::Twine& detail) {
    return fileProblem(path, "the profile is damaged: " + detail);
}

} // namespace pgolens
