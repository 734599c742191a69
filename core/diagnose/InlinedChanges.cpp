#include "core/diagnose/InlinedChanges.h"

#include "core/diagnose/PreInlining.h"
#include "core/support/Demangle.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>

#include <algorithm>
#include <array>

namespace pgolens {
namespace {

/// All inlined copies of one source function.
struct Copies {
    const Scope* scope = nullptr;
    InlinedPart sum = {{}, 0, 0};
};

/// The overloads that share a file and a name: the trained ones, and today's.
using Overloads = std::array<std::vector<Copies>, 2>;

/// Template arguments and folders change between revisions, so neither is part of the key.
void addInlinees(const Function& host, std::size_t revision, llvm::MapVector<Name, Overloads>& functions) {
    llvm::DenseMap<Name, const Scope*> scopes;
    for (const Scope& scope : host.scopes)
        scopes.try_emplace(scope.function, &scope);
    const std::vector<InlinedPart> parts = inlinedPartsOf(host);
    for (const InlinedPart& part : llvm::drop_begin(parts)) {
        const Scope* scope = scopes.lookup(part.function);
        if (!scope)
            continue;
        const Name key(llvm::sys::path::filename(scope->file.text()).str() + '\n' +
                       foldedName(part.function.text()));
        std::vector<Copies>& overloads = functions[key][revision];
        auto copies = llvm::find_if(
            overloads, [scope](const Copies& each) { return isSameSource(*each.scope, *scope); });
        if (copies == overloads.end())
            copies = overloads.insert(copies, {scope});
        copies->sum.copies += part.copies;
        copies->sum.sites += part.sites;
        copies->sum.decisions = copies->sum.decisions.value_or(0) + part.decisions.value_or(0);
    }
}

} // namespace

std::vector<InlinedChange> inlinedChangesBetween(const Function& trained, const Function& today) {
    llvm::MapVector<Name, Overloads> functions;
    addInlinees(today, 1, functions);
    addInlinees(trained, 0, functions);
    std::vector<InlinedChange> changes;
    const auto add = [&changes](const Copies& old, const Copies& now) {
        const bool isEdited = old.scope->textHash != 0 && now.scope->textHash != 0 &&
                              old.scope->textHash != now.scope->textHash;
        // More or fewer copies are the caller's doing.
        const bool isReshaped = old.sum.copies == now.sum.copies && !haveSameShape(old.sum, now.sum);
        if (isEdited || isReshaped)
            changes.push_back({old.scope, now.scope, isEdited, isReshaped});
    };
    for (auto& [old, now] : llvm::make_second_range(functions)) {
        std::vector<Copies> unpaired;
        for (const Copies& copies : now) {
            const auto same = llvm::find_if(old, [&copies](const Copies& other) {
                return other.scope->textHash != 0 && other.scope->textHash == copies.scope->textHash;
            });
            if (same == old.end()) {
                unpaired.push_back(copies);
                continue;
            }
            add(*same, copies);
            old.erase(same);
        }
        // Among several, nothing tells which has become which.
        if (old.size() == 1 && unpaired.size() == 1)
            add(old.front(), unpaired.front());
    }
    return changes;
}

std::uint32_t lastLineOf(const Scope& scope, const Function& host) {
    std::uint32_t last = scope.line;
    for (const Location& location : host.locations)
        if (isSameSource(host[location.scope], scope))
            last = std::max(last, location.line);
    return last;
}

} // namespace pgolens
