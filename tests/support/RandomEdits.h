#pragma once

#include "core/program/Function.h"

#include <QMap>
#include <QRandomGenerator>
#include <QStringList>

#include <set>
#include <vector>

namespace pgolens::test {

/// One line of C, with the statements that it governs. `id` stays with it through edits, unless they change
/// its text. A function is one too, whose text is its name.
struct Statement {
    int id = 0;
    QString text;
    std::vector<Statement> body;
};

/// Writes random C programs, and edits them as programmers do.
class Author {
public:
    enum class Style : std::uint8_t {
        /// A small vocabulary, so that much of the code looks alike. It is not meant to run.
        Repetitive,
        /// No two statements are equal. It runs, and each branch goes both ways at a rate of its own.
        Runnable,
    };

    Author(quint32 seed, Style style, int functions);

    /// Inserts, removes, swaps, wraps and retunes statements, moves them into new helpers and into other
    /// functions, writes callees out in their callers, and renames some functions.
    void edit();

    const std::vector<Statement>& functions() const { return functions_; }
    /// From the names in `functions` to today's.
    const QMap<QString, QString>& renames() const { return renames_; }
    /// Functions with a higher id were added by an edit.
    int lastOriginalId() const { return functions_[names_.size() - 1].id; }
    Style style() const { return style_; }

private:
    int pick(int count) { return random_.bounded(count); }
    QString freshName();
    QString value();
    QString condition();
    /// It calls only the first `callable` functions, so nothing is recursive.
    Statement statement(int depth, int callable);
    std::vector<Statement>& someListIn(Statement& function);
    void editList(std::vector<Statement>& list, int callable);
    void moveCode(std::size_t function);

    QRandomGenerator random_;
    Style style_;
    int lastId_ = 0;
    std::vector<Statement> functions_;
    QStringList names_;
    QMap<QString, QString> renames_;
};

/// A program as text, which knows the statement of each line. Pairing never looks at line numbers.
struct Listing {
    explicit Listing(const Author& author);

    /// 0 for none.
    int idAt(const Function& function, LocationId location) const;
    int idOf(const Function& function) const { return ids[function.scopes.front().line]; }
    std::set<int> idsIn(const Function& function, const Block& block) const;

    QString text;
    std::vector<int> ids = {0};

private:
    void add(int id, const QString& line);
    void print(const Statement& statement, int depth);
};

} // namespace pgolens::test
