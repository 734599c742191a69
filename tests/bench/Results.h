#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/raw_ostream.h>

#include <string>
#include <vector>

namespace pgolens::bench {

struct Cost {
    /// In seconds. CPU time includes the workers.
    double wall = 0;
    double cpu = 0;
    /// The peak resident size of the largest process, in bytes.
    std::uint64_t memory = 0;

    /// The cost of running one after the other.
    Cost& operator+=(const Cost& other);
};

/// A measured figure beside its target.
struct Figure {
    std::string result;
    std::string target;
    bool isMet = false;
};

/// `unit` follows the number, as in "x as fast".
Figure atLeast(double value, double target, llvm::StringRef unit);
Figure atMost(double value, double target, llvm::StringRef unit);

struct Result {
    std::string work;
    Cost cost;
    /// Empty where the target is no ratio.
    std::string peer;
    Cost peerCost;
    std::vector<Figure> figures;

    double timeRatio() const { return cost.wall / peerCost.wall; }
    double memoryRatio() const;
    bool isMet() const;
};

/// The head of a Markdown table, to which `printRow` adds.
void printHead(llvm::raw_ostream& out);
void printRow(llvm::StringRef name, const Result& result, llvm::raw_ostream& out);

} // namespace pgolens::bench
