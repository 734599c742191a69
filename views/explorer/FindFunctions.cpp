#include "views/explorer/FindFunctions.h"

#include "views/text/Text.h"

#include <QStringList>

namespace pgolens {
namespace {

enum class NameCloseness : std::uint8_t { Exact, FoldedName, FullName, None };

NameCloseness fitOf(const FunctionMatch& function, const QString& query, const QStringList& words,
                    Guid guid) {
    const auto holdsWords = [&words](const QString& name) {
        return llvm::all_of(words,
                            [&](const QString& word) { return name.contains(word, Qt::CaseInsensitive); });
    };
    const QString folded = displayName(function.name, function.guid, true);
    if (function.guid == guid || folded == query || folded.endsWith("::" + query))
        return NameCloseness::Exact;
    if (holdsWords(folded))
        return NameCloseness::FoldedName;
    // Demangling in full is slow, and the mangled name holds every identifier of the full one.
    const bool needsFullName = query.contains(u'<') || query.contains(u'(');
    return holdsWords(needsFullName ? displayName(function.name, function.guid, false) : toQt(function.name))
               ? NameCloseness::FullName
               : NameCloseness::None;
}

} // namespace

std::vector<FunctionId> findFunctions(const Match& match, const QString& query, std::size_t limit,
                                      const Job& job) {
    const QStringList words = query.split(' ', Qt::SkipEmptyParts);
    bool isGuid = false;
    const Guid number = query.toULongLong(&isGuid);
    const Guid guid = isGuid ? number : guidOf(query.toStdString());
    std::vector<std::tuple<NameCloseness, std::uint64_t, FunctionId>> found;
    for (std::size_t index = 0; index < match.functions.size() && !job.isCancelled(); ++index) {
        const FunctionMatch& function = *match.functions[index];
        const NameCloseness fit =
            words.isEmpty() ? NameCloseness::Exact : fitOf(function, query, words, guid);
        if (fit != NameCloseness::None)
            found.emplace_back(fit, ~function.weights.total(), FunctionId(index));
    }
    const auto end = found.begin() + static_cast<std::ptrdiff_t>(std::min(limit, found.size()));
    std::partial_sort(found.begin(), end, found.end());
    std::vector<FunctionId> best;
    for (auto entry = found.begin(); entry != end; ++entry)
        best.push_back(std::get<FunctionId>(*entry));
    return best;
}

} // namespace pgolens
