#pragma once

#include "Bench.h"

namespace pgolens::bench {

struct Measurement {
    llvm::StringLiteral name;
    llvm::StringLiteral title;
    void (*run)(Bench& bench);
};

llvm::ArrayRef<Measurement> measurements();

} // namespace pgolens::bench
