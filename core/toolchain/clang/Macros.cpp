#include "core/toolchain/clang/Macros.h"

#include "core/toolchain/Words.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

#include <map>
#include <set>

namespace pgolens {
namespace {

using llvm::StringRef;

constexpr llvm::StringLiteral commandLine = "<command line>";

bool isInName(char letter) {
    return llvm::isAlnum(letter) || letter == '_';
}

StringRef takeName(StringRef& text) {
    text = text.drop_until(isInName);
    const StringRef name = text.take_while(isInName);
    text = text.drop_front(name.size());
    return name;
}

/// A line marker writes its file as a string in C.
std::string unescaped(StringRef text) {
    std::string path;
    while (!text.empty()) {
        unsigned code = 0;
        if (text.consume_front("\\") && !text.take_front(3).getAsInteger(8, code)) {
            path += static_cast<char>(code);
            text = text.substr(3);
        } else {
            path += text.take_front();
            text = text.substr(1);
        }
    }
    return path;
}

struct Definitions {
    /// Those in force at the unit's end.
    std::map<StringRef, Macro> macros;
    std::set<std::string> projectFiles;
};

Definitions definitionsIn(StringRef preprocessed) {
    Definitions found;
    // Empty in system headers, and among the compiler's own definitions.
    std::string file;
    for (StringRef line : llvm::split(preprocessed, '\n')) {
        if (line.consume_front("# ")) {
            // # LINE "FILE" FLAGS, where the flag 3 marks a system header.
            const auto [quoted, flags] = line.split('"').second.rsplit('"');
            file = quoted != commandLine && (flags.contains('3') || quoted.starts_with("<"))
                       ? ""
                       : unescaped(quoted);
            if (!file.empty() && file != commandLine)
                found.projectFiles.insert(file);
        } else if (line.consume_front("#undef ") && !file.empty()) {
            found.macros.erase(line.trim());
        } else if (line.consume_front("#define ") && !file.empty()) {
            const StringRef name = takeName(line);
            found.macros[name] = {Name(name), Name(concealed(line.trim())),
                                  file == commandLine ? Name() : Name(llvm::sys::path::filename(file))};
        }
    }
    return found;
}

/// Notes the conditions of one file with the macros that they name, but for the file's include guard.
void addTests(const std::string& path, std::map<StringRef, Macro>& macros) {
    const auto file = llvm::MemoryBuffer::getFile(path);
    if (!file)
        return;
    const Name fileName(llvm::sys::path::filename(path));
    bool isFirstDirective = true;
    bool continues = false;
    std::uint32_t number = 0;
    for (StringRef line : llvm::split((*file)->getBuffer(), '\n')) {
        ++number;
        line = line.trim();
        bool mayBeGuard = false;
        if (!continues) {
            if (!line.consume_front("#"))
                continue;
            const StringRef directive = takeName(line);
            mayBeGuard = std::exchange(isFirstDirective, false) &&
                         (directive == "ifndef" || line.ltrim().starts_with("!"));
            if (!isAnyOf(directive, {"if*", "elif*"}))
                continue;
        }
        continues = line.ends_with("\\");
        for (line = line.split("//").first.split("/*").first; !line.empty();) {
            const auto found = macros.find(takeName(line));
            if (found != macros.end() &&
                !(mayBeGuard && found->second.header == fileName && found->second.value.empty()))
                found->second.tests.push_back({fileName, number});
        }
    }
}

std::vector<Macro> switchesOf(Definitions definitions) {
    for (const std::string& file : definitions.projectFiles)
        addTests(file, definitions.macros);
    std::vector<Macro> macros;
    for (auto& [name, macro] : definitions.macros) {
        const bool isSwitch =
            macro.header.empty() || !macro.tests.empty() || isAnyOf(macro.value.text(), {"0", "1"});
        // The driver and pgolens's own CMake function define these.
        if (isSwitch && !isAnyOf(name, {"__GCC_HAVE_*", "__LLVM_INSTR_PROFILE_*", "PGOLENS_SNAPSHOT_*"}))
            macros.push_back(std::move(macro));
    }
    return macros;
}

} // namespace

std::vector<Macro> macrosIn(StringRef preprocessed) {
    return switchesOf(definitionsIn(preprocessed));
}

std::vector<Macro> macrosOfCommand(const FrontEndJob& job, llvm::ArrayRef<std::string> projectFiles) {
    Definitions definitions{.projectFiles = {projectFiles.begin(), projectFiles.end()}};
    for (const FrontEndJob::Option& option : job.options()) {
        const StringRef flag = option.front();
        if (!isAnyOf(flag, {"-D*", "-U*"}))
            continue;
        StringRef text = option.size() > 1 ? StringRef(option[1]) : flag.drop_front(2);
        const StringRef name = takeName(text);
        const auto [parameters, body] = text.split('=');
        const std::string value = (parameters + " " + (text.contains('=') ? body : "1")).str();
        if (flag.starts_with("-U"))
            definitions.macros.erase(name);
        else
            definitions.macros[name] = {Name(name), Name(concealed(StringRef(value).trim()))};
    }
    return switchesOf(std::move(definitions));
}

} // namespace pgolens
