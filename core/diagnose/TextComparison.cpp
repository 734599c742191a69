#include "core/diagnose/TextComparison.h"

#include <algorithm>

namespace pgolens {

TextComparison::TextComparison(const Program& baseline, const Program& today)
    : trained_(hashesOf(baseline)), today_(hashesOf(today)) {}

TextChange TextComparison::ofSourceFunction(const Scope& today) const {
    return compare(today, trained_).value_or(TextChange::Unknown);
}

TextChange TextComparison::ofFunction(const Function& trained, const Function* today) const {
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
    for (const FunctionRef& function : program.functions())
        for (const Scope& scope : function->scopes)
            if (auto& known = hashes[scope.function]; !llvm::is_contained(known, scope.textHash))
                known.push_back(scope.textHash);
    return hashes;
}

std::optional<TextChange> TextComparison::compare(const Scope& scope, const TextHashes& otherRevision) {
    const auto others = otherRevision.find(scope.function);
    if (others == otherRevision.end())
        return std::nullopt;
    if (scope.textHash == 0)
        return TextChange::Unknown;
    if (llvm::is_contained(others->second, scope.textHash))
        return TextChange::Same;
    return llvm::is_contained(others->second, 0U) ? TextChange::Unknown : TextChange::Edited;
}

} // namespace pgolens
