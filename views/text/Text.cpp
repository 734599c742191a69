#include "views/text/Text.h"

#include "core/support/Demangle.h"
#include "core/support/Format.h"
#include "views/theme/Theme.h"

#include <llvm/Support/Path.h>

#include <QObject>

namespace pgolens {
namespace {

/// Folded names are asked for again on each paint, sort and keystroke in a filter.
QString cachedFoldedName(Name name) {
    struct Shard {
        std::mutex mutex;
        llvm::DenseMap<Name, QString> names;
    };
    // In shards, so that the UI thread never waits for a large table to grow.
    static auto& shards = *new std::array<Shard, 64>;
    Shard& shard = shards[(name.hash() >> 32) % shards.size()];
    {
        const std::lock_guard lock(shard.mutex);
        if (const auto known = shard.names.find(name); known != shard.names.end())
            return known->second;
    }
    const QString folded = toQt(printable(foldedName(name.text())));
    const std::lock_guard lock(shard.mutex);
    return shard.names[name] = folded;
}

/// Template names run to many thousand characters, and a tooltip must fit on the screen.
QString shortened(const QString& text) {
    constexpr qsizetype longest = 700;
    return text.size() <= longest ? text : text.left(longest) + u'…';
}

} // namespace

QStringList toQtList(llvm::ArrayRef<std::string> texts) {
    QStringList result;
    for (const std::string& text : texts)
        result << toQt(text);
    return result;
}

std::vector<std::string> toStd(const QStringList& texts) {
    std::vector<std::string> result;
    for (const QString& text : texts)
        result.push_back(text.toStdString());
    return result;
}

QString displayName(Name name, Guid guid, bool folded) {
    if (name.empty())
        return toQt(labelOf(name, guid));
    return folded ? cachedFoldedName(name) : toQt(printable(demangle(name.text())));
}

QString positionText(const Position& position) {
    QString text;
    if (position.line != 0)
        text = toQt(llvm::sys::path::filename(position.file.text())) + ':' + QString::number(position.line);
    else if (position.lineOffset != 0 || position.column != 0 || position.discriminator != 0)
        // An offset wraps round where the line is above the function's start.
        text = QString::asprintf("%+d", static_cast<std::int32_t>(position.lineOffset));
    if (position.line == 0 && position.discriminator != 0)
        text += '.' + QString::number(position.discriminator);
    if (position.column != 0)
        text += ':' + QString::number(position.column);
    return text;
}

QString weightText(std::uint64_t weight, ProfileKind kind) {
    if (traitsOf(kind).weighsAllocations)
        return toQt(formatBytes(weight));
    return toQt(formatShortCount(weight)) + ' ' + toQt(weightUnit(kind).drop_back(weight == 1 ? 1 : 0));
}

QString percentText(std::uint64_t part, std::uint64_t whole) {
    return toQt(formatPercent(shareOf(part, whole)));
}

QString stateText(State state) {
    return stateGlyph(state) + ' ' + toQt(stateName(state));
}

QString sentence(QString text) {
    if (text.isEmpty())
        return text;
    text[0] = text[0].toUpper();
    return text.endsWith('.') ? text : text + '.';
}

QString escaped(const QString& plain) {
    return plain.toHtmlEscaped().replace('\n', "<br>");
}

QString toolTip(const QString& title, std::initializer_list<QString> lines) {
    QString html;
    if (!title.isEmpty())
        html = "<div><b>" + escaped(shortened(title)) + "</b></div>";
    for (const QString& line : lines)
        if (!line.isEmpty())
            html += (html.isEmpty() ? "<div>" : "<div style='margin-top:3px'>") + escaped(shortened(line)) +
                    "</div>";
    return html.isEmpty() ? html : "<qt>" + html + "</qt>";
}

QString functionToolTip(const FunctionMatch& function, const Match& match) {
    const std::uint64_t total = function.weights.total();
    QString weight = QObject::tr("%1, %2 of the profile")
                         .arg(weightText(total, match.kind), percentText(total, match.weights.total()));
    if (function.weights.lost() != 0)
        weight += QObject::tr("; %1 of it is lost").arg(percentText(function.weights.lost(), total));
    QString state = function.state == State::Unknown ? QString() : stateText(function.state);
    if (!state.isEmpty() && !function.cause.empty())
        state += ": " + toQt(function.cause);
    return toolTip(displayName(function.name, function.guid, false),
                   {positionText(function.position), weight, state});
}

} // namespace pgolens
