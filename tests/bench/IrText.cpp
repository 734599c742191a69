#include "IrText.h"

#include <llvm/Support/FormatVariadic.h>

#include <set>

namespace pgolens::bench {
namespace {

using llvm::formatv;

void writeWork(const SyntheticProgram& program, const Statement& statement, std::size_t id,
               llvm::raw_ostream& out) {
    out << formatv("  %a{0} = load i32, ptr %value\n"
                   "  %b{0} = mul i32 %a{0}, {1}\n"
                   "  %c{0} = xor i32 %b{0}, {0}\n"
                   "  store i32 %c{0}, ptr %value\n"
                   "  store volatile i32 %c{0}, ptr %data\n",
                   id, statement.content + 3);
    if (statement.callee)
        out << formatv("  call void @{0}(ptr %data, i32 %c{1})\n",
                       program.nameOf(*statement.callee, Revision::Old), id);
}

void writeCondition(const Statement& statement, std::size_t id, llvm::raw_ostream& out) {
    out << formatv("  %x{0} = load volatile i32, ptr %data\n"
                   "  %if{0} = icmp ugt i32 %x{0}, {1}\n"
                   "  br i1 %if{0}, label %body{0}, label %next{0}\n",
                   id, statement.content + 1);
}

void writeStatement(const SyntheticProgram& program, const Statement& statement, std::size_t id,
                    llvm::raw_ostream& out) {
    if (statement.kind == Statement::Kind::Plain) {
        writeWork(program, statement, id, out);
        return;
    }
    const bool isLoop = statement.kind == Statement::Kind::Loop;
    out << formatv("  br label %head{0}\nhead{0}:\n", id);
    writeCondition(statement, id, out);
    out << formatv("body{0}:\n", id);
    writeWork(program, statement, id, out);
    out << formatv("  br label %{1}{0}\nnext{0}:\n", id, isLoop ? "head" : "next");
}

} // namespace

void writeIrUnit(const SyntheticProgram& program, std::size_t unit, Revision revision,
                 llvm::raw_ostream& out) {
    out << formatv("source_filename = \"unit{0}.cpp\"\ntarget triple = \"x86_64-pc-linux-gnu\"\n", unit);
    const std::size_t first = unit * functionsPerIrUnit;
    const std::size_t end = std::min(first + functionsPerIrUnit, program.functionCount);
    std::set<std::size_t> external;
    for (std::size_t function = first; function < end; ++function) {
        out << "\ndefine void @" << program.nameOf(function, Revision::Old)
            << "(ptr %data, i32 %argument) {\n"
            << "  %value = alloca i32\n  store i32 %argument, ptr %value\n";
        const Outline outline = program.outlineOf(function, revision);
        for (const auto [id, statement] : llvm::enumerate(outline.statements)) {
            writeStatement(program, statement, id, out);
            if (statement.callee && (*statement.callee < first || *statement.callee >= end))
                external.insert(*statement.callee);
        }
        out << "  ret void\n}\n";
    }
    for (const std::size_t function : external)
        out << "declare void @" << program.nameOf(function, Revision::Old) << "(ptr, i32)\n";
}

} // namespace pgolens::bench
