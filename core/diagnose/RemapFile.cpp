#include "core/diagnose/RemapFile.h"

#include "core/diagnose/NameChange.h"
#include "core/support/Demangle.h"
#include "core/support/Format.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ProfileData/ItaniumManglingCanonicalizer.h>

#include <map>
#include <set>

namespace pgolens {
namespace {

using llvm::StringRef;
using Canonicalizer = llvm::ItaniumManglingCanonicalizer;

/// Each general rule is checked against all names, so only those with the most renames are tried.
constexpr std::size_t mostGeneralRules = 32;

/// The old and the new name of one function.
using NamePair = std::pair<StringRef, StringRef>;

struct Rule {
    Canonicalizer::FragmentKind kind = Canonicalizer::FragmentKind::Name;
    /// Interned, since a canonicalizer keeps pointers into them.
    Name before;
    Name after;

    bool addTo(Canonicalizer& canonicalizer) const {
        return canonicalizer.addEquivalence(kind, before.text(), after.text()) ==
               Canonicalizer::EquivalenceError::Success;
    }
    std::string line() const {
        return (kind == Canonicalizer::FragmentKind::Name ? "name " : "encoding ") + before.str() + " " +
               after.str() + "\n";
    }
};

bool unifies(Canonicalizer& canonicalizer, NamePair symbols) {
    const Canonicalizer::Key key = canonicalizer.canonicalize(symbols.first);
    return key != 0 && key == canonicalizer.canonicalize(symbols.second);
}

/// "N3app3netE" for "app::net".
Name mangledScope(StringRef scope) {
    std::string mangled;
    for (const StringRef part : llvm::split(scope, "::"))
        mangled += std::to_string(part.size()) + part.str();
    return Name(scope.contains("::") ? "N" + mangled + "E" : mangled);
}

/// Why the format cannot express a rename; empty if it may.
StringRef obstacleTo(const KeyParts& before, const KeyParts& after) {
    if (before.file != after.file)
        return "the path of its file differs";
    if (before.suffix != after.suffix)
        return "its suffix differs";
    const auto isMangled = [](StringRef symbol) {
        return symbol.starts_with("_Z") && llvm::all_of(symbol, [](char letter) {
                   return llvm::isAlnum(letter) || letter == '_' || letter == '$' || !llvm::isASCII(letter);
               });
    };
    return isMangled(before.symbol) && isMangled(after.symbol) ? "" : "it is no C++ name";
}

class RemapWriter {
public:
    explicit RemapWriter(const Recovery& recovery) : match_(*recovery.match) {
        for (const Proposal& proposal : recovery.proposals) {
            const StringRef before = oldNameOf(proposal, match_).text();
            const StringRef after = proposal.newName.text();
            if (!proposal.applied || before.empty() || after.empty() || before == after)
                continue;
            if (const StringRef obstacle = obstacleTo(splitKey(before), splitKey(after)); !obstacle.empty())
                leaveOut({before, after}, obstacle);
            else if (splitKey(before).symbol != splitKey(after).symbol)
                renames_.emplace(splitKey(before).symbol, splitKey(after).symbol);
        }
    }

    std::string write() {
        // Comparing names leaves them in a canonicalizer, which then refuses rules that LLVM's reader takes.
        Canonicalizer reader;
        Canonicalizer general;
        std::string text = "# Symbol remappings by pgolens, for clang's -fprofile-remapping-file.\n";
        if (!match_.traits().takesRemapping)
            text += "# Clang remaps no MemProf profile; use the repaired one.\n";
        for (const Rule& rule : generalRules())
            if (rule.addTo(reader) && rule.addTo(general))
                text += rule.line();
        for (const NamePair& rename : renames_) {
            if (unifies(general, rename))
                continue;
            const Rule rule = {Canonicalizer::FragmentKind::Encoding, Name(rename.first.drop_front(2)),
                               Name(rename.second.drop_front(2))};
            if (rule.addTo(reader))
                text += rule.line();
            else
                leaveOut(rename, "LLVM accepts no rule for it");
        }
        if (!omissions_.empty())
            text += "\n# This format cannot express these renames. The repaired profile has them.\n";
        return text + omissions_;
    }

private:
    void leaveOut(NamePair rename, StringRef reason) {
        omissions_ += "# " + printable(rename.first) + " is now " + printable(rename.second) + ": " +
                      reason.str() + "\n";
    }

    std::vector<Rule> generalRules() const {
        std::map<NameChange, std::vector<NamePair>> byChange;
        for (const NamePair& rename : renames_)
            if (const std::optional<NameChange> change = changeBetween(rename.first, rename.second);
                change && !change->before.empty() && !change->after.empty())
                byChange[*change].push_back(rename);
        std::vector<std::pair<NameChange, std::vector<NamePair>>> ranked(byChange.begin(), byChange.end());
        std::ranges::stable_sort(ranked, std::greater(),
                                 [](const auto& entry) { return entry.second.size(); });

        std::vector<Rule> rules;
        for (const auto& [change, renames] : llvm::ArrayRef(ranked).take_front(mostGeneralRules)) {
            const Rule rule = {.before = mangledScope(change.before), .after = mangledScope(change.after)};
            Canonicalizer alone;
            if (rule.addTo(alone) && unifies(alone, renames.front()) && !confusesOthers(alone, change))
                rules.push_back(rule);
        }
        return rules;
    }

    /// Whether a rule would make two of the profile's symbols the same, or two of the code's.
    bool confusesOthers(Canonicalizer& canonicalizer, const NameChange& change) const {
        const auto lastPart = [](StringRef scope) { return scope.substr(scope.rfind(':') + 1); };
        // By key: the one symbol of the profile, and the one of the code.
        std::map<Canonicalizer::Key, StringRef> recorded;
        std::map<Canonicalizer::Key, StringRef> defined;
        const auto collides = [&](Name name, std::map<Canonicalizer::Key, StringRef>& side) {
            const StringRef symbol = splitKey(name.text()).symbol;
            if (!symbol.contains(lastPart(change.before)) && !symbol.contains(lastPart(change.after)))
                return false;
            const Canonicalizer::Key key = canonicalizer.canonicalize(symbol);
            return key != 0 && side.try_emplace(key, symbol).first->second != symbol;
        };
        for (const std::shared_ptr<const FunctionMatch>& function : match_.functions)
            if (function->state != State::Unprofiled && collides(function->name, recorded))
                return true;
        return llvm::any_of(match_.program->functions(),
                            [&](const FunctionRef& function) { return collides(function->name, defined); });
    }

    const Match& match_;
    std::set<NamePair> renames_;
    std::string omissions_;
};

} // namespace

std::string remappingFor(const Recovery& recovery) {
    return RemapWriter(recovery).write();
}

} // namespace pgolens
