#include "core/report/Figures.h"
#include "core/report/LossWriters.h"
#include "core/report/Page.h"
#include "core/support/Demangle.h"
#include "core/support/Format.h"

namespace pgolens {
namespace {

llvm::ArrayRef<NewLoss> costliest(const NewLosses& losses, std::optional<std::size_t> top) {
    return llvm::ArrayRef(losses.functions).take_front(top.value_or(losses.functions.size()));
}

/// The line that `NewLoss::line` points to, as a diff shows it.
std::string describeEdit(const NewLoss& loss) {
    if (!loss.edit)
        return "none of its lines changed; " + loss.cause.str();
    return (loss.edit->isAdded ? "+ " : "- ") + loss.edit->text +
           (loss.culprits.size() > 1 ? " (and more)" : "");
}

void writeLoss(llvm::json::OStream& json, const NewLoss& loss) {
    json.attribute("name", printable(symbolOf(loss.name)));
    json.attribute("key", printable(loss.name.text()));
    json.attribute("demangled", printable(demangle(loss.name.text())));
    json.attribute("guid", std::to_string(loss.guid));
    json.attribute("file", printable(loss.file));
    json.attribute("line", loss.line);
    json.attribute("state", stateName(loss.state));
    json.attribute("cause", printable(loss.cause.text()));
    json.attribute("new_loss", loss.weight);
    json.attribute("recovered", loss.recovered);
    json.attributeArray("lines", [&] {
        for (const CulpritLine& culprit : loss.culprits)
            json.object([&] {
                json.attribute("file", printable(culprit.file));
                json.attribute("line", culprit.line());
                json.attribute("added", culprit.change.isAdded);
                json.attribute("text", printable(culprit.change.text));
            });
    });
}

} // namespace

void addNewLosses(Document& document, const NewLosses& losses, std::uint64_t total,
                  std::optional<std::size_t> top) {
    Document::Table table = {{{"Lost", numeric}, {"Repair wins back", numeric}, {"Function"}, {"Line"}},
                             "Edit"};
    for (const NewLoss& loss : costliest(losses, top))
        table.rows.push_back(
            {{formatPercent(shareOf(loss.weight, total)), formatPercent(shareOf(loss.recovered, total)),
              foldedName(labelOf(loss.name, loss.guid)),
              loss.line == 0 ? "" : loss.file + ':' + std::to_string(loss.line)},
             describeEdit(loss)});
    const std::size_t hidden = losses.functions.size() - table.rows.size();
    if (!table.rows.empty())
        document.add(std::move(table));
    if (hidden > 0)
        document.add(
            Document::Paragraph{"And " + formatAmount(hidden, "more function") + "; --top shows more."});
}

void writeLossFields(llvm::json::OStream& json, const NewLosses& losses, std::optional<std::size_t> top) {
    json.attribute("new_loss", losses.weight);
    json.attribute("recovered", losses.recovered);
    json.attribute("regained", losses.regained);
    json.attributeArray("functions", [&] {
        for (const NewLoss& loss : costliest(losses, top))
            json.object([&] { writeLoss(json, loss); });
    });
}

} // namespace pgolens
