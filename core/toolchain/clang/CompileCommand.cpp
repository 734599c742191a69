#include "core/toolchain/clang/CompileCommand.h"

#include "core/support/Files.h"

#include <llvm/Support/Program.h>

namespace pgolens {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;
using llvm::StringRef;

/// A pattern that ends in "*" is a prefix.
bool isAnyOf(StringRef word, std::initializer_list<StringRef> patterns) {
    return std::ranges::any_of(patterns, [word](StringRef pattern) {
        return pattern.consume_back("*") ? word.starts_with(pattern) : word == pattern;
    });
}

/// "g++" for "/usr/bin/x86_64-linux-gnu-g++-12".
StringRef driverName(StringRef program) {
    StringRef name = path::filename(program);
    name.consume_back(".exe");
    name = name.rtrim("0123456789.").rtrim('-');
    return name.substr(name.rfind('-') + 1);
}

/// Drops what comes before the compiler: launchers with their own options, and settings of variables.
llvm::ArrayRef<std::string> withoutLauncher(llvm::ArrayRef<std::string> arguments) {
    for (const auto [index, argument] : llvm::enumerate(arguments)) {
        if (isAnyOf(argument, {"-c", "-o", "-x", "-I*", "-D*", "-O*", "-i*"}))
            break;
        if (!StringRef(argument).contains('=') && !StringRef(argument).starts_with("-") &&
            isAnyOf(driverName(argument), {"clang", "clang++", "gcc", "g++", "cc", "c++", "cl"}))
            return arguments.drop_front(index);
    }
    return arguments.drop_while([](StringRef argument) {
        return isAnyOf(path::filename(argument), {"ccache", "sccache", "distcc", "icecc", "buildcache"});
    });
}

bool hasSourceExtension(StringRef file) {
    return isAnyOf(path::extension(file),
                   {".c", ".cc", ".cp", ".cpp", ".cxx", ".c++", ".C", ".CC", ".CPP", ".CXX", ".m", ".mm",
                    ".M", ".i", ".ii", ".cppm", ".ccm", ".cxxm", ".c++m"});
}

/// Flags that name, in the next argument, a file to write or a target in one.
bool takesOutput(StringRef flag) {
    return isAnyOf(flag, {"-o",
                          "--output",
                          "-MF",
                          "-MT",
                          "-MQ",
                          "-MJ",
                          "-serialize-diagnostics",
                          "--serialize-diagnostics",
                          "-dependency-file",
                          "-dependency-dot",
                          "-header-include-file",
                          "-module-dependency-dir",
                          "-gen-cdb-fragment-path",
                          "-dumpdir",
                          "-index-store-path",
                          "-index-unit-output-path",
                          "-split-dwarf-file",
                          "-split-dwarf-output",
                          "-opt-record-file",
                          "-stack-usage-file"});
}

bool takesValue(StringRef flag) {
    return takesOutput(flag) ||
           isAnyOf(flag, {"-x", "-D", "-U", "-I", "-F", "-include", "-include-pch", "-imacros", "-isystem",
                          "-iquote", "-idirafter", "-isysroot", "-mllvm", "-target", "-arch", "-Xlinker",
                          "-Xassembler", "-main-file-name"});
}

/// As in "-oa.o".
bool isJoinedOutput(StringRef flag) {
    return flag.starts_with("-o") && !isAnyOf(flag, {"-objcmt-*", "-object*", "-opaque-*", "-opt-record-*"});
}

bool choosesOutput(StringRef flag) {
    return takesOutput(flag) || isJoinedOutput(flag) ||
           isAnyOf(flag, {"-c",
                          "-S",
                          "-E",
                          "-M*",
                          "-Wp,-M*",
                          "--output=*",
                          "--write-dependencies",
                          "--write-user-dependencies",
                          "-emit-llvm",
                          "-fsyntax-only",
                          "--precompile",
                          "-fembed-bitcode*",
                          "-save-temps*",
                          "--save-temps*",
                          "-save-stats*",
                          "--save-stats*",
                          "-stats-file=*",
                          "-ftime-trace*",
                          "-ftime-report*",
                          "-fsave-optimization-record*",
                          "-foptimization-record-*",
                          "-gsplit-dwarf*",
                          "-fmodule-output*",
                          "-fmodules-cache-path=*",
                          "-fcrash-diagnostics*",
                          "-gen-reproducer*",
                          "-fproc-stat-report*",
                          "-fstack-usage",
                          "-fthin-link-bitcode=*",
                          "-fdiscard-value-names",
                          "-fcolor-diagnostics",
                          "-fdiagnostics-color*",
                          "-R*",
                          "-H",
                          "-v"});
}

bool usesProfile(StringRef flag) {
    if (isAnyOf(flag, {"-fprofile-sample-accurate", "-fauto-profile-accurate"}))
        return false;
    return isAnyOf(flag, {"-fprofile-*", "-fno-profile-*", "-fauto-profile*", "-fno-auto-profile",
                          "-fcs-profile-generate*", "-fmemory-profile*", "-ftemporal-profile",
                          "-fcoverage-mapping", "-fcoverage-mcdc", "-ftest-coverage", "--coverage",
                          "-coverage*", "-fno-pseudo-probe-for-profiling"});
}

/// One flag of a command with its value, if it takes one, and the "-Xclang" or the like before each.
struct Option {
    StringRef flag;
    StringRef value;
    llvm::ArrayRef<std::string> spelling;
};

Option takeOption(llvm::ArrayRef<std::string>& arguments) {
    const llvm::ArrayRef<std::string> start = arguments;
    const auto takeWord = [&arguments] {
        if (arguments.size() > 1 && isAnyOf(arguments.front(), {"-Xclang", "-Xpreprocessor"}))
            arguments = arguments.drop_front();
        return StringRef(arguments.consume_front());
    };
    Option option{takeWord()};
    if (takesValue(option.flag) && !arguments.empty())
        option.value = takeWord();
    option.spelling = start.drop_back(arguments.size());
    return option;
}

std::string levelOf(StringRef flag) {
    const StringRef level = flag.drop_front(2);
    if (isAnyOf(level, {"0", "1", "2", "s", "z"}))
        return level.str();
    return isAnyOf(level, {"", "g"}) ? "1" : "3";
}

void noteSettings(const Option& option, UnitSource& unit) {
    if (option.flag.starts_with("-O") && !option.flag.starts_with("-Obj"))
        unit.optLevel = levelOf(option.flag);
    else if (option.flag == "-flto" || option.flag.starts_with("-flto="))
        unit.lto = option.flag == "-flto=thin" ? "thin" : "full";
    else if (option.flag == "-fno-lto")
        unit.lto.clear();
    else if (option.flag == "-mllvm")
        unit.llvmOptions.push_back(option.value.str());
    else if (option.flag.starts_with("-mllvm="))
        unit.llvmOptions.push_back(option.flag.split('=').second.str());
}

/// A precompiled header may not be built yet, and fits only the flags that it was built with.
void includeHeaderItself(const Option& option, llvm::ArrayRef<std::string> arguments, UnitSource& unit) {
    const std::string header = option.value.drop_back(path::extension(option.value).size()).str();
    if (llvm::is_contained(arguments, header))
        return;
    if (fs::is_regular_file(absolutePath(header, unit.directory)))
        unit.command.insert(unit.command.end(), {"-Xclang", "-include", "-Xclang", header});
    else
        llvm::append_range(unit.command, option.spelling);
}

bool isOtherSource(StringRef argument, const UnitSource& unit) {
    return !argument.starts_with("-") && hasSourceExtension(argument) &&
           path::filename(argument) != path::filename(unit.path);
}

} // namespace

std::optional<UnitSource> unitOfCommand(llvm::ArrayRef<std::string> arguments, const std::string& file,
                                        const std::string& directory) {
    // No shell runs the command, and what would follow the compiler in one is not part of the compilation.
    arguments = withoutLauncher(arguments).take_until(
        [](StringRef argument) { return isAnyOf(argument, {"&&", "||", ";", "|", ">*", "2>*"}); });
    if (arguments.empty())
        return std::nullopt;
    UnitSource unit{.path = file, .directory = directory, .command = {arguments.front()}, .optLevel = "0"};
    bool isSource = hasSourceExtension(file);
    for (llvm::ArrayRef<std::string> rest = arguments.drop_front(); !rest.empty();) {
        const Option option = takeOption(rest);
        if (isAnyOf(option.flag, {"-cc1", "-emit-pch"}))
            return std::nullopt;
        if (option.flag.starts_with("-x"))
            isSource = isAnyOf(option.flag == "-x" ? option.value : option.flag.drop_front(2),
                               {"c", "c++", "c++-module", "objective-c", "objective-c++"});
        noteSettings(option, unit);
        if (option.flag == "-include-pch")
            includeHeaderItself(option, arguments, unit);
        else if (!choosesOutput(option.flag) && !usesProfile(option.flag) &&
                 !isOtherSource(option.flag, unit))
            llvm::append_range(unit.command, option.spelling);
    }
    return isSource ? std::optional(std::move(unit)) : std::nullopt;
}

CommandFiles filesOfCommand(llvm::ArrayRef<std::string> arguments) {
    CommandFiles files;
    bool hasLanguage = false;
    llvm::ArrayRef<std::string> rest = withoutLauncher(arguments);
    for (rest = rest.drop_front(rest.empty() ? 0 : 1); !rest.empty();) {
        const Option option = takeOption(rest);
        if (isAnyOf(option.flag, {"-o", "--output"}))
            files.object = option.value;
        else if (isJoinedOutput(option.flag))
            files.object = option.flag.drop_front(2);
        else if (option.flag.starts_with("-x"))
            hasLanguage = true;
        else if (!option.flag.starts_with("-") && (hasLanguage || hasSourceExtension(option.flag)))
            files.sources.push_back(option.flag.str());
    }
    if (files.object.empty() && !files.sources.empty())
        files.object = path::stem(files.sources.front()).str() + ".o";
    return files;
}

void replaceCompiler(UnitSource& source, const std::string& clang) {
    const bool isForCpp = driverName(source.command.front()).ends_with("++");
    source.command.front() = StringRef(clang).contains('/') ? absolutePath(clang) : clang;
    if (isForCpp != driverName(clang).ends_with("++"))
        source.command.insert(source.command.begin() + 1,
                              isForCpp ? "--driver-mode=g++" : "--driver-mode=gcc");
}

std::string findCompiler(const UnitSource& source) {
    const std::string& name = source.command.front();
    if (StringRef(name).contains('/')) {
        const std::string program = absolutePath(name, source.directory);
        return fs::can_execute(program) ? program : std::string();
    }
    const llvm::ErrorOr<std::string> program =
        name.empty() ? std::string() : llvm::sys::findProgramByName(name);
    return program ? *program : std::string();
}

std::string objectionToCompiler(const UnitSource& source) {
    const std::string& compiler = source.command.front();
    if (driverName(compiler) == "cl")
        return "the command is for " + compiler + ", and pgolens reads only clang's GCC-style commands";
    // "cc" and "c++" are links to the system's compiler.
    llvm::SmallString<256> program;
    if (fs::real_path(findCompiler(source), program))
        program = compiler;
    return isAnyOf(driverName(program), {"gcc", "g++"}) ? notClang(compiler + " (GCC)") : std::string();
}

std::string notClang(StringRef compiler) {
    return "the compiler " + compiler.str() +
           " is not clang, and LLVM's profiles fit only code that clang compiles; configure the build with "
           "clang, "
           "or pass --clang to run its commands with one";
}

} // namespace pgolens
