#include "core/diagnose/NameEdit.h"

#include "core/support/Demangle.h"

namespace pgolens {
namespace {

/// C has no scopes, so a family is renamed in its prefix: "net_read" to "io_read" is "net_" to "io_".
NameChange withoutSharedEnding(const NameChange& change) {
    llvm::StringRef before = change.before;
    llvm::StringRef after = change.after;
    while (before.contains('_') && after.contains('_') &&
           before.rsplit('_').second == after.rsplit('_').second) {
        before = before.rsplit('_').first;
        after = after.rsplit('_').first;
    }
    return before == change.before ? change : NameChange{before.str() + "_*", after.str() + "_*"};
}

} // namespace

std::optional<NameEdit> nameEditBetween(Name before, Name after) {
    if (before.empty())
        return std::nullopt;
    if (splitKey(before.text()).symbol == splitKey(after.text()).symbol)
        return NameEdit{NameEdit::Kind::File};
    if (const std::optional<NameChange> change = changeBetween(before.text(), after.text()))
        return NameEdit{NameEdit::Kind::Words,
                        before.text().contains("_Z") ? *change : withoutSharedEnding(*change)};
    if (foldedName(before.text()) == foldedName(after.text()))
        return NameEdit{NameEdit::Kind::Signature};
    return std::nullopt;
}

} // namespace pgolens
