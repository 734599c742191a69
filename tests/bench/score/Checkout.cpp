#include "score/Checkout.h"

#include "core/load/CodeLoader.h"
#include "core/support/Files.h"
#include "core/support/Job.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/StringSaver.h>

#include <filesystem>
#include <set>

namespace pgolens::bench {
namespace {

namespace fs = std::filesystem;

/// Samples need line tables, and so does naming the functions that cost. Valgrind 3.19 cannot read DWARF 5.
const Words debugFlags = {"-gdwarf-4", "-gline-tables-only", "-fdebug-info-for-profiling"};
/// With these, llvm-profgen needs no record of where the program was mapped.
const Words fixedAddresses = {"-no-pie", "-Wl,-z,noseparate-code"};

/// The source and headers that a unit reads.
Words inputsOf(const UnitSource& unit) {
    llvm::BumpPtrAllocator memory;
    llvm::StringSaver saver(memory);
    llvm::SmallVector<const char*> words;
    llvm::cl::TokenizeGNUCommandLine(runProgram(unit.command + Words{"-M", "-w"}, unit.directory), saver,
                                     words);
    Words inputs;
    for (const char* word : words)
        if (std::string path = absolutePath(word, unit.directory); fs::is_regular_file(path))
            inputs.push_back(std::move(path));
    return inputs;
}

} // namespace

Checkout::Checkout(const WorkFolder& work, const std::string& database, BuildOptions options)
    : work_(work), options_(std::move(options)) {
    CodeList code = orThrow(listCode({database}, {.exclude = options_.exclude}));
    if (!code.failedUnits.empty())
        throw std::runtime_error(code.failedUnits.front().error);
    units_ = std::move(code.units);
    if (units_.empty() || units_.front().command.empty())
        throw std::runtime_error(database + ": this is not a compile database");
    for (UnitSource& unit : units_) {
        sourceNames_.push_back(fs::path(unit.path).lexically_relative(unit.directory));
        std::ranges::replace(unit.command, unit.path, sourceNames_.back());
        llvm::append_range(unit.command, debugFlags);
    }
    sourceDigest_ = digestOfSources();
}

std::string Checkout::digestOfSources() const {
    // Listing the inputs runs the preprocessor. A list holds for as long as none of its files has changed,
    // since only an edit can bring in another header.
    const auto listInputs = [&](const std::string& folder) {
        std::set<std::string> inputs;
        for (const UnitSource& unit : units_)
            for (std::string& input : inputsOf(unit))
                inputs.insert(std::move(input));
        orThrow(writeFile(joinPath(folder, "list"), llvm::join(inputs, "\n")));
    };
    for (std::string digests;;) {
        const std::string folder = work_.keep("inputs", commandsWith({digests}), listInputs);
        const std::string list = contentOf(joinPath(folder, "list"));
        std::string current;
        for (const llvm::StringRef input : llvm::split(list, '\n'))
            current += fs::exists(input.str()) ? digestOfFile(input.str()) : "missing";
        if (current == digests)
            return current;
        digests = std::move(current);
    }
}

Words Checkout::commandsWith(const Words& flags) const {
    Words words = flags;
    for (const UnitSource& unit : units_)
        llvm::append_range(words, Words{unit.directory} + unit.command);
    return words;
}

std::string Checkout::build(const Words& flags) const {
    const auto compileAndLink = [&](const std::string& folder) {
        const TemporaryFolder scratch = orThrow(TemporaryFolder::create());
        Words objects;
        for (std::size_t index = 0; index < units_.size(); ++index)
            objects.push_back(scratch.file(llvm::Twine(index) + ".o"));
        Job(options_.jobs).forEach(units_.size(), [&](std::size_t index) {
            const UnitSource& unit = units_[index];
            runProgram(unit.command + flags + Words{"-w", "-c", "-o", objects[index]}, unit.directory);
        });
        // A C++ driver also links C.
        const auto cpp = llvm::find_if(units_, [](const UnitSource& unit) {
            return llvm::StringRef(unit.command.front()).contains("++");
        });
        const UnitSource& linker = cpp == units_.end() ? units_.front() : *cpp;
        runProgram(Words{linker.command.front(), "-w", "-o", joinPath(folder, "program")} + flags +
                       fixedAddresses + objects + options_.linkFlags,
                   linker.directory);
    };
    const Words key = commandsWith(flags) + options_.linkFlags + Words{sourceDigest_};
    return joinPath(work_.keep("build", key, compileAndLink), "program");
}

std::string Checkout::database(const Words& flags) const {
    constexpr llvm::StringLiteral name = "compile_commands.json";
    const auto write = [&](const std::string& folder) {
        llvm::json::Array entries;
        for (const UnitSource& unit : units_)
            entries.push_back(llvm::json::Object{{"directory", unit.directory},
                                                 {"file", unit.path},
                                                 {"arguments", unit.command + flags + Words{"-c"}}});
        orThrow(writeFile(joinPath(folder, name),
                          llvm::formatv("{0:1}\n", llvm::json::Value(std::move(entries))).str()));
    };
    return joinPath(work_.keep("database", commandsWith(flags) + Words{sourceDigest_}, write), name);
}

} // namespace pgolens::bench
