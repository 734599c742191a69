#include "core/extract/SourceTokens.h"

#include "core/extract/StableHash.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <utility>

namespace pgolens {
namespace {

/// The tokens on each side of a location that make its phrase: enough for `size > limit`, and few enough to
/// outlast an edit elsewhere in the statement.
constexpr std::uint32_t phraseRadius = 3;
/// A function's text is hashed up to this many tokens, since many functions may start on one line.
constexpr std::size_t mostTokensOfFunction = 100'000;

bool isWordCharacter(char character) {
    return llvm::isAlnum(character) || character == '_' || !llvm::isASCII(character);
}

/// The length of the white space or the comment that starts `text`; 0 if it starts with a token.
std::size_t lengthOfGap(llvm::StringRef text) {
    if (text.starts_with("//"))
        return std::min(text.find('\n'), text.size());
    if (text.starts_with("/*"))
        return std::min(text.find("*/", 2), text.size() - 2) + 2;
    return llvm::isSpace(text.front()) || text.front() == '\\' ? 1 : 0;
}

std::size_t lengthOfToken(llvm::StringRef text) {
    if (isWordCharacter(text.front()))
        return text.take_while(isWordCharacter).size();
    if (text.starts_with("::") || text.starts_with("->"))
        return 2;
    // A lone quote, as in a digit separator or a Rust lifetime, is punctuation.
    if (text.starts_with("'") && !text.starts_with("'\\"))
        return text.substr(2).starts_with("'") ? 3 : 1;
    if (text.front() != '"' && text.front() != '\'')
        return 1;
    std::size_t end = 1;
    while (end < text.size() && text[end] != text.front() && text[end] != '\n')
        end += text[end] == '\\' ? 2 : 1;
    return std::min(end + 1, text.size());
}

/// Cuts tokens into statements. The head of an `if` or a loop, a label and a brace are each one of their own,
/// so that an edit to one leaves the others as they were.
class StatementCutter {
public:
    /// Whether `token` starts a statement.
    bool starts(llvm::StringRef token) {
        const bool isBrace = token == "{" || token == "}";
        const bool isFirst = hasEnded_ || isBrace;
        if (isFirst) {
            first_ = token;
            parentheses_ = 0;
        }
        parentheses_ += token == "(" ? 1 : token == ")" ? -1 : 0;
        const bool endsHead =
            token == ")" && parentheses_ == 0 && llvm::is_contained({"if", "for", "while", "switch"}, first_);
        const bool endsLabel = token == ":" && (first_ == "case" || first_ == "default" || followsFirst_);
        hasEnded_ = isBrace || endsHead || endsLabel || token == "else" || token == "do" ||
                    (token == ";" && parentheses_ <= 0);
        followsFirst_ = isFirst;
        return isFirst;
    }

    void end() { hasEnded_ = true; }

private:
    llvm::StringRef first_;
    int parentheses_ = 0;
    bool hasEnded_ = true;
    bool followsFirst_ = false;
};

/// 0 stands for "unknown".
std::uint32_t known(const StableHash& hash) {
    return std::max<std::uint32_t>(hash.value(), 1);
}

} // namespace

SourceTokens::SourceTokens(llvm::StringRef text) {
    StatementCutter cutter;
    std::uint32_t line = 1;
    const char* lineStart = text.data();
    bool isInDirective = false;
    text.consume_front("\xef\xbb\xbf");
    while (!text.empty()) {
        const std::size_t gap = lengthOfGap(text);
        const llvm::StringRef piece = text.take_front(gap > 0 ? gap : lengthOfToken(text));
        text = text.drop_front(piece.size());
        if (piece == "#" && (tokens_.empty() || tokens_.back().line != line)) {
            isInDirective = true;
            cutter.end();
        }
        if (gap == 0) {
            const auto index = static_cast<std::uint32_t>(tokens_.size());
            if (cutter.starts(piece))
                statements_.push_back({index, index});
            tokens_.push_back({line, static_cast<std::uint32_t>(piece.data() - lineStart + 1),
                               StableHash().add(piece).value(),
                               static_cast<std::uint32_t>(statements_.size() - 1),
                               int{piece == "{"} - int{piece == "}"}});
            Statement& statement = statements_.back();
            statement.hash = StableHash().add(statement.hash).add(tokens_.back().hash).value();
            ++statement.end;
        }
        if (const std::size_t lastBreak = piece.rfind('\n'); lastBreak != llvm::StringRef::npos) {
            line += piece.count('\n');
            lineStart = piece.data() + lastBreak + 1;
            if (std::exchange(isInDirective, false))
                cutter.end();
        }
    }
}

/// The token that holds the column, else the line's first.
const SourceTokens::Token* SourceTokens::tokenAt(std::uint32_t line, std::uint32_t column) const {
    const auto inLine = std::ranges::equal_range(tokens_, line, {}, &Token::line);
    if (inLine.empty())
        return nullptr;
    const auto next = std::ranges::upper_bound(inLine, column, {}, &Token::column);
    return &*(next == inLine.begin() ? next : next - 1);
}

std::uint32_t SourceTokens::statementAt(std::uint32_t line, std::uint32_t column) const {
    const Token* token = tokenAt(line, column);
    if (!token)
        return 0;
    const Statement& statement = statements_[token->statement];
    return known(StableHash().add(statement.hash).add(token - tokens_.data() - statement.begin));
}

std::uint32_t SourceTokens::phraseAt(std::uint32_t line, std::uint32_t column) const {
    const Token* token = tokenAt(line, column);
    if (!token)
        return 0;
    const Statement& statement = statements_[token->statement];
    const auto index = static_cast<std::uint32_t>(token - tokens_.data());
    StableHash hash;
    hash.add(token->hash);
    for (std::uint32_t each = index - std::min(index - statement.begin, phraseRadius);
         each < std::min(statement.end, index + phraseRadius + 1); ++each)
        hash.add(tokens_[each].hash);
    return known(hash);
}

std::uint32_t SourceTokens::functionAt(std::uint32_t line) const {
    const Token* first = tokenAt(line, 0);
    if (!first)
        return 0;
    StableHash hash;
    int depth = 0;
    for (const Token& token :
         llvm::ArrayRef(tokens_).drop_front(first - tokens_.data()).take_front(mostTokensOfFunction)) {
        hash.add(token.hash);
        depth += token.nesting;
        if (token.nesting < 0 && depth <= 0)
            break;
    }
    return known(hash);
}

} // namespace pgolens
