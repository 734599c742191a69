#pragma once

#include "Bench.h"

namespace pgolens::bench {

struct Measurement {
    llvm::StringLiteral name;
    std::vector<Result> (*run)(const Bench& bench);
};

llvm::ArrayRef<Measurement> measurements();

} // namespace pgolens::bench
