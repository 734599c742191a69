#pragma once

#include "core/program/FunctionLinks.h"
#include "core/program/FunctionSummary.h"

#include <atomic>
#include <memory>

namespace pgolens {

/// Where functions wait until they are needed. Both calls throw `DamagedInput`, and are safe in any thread.
class FunctionStore {
public:
    virtual ~FunctionStore() = default;
    virtual Function function(std::uint32_t number, const FunctionSummary& summary) const = 0;
    virtual FunctionLinks links(std::uint32_t number) const = 0;
};

/// One distinct function. C++ repeats an inline function in every unit that uses it, and most functions are
/// the same in two revisions, so equal ones are one object. Safe to use from several threads.
class Definition {
public:
    static std::shared_ptr<const Definition> of(Function function);
    /// Its body is decoded when it is first asked for.
    static std::shared_ptr<const Definition>
    inStore(const FunctionSummary& summary, std::shared_ptr<const FunctionStore> store, std::uint32_t number);

    Definition(const Definition&) = delete;
    Definition& operator=(const Definition&) = delete;
    ~Definition() { delete function_.load(); }

    const FunctionSummary& summary() const { return summary_; }
    /// Decodes it for good.
    const Function& function() const {
        const Function* decoded = function_.load(std::memory_order_acquire);
        return decoded ? *decoded : decode();
    }
    /// For one look: if it has to be decoded, it lives only as long as the result.
    std::shared_ptr<const Function> borrow() const;
    /// These two decode no body.
    FunctionLinks links() const;
    std::vector<Scope> scopes() const { return isDecoded() ? function().scopes : links().scopes; }
    bool isDecoded() const { return function_.load() != nullptr; }
    /// Its store's address and its number there; zeros once it is decoded.
    using Place = std::pair<std::uintptr_t, std::uint32_t>;
    Place place() const;

private:
    explicit Definition(const FunctionSummary& summary) : summary_(summary) {}
    const Function& decode() const;

    FunctionSummary summary_;
    mutable std::atomic<const Function*> function_ = nullptr;
    /// Null once `function_` is set, so that a file is let go of when all that came from it is decoded.
    mutable std::atomic<std::shared_ptr<const FunctionStore>> store_;
    std::uint32_t number_ = 0;
};

} // namespace pgolens
