#pragma once

#include "core/support/Name.h"
#include "core/support/Problem.h"

#include <memory>
#include <string>

namespace pgolens {

/// A symbol remapping file, as for `-fprofile-remapping-file`: which mangled names are the same function.
class Remapping {
public:
    static Expected<std::shared_ptr<const Remapping>> read(const std::string& path);
    /// The same for the text of such a file, which errors call `path`.
    static Expected<std::shared_ptr<const Remapping>> parse(llvm::StringRef text, const std::string& path);
    virtual ~Remapping() = default;

    /// Equal for symbols that the file makes equivalent; 0 for one whose mangling is broken. Thread-safe.
    /// Classes differ from run to run, so nothing may be ordered by them.
    virtual std::uint64_t classOf(llvm::StringRef symbol) const = 0;
};

} // namespace pgolens
