#include "core/diagnose/TextComparison.h"

#include "core/support/Demangle.h"

#include <algorithm>

namespace pgolens {
namespace {

/// "at" for `std::vector<int>::at`. Line tables have linkage names only under some flags, and the revisions
/// may differ in those.
Name identifierOf(const Scope& scope) {
    const llvm::StringRef name = scope.function.text();
    if (!name.starts_with("_Z"))
        return Name(name.split('<').first);
    const std::string folded = foldedName(splitKey(name).symbol);
    return Name(llvm::StringRef(folded).substr(folded.rfind(':') + 1).split('<').first);
}

} // namespace

TextComparison::TextComparison(const Program& baseline, const Program& today)
    : trained_(hashesOf(baseline)), today_(hashesOf(today)) {}

TextChange TextComparison::ofSourceFunction(const Scope& today) const {
    return compare(today, trained_).value_or(TextChange::Unknown);
}

TextChange TextComparison::ofFunction(const Function& trained, FunctionRef today) const {
    if (trained.scopes.empty())
        return TextChange::Unknown;
    TextChange change = compare(trained.scopes.front(), today_).value_or(TextChange::Unknown);
    // A callee that only one revision has is no edit of this function: a flag can keep it from being emitted.
    for (const Scope& scope : trained.scopes)
        change = std::max(change, compare(scope, today_).value_or(TextChange::Same));
    for (const Scope& scope : today ? llvm::ArrayRef(today->scopes) : llvm::ArrayRef<Scope>())
        change = std::max(change, compare(scope, trained_).value_or(TextChange::Same));
    return change;
}

bool TextComparison::isEdited(const Unit& today) const {
    return llvm::any_of(today.functions, [this](const Function& function) {
        return llvm::any_of(function.scopes, [this](const Scope& scope) {
            return ofSourceFunction(scope) == TextChange::Edited;
        });
    });
}

TextComparison::TextHashes TextComparison::hashesOf(const Program& program) {
    TextHashes hashes;
    for (const FunctionRef& function : program.distinct())
        for (const Scope& scope : function->scopes) {
            if (scope.textHash == 0)
                continue;
            if (auto& known = hashes[identifierOf(scope)]; !llvm::is_contained(known, scope.textHash))
                known.push_back(scope.textHash);
        }
    return hashes;
}

std::optional<TextChange> TextComparison::compare(const Scope& scope, const TextHashes& otherRevision) {
    if (scope.textHash == 0)
        return TextChange::Unknown;
    const auto others = otherRevision.find(identifierOf(scope));
    if (others == otherRevision.end())
        return std::nullopt;
    return llvm::is_contained(others->second, scope.textHash) ? TextChange::Same : TextChange::Edited;
}

} // namespace pgolens
