#include "views/widgets/NamePainter.h"

#include "views/shell/Theme.h"

#include <QPainter>

namespace pgolens {
namespace {

/// Names run to many thousand characters, and shaping them all would cost more than the rest of a table.
constexpr qsizetype mostShaped = 250;

/// Where each scope of a name ends, just after its "::".
std::vector<qsizetype> scopeEnds(QStringView name) {
    std::vector<qsizetype> ends;
    int depth = 0;
    for (qsizetype index = 0; index + 2 < name.size(); ++index) {
        const QChar letter = name[index];
        if (letter == u'<' || letter == u'(' || letter == u'[') {
            ++depth;
        } else if (letter == u'>' || letter == u')' || letter == u']') {
            --depth;
        } else if (depth == 0 && name.sliced(index).startsWith(u"::")) {
            ends.push_back(++index + 1);
            // What follows may be a bracket that opens nothing, or a type with scopes of its own.
            if (name.sliced(ends.back()).startsWith(u"operator"))
                break;
        }
    }
    return ends;
}

} // namespace

SplitName splitName(const QString& name) {
    const std::vector<qsizetype> ends = scopeEnds(name);
    const qsizetype length = ends.empty() ? 0 : ends.back();
    return {name.first(length), name.sliced(length)};
}

SplitName fitName(const QString& name, const QFontMetrics& metrics, int width) {
    const auto [scope, own] = splitName(name);
    const QString shownOwn = own.left(mostShaped);
    const int room = width - metrics.horizontalAdvance(shownOwn);
    if (room < metrics.horizontalAdvance(u'…'))
        return {{}, metrics.elidedText(shownOwn, Qt::ElideRight, width)};
    const QString end = metrics.elidedText(scope.right(mostShaped), Qt::ElideLeft, room);
    if (end == scope)
        return {scope, shownOwn};
    // Whole scopes read better than the end of one, unless not even the last fits.
    for (const qsizetype start : scopeEnds(name))
        if (start > scope.size() - end.size() && start < scope.size())
            return {u'…' + scope.sliced(start), shownOwn};
    return {end, shownOwn};
}

void paintName(QPainter& painter, const QRect& area, const QString& name) {
    constexpr int flags = Qt::AlignVCenter | Qt::TextSingleLine;
    const QFontMetrics metrics = painter.fontMetrics();
    const auto [scope, own] = fitName(name, metrics, area.width());
    painter.setPen(theme().mutedText);
    painter.drawText(area, flags, scope);
    painter.setPen(theme().text);
    painter.drawText(area.adjusted(metrics.horizontalAdvance(scope), 0, 2, 0), flags, own);
}

} // namespace pgolens
