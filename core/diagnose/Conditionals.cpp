#include "core/diagnose/Conditionals.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>

#include <algorithm>
#include <optional>

namespace pgolens {
namespace {

using llvm::StringRef;

/// A longer condition is taken as a whole, which bounds the recursion.
constexpr std::size_t longestParsedCondition = 1000;

struct Branch {
    /// Without white space; "1" for `#else`.
    std::string condition;
    LeftOutLines lines;
    bool hasCode = false;
    /// Whether a line of its own looks like a call or an assignment.
    bool hasStatement = false;
};

/// From `#if` to `#endif`.
using Chain = std::vector<Branch>;

bool isInName(char letter) {
    return llvm::isAlnum(letter) || letter == '_';
}

/// The line without its comments and the content of its literals.
std::string codeOf(StringRef line, bool& isInComment) {
    std::string code;
    while (!line.empty()) {
        if (isInComment) {
            isInComment = !line.contains("*/");
            line = line.split("*/").second;
        } else if (line.starts_with("//")) {
            break;
        } else if (line.consume_front("/*")) {
            isInComment = true;
        } else if (line.consume_front("\"") && !code.ends_with('\'')) {
            while (!line.empty() && !line.consume_front("\""))
                line = line.substr(line.front() == '\\' ? 2 : 1);
        } else if (!line.empty()) {
            code += line.front();
            line = line.drop_front();
        }
    }
    return code;
}

/// `#ifdef A`, `#if defined A` and `#if defined (A)` all give "defined(A)".
std::string conditionOf(StringRef keyword, StringRef rest) {
    if (keyword == "else")
        return "1";
    if (keyword.ends_with("def"))
        return (keyword.ends_with("ndef") ? "!defined(" : "defined(") + rest.trim().str() + ')';
    std::string condition;
    for (rest = rest.ltrim(); !rest.empty(); rest = rest.ltrim()) {
        const StringRef token = isInName(rest.front()) ? rest.take_while(isInName) : rest.take_front();
        rest = rest.drop_front(token.size());
        const bool isBareOperand = StringRef(condition).ends_with("defined") && isInName(token.front());
        condition += isBareOperand ? '(' + token.str() + ')' : token.str();
    }
    return condition;
}

struct Directives {
    std::vector<Chain> chains;
    /// The macros that the file itself defines or undefines.
    llvm::StringSet<> unsteady;
};

Directives readDirectives(StringRef text) {
    Directives found;
    std::vector<Chain> open;
    bool isInComment = false;
    std::uint32_t number = 0;
    while (!text.empty()) {
        const std::uint32_t start = number + 1;
        std::string whole;
        for (bool continues = true; continues && !text.empty(); ++number) {
            StringRef line;
            std::tie(line, text) = text.split('\n');
            line = line.rtrim();
            continues = line.consume_back("\\");
            whole += codeOf(line, isInComment);
        }
        StringRef code = StringRef(whole).trim();
        const StringRef directive = code;
        if (!code.consume_front("#")) {
            if (!open.empty() && code.contains(';') && code.find_first_of("(=") != StringRef::npos)
                open.back().back().hasStatement = true;
            continue;
        }
        const StringRef keyword = code.ltrim().take_while(isInName);
        const StringRef rest = code.ltrim().drop_front(keyword.size());
        if (keyword == "define" || keyword == "undef")
            found.unsteady.insert(rest.ltrim().take_while(isInName));
        if (keyword.starts_with("if"))
            open.emplace_back();
        else if (open.empty() || !(keyword.starts_with("el") || keyword == "endif"))
            continue;
        else
            open.back().back().lines.last = start - 1;
        if (keyword == "endif") {
            found.chains.push_back(std::move(open.back()));
            open.pop_back();
        } else {
            open.back().push_back({conditionOf(keyword, rest), {number + 1, 0, directive.str()}});
        }
    }
    return found;
}

/// What the branches with code show of the file's conditions.
class Truths {
public:
    explicit Truths(const llvm::StringSet<>& unsteady) : unsteady_(unsteady) {}

    void learn(StringRef condition, bool holds) {
        const Expression expression = parse(condition);
        if (expression.operands.empty() && isSteady(expression.text)) {
            const auto [entry, isNew] = known_.try_emplace(expression.text, holds != expression.isNegated);
            // An included file may define the macro in between.
            if (entry->second != (holds != expression.isNegated))
                entry->second.reset();
        }
        if ((holds != expression.isNegated) == expression.isConjunction)
            for (const StringRef operand : expression.operands)
                learn(operand, expression.isConjunction);
    }

    std::optional<bool> evaluate(StringRef condition) const {
        const Expression expression = parse(condition);
        std::optional<bool> value = expression.isConjunction;
        if (expression.operands.empty())
            value = expression.text == "0" || expression.text == "1" ? std::optional(expression.text == "1")
                                                                     : known_.lookup(expression.text);
        for (const StringRef operand : expression.operands) {
            const std::optional<bool> part = evaluate(operand);
            if (part == !expression.isConjunction)
                return *part != expression.isNegated;
            if (!part)
                value.reset();
        }
        return value ? std::optional(*value != expression.isNegated) : std::nullopt;
    }

private:
    /// A chain of `&&` or of `||`, or without operands anything else.
    struct Expression {
        StringRef text;
        bool isNegated = false;
        bool isConjunction = false;
        llvm::SmallVector<StringRef> operands;
    };

    /// Splits at `separator` outside parentheses.
    static llvm::SmallVector<StringRef> splitAt(StringRef text, StringRef separator) {
        llvm::SmallVector<StringRef> parts;
        int depth = 0;
        std::size_t start = 0;
        for (std::size_t at = 0; at < text.size(); ++at) {
            depth += text[at] == '(' ? 1 : text[at] == ')' ? -1 : 0;
            if (depth == 0 && at >= start && text.substr(at).starts_with(separator)) {
                parts.push_back(text.slice(start, at));
                start = at + separator.size();
            }
        }
        parts.push_back(text.substr(start));
        return parts;
    }

    static Expression parse(StringRef text) {
        if (text.size() > longestParsedCondition || splitAt(text, "?").size() > 1)
            return {text};
        for (const StringRef separator : {"||", "&&"})
            if (llvm::SmallVector<StringRef> operands = splitAt(text, separator); operands.size() > 1)
                return {text, false, separator == "&&", std::move(operands)};
        // Only a single operand goes on: `!A == B` is not the opposite of `A == B`.
        const StringRef group = text.ltrim('!').drop_while(isInName);
        if (!group.empty() &&
            (group.front() != '(' || splitAt(group, ")").front().size() + 1 != group.size()))
            return {text};
        if (text.consume_front("!")) {
            Expression inner = parse(text);
            inner.isNegated = !inner.isNegated;
            return inner;
        }
        return text.starts_with("(") ? parse(text.drop_front().drop_back()) : Expression{text};
    }

    bool isSteady(StringRef text) const {
        for (; !text.empty(); text = text.drop_while(isInName).drop_until(isInName))
            if (unsteady_.contains(text.take_while(isInName)))
                return false;
        return true;
    }

    const llvm::StringSet<>& unsteady_;
    llvm::StringMap<std::optional<bool>> known_;
};

/// Sorted.
std::vector<std::uint32_t> linesWithCode(const Unit& unit, Name file) {
    std::vector<std::uint32_t> lines;
    for (const Function& function : unit.functions)
        for (const Location& location : function.locations)
            if (function[location.scope].file == file)
                lines.push_back(location.line);
    llvm::sort(lines);
    return lines;
}

void addLeftOut(const Chain& chain, const Truths& truths, std::vector<LeftOutLines>& leftOut) {
    bool isTaken = llvm::any_of(chain, std::mem_fn(&Branch::hasCode));
    // If one branch must be in, and each that may be has statements, their lack of code says nothing.
    bool mayBeEmpty = true;
    for (const Branch& branch : chain) {
        const std::optional<bool> holds = truths.evaluate(branch.condition);
        if (holds == false)
            continue;
        mayBeEmpty = !branch.hasStatement || holds != true;
        if (!branch.hasStatement || holds == true)
            break;
    }
    for (const Branch& branch : chain) {
        const std::optional<bool> holds = truths.evaluate(branch.condition);
        LeftOutLines lines = branch.lines;
        lines.isCertain = isTaken || holds == false;
        if (!branch.hasCode && lines.first <= lines.last &&
            (lines.isCertain || (mayBeEmpty && branch.hasStatement)))
            leftOut.push_back(std::move(lines));
        isTaken |= holds == true;
    }
}

} // namespace

std::vector<LeftOutLines> findLeftOutLines(StringRef text, const Unit& unit, Name file) {
    Directives directives = readDirectives(text);
    const std::vector<std::uint32_t> lines = linesWithCode(unit, file);
    if (lines.empty())
        return {};
    Truths truths(directives.unsteady);
    for (Chain& chain : directives.chains) {
        for (Branch& branch : chain) {
            const auto next = llvm::lower_bound(lines, branch.lines.first);
            branch.hasCode = next != lines.end() && *next <= branch.lines.last;
        }
        const auto taken = llvm::find_if(chain, std::mem_fn(&Branch::hasCode));
        if (taken == chain.end())
            continue;
        truths.learn(taken->condition, true);
        for (const Branch& earlier : llvm::make_range(chain.begin(), taken))
            truths.learn(earlier.condition, false);
    }
    std::vector<LeftOutLines> leftOut;
    for (const Chain& chain : directives.chains)
        addLeftOut(chain, truths, leftOut);
    return leftOut;
}

} // namespace pgolens
