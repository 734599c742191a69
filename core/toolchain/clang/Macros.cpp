#include "core/toolchain/clang/Macros.h"

#include "core/support/Files.h"
#include "core/toolchain/Words.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/FileSystem.h>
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

Definitions definitionsOf(const FrontEndJob& job) {
    Definitions definitions;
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
    return definitions;
}

/// Goes through the macros of debug information as `definitionsIn` goes through the preprocessor's text.
class RecordedMacros {
public:
    explicit RecordedMacros(const FrontEndJob& job) : found_(definitionsOf(job)) {
        for (const StringRef flag : {"-I", "-iquote"})
            for (const std::string& folder : job.valuesOf(flag))
                folders_.try_emplace(absolutePath(folder), false);
        // A folder that is given both ways holds system headers.
        for (const StringRef flag :
             {"-isystem", "-idirafter", "-internal-isystem", "-internal-externc-isystem"})
            for (const std::string& folder : job.valuesOf(flag))
                folders_[absolutePath(folder)] = true;
    }

    /// Returns whether it and the files that it includes were found.
    bool add(const llvm::DIMacroFile& file, bool isIncluded = false) {
        const std::string path =
            absolutePath(file.getFile()->getFilename(), absolutePath(file.getFile()->getDirectory()));
        if (!llvm::sys::fs::is_regular_file(path))
            return false;
        // What a system header includes is one too.
        if (isIncluded && isInSystemFolder(path))
            return true;
        found_.projectFiles.insert(path);
        if (isIncluded && declaresSystemHeader(path))
            return true;
        const Name header(llvm::sys::path::filename(path));
        for (const llvm::DIMacroNode* node : file.getElements()) {
            if (const auto* macro = llvm::dyn_cast<llvm::DIMacro>(node))
                add(*macro, header);
            else if (!add(*llvm::cast<llvm::DIMacroFile>(node), /*isIncluded=*/true))
                return false;
        }
        return true;
    }

    std::optional<std::vector<Macro>> switches() {
        return found_.projectFiles.empty() ? std::nullopt : std::optional(switchesOf(std::move(found_)));
    }

private:
    void add(const llvm::DIMacro& macro, Name header) {
        StringRef parameters = macro.getName();
        const StringRef name = takeName(parameters);
        const std::string text = (parameters + " " + macro.getValue()).str();
        if (macro.getMacinfoType() == llvm::dwarf::DW_MACINFO_undef)
            found_.macros.erase(name);
        else
            found_.macros[name] = {Name(name), Name(concealed(StringRef(text).trim())), header};
    }

    /// The nearest folder on the search path decides.
    bool isInSystemFolder(StringRef path) const {
        while (!(path = llvm::sys::path::parent_path(path)).empty())
            if (const auto found = folders_.find(path); found != folders_.end())
                return found->second;
        return false;
    }

    Definitions found_;
    /// Whether each holds system headers.
    llvm::StringMap<bool> folders_;
};

} // namespace

std::vector<Macro> macrosIn(StringRef preprocessed) {
    return switchesOf(definitionsIn(preprocessed));
}

std::optional<std::vector<Macro>> macrosIn(const llvm::Module& module, const FrontEndJob& job) {
    const auto* list = module.getNamedMetadata("llvm.dbg.cu");
    if (!list || list->getNumOperands() != 1)
        return std::nullopt;
    RecordedMacros recorded(job);
    // Outside the files stand the compiler's own macros, and those of the command.
    for (const llvm::DIMacroNode* node : llvm::cast<llvm::DICompileUnit>(list->getOperand(0))->getMacros())
        if (const auto* file = llvm::dyn_cast<llvm::DIMacroFile>(node); file && !recorded.add(*file))
            return std::nullopt;
    return recorded.switches();
}

std::vector<Macro> macrosOfCommand(const FrontEndJob& job, llvm::ArrayRef<std::string> projectFiles) {
    Definitions definitions = definitionsOf(job);
    definitions.projectFiles = {projectFiles.begin(), projectFiles.end()};
    return switchesOf(std::move(definitions));
}

bool declaresSystemHeader(const std::string& path) {
    const auto file = llvm::MemoryBuffer::getFile(path);
    if (!file || !(*file)->getBuffer().contains("system_header"))
        return false;
    return llvm::any_of(llvm::split((*file)->getBuffer(), '\n'), [](StringRef line) {
        return line.ltrim().starts_with("#") && takeName(line) == "pragma" && !takeName(line).empty() &&
               takeName(line) == "system_header";
    });
}

bool testsProfileFlags(const std::string& path) {
    constexpr StringRef prefix = "__LLVM_INSTR_PROFILE_";
    const auto file = llvm::MemoryBuffer::getFile(path);
    return file && (*file)->getBuffer().contains(prefix);
}

} // namespace pgolens
