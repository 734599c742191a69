#include "core/toolchain/clang/FrontEndJob.h"

#include "core/support/PluginNames.h"
#include "core/toolchain/clang/CommandLine.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace pgolens {

using llvm::ArrayRef;
using llvm::StringRef;

std::optional<FrontEndJob> FrontEndJob::parse(ArrayRef<std::string> words) {
    // PROGRAM -cc1 OPTION... -x LANGUAGE INPUT
    if (words.size() < 5 || words[1] != "-cc1" || words.end()[-3] != "-x")
        return std::nullopt;
    FrontEndJob job;
    job.program_ = words.front();
    job.language_ = words.end()[-2];
    job.input_ = words.back();
    job.add(words.drop_front(2).drop_back(3));
    // pgolens's own plugin changes no code, and has no part in the compilations that pgolens runs.
    std::erase_if(job.options_, [](const Option& option) {
        StringRef plugin = option.front();
        return plugin.consume_front("-fpass-plugin=") && llvm::sys::path::filename(plugin) == pluginFileName;
    });
    return job;
}

bool FrontEndJob::compilesSource() const {
    return isSourceLanguage(language_) && !has({"-emit-pch", "-fopenmp-is-*", "-fsycl-is-device"});
}

bool FrontEndJob::has(ArrayRef<StringRef> patterns) const {
    return llvm::any_of(options_, [patterns](const Option& option) { return isAnyOf(option[0], patterns); });
}

Words FrontEndJob::valuesOf(StringRef flag) const {
    Words values;
    for (const Option& option : options_) {
        if (StringRef word = option[0]; flag.ends_with("=") && word.consume_front(flag))
            values.push_back(word.str());
        else if (word == flag && option.size() > 1)
            values.push_back(option[1]);
    }
    return values;
}

std::string FrontEndJob::valueOf(StringRef flag) const {
    const Words values = valuesOf(flag);
    return values.empty() ? std::string() : values.back();
}

std::string FrontEndJob::optLevel() const {
    for (const Option& option : llvm::reverse(options_))
        if (StringRef level = option[0]; level.consume_front("-O")) {
            if (isAnyOf(level, {"0", "1", "2", "s", "z"}))
                return level.str();
            return isAnyOf(level, {"", "g"}) ? "1" : "3";
        }
    return "0";
}

std::string FrontEndJob::lto() const {
    return has({"-flto"}) ? "full" : valueOf("-flto=");
}

void FrontEndJob::add(ArrayRef<std::string> words) {
    for (const std::string& word : words) {
        // These have values that start like flags.
        const bool isAwaited = !options_.empty() && options_.back().size() == 1 &&
                               isAnyOf(options_.back()[0], {"-mllvm", "-target-feature", "-plugin-arg-*"});
        if (options_.empty() || (StringRef(word).starts_with("-") && word != "-" && !isAwaited))
            options_.emplace_back();
        options_.back().push_back(word);
    }
}

void FrontEndJob::remove(ArrayRef<StringRef> patterns) {
    std::erase_if(options_, [patterns](const Option& option) { return isAnyOf(option[0], patterns); });
}

void FrontEndJob::removeOutputs() {
    remove({"-emit-*", "-S", "-E", "-fsyntax-only", "-disable-llvm-passes", "-disable-llvm-optzns"});
    remove({"-o", "-dumpdir", "-save-temps*", "-split-dwarf-*", "-fthin-link-bitcode=*", "-fembed-bitcode*"});
    remove({"-dependency-*", "-fdepfile-entry=*", "-M*", "-header-include-*", "-module-dependency-dir",
            "-index-*"});
    remove({"-fmodule-output*", "-fmodules-reduced-bmi", "-fexperimental-modules-reduced-bmi",
            "-fmodules-cache-path=*"});
    remove({"-serialize-diagnostic-file", "-diagnostic-log-file", "-opt-record-*", "-stack-usage-file",
            "-stats-file*", "-ftime-trace*", "-ftime-report*", "-fverify-debuginfo-preserve*",
            "-dump-minimization-hints=*", "--symbol-graph-dir=*"});
    remove({"-R*", "-H", "-v", "--show-includes", "-fcolor-diagnostics", "-fdiagnostics-format"});
    // These would put the driver's line, with its temporary paths, into the IR.
    remove({"-dwarf-debug-flags", "-record-command-line"});
}

void FrontEndJob::includeHeadersThemselves() {
    // Under clang-cl the source includes the header anyway.
    if (has({"-pch-through-*"}))
        remove({"-include-pch", "-pch-through-*", "-building-pch-with-obj"});
    const Words included = valuesOf("-include");
    for (Option& option : options_) {
        if (option[0] != "-include-pch" || option.size() != 2)
            continue;
        const std::string header = StringRef(option[1]).rsplit('.').first.str();
        if (llvm::is_contained(included, header))
            option.clear();
        else if (llvm::sys::fs::is_regular_file(header))
            option = {"-include", header};
    }
    std::erase(options_, Option());
}

Words FrontEndJob::command(ArrayRef<std::string> more) const {
    Words words = {program_, "-cc1"};
    for (const Option& option : options_)
        llvm::append_range(words, option);
    llvm::append_range(words, more);
    words.insert(words.end(), {"-x", language_, input_});
    return words;
}

} // namespace pgolens
