#pragma once

#include "core/match/Match.h"

#include <QStringList>

#include <initializer_list>

namespace pgolens {

// All of these are safe in any thread.

inline QString toQt(llvm::StringRef text) {
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}
inline QString toQt(Name name) {
    return toQt(name.text());
}

QStringList toQtList(llvm::ArrayRef<std::string> texts);
std::vector<std::string> toStd(const QStringList& texts);

/// The demangled name, folded or in full; "GUID 123" where none is known.
QString displayName(Name name, Guid guid, bool folded);
/// "shapes.cpp:12:5", without the folder; "+3" (the line offset) where the file is unknown.
QString positionText(const Position& position);
/// A weight with its unit: "1.23M samples", "1.50 MiB".
QString weightText(std::uint64_t weight, ProfileKind kind);
/// `part` of `whole`: "76.8%".
QString percentText(std::uint64_t part, std::uint64_t whole);
/// The state's glyph and name.
QString stateText(State state);
/// `text` with a capital first letter and a full stop.
QString sentence(QString text);

/// Plain text as rich text that shows exactly that text.
QString escaped(const QString& plain);
/// A tooltip from plain text: a bold title, then one paragraph for each line that is not empty.
/// Qt takes tooltips for rich text, so nothing from a user's files may reach one any other way.
QString toolTip(const QString& title, std::initializer_list<QString> lines = {});
/// A function's full name, place, weight, state and cause.
QString functionToolTip(const FunctionMatch& function, const Match& match);

} // namespace pgolens
