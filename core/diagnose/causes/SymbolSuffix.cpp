#include "core/diagnose/causes/Causes.h"
#include "core/program/UniqueNames.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/Path.h>

namespace pgolens {
namespace {

using llvm::StringRef;

enum class Difference : std::uint8_t { OtherPath, UniqueInTraining, UniqueToday, Other };

/// A function of the profile and one of the code whose names differ only in their suffix.
struct SuffixPair {
    Name trained;
    FunctionRef today;

    StringRef before() const { return splitKey(trained.text()).suffix; }
    StringRef after() const { return splitKey(today->name.text()).suffix; }
    Difference difference() const {
        if (uniquePartOf(before()) == uniquePartOf(after()))
            return Difference::Other;
        if (!hasUniqueSuffix(before()))
            return Difference::UniqueToday;
        return hasUniqueSuffix(after()) ? Difference::OtherPath : Difference::UniqueInTraining;
    }
    static StringRef uniquePartOf(StringRef suffix) {
        return suffix.split(".__uniq.").second.split('.').first;
    }
};

/// Other ways in which a build may have named the unit's source file.
std::vector<std::string> spellingsOf(const Unit& unit) {
    StringRef path = unit.name.text();
    path.consume_front(unit.directory.str() + "/");
    path = llvm::sys::path::remove_leading_dotslash(path);
    while (path.starts_with("../"))
        path = path.drop_front(3);
    return {path.str(),
            "./" + path.str(),
            "../" + path.str(),
            "../../" + path.str(),
            unit.directory.str() + "/" + path.str(),
            llvm::sys::path::filename(path).str()};
}

/// Finds the function without a record whose name differs from a lost one only in its suffix.
class SuffixPairFinder {
public:
    explicit SuffixPairFinder(const CauseSearch& search) : search_(search) {
        llvm::StringSet<> trainedUnits;
        bool hasOnlyGuids = false;
        for (const std::shared_ptr<const FunctionMatch>& function : search.match.functions) {
            hasOnlyGuids |= function->name.empty();
            if (function->state != State::Unprofiled && hasUniqueSuffix(function->name.text()))
                trainedUnits.insert(SuffixPair::uniquePartOf(function->name.text()));
        }
        // A unit whose suffix the profile knows has kept it, and merely has a function that did not run.
        for (const std::shared_ptr<const FunctionMatch>& function : search.match.functions)
            if (function->state == State::Unprofiled &&
                !trainedUnits.contains(SuffixPair::uniquePartOf(function->code->name.text())))
                add(function->code, hasOnlyGuids);
    }

    std::optional<SuffixPair> find(FunctionId id) const {
        const FunctionMatch& function = search_.match[id];
        const Name name = search_.trainedName(id);
        if (name.empty()) {
            const auto found = guesses_.find(function.guid);
            return found == guesses_.end() ? std::nullopt : std::optional(found->second);
        }
        // LLVM's salvage may have found the function, though not its inlined copies.
        if (const SuffixPair own = {name, function.code};
            own.today && own.difference() == Difference::OtherPath)
            return own;
        const SuffixPair pair = {name, unprofiled_.lookup(stemOf(name))};
        if (function.mismatch != Mismatch::NoFunction || !pair.today || pair.before() == pair.after())
            return std::nullopt;
        return pair;
    }

private:
    /// A unique name is mangled even in C, so those of static functions are reduced to their identifier.
    static std::string stemOf(Name name) {
        const StringRef symbol = splitKey(name.text()).symbol;
        return symbol.starts_with("_ZL") ? foldedName(symbol) : symbol.str();
    }

    void add(FunctionRef function, bool guessesGuids) {
        unprofiled_.try_emplace(stemOf(function->name), function);
        if (!guessesGuids || function->linkage != Linkage::Local)
            return;
        const auto [entry, isNew] = suffixes_.try_emplace(function.unit, 1);
        if (isNew)
            for (const std::string& path : spellingsOf(*function.unit))
                entry->second.push_back(uniqueSuffixOf(path));
        for (const std::string& suffix : entry->second) {
            const Name name(splitKey(function->name.text()).symbol.str() + suffix);
            guesses_.try_emplace(name.guid(), name, function);
        }
    }

    const CauseSearch& search_;
    /// Today's functions without a record, by their name without its suffix.
    llvm::StringMap<FunctionRef> unprofiled_;
    /// For profiles that hold only GUIDs: the names that the functions would have had in other builds.
    std::unordered_map<Guid, SuffixPair> guesses_;
    /// The suffixes of those builds; the first is empty.
    std::map<const Unit*, std::vector<std::string>> suffixes_;
};

std::string describePath(const SuffixPair& pair) {
    const Unit& unit = *pair.today.unit;
    for (const std::string& path : spellingsOf(unit))
        if (pair.before().starts_with(uniqueSuffixOf(path)))
            return "was " + path + " in training and is now " + unit.name.str();
    return "is now " + unit.name.str() + " and was spelled otherwise in training";
}

/// The cause, and what avoids it.
std::pair<std::string, StringRef> explanationOf(const SuffixPair& pair) {
    switch (pair.difference()) {
    case Difference::OtherPath:
        return {"Under -funique-internal-linkage-names it is a hash of the source file's path, which " +
                    describePath(pair),
                "spell the path as in training"};
    case Difference::UniqueInTraining:
        return {"Only the trained program was built with -funique-internal-linkage-names",
                "add -funique-internal-linkage-names to the build"};
    case Difference::UniqueToday:
        return {"Only today's code is built with -funique-internal-linkage-names",
                "train a program that is built with that flag too"};
    case Difference::Other:
        break;
    }
    return {"The compiler appends such suffixes as it clones a function or, under ThinLTO, exports it",
            "make the profile with a tool that drops them, such as llvm-profgen"};
}

std::string describeSuffix(StringRef suffix) {
    return suffix.empty() ? "no suffix" : "the suffix " + suffix.str();
}

} // namespace

void findSymbolSuffixes(CauseSearch& search) {
    if (search.unexplained().empty())
        return;
    const SuffixPairFinder pairs(search);
    std::map<Difference, Functions> groups;
    for (const FunctionId id : search.unexplained())
        if (const std::optional<SuffixPair> pair = pairs.find(id))
            groups[pair->difference()].push_back(id);
    for (auto& [difference, functions] : groups) {
        const SuffixPair first = *pairs.find(functions.front());
        const auto [cause, prevention] = explanationOf(first);
        search.explain(
            {.id = "symbol-suffix",
             .message = llvm::formatv("{0} has {1} in the profile, and {2} in the code. {3}. Clang silently "
                                      "misses {4}.",
                                      foldedName(splitKey(first.trained.text()).symbol),
                                      describeSuffix(first.before()), describeSuffix(first.after()), cause,
                                      formatAmount(functions.size(), "function")),
             .remedy = "Run pgolens repair, which rewrites the names, or " + prevention.str() + ".",
             .functions = std::move(functions)});
    }
}

} // namespace pgolens
