#include "core/jobs/InputFiles.h"

#include "core/support/Files.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>

#include <map>

namespace pgolens {

Expected<InputList> listInputs(const Inputs& inputs) {
    InputList list = {.files = inputs.profiles};
    for (const std::string* file : {&inputs.profileOptions.binary, &inputs.profileOptions.remapFile})
        if (!file->empty())
            list.files.push_back(*file);
    for (const std::vector<std::string>* paths : {&inputs.code, &inputs.baselines}) {
        if (paths->empty())
            continue;
        Expected<CodeList> listed = listCode(*paths, inputs.codeOptions);
        if (!listed)
            return listed.takeError();
        llvm::append_range(list.files, listed->files());
        llvm::append_range(list.code.units, listed->units);
        llvm::append_range(list.code.databases, listed->databases);
    }
    return list;
}

Error checkOutputs(llvm::ArrayRef<std::string> outputs, const Inputs& inputs,
                   llvm::ArrayRef<std::string> otherInputs) {
    Expected<InputList> list = listInputs(inputs);
    if (!list)
        return list.takeError();
    llvm::append_range(list->files, otherInputs);
    // Each file is looked up once: an annotated program has as many outputs as inputs.
    std::map<llvm::sys::fs::UniqueID, std::string> files;
    llvm::sys::fs::UniqueID id;
    for (std::string& path : list->files)
        if (!llvm::sys::fs::getUniqueID(path, id))
            files.try_emplace(id, std::move(path));
    for (const std::string& output : outputs)
        if (!llvm::sys::fs::getUniqueID(output, id) && files.contains(id))
            if (Error error = checkNotAnInput(output, files[id]))
                return error;
    return Error::success();
}

} // namespace pgolens
