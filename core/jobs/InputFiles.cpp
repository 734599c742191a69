#include "core/jobs/InputFiles.h"

#include "core/load/revision/OwnBuild.h"
#include "core/load/revision/Revision.h"
#include "core/support/Outputs.h"

#include <llvm/ADT/STLExtras.h>

#include <utility>

namespace pgolens {

Expected<InputList> listInputs(const Inputs& inputs) {
    InputList list = {.files = inputs.profiles};
    for (const std::string* file : {&inputs.profileOptions.binary, &inputs.profileOptions.remapFile})
        if (!file->empty())
            list.files.push_back(*file);
    std::vector<std::string> baselines = inputs.baselines;
    // A revision is read through git, and with the commands of the code.
    std::erase_if(baselines, [](const std::string& path) { return revisionIn(path).has_value(); });
    for (const std::vector<std::string>* paths : {&inputs.code, &std::as_const(baselines)}) {
        if (paths->empty())
            continue;
        Expected<CodeList> listed = listCode(*paths, inputs.codeOptions);
        if (!listed)
            return listed.takeError();
        llvm::append_range(list.files, listed->files());
        llvm::append_range(list.code.units, listed->units);
        llvm::append_range(list.code.databases, listed->databases);
    }
    for (const std::string& command : inputs.codeOptions.configure)
        list.code.units.push_back(
            {.directory = "COPY-OF-THE-COMMIT", .command = wordsOfConfigureCommand(command)});
    return list;
}

Error checkOutputs(llvm::ArrayRef<std::string> outputs, const Inputs& inputs,
                   llvm::ArrayRef<std::string> otherInputs) {
    Expected<InputList> list = listInputs(inputs);
    if (!list)
        return list.takeError();
    llvm::append_range(list->files, otherInputs);
    return checkOutputs(outputs, list->files);
}

} // namespace pgolens
