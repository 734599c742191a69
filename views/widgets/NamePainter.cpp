#include "views/widgets/NamePainter.h"

#include "views/theme/Theme.h"

#include <QPainter>
#include <QRegularExpression>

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
    const auto fits = [&](const QString& text) {
        return text.size() < mostShaped && metrics.horizontalAdvance(text) <= room;
    };
    if (fits(scope))
        return {scope, shownOwn};
    qsizetype innermost = 0;
    for (const qsizetype start : scopeEnds(name)) {
        if (start == scope.size())
            break;
        innermost = start;
        if (const QString rest = u'…' + scope.sliced(start); fits(rest))
            return {rest, shownOwn};
    }
    // Not even the class fits whole. Its start is worth showing if that is more than a few letters.
    constexpr qsizetype fewLetters = 5;
    const QString start =
        metrics.elidedText(scope.sliced(innermost).chopped(2).section(u'<', 0, 0).left(mostShaped) + u'…',
                           Qt::ElideRight, room - metrics.horizontalAdvance("::"));
    return {start.size() > fewLetters ? start + "::" : u"…"_qs, shownOwn};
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

QString shortenLabel(const QFontMetrics& metrics, const QString& label, int width) {
    static const QRegularExpression position(R"(^(.+?)(:\d+)(:\d+)?$)");
    const QRegularExpressionMatch parts = position.match(label);
    if (metrics.horizontalAdvance(label) <= width || !parts.hasMatch())
        return metrics.elidedText(label, Qt::ElideMiddle, width);
    const QString line = parts.captured(2);
    return metrics.elidedText(parts.captured(1), Qt::ElideRight, width - metrics.horizontalAdvance(line)) +
           line;
}

} // namespace pgolens
