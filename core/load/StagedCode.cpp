#include "core/load/StagedCode.h"

namespace pgolens {

Expected<std::shared_ptr<const Program>> StagedCode::at(Stage stage, Job& job) {
    if (paths_.empty())
        return nullptr;
    if (const auto loaded = programs_.find(stage); loaded != programs_.end())
        return loaded->second;
    Expected<CodeList> code = listCode(paths_, options_);
    if (!code)
        return code.takeError();
    Expected<std::shared_ptr<const Program>> program = loadProgram(*code, stage, options_, job);
    if (program)
        programs_[stage] = *program;
    return program;
}

std::vector<FailedUnit> StagedCode::failedUnits() const {
    std::vector<FailedUnit> failed;
    for (const auto& [stage, program] : programs_)
        llvm::append_range(failed, program->failedUnits());
    return failed;
}

} // namespace pgolens
