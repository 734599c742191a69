#include "views/explorer/Selection.h"

namespace pgolens {

void SelectionHistory::visit(const Selection& selection) {
    if (!current().function || current().function == selection.function) {
        entries_[position_] = selection;
        return;
    }
    entries_.resize(++position_);
    entries_.push_back(selection);
}

Position positionOf(const Selection& selection, const Match& match) {
    if (selection.line != 0)
        return {.file = selection.file, .line = selection.line};
    if (!selection.function)
        return {};
    const FunctionMatch& function = match[selection.function];
    if (selection.site && function.sites[*selection.site].position.line != 0)
        return function.sites[*selection.site].position;
    return function.position;
}

} // namespace pgolens
