#include "core/diagnose/LossCauses.h"

#include "core/correspond/Renames.h"
#include "core/correspond/SourceGraph.h"
#include "core/diagnose/Blame.h"
#include "core/diagnose/BuildChanges.h"
#include "core/diagnose/CauseSearch.h"
#include "core/diagnose/InlinedChanges.h"
#include "core/diagnose/NameEdit.h"
#include "core/diagnose/PreInlining.h"
#include "core/diagnose/TextComparison.h"
#include "core/support/Demangle.h"
#include "core/support/Format.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

namespace pgolens {
namespace {

using Kind = CodeChange::Kind;
using llvm::formatv;

/// One revision of a source function.
struct Version {
    /// Its definition, or a function that it is inlined into.
    FunctionRef host;
    /// Null without debug information.
    const Scope* scope = nullptr;
    bool isDefinition = false;

    static Version of(FunctionRef code) {
        return {code, code && !code->scopes.empty() ? &code->scopes.front() : nullptr, true};
    }
    static Version of(const SourceFunction* function) {
        return function ? Version{function->host, scopeOf(*function), !function->isInlinedOnly} : Version();
    }
};

/// One function of the profile in both revisions.
struct Subject {
    Name name;
    const Proposal* proposal = nullptr;
    FunctionId id;
    Version trained;
    Version today;
    /// Empty unless it has a likely partner.
    Name newName;
};

CodeChange changeAt(const Version& version, Kind kind, std::string title, std::string fact) {
    CodeChange change = {kind, std::move(title), std::move(fact)};
    if (version.scope) {
        change.directory = version.host.unit->directory;
        change.file = version.scope->file;
        change.firstLine = version.scope->line;
        change.lastLine = lastLineOf(*version.scope, *version.host);
    }
    return change;
}

std::string fileOf(const Scope& scope) {
    return llvm::sys::path::filename(scope.file.text()).str();
}

/// "at" for `std::vector<int>::at`.
std::string identifierOf(Name name) {
    const std::string folded = foldedName(name.text());
    const llvm::StringRef last = llvm::StringRef(folded).rsplit("::").second;
    return last.empty() ? folded : last.str();
}

bool areTextsKnown(const Scope& trained, const Scope& today) {
    return trained.textHash != 0 && today.textHash != 0;
}

CodeChange editOf(const Scope& trained, const Version& today) {
    const std::string place = fileOf(*today.scope) + ':' + std::to_string(today.scope->line);
    const std::string name = identifierOf(today.scope->function);
    if (!areTextsKnown(trained, *today.scope))
        return changeAt(
            today, Kind::Edit, formatv("Other code in {0}, {1}", name, place),
            formatv("The code of {0} at {1} differs from the trained one. Its source was not at hand to "
                    "tell an edit from a macro or a flag.",
                    name, place));
    return changeAt(today, Kind::Edit, formatv("Edit of {0}, {1}", name, place),
                    formatv("The text of {0} at {1} differs from the trained one.", name, place));
}

/// Whether a statement stands elsewhere in its function than it did.
bool hasShifted(const Subject& subject, bool countsColumns) {
    using Places = std::map<std::uint32_t, std::set<std::pair<std::uint32_t, std::uint32_t>>>;
    const auto placesOf = [countsColumns](const Version& version) {
        Places places;
        for (const Location& location : version.host->locations)
            if (location.statementHash != 0 && isSameSource((*version.host)[location.scope], *version.scope))
                places[location.statementHash].emplace(version.host->lineOffset(location),
                                                       countsColumns ? location.column : 0);
        return places;
    };
    const Places trained = placesOf(subject.trained);
    return llvm::any_of(placesOf(subject.today), [&trained](const auto& entry) {
        const auto old = trained.find(entry.first);
        return old != trained.end() &&
               llvm::none_of(entry.second, [&](const auto& place) { return old->second.contains(place); });
    });
}

bool hasOtherCode(const Function& trained, const Function& today) {
    return trained.hash != today.hash || !std::ranges::equal(trained.instructions, today.instructions, {},
                                                             &Instruction::shape, &Instruction::shape);
}

/// Whether the lines of its own body that have code differ, in their offsets or in what they do.
bool hasOtherOwnCode(const Function& trained, const Function& today) {
    const auto codeOf = [](const Function& function) {
        std::set<std::pair<std::uint32_t, std::uint32_t>> code;
        for (const Instruction& instruction : function.instructions)
            if (const LocationId id = instruction.location;
                id && !function[id].inlinedAt && function[id].line != 0)
                code.emplace(function.lineOffset(function[id]), instruction.shape);
        return code;
    };
    return codeOf(trained) != codeOf(today);
}

class CauseFinder {
public:
    CauseFinder(const Recovery& recovery, const Program* baseline, const Job& job)
        : recovery_(recovery), match_(*recovery.match), index_(match_), today_(*match_.program) {
        if (baseline) {
            trained_.emplace(*baseline);
            texts_.emplace(*baseline, *match_.program);
            if (!match_.traits().countsBlocks)
                renames_.emplace(*trained_, today_, /*isBeforeComplete=*/true, job);
        }
        for (const Proposal& proposal : recovery.proposals)
            proposals_.try_emplace(match_[proposal.function].guid, &proposal);
    }

    std::vector<LossCause> run(Job& job) {
        const Blame blame =
            blameOthers(match_, [this](Guid guid) { return isTelling(changesOf(guid)); }, job);
        std::vector<LossCause> causes;
        for (const Proposal& proposal : recovery_.proposals) {
            if (job.isCancelled())
                return {};
            if (std::optional<LossCause> cause = causeOf(proposal, blame))
                causes.push_back(std::move(*cause));
        }
        return causes;
    }

private:
    /// Other code from the same text says little: a renamed callee is enough for that.
    static bool isTelling(llvm::ArrayRef<CodeChange> changes) {
        return !changes.empty() && changes.front().kind != Kind::Expansion;
    }

    std::optional<LossCause> causeOf(const Proposal& proposal, const Blame& blame) {
        const Guid guid = match_[proposal.function].guid;
        const Subject subject = subjectOf(guid, &proposal);
        const std::vector<CodeChange> own = findChanges(subject);
        const auto others = blame.find(guid);
        std::optional<LossCause> elsewhere =
            others == blame.end() ? std::nullopt : causeElsewhere(proposal, others->second);
        if (elsewhere && !isTelling(own))
            return elsewhere;
        if (own.empty())
            return std::nullopt;
        const CodeChange& change = own.front();
        const bool isInlined =
            change.kind == Kind::Edit && subject.today.scope &&
            (change.file != subject.today.scope->file || change.firstLine != subject.today.scope->line);
        return LossCause{proposal.function,
                         proposal.loss,
                         change,
                         change.fact + (isInlined ? " It is inlined here before the profile is loaded." : ""),
                         {},
                         own.size() > 1 || elsewhere.has_value()};
    }

    /// The change to other functions that accounts for most of the loss, if there is one.
    std::optional<LossCause> causeElsewhere(const Proposal& proposal,
                                            const std::map<Guid, std::uint64_t>& others) {
        struct Share {
            std::uint64_t weight = 0;
            /// The weight and the GUID of the function with most of it.
            std::pair<std::uint64_t, Guid> heaviest;
        };
        std::map<std::string, Share> shares;
        for (const auto [guid, weight] : others)
            if (const std::vector<CodeChange>& changes = changesOf(guid); !changes.empty()) {
                Share& share = shares[changes.front().title];
                share = {llvm::SaturatingAdd(share.weight, weight), std::max(share.heaviest, {weight, guid})};
            }
        const auto most =
            std::ranges::max_element(shares, {}, [](const auto& entry) { return entry.second.weight; });
        if (most == shares.end() || most->second.weight <= proposal.loss / 2)
            return std::nullopt;
        const auto [weight, guid] = most->second.heaviest;
        const std::vector<CodeChange>& changes = changesOf(guid);
        const Subject culprit = subjectOf(guid);
        return LossCause{proposal.function,
                         proposal.loss,
                         changes.front(),
                         formatv("{0} of it is lost at {1} {2}{3}. {4}",
                                 most->second.weight >= proposal.loss ? "All" : "Most",
                                 match_.traits().isSampled ? "calls in or to" : "frames of",
                                 foldedName(labelOf(culprit.name, guid)),
                                 weight < most->second.weight ? " and its like" : "", changes.front().fact),
                         culprit.id,
                         changes.size() > 1};
    }

    Subject subjectOf(Guid guid, const Proposal* proposal = nullptr) const {
        if (const auto found = proposals_.find(guid); !proposal && found != proposals_.end())
            proposal = found->second;
        const FunctionId id = proposal ? proposal->function : index_.find(guid);
        Subject subject = {id ? match_[id].name : Name(), proposal, id};
        const Guid source = subject.name.empty() ? guid : sourceName(subject.name).guid();
        const SourceFunction* trained = trained_ ? trained_->find(source) : nullptr;
        if (subject.name.empty() && trained)
            subject.name = trained->name;
        subject.trained = proposal && proposal->before ? Version::of(proposal->before) : Version::of(trained);
        const auto isLikely = [](double confidence) { return confidence >= RecoveryOptions().minConfidence; };
        if (proposal && (isLikely(proposal->confidence) || proposal->verdict == Verdict::Accepted))
            subject.newName = proposal->newName;
        // A function that loses nothing itself has no proposal, and can still be renamed.
        if (const Rename* rename = renames_ && !proposal ? renames_->find(source) : nullptr;
            rename && isLikely(rename->confidence))
            subject.newName = rename->after->name;
        subject.today = proposal && proposal->after
                            ? Version::of(proposal->after)
                            : Version::of(today_.find(
                                  subject.newName.empty() ? source : sourceName(subject.newName).guid()));
        return subject;
    }

    const std::vector<CodeChange>& changesOf(Guid guid) {
        const auto [entry, isNew] = changes_.try_emplace(guid);
        if (isNew)
            entry->second = findChanges(subjectOf(guid));
        return entry->second;
    }

    /// The one that is most surely at work comes first.
    std::vector<CodeChange> findChanges(const Subject& subject) {
        if (std::optional<CodeChange> change = changeOfName(subject))
            return {std::move(*change)};
        if (!subject.trained.scope || !subject.today.scope)
            return {};
        std::vector<CodeChange> changes;
        const std::vector<BuildChange>& builds = buildChanges(subject);
        const bool hasBodies = subject.trained.isDefinition && subject.today.isDefinition;
        for (const BuildChange& build : builds)
            if (hasBodies && ((build.trained && isTestedIn(*build.trained, *subject.trained.host)) ||
                              (build.today && isTestedIn(*build.today, *subject.today.host))))
                changes.push_back({Kind::Macro, build.description,
                                   build.description + ", and an #if within the code tests it."});
        addEdits(subject, changes);
        const std::uint32_t text = subject.today.scope->textHash;
        if (text == 0 || text != subject.trained.scope->textHash)
            return changes;
        const std::string file = fileOf(*subject.today.scope);
        if (!match_.hasHashes() && hasShifted(subject, match_.traits().weighsAllocations))
            changes.push_back(changeAt(subject.today, Kind::Shift, "Lines moved in " + file,
                                       "In " + file +
                                           " the tokens are as trained, but comments or white "
                                           "space have moved them within their function."));
        if ((changes.empty() || changes.front().kind == Kind::Shift) && hasBodies &&
            hasOtherCode(*subject.trained.host, *subject.today.host) &&
            texts_->ofFunction(*subject.trained.host, subject.today.host) == TextChange::Same)
            changes.push_back(expansionOf(subject, builds));
        return changes;
    }

    static CodeChange expansionOf(const Subject& subject, llvm::ArrayRef<BuildChange> builds) {
        const std::string file = fileOf(*subject.today.scope);
        std::vector<std::string> differences;
        for (const BuildChange& build : builds)
            differences.push_back(build.description);
        return changeAt(subject.today, Kind::Expansion, "Same text, other code in " + file,
                        "The text in " + file +
                            " is as trained, but compiles to other code: a macro, a type, " +
                            "a callee or a flag differs." +
                            (differences.empty() ? "" : " In the build, " + listOf(differences) + '.'));
    }

    /// Edits that are seen to change the branches or calls come before the others.
    void addEdits(const Subject& subject, std::vector<CodeChange>& changes) const {
        const Scope& old = *subject.trained.scope;
        const Function& trained = *subject.trained.host;
        const Function& today = *subject.today.host;
        const bool hasTexts = areTextsKnown(old, *subject.today.scope);
        const bool isEdited = hasTexts && old.textHash != subject.today.scope->textHash;
        const bool hasBodies = subject.trained.isDefinition && subject.today.isDefinition;
        if (!match_.traits().countsBlocks || !hasBodies) {
            if (isEdited || (!hasTexts && hasBodies && hasOtherOwnCode(trained, today)))
                changes.push_back(editOf(old, subject.today));
            return;
        }
        const bool isReshaped =
            !haveSameShape(inlinedPartsOf(trained).front(), inlinedPartsOf(today).front());
        const std::vector<InlinedChange> inlinees = inlinedChangesBetween(trained, today);
        for (const bool reshapes : {true, false}) {
            if (isReshaped == reshapes && (hasTexts ? isEdited : isReshaped))
                changes.push_back(editOf(old, subject.today));
            for (const InlinedChange& inlinee : inlinees) {
                // Another overload may be inlined now, whose text the baseline has elsewhere.
                const bool differs =
                    areTextsKnown(*inlinee.trained, *inlinee.today)
                        ? inlinee.isEdited && texts_->ofSourceFunction(*inlinee.today) == TextChange::Edited
                        : inlinee.isReshaped;
                if (differs && inlinee.isReshaped == reshapes)
                    changes.push_back(editOf(*inlinee.trained, {subject.today.host, inlinee.today}));
            }
        }
    }

    std::optional<CodeChange> changeOfName(const Subject& subject) const {
        if (subject.name.empty())
            return std::nullopt;
        const Proposal* proposal = subject.proposal;
        const SourceFunction* namesake = today_.find(sourceName(subject.name).guid());
        const bool hasLostKey = proposal && match_.traits().countsBlocks &&
                                match_[proposal->function].mismatch == Mismatch::NoFunction &&
                                match_[proposal->function].absence == Absence::None;
        if (namesake && !hasLostKey)
            return std::nullopt;
        const std::string before = foldedName(subject.name.text());
        if (subject.newName.empty()) {
            if (!subject.trained.scope || namesake)
                return std::nullopt;
            const std::string file = fileOf(*subject.trained.scope);
            return changeAt(subject.trained, Kind::Removal, "Names gone from " + file,
                            "The given code lacks a name that " + file +
                                " had in training, and no function is sure to have taken its place.");
        }
        const std::optional<NameEdit> edit = nameEditBetween(subject.name, subject.newName);
        if (edit && edit->kind == NameEdit::Kind::Words) {
            const auto word = [](const std::string& text) {
                return text.empty() ? "the global scope" : text;
            };
            return changeAt(
                subject.today, Kind::Rename,
                "Renamed " + word(edit->words.before) + " → " + word(edit->words.after),
                formatv(
                    "The trained name is gone, and repair pairs it with one that has {1} in place of {0}.",
                    word(edit->words.before), word(edit->words.after)));
        }
        if (edit && edit->kind == NameEdit::Kind::File) {
            const std::string from = splitKey(subject.name.text()).file.str();
            const std::string to = splitKey(subject.newName.text()).file.str();
            if (from == to)
                return std::nullopt;
            const auto file = [](const std::string& text) { return text.empty() ? "no file" : text; };
            return changeAt(subject.today, Kind::Rename, "Renamed " + file(from) + " → " + file(to),
                            formatv("A local function's name holds its file: {0} in training, {1} today.",
                                    file(from), file(to)));
        }
        const std::string after = foldedName(subject.newName.text());
        if (edit)
            return changeAt(subject.today, Kind::OtherName,
                            "Other types in the name of " + identifierOf(subject.name),
                            formatv("The trained name of {0} is gone, and repair pairs it with one that has "
                                    "other parameters or template arguments.",
                                    identifierOf(subject.name)));
        return changeAt(subject.today, Kind::OtherName, "Renamed " + before + " → " + after,
                        formatv("The name {0} is gone, and repair pairs it with {1}.", before, after));
    }

    const std::vector<BuildChange>& buildChanges(const Subject& subject) {
        const auto [entry, isNew] = builds_.try_emplace({subject.trained.host.unit, subject.today.host.unit});
        // Two units differ in their macros even within one revision.
        if (isNew && subject.trained.host.unit->name == subject.today.host.unit->name)
            entry->second = buildChangesBetween(*subject.trained.host.unit, *subject.today.host.unit);
        return entry->second;
    }

    const Recovery& recovery_;
    const Match& match_;
    FunctionIndex index_;
    SourceGraph today_;
    std::optional<SourceGraph> trained_;
    std::optional<Renames> renames_;
    std::optional<TextComparison> texts_;
    /// By the GUID in the profile.
    std::unordered_map<Guid, const Proposal*> proposals_;
    std::unordered_map<Guid, std::vector<CodeChange>> changes_;
    std::map<std::pair<const Unit*, const Unit*>, std::vector<BuildChange>> builds_;
};

} // namespace

std::vector<LossCause> findLossCauses(const Recovery& recovery, const Program* baseline, Job& job) {
    if (recovery.proposals.empty() || !recovery.match->program)
        return {};
    return CauseFinder(recovery, baseline, job).run(job);
}

} // namespace pgolens
