#include "views/heatmap/Syntax.h"

#include "views/theme/Theme.h"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <QRegularExpression>

namespace pgolens {
namespace {

/// The groups of the patterns below.
enum Token : std::uint8_t { Comment = 1, Literal, Keyword };

const QRegularExpression& patternOf(Language language) {
    static const QRegularExpression c(
        R"((//.*|/\*.*?(?:\*/|$))|("(?:[^"\\]|\\.)*+"|\b\d[\w.']*|'(?:[^'\\]|\\.)*+')|(^\s*#\s*\w+|\b(?:)"
        "auto|bool|break|case|catch|char|class|const|constexpr|continue|default|delete|do|double|else|enum|"
        "explicit|"
        "extern|false|float|for|goto|if|inline|int|long|namespace|new|noexcept|nullptr|operator|override|"
        "private|"
        "protected|public|return|short|signed|sizeof|static|struct|switch|template|this|throw|true|try|"
        "typedef|"
        R"(typename|union|unsigned|using|virtual|void|while)\b))");
    // A quote opens a character only if one closes it at once; else it is a lifetime's.
    static const QRegularExpression rust(
        R"re((//.*|/\*.*?(?:\*/|$))|(\bb?r#+".*?"#+|\bb?r"[^"]*"|"(?:[^"\\]|\\.)*+"|\b\d\w*(?:\.\d\w*)?|)re"
        R"('(?:[^'\\]|\\.[^']*)')|(#!?\[\w+\]?|\b\w+!(?!=)|'\w+|\b(?:)"
        "as|async|await|break|const|continue|crate|dyn|else|enum|extern|false|fn|for|if|impl|in|let|loop|"
        "match|"
        "mod|move|mut|pub|ref|return|self|Self|static|struct|super|trait|true|type|unsafe|use|where|while|"
        R"(bool|char|str|[iu](?:8|16|32|64|128|size)|f32|f64)\b))");
    static const QRegularExpression ir(
        R"((;.*)|(@"[^"]*"|@[\w.$-]+)|((?<== )[a-z_]+|^ {0,2}[a-z_]+\b(?![:.\w])))");
    switch (language) {
    case Language::C:
        return c;
    case Language::Rust:
        return rust;
    case Language::Ir:
        break;
    }
    return ir;
}

/// Calls `found` with each token's kind, start and end.
void scan(const QString& line, Language language, bool startsInComment,
          llvm::function_ref<void(Token, qsizetype, qsizetype)> found) {
    qsizetype start = 0;
    if (startsInComment) {
        const qsizetype close = line.indexOf("*/");
        start = close < 0 ? line.size() : close + 2;
        found(Comment, 0, start);
    }
    for (const QRegularExpressionMatch& match : patternOf(language).globalMatch(line, start))
        found(Token(match.lastCapturedIndex()), match.capturedStart(), match.capturedEnd());
}

} // namespace

Language languageOf(const QString& file) {
    return file.endsWith(".rs") ? Language::Rust : Language::C;
}

QList<QTextLayout::FormatRange> highlight(const QString& line, Language language, bool startsInComment) {
    QList<QTextLayout::FormatRange> ranges;
    scan(line, language, startsInComment, [&](Token token, qsizetype start, qsizetype end) {
        QTextCharFormat format;
        format.setForeground(token == Comment   ? theme().mutedText
                             : token == Literal ? theme().color({0x0b6b57, 0x7fd6bb})
                                                : theme().color({0x5a3ba8, 0xbda9f5}));
        ranges.push_back({int(start), int(end - start), format});
    });
    return ranges;
}

bool endsInComment(const QString& line, Language language, bool startsInComment) {
    if (!line.contains(startsInComment ? u"*/" : u"/*"))
        return startsInComment;
    bool isOpen = false;
    scan(line, language, startsInComment, [&](Token token, qsizetype start, qsizetype end) {
        const QStringView text = QStringView(line).sliced(start, end - start);
        isOpen = token == Comment && text.startsWith(u"/*") && !text.endsWith(u"*/");
    });
    return isOpen;
}

} // namespace pgolens
