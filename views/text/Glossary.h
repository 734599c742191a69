#pragma once

#include "core/match/State.h"

#include <llvm/ADT/ArrayRef.h>

#include <QString>

namespace pgolens {

struct GlossaryEntry {
    llvm::StringRef term;
    llvm::StringRef meaning;
};

llvm::ArrayRef<GlossaryEntry> glossary();

/// The meaning of a term of the glossary, as plain text; empty for any other.
QString explain(llvm::StringRef term);
inline QString explain(State state) {
    return explain(stateName(state));
}

} // namespace pgolens
