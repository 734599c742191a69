#pragma once

#include <QRegularExpression>
#include <QSet>

namespace pgolens::test {

/// Makes clang list the MemProf contexts that it matches.
inline const QStringList printsMemProfMatches = {"-mllvm", "-memprof-print-match-info"};

/// The ids in such a list.
inline QSet<QString> contextIdsIn(const QString& messages) {
    QSet<QString> ids;
    for (const QRegularExpressionMatch& found :
         QRegularExpression(R"(context with id (\d+))").globalMatch(messages))
        ids.insert(found.captured(1));
    return ids;
}

} // namespace pgolens::test
