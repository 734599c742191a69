#include "core/program/Definition.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLFunctionalExtras.h>

#include <mutex>

namespace pgolens {
namespace {

/// The definitions that something holds. It keeps none of them alive.
class Pool {
public:
    std::shared_ptr<const Definition> share(WideDigest identity,
                                            llvm::function_ref<std::unique_ptr<Definition>()> make) {
        const std::scoped_lock lock(mutex_);
        if (known_.size() > 2 * sizeAfterSweep_)
            sweep();
        // The largest values are taken in LLVM's hash tables.
        std::weak_ptr<const Definition>& slot = known_[{identity.first >> 1, identity.second}];
        std::shared_ptr<const Definition> shared = slot.lock();
        if (!shared)
            slot = shared = make();
        return shared;
    }

private:
    void sweep() {
        for (auto entry = known_.begin(); entry != known_.end(); ++entry)
            if (entry->second.expired())
                known_.erase(entry);
        sizeAfterSweep_ = known_.size();
    }

    std::mutex mutex_;
    llvm::DenseMap<WideDigest, std::weak_ptr<const Definition>> known_;
    std::size_t sizeAfterSweep_ = 0;
};

Pool& poolFor(WideDigest identity) {
    // Several, so that threads seldom wait. Never destroyed: one may still run while the process exits.
    static auto* const pools = new std::array<Pool, 16>;
    return (*pools)[identity.second % pools->size()];
}

} // namespace

std::shared_ptr<const Definition> Definition::of(Function function) {
    const FunctionSummary summary = summaryOf(function);
    return poolFor(summary.identity).share(summary.identity, [&] {
        std::unique_ptr<Definition> definition(new Definition(summary));
        definition->function_ = new Function(std::move(function));
        return definition;
    });
}

std::shared_ptr<const Definition> Definition::inStore(const FunctionSummary& summary,
                                                      std::shared_ptr<const FunctionStore> store,
                                                      std::uint32_t number) {
    return poolFor(summary.identity).share(summary.identity, [&] {
        std::unique_ptr<Definition> definition(new Definition(summary));
        definition->store_ = std::move(store);
        definition->number_ = number;
        return definition;
    });
}

const Function& Definition::decode() const {
    if (const std::shared_ptr<const FunctionStore> store = store_.load()) {
        const auto* decoded = new Function(store->function(number_, summary_));
        // Another thread may have been quicker.
        if (const Function* none = nullptr; !function_.compare_exchange_strong(none, decoded))
            delete decoded;
        store_ = std::shared_ptr<const FunctionStore>();
    }
    return *function_.load();
}

std::shared_ptr<const Function> Definition::borrow() const {
    if (const std::shared_ptr<const FunctionStore> store = store_.load())
        return std::make_shared<const Function>(store->function(number_, summary_));
    return {std::shared_ptr<const Function>(), function_.load()};
}

Definition::Place Definition::place() const {
    const std::shared_ptr<const FunctionStore> store = store_.load();
    return store ? Place(reinterpret_cast<std::uintptr_t>(store.get()), number_) : Place();
}

FunctionLinks Definition::links() const {
    const std::shared_ptr<const FunctionStore> store = store_.load();
    return store ? store->links(number_) : linksOf(*function_.load());
}

} // namespace pgolens
