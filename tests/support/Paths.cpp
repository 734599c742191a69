#include "tests/support/Paths.h"

#include <QDir>

namespace pgolens::test {

QString sourcePath(const QString& relative) {
    return QDir::cleanPath(PGOLENS_SOURCE_DIR "/" + relative);
}

QString buildPath(const QString& relative) {
    return QDir::cleanPath(PGOLENS_BUILD_DIR "/" + relative);
}

QString sharedPath(const QString& relative) {
    return sourcePath("../shared/" + relative);
}

QString corpusPath(const QString& name, const QString& relative) {
    return sharedPath("corpus/built/" + name + "/" + relative);
}

} // namespace pgolens::test
