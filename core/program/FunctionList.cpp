#include "core/program/FunctionList.h"

#include <llvm/ADT/Hashing.h>

#include <mutex>
#include <unordered_map>

namespace pgolens {
namespace {

/// Covers what commonly differs between the copies of a function. Equality decides the rest.
std::size_t digestOf(const Function& function) {
    llvm::hash_code digest =
        llvm::hash_combine(function.name.hash(), function.hash, function.linkage, function.locations.size());
    for (const Scope& scope : function.scopes)
        digest = llvm::hash_combine(digest, scope.file.hash(), scope.line, scope.textHash);
    for (const Instruction& instruction : function.instructions)
        digest = llvm::hash_combine(digest, instruction.detail);
    for (const Site& site : function.sites)
        digest = llvm::hash_combine(digest, site.callee.hash());
    return digest;
}

/// The functions that some list holds and that other units may define too. It keeps none of them alive.
class Pool {
public:
    std::shared_ptr<const Function> share(Function function) {
        const std::size_t digest = digestOf(function);
        const std::scoped_lock lock(mutex_);
        if (known_.size() > 2 * sizeAfterSweep_) {
            std::erase_if(known_, [](const auto& entry) { return entry.second.expired(); });
            sizeAfterSweep_ = known_.size();
        }
        std::weak_ptr<const Function>& slot = known_[digest];
        std::shared_ptr<const Function> shared = slot.lock();
        if (!shared || *shared != function)
            slot = shared = std::make_shared<const Function>(std::move(function));
        return shared;
    }

private:
    std::mutex mutex_;
    std::unordered_map<std::size_t, std::weak_ptr<const Function>> known_;
    std::size_t sizeAfterSweep_ = 0;
};

std::shared_ptr<const Function> hold(Function function) {
    static Pool pool;
    if (function.linkage == Linkage::Shared || function.linkage == Linkage::AvailableExternally)
        return pool.share(std::move(function));
    return std::make_shared<const Function>(std::move(function));
}

} // namespace

FunctionList::FunctionList(std::vector<Function> functions) {
    functions_.reserve(functions.size());
    for (Function& function : functions)
        functions_.push_back(hold(std::move(function)));
}

void FunctionList::edit(llvm::function_ref<void(Function&)> change) {
    for (std::shared_ptr<const Function>& function : functions_) {
        Function changed = *function;
        change(changed);
        if (changed != *function)
            function = hold(std::move(changed));
    }
}

} // namespace pgolens
