#include "core/toolchain/clang/CommandLine.h"

#include "core/support/Files.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>

namespace pgolens {
namespace {

namespace path = llvm::sys::path;
using llvm::ArrayRef;
using llvm::StringRef;

bool namesCompiler(StringRef word) {
    return !word.contains('=') && !word.starts_with("-") &&
           isAnyOf(driverName(word), {"clang", "clang++", "gcc", "g++", "cc", "c++", "cl"});
}

/// Drops what comes before the compiler: launchers with their own options, and settings of variables. A
/// program of another name is taken for a compiler if it has a compiler's flags, and not a generator's.
ArrayRef<std::string> fromCompiler(ArrayRef<std::string> words) {
    const auto isCompilerFlag = [](StringRef word) {
        return isAnyOf(word, {"-c", "/c", "-o", "-x", "-I*", "-D*", "-O*", "-i*"});
    };
    const ArrayRef<std::string> start = words.take_until(isCompilerFlag);
    if (const auto* compiler = llvm::find_if(start, namesCompiler); compiler != start.end())
        return words.drop_front(compiler - start.begin());
    words = words.drop_while([](StringRef word) {
        return word.contains('=') ||
               isAnyOf(path::filename(word), {"env", "ccache", "sccache", "distcc", "icecc", "buildcache"});
    });
    const bool compiles =
        llvm::any_of(words, [](StringRef word) { return isAnyOf(word, {"-c", "/c", "-O*"}); });
    return compiles && !isAnyOf(path::filename(words.front()), {"sh", "bash", "python*"})
               ? words
               : ArrayRef<std::string>();
}

bool hasSourceExtension(StringRef file) {
    return isAnyOf(path::extension(file),
                   {".c",   ".cc", ".cp", ".cpp", ".cxx", ".c++", ".C",    ".CC",  ".CPP",  ".CXX",
                    ".C++", ".m",  ".mm", ".M",   ".i",   ".ii",  ".cppm", ".ccm", ".cxxm", ".c++m"});
}

} // namespace

std::optional<Invocation> invocationIn(ArrayRef<std::string> line, const std::string& directory) {
    std::string current = directory;
    while (!line.empty()) {
        const ArrayRef<std::string> step = line.take_until(
            [](StringRef word) { return isAnyOf(word, {"&&", "||", ";", "|", ">*", "2>*"}); });
        if (step.size() == 2 && step.front() == "cd")
            current = absolutePath(step.back(), current);
        else if (const ArrayRef<std::string> command = fromCompiler(step); !command.empty())
            return Invocation{command.vec(), current};
        line = line.drop_front(std::min(step.size() + 1, line.size()));
    }
    return std::nullopt;
}

StringRef driverName(StringRef program) {
    StringRef name = path::filename(program);
    name.consume_back(".exe");
    name = name.rtrim("0123456789.").rtrim('-');
    return name.substr(name.rfind('-') + 1);
}

bool isClStyle(ArrayRef<std::string> command) {
    for (StringRef word : llvm::reverse(command))
        if (word.consume_front("--driver-mode="))
            return word == "cl";
    return driverName(command.front()) == "cl";
}

bool isSourceLanguage(StringRef language) {
    return isAnyOf(
        language, {"c", "c++", "c++-module", "objective-c", "objective-c++", "cpp-output", "c++-cpp-output"});
}

bool compilesSource(ArrayRef<std::string> command, StringRef file) {
    const bool isCl = isClStyle(command);
    StringRef language = "none";
    for (const auto [previous, word] : llvm::zip(command, command.drop_front())) {
        // A language holds for the files after it.
        if (!isCl && path::filename(word) == path::filename(file) && !StringRef(previous).starts_with("-M") &&
            language != "none")
            break;
        if (isAnyOf(previous, {"-x", "--language"}))
            language = word;
        else if (StringRef(word).starts_with("--language="))
            language = StringRef(word).split('=').second;
        else if (StringRef(word).starts_with("-x") && !isAnyOf(previous, {"-mllvm", "-X*"}))
            language = StringRef(word).drop_front(2);
        else if (isCl && isAnyOf(word, {"/TC", "/TP", "/Tc*", "/Tp*", "-TC", "-TP", "-Tc*", "-Tp*"}))
            language = "c";
    }
    if (llvm::is_contained(command, "-cc1") || llvm::is_contained(command, "-emit-pch"))
        return false;
    return language == "none" ? hasSourceExtension(file) : isSourceLanguage(language);
}

Words withoutOutputs(ArrayRef<std::string> command) {
    const bool isCl = isClStyle(command);
    Words kept = {command.consume_front()};
    while (!command.empty()) {
        const std::string& word = command.consume_front();
        const bool isPassedOn =
            isAnyOf(kept.back(), {"-X*", "-mllvm"}) && !StringRef(kept.back()).contains('=');
        if (!isPassedOn && !command.empty() &&
            (word == "-o" || (!isCl && isAnyOf(word, {"-MF", "-MT", "-MQ"}))))
            command = command.drop_front();
        else if (isPassedOn ||
                 !(isAnyOf(word, {"-c", "-E", "-fsyntax-only", "-save-temps*", "--save-temps*"}) ||
                   (isCl ? isAnyOf(word, {"/c", "/Fo*", "-Fo*"})
                         : isAnyOf(word, {"-M", "-MM", "-MD", "-MMD", "-MG"}))))
            kept.push_back(word);
    }
    return kept;
}

void appendFlags(Words& command, ArrayRef<std::string> flags) {
    const bool isCl = isClStyle(command);
    auto place = llvm::find_if(command, [isCl](StringRef word) {
        return word == "--" || (isCl && isAnyOf(word, {"/link", "-link"}));
    });
    for (const std::string& flag : flags)
        place = command.insert(place, isCl ? "/clang:" + flag : flag) + 1;
}

void replaceCompiler(Words& command, const std::string& clang) {
    const auto modeOf = [](StringRef program) -> StringRef {
        if (driverName(program) == "cl")
            return "cl";
        return driverName(program).ends_with("++") ? "g++" : "gcc";
    };
    const StringRef mode = modeOf(command.front());
    command.front() = StringRef(clang).contains('/') ? absolutePath(clang) : clang;
    if (mode != modeOf(clang))
        command.insert(command.begin() + 1, "--driver-mode=" + mode.str());
}

std::string notClang(StringRef compiler) {
    return "the compiler " + compiler.str() +
           " is not clang, and LLVM's profiles fit only code that clang compiles; configure the build with "
           "clang, or pass --clang to run its commands with one";
}

} // namespace pgolens
