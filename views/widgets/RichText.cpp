#include "views/widgets/RichText.h"

#include "views/text/Text.h"
#include "views/theme/Theme.h"
#include "views/widgets/NamePainter.h"

#include <QTextBrowser>

namespace pgolens::rich {
namespace {

QString colored(const QColor& color, const QString& text) {
    return "<span style='color:" + color.name() + "'>" + escaped(text) + "</span>";
}

} // namespace

QString bold(const QString& text) {
    return "<b>" + escaped(text) + "</b>";
}

QString muted(const QString& text) {
    return colored(theme().mutedText, text);
}

QString functionName(const QString& name) {
    constexpr qsizetype longest = 1000;
    const auto [scope, own] = splitName(name);
    return muted(scope.size() > longest ? u'…' + scope.right(longest) : scope) +
           bold(own.size() > longest ? own.left(longest) + u'…' : own);
}

QString link(const QString& target, const QString& text) {
    return "<a style='text-decoration:none' href=\"" + escaped(target) + "\">" +
           colored(theme().accent, text) + "</a>";
}

QString state(State state) {
    return colored(theme().state(state), stateGlyph(state)) + "&nbsp;" + bold(toQt(stateName(state)));
}

QString block(const QString& html, int spaceAbove) {
    if (html.isEmpty())
        return {};
    return "<div style='margin-top:" + QString::number(spaceAbove) + "px'>" + html + "</div>";
}

QTextBrowser* browser(const QString& name) {
    auto* result = new QTextBrowser;
    result->setObjectName(name);
    result->setAccessibleName(name);
    result->setOpenLinks(false);
    result->document()->setDocumentMargin(10);
    return result;
}

} // namespace pgolens::rich
