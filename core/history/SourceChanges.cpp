#include "core/history/SourceChanges.h"

#include "core/support/Files.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace pgolens {
namespace {

bool describesBuild(llvm::StringRef file) {
    const llvm::StringRef name = llvm::sys::path::filename(file);
    return llvm::is_contained({"CMakeLists.txt", "CMakePresets.json", "meson.build", "meson_options.txt",
                               "meson.options", "configure", "configure.ac", "BUILD", "SConstruct"},
                              name) ||
           llvm::is_contained({".cmake", ".mk", ".bazel", ".bzl", ".gn", ".gni"},
                              llvm::sys::path::extension(name)) ||
           name.contains_insensitive("makefile");
}

bool endsWithPath(llvm::StringRef path, llvm::StringRef end) {
    return path.consume_back(end) && (path.empty() || path.ends_with("/"));
}

} // namespace

SourceChanges::SourceChanges(const Overlay& before, const Overlay* after, const Job& job)
    : before_(before), after_(after), job_(job) {
    for (const Overlay* overlay : {&before, after ? after : &before})
        for (const std::string& path : llvm::make_first_range(overlay->files))
            if (before.locate(path) != locate(after, path))
                changed_.insert(path.substr(before.root.size() + 1));
}

std::string SourceChanges::fileOf(Name file, Name directory) const {
    if (file.empty())
        return {};
    const std::string real = withoutLinks(absolutePath(file.text(), directory.text()));
    if (llvm::StringRef below = real; below.consume_front(before_.root + '/') &&
                                      (changed_.contains(below.str()) || llvm::sys::fs::exists(real)))
        return below.str();
    // A prefix map, or a copy of the tree, changes a path's start.
    std::string best;
    for (const std::string& candidate : changed_)
        if (endsWithPath(real, candidate) && candidate.size() > best.size())
            best = candidate;
    return best;
}

const std::vector<ChangedLine>& SourceChanges::linesOf(const std::string& file) {
    const auto [entry, isNew] = lines_.try_emplace(file);
    if (const std::string path = joinPath(before_.root, file); isNew && changed_.contains(file))
        // The lines only explain a loss, which stands without them.
        llvm::consumeError(
            changedLines(before_.locate(path), locate(after_, path), job_).moveInto(entry->second));
    return entry->second;
}

bool SourceChanges::noteRename(const std::string& from, const std::string& to) {
    const auto has = [this](const Overlay* overlay, const std::string& file) {
        return llvm::sys::fs::exists(locate(overlay, joinPath(before_.root, file)));
    };
    if (has(after_, from) || has(&before_, to))
        return false;
    llvm::consumeError(changedLines(before_.locate(joinPath(before_.root, from)),
                                    locate(after_, joinPath(before_.root, to)), job_)
                           .moveInto(lines_[to]));
    return true;
}

std::string SourceChanges::textOf(const std::string& file) const {
    const auto content = llvm::expectedToOptional(readFile(locate(after_, joinPath(before_.root, file))));
    return content ? (*content)->getBuffer().str() : std::string();
}

std::vector<std::string> SourceChanges::buildFiles() {
    std::vector<std::string> files;
    for (const std::string& file : changed_)
        if (describesBuild(file) && !linesOf(file).empty())
            files.push_back(file);
    return files;
}

} // namespace pgolens
