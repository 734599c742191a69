#include "core/jobs/AnnotatedFiles.h"

#include "core/annotate/OutputNames.h"
#include "core/jobs/InputFiles.h"
#include "core/support/Files.h"
#include "core/support/Format.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/BinaryFormat/Magic.h>
#include <llvm/Support/FileSystem.h>

namespace pgolens {
namespace {

namespace fs = llvm::sys::fs;

bool isGivenAsText(const UnitSource& unit) {
    llvm::file_magic magic;
    return unit.command.empty() && !llvm::identify_magic(unit.path, magic) &&
           magic != llvm::file_magic::bitcode;
}

Expected<std::vector<AnnotatedFile>> nameFiles(llvm::ArrayRef<UnitSource> units, const std::string& output,
                                               bool text) {
    if (namesOneFile(output)) {
        if (units.size() > 1)
            return problem("the code has " + formatAmount(units.size(), "unit") +
                           ", so the output must be a folder, "
                           "and '" +
                           output + "' is not; --include picks one unit");
        return std::vector<AnnotatedFile>(units.size(), {output, !output.ends_with(".bc")});
    }
    std::vector<std::string> paths;
    for (const UnitSource& unit : units)
        paths.push_back(unit.path);
    std::vector<AnnotatedFile> outputs;
    for (const auto& [unit, name] : llvm::zip_equal(units, outputNames(paths))) {
        const bool isText = text || isGivenAsText(unit);
        outputs.push_back({joinPath(output, name + (isText ? ".ll" : ".bc")), isText});
    }
    return outputs;
}

} // namespace

bool namesOneFile(llvm::StringRef output) {
    if (fs::exists(output))
        return output == "-" || !fs::is_directory(output);
    return output == "-" || output.ends_with(".ll") || output.ends_with(".bc");
}

Expected<std::vector<AnnotatedFile>> planFiles(const Inputs& inputs, const CodeList& code,
                                               const std::string& output, bool text,
                                               llvm::ArrayRef<std::string> otherInputs) {
    Expected<std::vector<AnnotatedFile>> files = nameFiles(code.units, output, text);
    if (!files)
        return files;
    // A folder that is yet to be made holds no input.
    if (!namesOneFile(output) && !fs::exists(output))
        return files;
    if (Error error =
            checkOutputs(llvm::map_to_vector(*files, std::mem_fn(&AnnotatedFile::path)), inputs, otherInputs))
        return error;
    return files;
}

} // namespace pgolens
