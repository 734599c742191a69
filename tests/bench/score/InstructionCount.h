#pragma once

#include "score/Training.h"

#include <map>
#include <string>

namespace pgolens::bench {

/// What one run of a program came to.
struct InstructionCount {
    /// Its standard output.
    std::string answer;
    std::uint64_t total = 0;
    /// By the function in whose source an instruction is, wherever that was inlined. So two builds can be
    /// compared although they inline differently.
    std::map<std::string, std::uint64_t> byFunction;
};

/// Runs the program under valgrind.
InstructionCount countInstructions(const WorkFolder& work, const std::string& program,
                                   const Workload& workload);

} // namespace pgolens::bench
