#include "tests/support/RandomEdits.h"

#include <algorithm>
#include <iterator>

namespace pgolens::test {
namespace {

bool calls(const Statement& statement) {
    return statement.text.endsWith("();") || std::ranges::any_of(statement.body, calls);
}

} // namespace

Author::Author(quint32 seed, Style style, int functions) : random_(seed), style_(style) {
    for (int index = 0; index < functions; ++index) {
        Statement function = {++lastId_, freshName()};
        for (int count = 3 + pick(8); count > 0; --count)
            function.body.push_back(statement(0, index));
        names_.append(function.text);
        functions_.push_back(std::move(function));
    }
}

QString Author::freshName() {
    const QStringList words = {"read", "scan", "emit", "fold", "node", "list", "item", "text"};
    return QString("%1_%2_%3x").arg(words[pick(8)], words[pick(8)]).arg(++lastId_);
}

QString Author::value() {
    return style_ == Style::Runnable ? QString("roll(%1)").arg(++lastId_) : QString("data[%1]").arg(pick(4));
}

QString Author::condition() {
    if (style_ == Style::Runnable)
        return QString("%1 %2 %3").arg(value(), QStringList{"<", ">"}[pick(2)]).arg(10 + pick(80));
    return QString("%1 %2 %3").arg(value(), QStringList{"<", "==", "&"}[pick(3)]).arg(1 + pick(4));
}

Statement Author::statement(int depth, int callable) {
    const bool runs = style_ == Style::Runnable;
    const int kind = pick(depth < 3 ? 9 : 5);
    if (kind < 2)
        return {++lastId_, QString("data[%1] = %2 + %3;").arg(pick(4)).arg(value()).arg(pick(4))};
    // Calls of calls in loops would run for too long.
    const int callee = callable == 0 ? -1 : pick(callable);
    if (kind == 4 && callee >= 0 && !(runs && calls(functions_[callee])))
        return {++lastId_, names_[callee] + "();"};
    if (kind <= 4)
        return {++lastId_, QString("outside%1(%2);").arg(pick(4)).arg(value())};
    const QString head = kind < 8 ? QString("if (%1)").arg(condition())
                         : runs   ? QString("while (%1 < %2)").arg(value()).arg(30 + pick(50))
                                  : QString("while (%1)").arg(condition());
    Statement result = {++lastId_, head};
    for (int count = 1 + pick(3); count > 0; --count)
        result.body.push_back(statement(depth + 1, callable));
    return result;
}

std::vector<Statement>& Author::someListIn(Statement& function) {
    Statement& inner = function.body[pick(static_cast<int>(function.body.size()))];
    return !inner.body.empty() && pick(2) == 0 ? someListIn(inner) : function.body;
}

void Author::editList(std::vector<Statement>& list, int callable) {
    const auto at = list.begin() + pick(static_cast<int>(list.size()));
    const int kind = pick(7);
    if (kind == 0 && list.size() > 1)
        list.erase(at);
    else if (kind == 1)
        std::swap(*at, list[pick(static_cast<int>(list.size()))]);
    else if (kind == 2)
        *at = {++lastId_, "if (" + condition() + ")", {*at}};
    else if (kind == 3 && at->text.startsWith("if"))
        *at = {style_ == Style::Runnable ? ++lastId_ : at->id, "if (" + condition() + ")", at->body};
    else if (kind == 4 && style_ == Style::Runnable)
        list.insert(at, {++lastId_, QString("if (%1 > 97) return;").arg(value())});
    else
        list.insert(at, statement(1, callable));
}

void Author::moveCode(std::size_t function) {
    std::vector<Statement>& list = someListIn(functions_[function]);
    const auto first = list.begin() + pick(static_cast<int>(list.size()));
    const auto last = first + 1 + pick(static_cast<int>(list.end() - first));
    std::vector<Statement> moved(first, last);
    const auto callee = std::ranges::find(functions_, first->text.chopped(3), &Statement::text);
    if (callee != functions_.end() && !calls(*callee)) {
        // Its one copy is now in the caller.
        std::vector<Statement> body = std::exchange(callee->body, {statement(3, 0)});
        list.insert(list.erase(first), body.begin(), body.end());
    } else if (pick(3) == 0 && first->body.size() > 1 && !calls(*first) && list.size() > 1) {
        list.erase(first);
        std::vector<Statement>& other = functions_[pick(static_cast<int>(names_.size()))].body;
        other.insert(other.begin() + pick(static_cast<int>(other.size())), moved.front());
    } else {
        Statement helper = {++lastId_, freshName(), std::move(moved)};
        list.insert(list.erase(first, last), {++lastId_, helper.text + "();"});
        functions_.push_back(std::move(helper));
    }
}

void Author::edit() {
    for (int index = 0; index < names_.size(); ++index) {
        for (int count = pick(4); count > 0; --count)
            editList(someListIn(functions_[index]), index);
        if (pick(3) == 0)
            moveCode(index);
        if (pick(5) == 0)
            renames_[names_[index]] = freshName();
    }
}

Listing::Listing(const Author& author) {
    const bool runs = author.style() == Author::Style::Runnable;
    add(0, "#define APART __attribute__((noinline))");
    if (runs) {
        add(0, "volatile int data[4]; static unsigned state;");
        add(0, "APART int roll(int salt) { state = state * 1664525u + 1013904223u; data[0] = salt; return "
               "(state >> 16) % 100; }");
        for (int index = 0; index < 4; ++index)
            add(0, QString("APART void outside%1(int x) { data[%1] = x; }").arg(index));
    } else {
        add(0,
            "extern volatile int data[4]; void outside0(int), outside1(int), outside2(int), outside3(int);");
    }
    for (const Statement& function : author.functions())
        add(0, "APART void " + function.text + "(void);");
    for (const Statement& function : author.functions())
        print({function.id, "void " + function.text + "(void)", function.body}, 0);
    if (runs) {
        add(0, "int main(void) { for (int i = 0; i < 3000; ++i) {");
        // Helpers are called only from where their code was.
        for (const Statement& function : author.functions())
            if (function.id <= author.lastOriginalId())
                add(0, function.text + "();");
        add(0, "} }");
    }
    for (const auto [from, to] : author.renames().asKeyValueRange())
        text.replace(from, to);
}

int Listing::idAt(const Function& function, LocationId location) const {
    return location ? ids[function[location].line] : 0;
}

std::set<int> Listing::idsIn(const Function& function, const Block& block) const {
    std::set<int> found;
    for (const Instruction& instruction : function.instructionsOf(block))
        found.insert(idAt(function, instruction.location));
    found.erase(0);
    return found;
}

void Listing::add(int id, const QString& line) {
    ids.push_back(id);
    text += line + '\n';
}

void Listing::print(const Statement& statement, int depth) {
    const QString indent(2 * depth, ' ');
    add(statement.id, indent + statement.text + (statement.body.empty() ? "" : " {"));
    for (const Statement& inner : statement.body)
        print(inner, depth + 1);
    if (!statement.body.empty())
        add(statement.id, indent + "}");
}

} // namespace pgolens::test
