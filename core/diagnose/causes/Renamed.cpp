#include "core/diagnose/NameChange.h"
#include "core/diagnose/causes/Causes.h"

namespace pgolens {
namespace {

using llvm::StringRef;

/// What the renames of one finding have in common.
struct Edit {
    enum class Kind : std::uint8_t { Words, Signature, File };
    Kind kind = Kind::Words;
    NameChange words;
    auto operator<=>(const Edit&) const = default;
};

/// C has no scopes, so a family is renamed in its prefix: "net_read" to "io_read" is "net_" to "io_".
NameChange withoutSharedEnding(const NameChange& change) {
    StringRef before = change.before;
    StringRef after = change.after;
    while (before.contains('_') && after.contains('_') &&
           before.rsplit('_').second == after.rsplit('_').second) {
        before = before.rsplit('_').first;
        after = after.rsplit('_').first;
    }
    return before == change.before ? change : NameChange{before.str() + "_*", after.str() + "_*"};
}

std::optional<Edit> editBetween(Name before, Name after) {
    if (before.empty())
        return std::nullopt;
    if (splitKey(before.text()).symbol == splitKey(after.text()).symbol)
        return Edit{Edit::Kind::File};
    if (const std::optional<NameChange> change = changeBetween(before.text(), after.text()))
        return Edit{Edit::Kind::Words, before.text().contains("_Z") ? *change : withoutSharedEnding(*change)};
    if (foldedName(before.text()) == foldedName(after.text()))
        return Edit{Edit::Kind::Signature};
    return std::nullopt;
}

/// "net::read is now io::read", in as much detail as it takes to show a difference.
std::string describeRename(const Inquiry& inquiry, FunctionId id) {
    constexpr std::size_t longestName = 120;
    const StringRef before = inquiry.trainedName(id).text();
    const StringRef after = inquiry.proposalFor(id)->newName.text();
    if (inquiry.label(id) != foldedName(after))
        return inquiry.label(id) + " is now " + foldedName(after);
    if (demangle(before) == demangle(after))
        return before.str() + " is now " + after.str();
    if (std::max(demangle(before).size(), demangle(after).size()) > longestName)
        return inquiry.label(id) + " has other types in its signature";
    return demangle(before) + " is now " + demangle(after);
}

std::string describeEdit(const std::optional<Edit>& edit) {
    const auto scope = [](const std::string& name) { return name.empty() ? "The global scope" : name; };
    if (!edit)
        return "Clang silently misses what was renamed";
    if (edit->kind == Edit::Kind::Signature)
        return "Parameters and template arguments are part of a function's name";
    if (edit->kind == Edit::Kind::File)
        return "The file of a static function is part of its name";
    if (edit->words.after.empty())
        return "The scope " + edit->words.before + " was removed";
    return scope(edit->words.before) + " became " + edit->words.after;
}

std::string remedyFor(const Inquiry& inquiry, const Functions& functions) {
    std::string remedy = "Run pgolens repair, which moves the records to the new names";
    const auto isMangled = [&](FunctionId id) {
        return splitKey(inquiry.trainedName(id).text()).symbol.starts_with("_Z");
    };
    if (inquiry.match.traits().takesRemapping && llvm::any_of(functions, isMangled))
        remedy += "; with --write-remap FILE it also writes a remapping file for -fprofile-remapping-file";
    const auto isDoubtful = [&](FunctionId id) {
        const Proposal& proposal = *inquiry.proposalFor(id);
        return proposal.verdict == Verdict::Open && proposal.confidence < confidentPair;
    };
    if (llvm::any_of(functions, isDoubtful))
        remedy += inquiry.baseline ? ". Check the less certain pairs in the window's Triage view"
                                   : ". The trained code, as --baseline, makes the pairs more certain";
    return remedy + ".";
}

} // namespace

void findRenames(Inquiry& inquiry) {
    std::map<Edit, Functions> groups;
    Functions rest;
    for (const FunctionId id : inquiry.unexplained()) {
        const Proposal* proposal = inquiry.proposalFor(id);
        const Name after = proposal ? newNameOf(*proposal) : Name();
        if (after.empty() || inquiry.match[id].mismatch != Mismatch::NoFunction ||
            after.guid() == inquiry.match[id].guid || differsInSeparator(inquiry.trainedName(id), after))
            continue;
        const std::optional<Edit> edit = editBetween(inquiry.trainedName(id), after);
        (edit ? groups[*edit] : rest).push_back(id);
    }
    std::erase_if(groups, [&rest](const auto& group) {
        if (group.second.size() == 1)
            rest.push_back(group.second.front());
        return group.second.size() == 1;
    });

    for (auto& [edit, functions] : leadingGroups(inquiry, groups, std::move(rest))) {
        std::vector<std::string> examples;
        for (const FunctionId id : llvm::ArrayRef(functions).take_front(edit ? 1 : 3))
            examples.push_back(describeRename(inquiry, id));
        std::string message = describeEdit(edit) + ": " + listOf(examples);
        if (functions.size() > examples.size())
            message += "; " +
                       formatAmount(functions.size() - examples.size(), "more function loses its record",
                                    "more functions lose their records") +
                       " likewise";
        inquiry.explain({.id = "renamed",
                         .message = message + ".",
                         .remedy = remedyFor(inquiry, functions),
                         .functions = std::move(functions)});
    }
}

} // namespace pgolens
