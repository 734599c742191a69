#pragma once

#include "views/overview/Summary.h"

class QWidget;

namespace pgolens {

class Explorer;

// The overview's parts. Each is made anew when the analysis or the theme changes.

/// One tile for each state, with its share of the weight.
QWidget* stateTiles(const Match& match);
/// What to do next, as buttons and as a command; null if there is nothing.
QWidget* nextSteps(Explorer& explorer);
QWidget* findingCard(Explorer& explorer, const Diagnosis& diagnosis, const Match& match);
QWidget* factCard(llvm::ArrayRef<Fact> facts);

} // namespace pgolens
