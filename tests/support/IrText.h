#pragma once

#include <QHash>
#include <QStringList>

namespace pgolens::test {

/// A module as text, for questions about its metadata. Nodes come written out, so their numbers do not
/// matter.
class IrText {
public:
    explicit IrText(const QString& text);

    /// From "define" to the closing brace; empty if there is no such definition.
    QString function(const QString& name) const;
    /// The function's attribute group.
    QStringList attributes(const QString& name) const;
    /// The `!prof` nodes of a function and its instructions, in order and without types and quotes,
    /// as in "branch_weights 3 1".
    QStringList profiles(const QString& name) const;
    /// Each line that has profile metadata or a MemProf hint, with that written out, and `llvm.stats`.
    QStringList annotations() const;

private:
    QString expand(const QString& text) const;
    QString groupIn(const QString& line) const;

    QStringList lines_;
    /// By "!12" or "#3".
    QHash<QString, QString> definitions_;
};

} // namespace pgolens::test
