#pragma once

#include <QFileInfo>
#include <QString>

namespace pgolens::test {

/// A file of the source tree.
QString sourcePath(const QString& relative);
/// A file of the build tree, as in "bin/pgolens".
QString buildPath(const QString& relative);
/// A file of the optional test data in the folder "shared" beside the source tree.
QString sharedPath(const QString& relative);
/// A file of a corpus case, as in ("boost", "old/instr.profdata").
QString corpusPath(const QString& name, const QString& relative);

} // namespace pgolens::test

#define SKIP_WITHOUT_SHARED_DATA()                                                                           \
    do {                                                                                                     \
        if (!QFileInfo::exists(pgolens::test::sharedPath("corpus")))                                         \
            QSKIP("the folder ../shared, with the corpus and LLVM's test inputs, is absent");                \
    } while (false)
