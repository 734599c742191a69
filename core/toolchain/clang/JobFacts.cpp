#include "core/toolchain/clang/JobFacts.h"

#include "core/support/Files.h"

#include <llvm/ADT/StringExtras.h>

#include <set>

namespace pgolens {
namespace {

using llvm::StringRef;

/// Flags that change only messages, debug information, the object's layout or where files are found.
bool leavesCodeAlone(StringRef flag) {
    return isAnyOf(flag, {"-fprofile*", "-fmemory-profile*", "-fcoverage*", "-ftest-coverage",
                          "-fpseudo-probe*", "-funique-*", "-fsample-profile*"}) ||
           isAnyOf(flag, {"-fdiagnostics*", "-fno-diagnostics*", "-fcolor-*", "-ferror-limit*", "-fmessage-*",
                          "-fno-caret-*", "-fno-show-*", "-fno-spell-*", "-ftime-*", "-fansi-*"}) ||
           isAnyOf(flag, {"-fdebug-*", "-fdwarf*", "-fsplit-dwarf*", "-fno-dwarf*", "-fmodule*",
                          "-fno-implicit-modules", "-fno-pch-*", "-fpch-*", "-fdepfile-*"}) ||
           isAnyOf(flag, {"-faddrsig", "-ffunction-sections", "-fdata-sections", "-fverbose-asm",
                          "-fno-verbose-asm", "-frandom-seed*", "-fno-temp-file", "-fthin-link*"});
}

/// Flags whose values are words of the compiler's own.
bool hasPublicValue(StringRef flag) {
    return isAnyOf(flag, {"-std", "-fsanitize", "-fsanitize-trap", "-fsanitize-recover", "-fvisibility",
                          "-ffp-contract", "-ftrivial-auto-var-init", "-fcf-protection", "-fgnuc-version",
                          "-fms-compatibility-version", "-fcomplex-range", "-complex-range", "-fveclib"});
}

/// "NAME=VALUE" without what could be a path or a secret. Empty if there is nothing else to it.
std::string withoutSecrets(StringRef setting) {
    const auto [name, value] = setting.split('=');
    if (value.contains('/'))
        return name.str();
    const bool isPlain = hasPublicValue(name) || value == "true" || value == "false";
    return value.empty() || isPlain ? setting.str() : name.str() + '=' + concealed(value);
}

/// The option as a user would give it to the driver; empty if it does not shape code.
std::string driverSpelling(const FrontEndJob::Option& option) {
    const StringRef flag = option.front();
    const std::string value = option.size() > 1 ? option[1] : "";
    if (flag == "-triple")
        return "--target=" + value;
    if (flag == "-target-cpu")
        return "-march=" + value;
    if (flag == "-target-feature" && !value.empty())
        return (value.front() == '+' ? "-m" : "-mno-") + value.substr(1);
    if (flag == "-relaxed-aliasing")
        return "-fno-strict-aliasing";
    if (flag == "-stack-protector")
        return "-fstack-protector";
    if (flag == "-mllvm")
        return isAnyOf(value, {"-sample-profile-use-profi", "-treat-scalable-*", "-x86-asm-syntax*"})
                   ? std::string()
                   : "-mllvm " + withoutSecrets(value);
    // Exceptions and LTO are spelled from several flags, and the rest have no other name.
    if (isAnyOf(flag, {"-fexceptions", "-fcxx-exceptions", "-flto*"}) || leavesCodeAlone(flag) ||
        !isAnyOf(flag, {"-f*", "-std=*", "-pthread"}))
        return {};
    return withoutSecrets(value.empty() ? flag.str() : flag.str() + '=' + value);
}

std::vector<Name> shapingFlagsOf(const FrontEndJob& job) {
    std::set<std::string> flags = {"-O" + job.optLevel()};
    for (const FrontEndJob::Option& option : job.options())
        flags.insert(driverSpelling(option));
    flags.erase("");
    if (!job.lto().empty())
        flags.insert("-flto=" + job.lto());
    if (job.has({"-pic-level"}))
        flags.insert(job.has({"-pic-is-pie"}) ? "-fPIE" : "-fPIC");
    const bool isCpp = StringRef(job.language()).contains("c++");
    if (job.has({isCpp ? "-fcxx-exceptions" : "-fexceptions"}) != isCpp)
        flags.insert(isCpp ? "-fno-exceptions" : "-fexceptions");
    return {flags.begin(), flags.end()};
}

std::vector<Name> profileFlagsOf(const FrontEndJob& job) {
    const std::string instrumentation = job.valueOf("-fprofile-instrument=");
    std::vector<Name> flags;
    for (const auto& [flag, isGiven] :
         {std::pair("-fprofile-generate", instrumentation == "llvm"),
          {"-fprofile-instr-generate", instrumentation == "clang"},
          {"-fcs-profile-generate", instrumentation == "csllvm"},
          {"-fmemory-profile", job.has({"-fmemory-profile", "-fmemory-profile=*"})},
          {"-fprofile-use", job.has({"-fprofile-instrument-use*"})},
          {"-fprofile-sample-use", job.has({"-fprofile-sample-use=*"})},
          {"-fmemory-profile-use", job.has({"-fmemory-profile-use=*"})},
          {"-fprofile-list", job.has({"-fprofile-list=*"})},
          {"-fcoverage-mapping", job.has({"-fcoverage-mapping"})},
          {"-fpseudo-probe-for-profiling", job.has({"-fpseudo-probe-for-profiling"})}})
        if (isGiven)
            flags.emplace_back(flag);
    return flags;
}

} // namespace

Expected<BuildFacts> buildFactsOf(const FrontEndJob& job) {
    BuildFacts build{.isKnown = true, .flags = shapingFlagsOf(job), .profileFlags = profileFlagsOf(job)};
    if (const std::string file = remappingFileOf(job); !file.empty()) {
        Expected<std::unique_ptr<llvm::MemoryBuffer>> rules = readFile(file);
        if (!rules)
            return rules.takeError();
        build.remapping = (*rules)->getBuffer().str();
    }
    return build;
}

std::string remappingFileOf(const FrontEndJob& job) {
    const std::string file = job.valueOf("-fprofile-remapping-file=");
    return file.empty() ? file : absolutePath(file);
}

} // namespace pgolens
