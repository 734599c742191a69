#pragma once

#include "core/match/Match.h"

#include <llvm/Support/JSON.h>

namespace pgolens {

struct AssemblyLine {
    std::string text;
    bool isLabel = false;
    /// The source lines that it comes from, innermost first.
    std::vector<Position> frames;
};

/// A function's machine code with the parts that were split off from it; empty if the object has none. A
/// worker process reads `objectPath`, which is an object of `unit`. Files are spelled as in that unit's
/// facts.
Expected<std::vector<AssemblyLine>> assemblyOf(const std::string& objectPath, Name function, const Unit& unit,
                                               const Job& job);

/// Does the work of `assemblyOf`, in the worker process. Each line is an object with "text", "label" and
/// "frames", which are objects with "file", "line" and "column".
Expected<llvm::json::Array> disassemble(llvm::StringRef object, Name function);

} // namespace pgolens
