#pragma once

#include "core/callgraph/CallGraph.h"

namespace pgolens {

/// The function that a user means by `name`: a profile key, a symbol, a GUID, or a demangled name with or
/// without its scope, template arguments and parameters. If there is none or several, the error lists what to
/// try.
Expected<NodeId> findNode(const CallGraph& graph, llvm::StringRef name);

} // namespace pgolens
