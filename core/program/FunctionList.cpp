#include "core/program/FunctionList.h"

namespace pgolens {

FunctionList::FunctionList(std::vector<Function> functions) {
    definitions_.reserve(functions.size());
    for (Function& function : functions)
        definitions_.push_back(Definition::of(std::move(function)));
}

FunctionList FunctionList::of(Definitions definitions) {
    FunctionList list;
    list.definitions_ = std::move(definitions);
    return list;
}

void FunctionList::edit(llvm::function_ref<void(Function&)> change) {
    for (Entry& definition : definitions_) {
        const std::shared_ptr<const Function> original = definition->borrow();
        Function changed = *original;
        change(changed);
        if (changed != *original)
            definition = Definition::of(std::move(changed));
    }
}

} // namespace pgolens
