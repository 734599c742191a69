#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <mutex>
#include <optional>
#include <tuple>
#include <unordered_map>

namespace pgolens {

/// Results that are costly to make and are asked for again. Safe to use from several threads.
template <typename Key, typename Value>
class Memo {
public:
    /// The reference lasts as long as this does.
    const Value& get(const Key& key, llvm::function_ref<Value()> make) const {
        std::unique_lock lock(mutex_);
        Entry& entry = entries_[key];
        lock.unlock();
        std::call_once(entry.made, [&] { entry.value.emplace(make()); });
        return *entry.value;
    }

private:
    struct Entry {
        std::once_flag made;
        std::optional<Value> value;
    };
    /// Of a key with several parts, only the first is hashed: it names the function, which has few entries.
    struct Hash {
        template <typename Part>
        std::size_t operator()(const Part& part) const noexcept {
            if constexpr (requires { std::get<0>(part); })
                return (*this)(std::get<0>(part));
            else if constexpr (requires { part.index(); })
                return part.index();
            else
                return std::hash<Part>()(part);
        }
    };
    mutable std::mutex mutex_;
    mutable std::unordered_map<Key, Entry, Hash> entries_;
};

} // namespace pgolens
