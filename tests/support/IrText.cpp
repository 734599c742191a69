#include "tests/support/IrText.h"

#include <QRegularExpression>

namespace pgolens::test {

IrText::IrText(const QString& text) : lines_(text.split('\n')) {
    static const QRegularExpression definition(R"(^(?:attributes )?([!#]\d+) = (.*)$)");
    for (const QString& line : lines_)
        if (const QRegularExpressionMatch match = definition.match(line); match.hasMatch())
            definitions_[match.captured(1)] = match.captured(2);
}

QString IrText::function(const QString& name) const {
    const auto start = std::ranges::find_if(lines_, [&name](const QString& line) {
        return line.startsWith("define") && line.contains("@" + name + "(");
    });
    return QStringList(start, std::find(start, lines_.end(), "}")).join('\n');
}

QStringList IrText::attributes(const QString& name) const {
    return groupIn(function(name).section('\n', 0, 0)).split(' ');
}

QStringList IrText::profiles(const QString& name) const {
    static const QRegularExpression attachment(R"(!prof (!\d+))");
    static const QRegularExpression noise(R"([!{}",]|i\d+ )");
    QStringList nodes;
    for (const QRegularExpressionMatch& match : attachment.globalMatch(function(name)))
        nodes += expand(match.captured(1)).remove(noise);
    return nodes;
}

QStringList IrText::annotations() const {
    static const QRegularExpression attachment(
        R"(!(prof|memprof|callsite|irr_loop) !\d+|^!llvm\.stats = .*)");
    static const QRegularExpression hint(R"("memprof"="\w+"|\bcold\b|\binlinehint\b)");
    static const QRegularExpression numbering(R"(, !.*| [!#]\w.*|%[\w.]+)");
    QStringList found;
    for (const QString& line : lines_) {
        QStringList notes;
        for (const QRegularExpressionMatch& match : attachment.globalMatch(line))
            notes += expand(match.captured());
        for (const QRegularExpressionMatch& match : hint.globalMatch(groupIn(line)))
            notes += match.captured();
        if (!notes.empty() && !line.startsWith("attributes") && !line.startsWith("declare"))
            found += QString(line).remove(numbering).trimmed() + " ; " + notes.join(' ');
    }
    return found;
}

QString IrText::expand(const QString& text) const {
    static const QRegularExpression reference(R"(!\d+)");
    const QRegularExpressionMatch match = reference.match(text);
    if (!match.hasMatch())
        return text;
    return text.left(match.capturedStart()) + expand(definitions_[match.captured()]) +
           expand(text.mid(match.capturedEnd()));
}

QString IrText::groupIn(const QString& line) const {
    static const QRegularExpression reference(R"(#\d+)");
    return definitions_[reference.match(line).captured()];
}

} // namespace pgolens::test
