#pragma once

#include "core/support/Problem.h"

#include <llvm/Support/JSON.h>
#include <llvm/Support/Registry.h>

namespace pgolens {

/// Work that `runWorker` has done in a process of its own.
/// A task's file makes it known with `const Tasks::Add<MyTask> registration("name", "what it does");`.
class Task {
public:
    virtual ~Task() = default;
    /// The result must not have a field called "error".
    virtual Expected<llvm::json::Object> run(const llvm::json::Object& request) = 0;
};

using Tasks = llvm::Registry<Task>;

} // namespace pgolens
