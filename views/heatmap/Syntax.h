#pragma once

#include <QTextLayout>

namespace pgolens {

enum class Language : std::uint8_t { C, Rust, Ir };

/// That of a source file, by its name. C stands for its relatives too.
Language languageOf(const QString& file);

/// The colours of one line's comments, literals and keywords, in the theme in force.
QList<QTextLayout::FormatRange> highlight(const QString& line, Language language, bool startsInComment);

/// Whether a block comment is open at the end of a line of source. Safe in any thread.
bool endsInComment(const QString& line, Language language, bool startsInComment);

} // namespace pgolens
