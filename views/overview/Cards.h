#pragma once

#include "views/overview/NextCommand.h"
#include "views/overview/Summary.h"

class QWidget;

namespace pgolens {

class Explorer;

// The overview's parts. Each is made anew when the analysis or the theme changes.

/// One tile for each state, with its share of the weight.
QWidget* stateTiles(const Match& match);
QWidget* commandCard(Explorer& explorer, const NextCommand& next);
QWidget* findingCard(Explorer& explorer, const Diagnosis& diagnosis, const Match& match);
QWidget* factList(llvm::ArrayRef<Fact> facts);

} // namespace pgolens
