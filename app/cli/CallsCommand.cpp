#include "app/cli/SharedOptions.h"
#include "core/load/CodeLoader.h"
#include "core/program/Calls.h"
#include "core/support/Demangle.h"
#include "core/support/Files.h"
#include "core/support/Format.h"

#include <llvm/Support/JSON.h>

namespace pgolens {
namespace {

using Callers = std::map<Guid, Caller>;

void printText(const Callers& callers, llvm::raw_ostream& out) {
    for (const auto& [guid, caller] : callers) {
        out << guid << ' ' << printable(demangle(caller.name.text())) << '\n';
        for (const DirectCall& call : caller.calls)
            out << "  " << call.lineOffset << ':' << call.column << ' ' << call.callee << ' '
                << printable(demangle(call.calleeName.text())) << '\n';
    }
}

void printCaller(Guid guid, const Caller& caller, llvm::json::OStream& json) {
    json.attribute("name", printable(caller.name.text()));
    json.attribute("guid", std::to_string(guid));
    json.attributeArray("calls", [&] {
        for (const DirectCall& call : caller.calls)
            json.object([&] {
                json.attribute("line_offset", call.lineOffset);
                json.attribute("column", call.column);
                json.attribute("callee", printable(call.calleeName.text()));
                json.attribute("callee_guid", std::to_string(call.callee));
            });
    });
}

void printJson(const Callers& callers, llvm::ArrayRef<FailedUnit> failedUnits, llvm::raw_ostream& out) {
    llvm::json::OStream json(out, /*IndentSize=*/2);
    json.object([&] {
        json.attribute("schema", 1);
        json.attributeArray("failed_units", [&] {
            for (const FailedUnit& unit : failedUnits)
                json.value(
                    llvm::json::Object{{"unit", printable(unit.name)}, {"error", printable(unit.error)}});
        });
        json.attributeArray("functions", [&] {
            for (const auto& entry : callers)
                json.object([&] { printCaller(entry.first, entry.second, json); });
        });
    });
    out << '\n';
}

class CallsCommand : public Command {
public:
    void declareOptions(CLI::App& command) override {
        command
            .add_option("CODE", code_,
                        "compile_commands.json, Cargo.toml, IR files, their folders, or snapshots")
            ->type_name("")
            ->required();
        command.add_option("--format", format_, "text or json")
            ->type_name("FORMAT")
            ->check(CLI::IsMember({"text", "json"}).description(""))
            ->capture_default_str();
        declareCodeOptions(command, options_);
    }

    Expected<ExitStatus> run(Job& job) override {
        Expected<CodeList> code = listCode(code_, options_);
        if (!code)
            return code.takeError();
        Expected<std::shared_ptr<const Program>> loaded = loadProgram(*code, Stage::Instr, options_, job);
        if (!loaded)
            return loaded.takeError();
        const Program& program = **loaded;
        const Callers callers = callsOf(program);
        if (!program.functions().empty() &&
            llvm::all_of(program.functions(), [](FunctionRef function) { return function->scopes.empty(); }))
            printMessage("calls are known by their source positions, and this code has none; compile it with "
                         "-gline-tables-only -fdebug-info-for-profiling [no-debug-info]");
        if (Error error = writeFile("-", [&](llvm::raw_ostream& out) {
                if (format_ == "json")
                    printJson(callers, program.failedUnits(), out);
                else
                    printText(callers, out);
                return Error::success();
            }))
            return error;
        return reportFailedUnits(program.failedUnits());
    }

private:
    std::vector<std::string> code_;
    std::string format_ = "text";
    CodeOptions options_;
};

const Commands::Add<CallsCommand> registration("calls",
                                               "List each function's direct calls, as MemProf sees them");

} // namespace
} // namespace pgolens
