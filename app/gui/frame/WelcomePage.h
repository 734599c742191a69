#pragma once

#include <QScrollArea>

namespace pgolens {

class Explorer;
class Opener;

/// The empty window: how to get the inputs, and the ways to open them.
class WelcomePage : public QScrollArea {
public:
    WelcomePage(Explorer& explorer, Opener& opener);
};

} // namespace pgolens
