#pragma once

#include "Bench.h"
#include "core/support/Problem.h"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <stdexcept>
#include <string>

namespace pgolens::bench {

/// Keeps the result of each finished step under a digest of all that it depends on, so that no step is done
/// twice. Several runs may share one folder.
class WorkFolder {
public:
    explicit WorkFolder(const std::string& path);

    /// The folder of a step's results. `make` fills a new one, unless the step was done with the same `key`.
    std::string keep(llvm::StringRef step, const Words& key,
                     llvm::function_ref<void(const std::string& folder)> make) const;
    /// Gives a result a name that people can find. Returns that name's path.
    std::string link(const llvm::Twine& name, const std::string& result) const;
    std::string file(const llvm::Twine& name) const { return joinPath(path_, name); }

private:
    std::string path_;
};

/// Runs `command` in `folder` with "NAME=value" `settings`, and returns its standard output.
/// Throws if the program fails.
std::string runProgram(const Words& command, const std::string& folder = {}, const Words& settings = {});

std::string contentOf(const std::string& path);
std::string digestOfFile(const std::string& path);

Words operator+(Words left, const Words& right);

inline void orThrow(Error error) {
    if (error)
        throw std::runtime_error(llvm::toString(std::move(error)));
}

template <typename T>
T orThrow(Expected<T> result) {
    orThrow(result.takeError());
    return std::move(*result);
}

} // namespace pgolens::bench
