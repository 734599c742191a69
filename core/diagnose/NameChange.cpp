#include "core/diagnose/NameChange.h"

#include "core/support/Demangle.h"

#include <llvm/ADT/StringExtras.h>

namespace pgolens {
namespace {

bool isInIdentifier(char letter) {
    return llvm::isAlnum(letter) || letter == '_' || !llvm::isASCII(letter);
}

/// Takes an identifier, or all up to the next one.
llvm::StringRef takeToken(llvm::StringRef& text) {
    const llvm::StringRef token =
        isInIdentifier(text.front()) ? text.take_while(isInIdentifier) : text.take_until(isInIdentifier);
    text = text.drop_front(token.size());
    return token;
}

std::optional<NameChange> changedIdentifier(llvm::StringRef before, llvm::StringRef after) {
    std::optional<NameChange> change;
    while (!before.empty() && !after.empty()) {
        const llvm::StringRef old = takeToken(before);
        const llvm::StringRef today = takeToken(after);
        if (old == today)
            continue;
        const NameChange here = {old.str(), today.str()};
        if (!isInIdentifier(old.front()) || !isInIdentifier(today.front()) || (change && *change != here))
            return std::nullopt;
        change = here;
    }
    return before.empty() && after.empty() ? change : std::nullopt;
}

std::optional<NameChange> changedScope(llvm::StringRef before, llvm::StringRef after) {
    llvm::SmallVector<llvm::StringRef> old(llvm::split(before, "::"));
    llvm::SmallVector<llvm::StringRef> today(llvm::split(after, "::"));
    if (old == today || old.back() != today.back())
        return std::nullopt;
    while (!old.empty() && !today.empty() && old.back() == today.back()) {
        old.pop_back();
        today.pop_back();
    }
    return NameChange{llvm::join(old, "::"), llvm::join(today, "::")};
}

} // namespace

std::optional<NameChange> changeBetween(llvm::StringRef before, llvm::StringRef after) {
    if (std::optional<NameChange> change = changedIdentifier(demangle(before), demangle(after)))
        return change;
    return changedScope(foldedName(before), foldedName(after));
}

Name oldNameOf(const Proposal& proposal, const Match& match) {
    const Name name = match[proposal.function].name;
    return name.empty() && proposal.before ? proposal.before->name : name;
}

bool differsInSeparator(Name before, Name after) {
    const KeyParts old = splitKey(before.text());
    const KeyParts today = splitKey(after.text());
    return before != after && old.file == today.file && old.symbol == today.symbol &&
           old.suffix == today.suffix;
}

Name newNameOf(const Proposal& proposal) {
    return proposal.applied || proposal.verdict == Verdict::Ignored ? proposal.newName : Name();
}

} // namespace pgolens
