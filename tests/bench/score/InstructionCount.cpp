#include "score/InstructionCount.h"

#include "core/support/Demangle.h"
#include "core/support/Files.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/DebugInfo/DWARF/DWARFContext.h>
#include <llvm/Object/ObjectFile.h>
#include <llvm/Support/Path.h>

namespace pgolens::bench {
namespace {

/// A file's name, without its folder, and a line in it.
using SourceLine = std::pair<std::string, unsigned>;

/// The symbol of the innermost function at each line that has code.
std::map<SourceLine, std::string> functionsByLine(const std::string& program) {
    const auto object = orThrow(llvm::object::ObjectFile::createObjectFile(program));
    const std::unique_ptr<llvm::DWARFContext> dwarf = llvm::DWARFContext::create(*object.getBinary());
    const llvm::DILineInfoSpecifier wanted(llvm::DILineInfoSpecifier::FileLineInfoKind::BaseNameOnly,
                                           llvm::DINameKind::LinkageName);
    std::map<SourceLine, std::string> functions;
    for (const std::unique_ptr<llvm::DWARFUnit>& unit : dwarf->compile_units())
        if (const llvm::DWARFDebugLine::LineTable* table = dwarf->getLineTableForUnit(unit.get()))
            for (const llvm::DWARFDebugLine::Row& row : table->Rows)
                if (const auto place = dwarf->getLineInfoForAddress(row.Address, wanted);
                    place && place->Line != 0)
                    functions.try_emplace({place->FileName, place->Line}, place->FunctionName);
    return functions;
}

/// Sums cachegrind's output by function: "fl=FILE" and "fn=SYMBOL" head the lines "LINE COUNT".
std::map<std::string, std::uint64_t> sumByFunction(llvm::StringRef counts, const std::string& program) {
    const std::map<SourceLine, std::string> functions = functionsByLine(program);
    std::map<std::string, std::uint64_t> bySymbol;
    std::string file;
    std::string symbol;
    for (llvm::StringRef text : llvm::split(counts, '\n')) {
        unsigned line = 0;
        std::uint64_t count = 0;
        if (text.consume_front("fl=")) {
            file = llvm::sys::path::filename(text);
        } else if (text.consume_front("fn=")) {
            symbol = text;
        } else if (!text.consumeInteger(10, line) && !text.trim().getAsInteger(10, count)) {
            const auto found = functions.find({file, line});
            bySymbol[found == functions.end() ? symbol : found->second] += count;
        }
    }
    std::map<std::string, std::uint64_t> sums;
    for (const auto& [name, count] : bySymbol)
        sums[foldedName(llvm::StringRef(name).split(".__uniq.").first)] += count;
    return sums;
}

} // namespace

InstructionCount countInstructions(const WorkFolder& work, const std::string& program,
                                   const Workload& workload) {
    const auto run = [&](const std::string& folder) {
        const TemporaryFolder scratch = orThrow(TemporaryFolder::create());
        const Words valgrind = {"valgrind",
                                "--tool=cachegrind",
                                "--cache-sim=no",
                                "--demangle=no",
                                "--cachegrind-out-file=" + scratch.file("counts"),
                                program};
        orThrow(writeFile(joinPath(folder, "answer"),
                          runProgram(valgrind + workload.arguments, workload.folder)));
        std::string table;
        for (const auto& [function, count] : sumByFunction(contentOf(scratch.file("counts")), program))
            table += std::to_string(count) + '\t' + function + '\n';
        orThrow(writeFile(joinPath(folder, "functions"), table));
    };
    const std::string folder = work.keep("count", Words{digestOfFile(program)} + workload.key(), run);
    InstructionCount result{.answer = contentOf(joinPath(folder, "answer"))};
    const std::string table = contentOf(joinPath(folder, "functions"));
    for (llvm::StringRef line : llvm::split(table, '\n'))
        if (std::uint64_t count = 0; !line.consumeInteger(10, count)) {
            result.total += count;
            result.byFunction[line.drop_front().str()] = count;
        }
    return result;
}

} // namespace pgolens::bench
