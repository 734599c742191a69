#include "app/cli/diff/DiffReport.h"
#include "core/report/Figures.h"
#include "core/support/Demangle.h"
#include "core/support/Format.h"

#include <llvm/Support/FormatVariadic.h>

namespace pgolens {
namespace {

/// With the digits that llvm-profdata prints.
std::string formatOverlap(double share) {
    return llvm::formatv("{0:F3}%", share * 100);
}

std::string nameOf(const FunctionChange& function) {
    return foldedName(labelOf(function.name, function.guid));
}

/// A function that was renamed, added or removed is absent on one side.
std::string shareText(const FunctionChange::Side& side) {
    return side.id ? formatPercent(side.share) : "absent";
}

class Composer {
public:
    Composer(const ProfileDiff& diff, std::size_t top) : diff_(diff), top_(top) {}

    Document compose() {
        document_.add(Document::Title{diff_.givenBefore().path + (diff_.repair ? ", repaired," : "") +
                                      " compared with " + diff_.after->profile->path});
        addOverlap();
        addFunctions("Became hot", functionsThat(diff_, &FunctionChange::becameHot));
        addFunctions("Went cold", functionsThat(diff_, &FunctionChange::wentCold));
        addFunctions("Changed share", functionsThat(diff_, &FunctionChange::hasChanged));
        addFlippedBranches();
        addChangedTargets();
        addChangedHints();
        if (diff_.editedFunctions != 0)
            document_.add(
                Document::Paragraph{"The code of " + formatAmount(diff_.editedFunctions, "function") +
                                    " differs between the profiles, so branches and value sites are not "
                                    "compared there." +
                                    (diff_.repair ? ""
                                                  : " With --code and --baseline the older profile is "
                                                    "repaired first, which includes them.")});
        else if (!hasChanges_)
            document_.add(Document::Paragraph{"No function, branch or value site has changed."});
        return std::move(document_);
    }

private:
    void addOverlap() {
        const ProfileKind kind = diff_.after->kind;
        std::string text = "Overlap: " + formatOverlap(diff_.overlap.overlap);
        if (isSampleKind(kind))
            text += "; similarity, with both scaled to one total: " + formatOverlap(diff_.overlap.similarity);
        constexpr std::array<llvm::StringLiteral, valueKindCount> values = {"call targets", "sizes",
                                                                            "vtables"};
        for (const auto [name, share] : llvm::zip(values, diff_.overlap.values))
            if (share)
                text += "; " + name.str() + ": " + formatOverlap(*share);
        document_.add(Document::Paragraph{text + "."});
        if (diff_.repair)
            document_.add(Document::Paragraph{
                "Without repair the overlap is " + formatOverlap(diff_.repair->overlapAsGiven) +
                ". Of the repaired profile, " + formatPercent(diff_.repair->weight.estimatedShare()) +
                " is estimated."});
        if (const std::string warning = warnOfStaleAfter(diff_); !warning.empty())
            document_.add(Document::Paragraph{warning});
        document_.add(Document::Paragraph{llvm::formatv(
            "Each is {0}, with {1} {2} before and {3} after. Shares are of each profile's own total.",
            (traitsOf(kind).article + " " + describeKind(kind)).str(),
            formatCount(diff_.before->weights.total()), weightUnit(kind),
            formatCount(diff_.after->weights.total()))});
    }

    /// Adds nothing for an empty list.
    template <typename Item, typename Cells>
    void addList(llvm::StringRef title, const std::vector<Item>& items, std::vector<Document::Column> columns,
                 Cells cells) {
        if (items.empty())
            return;
        hasChanges_ = true;
        document_.add(Document::Heading{title.str() + " (" +
                                        (items.size() > top_ ? formatCount(top_) + " of " : "") +
                                        formatCount(items.size()) + ")"});
        Document::Table table{std::move(columns)};
        for (const Item& item : llvm::ArrayRef(items).take_front(top_))
            table.rows.push_back({cells(item)});
        document_.add(std::move(table));
    }

    std::string describe(const ChangePlace& place) const {
        const Position& position = place.position;
        const std::string spot =
            position.line != 0 ? position.file.str() + ":" + std::to_string(position.line) : place.label;
        return nameOf(diff_.functions[place.function]) + ", " + spot;
    }

    void addFunctions(llvm::StringRef title, const std::vector<const FunctionChange*>& functions) {
        addList(title, functions, {{"Before", true}, {"After", true}, {"Change", true}, {"Function"}},
                [](const FunctionChange* function) -> std::vector<std::string> {
                    return {shareText(function->before), shareText(function->after),
                            llvm::formatv("{0}{1:F2}", function->change() > 0 ? "+" : "",
                                          function->change() * 100),
                            nameOf(*function)};
                });
    }

    void addFlippedBranches() {
        const auto cell = [](const FlippedBranch::Side& side) {
            return formatPercent(shareOf(side.taken, side.total)) + " of " + formatShortCount(side.total);
        };
        addList("Flipped branches", diff_.flippedBranches, {{"Before", true}, {"After", true}, {"Branch"}},
                [&](const FlippedBranch& flip) -> std::vector<std::string> {
                    return {cell(flip.before), cell(flip.after),
                            describe(flip.place) + (flip.isInferred ? " (inferred)" : "")};
                });
        if (llvm::any_of(diff_.flippedBranches, [](const FlippedBranch& flip) { return flip.isInferred; }))
            document_.add(Document::Paragraph{
                diff_.after->program
                    ? "Inferred branches are told from the counts alone."
                    : "Inferred branches are told from the counts alone. With --code they get "
                      "source lines, and those of instrumentation profiles become exact."});
    }

    void addChangedTargets() {
        addList("Changed top targets", diff_.changedTargets, {{"Before"}, {"After"}, {"Site"}},
                [&](const ChangedTarget& change) -> std::vector<std::string> {
                    const auto cell = [&change](const ChangedTarget::Side& side) {
                        return describeTarget(side.top, change.role) + " (" +
                               formatPercent(shareOf(side.top.count, side.total)) + ")";
                    };
                    return {cell(change.before), cell(change.after), describe(change.place)};
                });
    }

    void addChangedHints() {
        addList("Allocations of another class", diff_.changedHints, {{"Before"}, {"After"}, {"Context"}},
                [&](const ChangedHint& change) -> std::vector<std::string> {
                    return {hintName(change.before).str(), hintName(change.after).str(),
                            describe(change.place)};
                });
    }

    const ProfileDiff& diff_;
    std::size_t top_;
    Document document_;
    bool hasChanges_ = false;
};

} // namespace

Document composeDiff(const ProfileDiff& diff, std::size_t top) {
    return Composer(diff, top).compose();
}

} // namespace pgolens
