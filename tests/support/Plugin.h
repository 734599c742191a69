#pragma once

#include "tests/support/Code.h"
#include "tests/support/Paths.h"

namespace pgolens::test {

QString pluginPath();
QString pluginFlag();

/// A line for each unit and each function, with a digest of all its facts but those that the manual says the
/// plugin lacks: the macros of files, and the digest of a first layer.
QStringList comparableFacts(const Program& program);

bool isSanitized();

} // namespace pgolens::test

#define SKIP_IF_SANITIZED()                                                                                  \
    do {                                                                                                     \
        if (pgolens::test::isSanitized())                                                                    \
            QSKIP("a compiler cannot load a plugin that is built with sanitizers");                          \
    } while (false)
