#include "app/cli/diff/DiffReport.h"
#include "core/report/Figures.h"
#include "core/support/Demangle.h"
#include "core/support/Format.h"

#include <llvm/Support/JSON.h>

namespace pgolens {
namespace {

constexpr int schemaVersion = 1;

class DiffWriter {
public:
    DiffWriter(llvm::json::OStream& json, const ProfileDiff& diff, std::size_t top)
        : json_(json), diff_(diff), top_(top) {}

    void writeFields() {
        json_.attribute("schema", schemaVersion);
        json_.attribute("kind", kindName(diff_.after->kind));
        sides(*diff_.before, *diff_.after);
        json_.attribute("overlap", diff_.overlap.overlap);
        if (const std::optional<DiffRepair>& repair = diff_.repair)
            json_.attributeObject("repair", [&] {
                json_.attribute("measured", repair->weight.measured);
                json_.attribute("estimated", repair->weight.estimated);
                json_.attribute("overlap_as_given", repair->overlapAsGiven);
            });
        json_.attribute("similarity", diff_.overlap.similarity);
        json_.attributeObject("value_overlap", [&] {
            constexpr std::array roles = {SiteRole::IndirectCall, SiteRole::MemOp, SiteRole::VTable};
            for (const auto [role, share] : llvm::zip(roles, diff_.overlap.values))
                if (share)
                    json_.attribute(roleName(role), *share);
        });
        json_.attribute("edited_functions", diff_.editedFunctions);
        list("became_hot", functionsThat(diff_, &FunctionChange::becameHot));
        list("went_cold", functionsThat(diff_, &FunctionChange::wentCold));
        list("flipped_branches", diff_.flippedBranches);
        list("changed_targets", diff_.changedTargets);
        list("changed_hints", diff_.changedHints);
        list("functions", diff_.functions);
    }

private:
    void text(llvm::StringRef key, llvm::StringRef value) { json_.attribute(key, printable(value)); }

    template <typename Item>
    void list(llvm::StringRef key, const std::vector<Item>& items) {
        json_.attributeArray(key, [&] {
            for (const Item& item : llvm::ArrayRef(items).take_front(top_))
                json_.object([&] { write(item); });
        });
    }

    template <typename Side>
    void sides(const Side& before, const Side& after) {
        json_.attributeObject("before", [&] { write(before); });
        json_.attributeObject("after", [&] { write(after); });
    }

    void write(const Match& match) {
        text("profile", &match == diff_.before.get() ? diff_.givenBefore().path : match.profile->path);
        json_.attribute("total", match.weights.total());
    }

    void writeName(const FunctionChange& function) {
        text("name", symbolOf(function.name));
        text("key", function.name.text());
        text("demangled", demangle(function.name.text()));
        json_.attribute("guid", std::to_string(function.guid));
    }

    void write(const FunctionChange* function) { write(*function); }

    void write(const FunctionChange& function) {
        writeName(function);
        text("file", function.position.file.text());
        json_.attribute("line", function.position.line);
        json_.attribute("change", function.change());
        sides(function.before, function.after);
    }

    void write(const FunctionChange::Side& side) {
        json_.attribute("weight", side.weight);
        json_.attribute("share", side.share);
        json_.attribute("hot", side.isHot);
    }

    void write(const ChangePlace& place) {
        writeName(diff_.functions[place.function]);
        text("place", place.label);
        text("file", place.position.file.text());
        json_.attribute("line", place.position.line);
        json_.attribute("line_offset", place.position.lineOffset);
        json_.attribute("column", place.position.column);
    }

    void write(const FlippedBranch& flip) {
        write(flip.place);
        json_.attribute("inferred", flip.isInferred);
        sides(flip.before, flip.after);
    }

    void write(const FlippedBranch::Side& side) {
        json_.attribute("taken", side.taken);
        json_.attribute("total", side.total);
    }

    void write(const ChangedTarget& change) {
        write(change.place);
        json_.attribute("kind", roleName(change.role));
        sides(change.before, change.after);
    }

    void write(const ChangedTarget::Side& side) {
        text("name", symbolOf(side.top.name));
        json_.attribute("value", std::to_string(side.top.value));
        json_.attribute("count", side.top.count);
        json_.attribute("total", side.total);
    }

    void write(const ChangedHint& change) {
        write(change.place);
        json_.attribute("context", std::to_string(change.context));
        json_.attribute("before", hintName(change.before));
        json_.attribute("after", hintName(change.after));
    }

    llvm::json::OStream& json_;
    const ProfileDiff& diff_;
    std::size_t top_;
};

} // namespace

void writeDiffJson(const ProfileDiff& diff, std::size_t top, llvm::raw_ostream& out) {
    llvm::json::OStream json(out, 1);
    json.object([&] { DiffWriter(json, diff, top).writeFields(); });
    out << '\n';
}

} // namespace pgolens
