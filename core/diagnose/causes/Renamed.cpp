#include "core/diagnose/NameEdit.h"
#include "core/diagnose/causes/Causes.h"

namespace pgolens {
namespace {

using llvm::StringRef;

/// "net::read is now io::read", in as much detail as it takes to show a difference.
std::string describeRename(const CauseSearch& search, FunctionId id) {
    constexpr std::size_t longestName = 120;
    const StringRef before = search.trainedName(id).text();
    const StringRef after = search.proposalFor(id)->newName.text();
    if (search.label(id) != foldedName(after))
        return search.label(id) + " is now " + foldedName(after);
    if (demangle(before) == demangle(after))
        return before.str() + " is now " + after.str();
    if (std::max(demangle(before).size(), demangle(after).size()) > longestName)
        return search.label(id) + " has other types in its signature";
    return demangle(before) + " is now " + demangle(after);
}

std::string describeEdit(const std::optional<NameEdit>& edit) {
    const auto scope = [](const std::string& name) { return name.empty() ? "The global scope" : name; };
    if (!edit)
        return "Clang silently misses what was renamed";
    if (edit->kind == NameEdit::Kind::Signature)
        return "Parameters and template arguments are part of a function's name";
    if (edit->kind == NameEdit::Kind::File)
        return "The file of a static function is part of its name";
    if (edit->words.after.empty())
        return "The scope " + edit->words.before + " was removed";
    return scope(edit->words.before) + " became " + edit->words.after;
}

bool hasDoubtfulPair(const CauseSearch& search, const Functions& functions) {
    return llvm::any_of(functions, [&](FunctionId id) {
        const Proposal& proposal = *search.proposalFor(id);
        return proposal.verdict == Verdict::Open && proposal.confidence < confidentPair;
    });
}

std::string remedyFor(const CauseSearch& search, const Functions& functions) {
    std::string remedy = "Run pgolens repair, which moves the records to the new names";
    const auto isMangled = [&](FunctionId id) {
        return splitKey(search.trainedName(id).text()).symbol.starts_with("_Z");
    };
    if (search.match.traits().takesRemapping && llvm::any_of(functions, isMangled))
        remedy += "; with --write-remap FILE it also writes a remapping file for -fprofile-remapping-file";
    if (hasDoubtfulPair(search, functions))
        remedy += search.baseline ? ". Check the less certain pairs in the window's Triage view"
                                  : ". The trained code, as --baseline, makes the pairs more certain";
    return remedy + ".";
}

} // namespace

void findRenames(CauseSearch& search) {
    std::map<NameEdit, Functions> groups;
    Functions rest;
    for (const FunctionId id : search.unexplained()) {
        const Proposal* proposal = search.proposalFor(id);
        const Name after = proposal ? newNameOf(*proposal) : Name();
        if (after.empty() || search.match[id].mismatch != Mismatch::NoFunction ||
            after.guid() == search.match[id].guid || differsInSeparator(search.trainedName(id), after))
            continue;
        const std::optional<NameEdit> edit = nameEditBetween(search.trainedName(id), after);
        (edit ? groups[*edit] : rest).push_back(id);
    }
    std::erase_if(groups, [&rest](const auto& group) {
        if (group.second.size() == 1)
            rest.push_back(group.second.front());
        return group.second.size() == 1;
    });

    for (auto& [edit, functions] : leadingGroups(search, groups, std::move(rest))) {
        std::vector<std::string> examples;
        for (const FunctionId id : llvm::ArrayRef(functions).take_front(edit ? 1 : 3))
            examples.push_back(describeRename(search, id));
        std::string message = describeEdit(edit) + ": " + listOf(examples);
        if (functions.size() > examples.size())
            message += "; " +
                       formatAmount(functions.size() - examples.size(), "more function loses its record",
                                    "more functions lose their records") +
                       " likewise";
        search.explain(
            {.id = "renamed",
             .message = message + (hasDoubtfulPair(search, functions) ? ". Not every pair is certain." : "."),
             .remedy = remedyFor(search, functions),
             .functions = std::move(functions)});
    }
}

} // namespace pgolens
