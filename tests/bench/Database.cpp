#include "Database.h"

#include "core/jobs/BuildEnvironment.h"
#include "core/toolchain/Programs.h"
#include "core/toolchain/clang/CommandLine.h"
#include "core/toolchain/clang/CompileDatabase.h"
#include "score/WorkFolder.h"

#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

#include <stdexcept>

namespace pgolens::bench {

std::vector<UnitSource> unitsOfDatabase(const Bench& bench, std::size_t most) {
    Expected<Build> build = readCompileDatabase(bench.settings().database, {});
    if (!build)
        throw std::runtime_error(llvm::toString(build.takeError()));
    const std::size_t count = std::min(most, build->units.size());
    if (count == 0)
        throw std::runtime_error(build->failedUnits.front().error);
    std::vector<UnitSource> units;
    units.reserve(count);
    for (std::size_t index = 0; index < count; ++index)
        units.push_back(build->units[(2 * index + 1) * build->units.size() / (2 * count)]);
    return units;
}

Words trainingCommand(const UnitSource& unit, const std::string& object) {
    Words command = unit.command;
    std::erase(command, "-fpass-plugin=" + pluginPath());
    if (llvm::none_of(command, [](llvm::StringRef word) {
            return isAnyOf(word,
                           {"-fprofile-generate*", "-fprofile-instr-generate*", "-fcs-profile-generate*"});
        }))
        appendFlags(command, {"-fno-profile-use", "-fno-profile-sample-use", "-fprofile-generate"});
    appendFlags(command, {"-w", "-c", "-o", object, "-MD", "-MF", object + ".d"});
    return command;
}

Cost runBeside(const Bench& bench, const UnitSource& unit, Words command) {
    command.insert(command.begin(), {"env", "-C", unit.directory, "CCACHE_DISABLE=1"});
    return bench.run(std::move(command));
}

std::optional<Cost> tryBeside(const Bench& bench, const UnitSource& unit, Words command) {
    try {
        return runBeside(bench, unit, std::move(command));
    } catch (const std::runtime_error&) {
        llvm::errs() << "skipped: " << unit.path
                     << " does not compile: " << causeOf({.errors = bench.output()}) << '\n';
        return std::nullopt;
    }
}

void writeDatabase(llvm::ArrayRef<UnitSource> units, const std::string& path) {
    llvm::json::Array entries;
    for (const UnitSource& unit : units)
        entries.push_back(llvm::json::Object{{"directory", unit.directory},
                                             {"file", unit.path},
                                             {"arguments", llvm::json::Array(unit.command)}});
    orThrow(writeFile(path, llvm::formatv("{0}", llvm::json::Value(std::move(entries))).str()));
}

} // namespace pgolens::bench
