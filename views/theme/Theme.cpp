#include "views/theme/Theme.h"

#include "core/diagram/Labels.h"

#include <QApplication>
#include <QFile>
#include <QFontDatabase>
#include <QPalette>
#include <QStyleFactory>
#include <QToolTip>

namespace pgolens {
namespace {

const Theme light = {.isDark = false,
                     .window = QColor(0xf3f5f8),
                     .surface = QColor(paperShade.light),
                     .border = QColor(0xd8dde5),
                     .text = QColor(inkShade.light),
                     .mutedText = QColor(0x5b6575),
                     .accent = QColor(0x0a66c2),
                     .selection = QColor(0xd9e9fb)};
const Theme dark = {.isDark = true,
                    .window = QColor(0x252930),
                    .surface = QColor(paperShade.dark),
                    .border = QColor(0x39404c),
                    .text = QColor(inkShade.dark),
                    .mutedText = QColor(0x9ca6b6),
                    .accent = QColor(0x62aef7),
                    .selection = QColor(0x24405f)};
const Theme* current = &light;

QPalette paletteOf(const Theme& colors) {
    QPalette palette(colors.isDark ? colors.border : colors.surface, colors.window);
    for (const QPalette::ColorRole role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText,
                                           QPalette::ToolTipText, QPalette::HighlightedText}) {
        palette.setColor(role, colors.text);
        palette.setColor(QPalette::Disabled, role, blend(colors.mutedText, colors.window, 0.35));
    }
    palette.setColor(QPalette::Base, colors.surface);
    palette.setColor(QPalette::AlternateBase, colors.window);
    palette.setColor(QPalette::ToolTipBase, colors.surface);
    palette.setColor(QPalette::PlaceholderText, colors.mutedText);
    palette.setColor(QPalette::Highlight, colors.selection);
    palette.setColor(QPalette::Link, colors.accent);
    palette.setColor(QPalette::LinkVisited, colors.accent);
    palette.setColor(QPalette::Mid, colors.border);
    return palette;
}

QString styleSheetOf(const Theme& colors) {
    QFile file(":/pgolens/style.qss");
    file.open(QIODevice::ReadOnly);
    QString sheet = QString::fromUtf8(file.readAll());
    const std::pair<const char*, QColor> variables[] = {
        {"@window", colors.window},
        {"@surface", colors.surface},
        {"@border", colors.border},
        {"@text", colors.text},
        {"@muted", colors.mutedText},
        {"@disabled", paletteOf(colors).color(QPalette::Disabled, QPalette::Text)},
        {"@accent", colors.accent},
        {"@onAccent", textOn(colors.accent)},
        {"@selection", colors.selection},
        {"@hover", blend(colors.window, colors.text, 0.07)},
        {"@handle", blend(colors.border, colors.text, 0.15)},
        {"@warning", colors.tint(colors.state(State::Stale))}};
    for (const auto& [name, color] : variables)
        sheet.replace(name, color.name());
    return sheet;
}

} // namespace

QColor Theme::color(Shade shade) const {
    return {isDark ? shade.dark : shade.light};
}

QColor Theme::state(State state) const {
    return color(stateShade(state));
}

QColor Theme::heat(double level) const {
    return color(heatShade(level));
}

QColor Theme::loss(double share) const {
    return color(lossShade(share));
}

QColor Theme::difference(double change) const {
    return color(changeShade(change));
}

QColor Theme::tint(const QColor& base) const {
    return blend(surface, base, isDark ? 0.28 : 0.18);
}

const Theme& theme() {
    return *current;
}

const Theme& lightTheme() {
    return light;
}

void applyTheme(bool isDark) {
    current = isDark ? &dark : &light;
    const QString sheet = styleSheetOf(theme());
    if (qApp->styleSheet() == sheet)
        return;
    if (qApp->styleSheet().isEmpty())
        QApplication::setStyle(QStyleFactory::create("Fusion"));
    QApplication::setPalette(paletteOf(theme()));
    QToolTip::setPalette(paletteOf(theme()));
    qApp->setStyleSheet(sheet);
}

QString stateGlyph(State state) {
    return QString::fromStdString(stateSymbol(state).str());
}

QColor textOn(const QColor& fill) {
    const auto linear = [](double channel) { return std::pow(channel, 2.2); };
    const double luminance =
        0.2126 * linear(fill.redF()) + 0.7152 * linear(fill.greenF()) + 0.0722 * linear(fill.blueF());
    return luminance > 0.2 ? QColor(0x10141b) : QColor(Qt::white);
}

QColor blend(const QColor& from, const QColor& to, double share) {
    const auto mix = [share](int start, int end) { return qRound(start + (end - start) * share); };
    return {mix(from.red(), to.red()), mix(from.green(), to.green()), mix(from.blue(), to.blue())};
}

QFont codeFont() {
    QFont font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    font.setStyleHint(QFont::Monospace);
    font.setPointSizeF(QApplication::font().pointSizeF());
    return font;
}

} // namespace pgolens
