#pragma once

#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <vector>

namespace pgolens {

/// Hashes of the tokens of one source file, in C, C++ or a language that is spelled like them. White space
/// and comments play no part. Snapshots store the hashes, so they must never change.
class SourceTokens {
public:
    explicit SourceTokens(llvm::StringRef text);

    /// See `Location::statementHash`. Each is 0 where the line has no token.
    std::uint32_t statementAt(std::uint32_t line, std::uint32_t column) const;
    /// See `Location::phraseHash`.
    std::uint32_t phraseAt(std::uint32_t line, std::uint32_t column) const;
    /// See `Scope::textHash`.
    std::uint32_t functionAt(std::uint32_t line) const;

private:
    struct Token {
        std::uint32_t line = 0;
        std::uint32_t column = 0;
        std::uint32_t hash = 0;
        /// An index into `statements_`.
        std::uint32_t statement = 0;
        /// 1 for an opening brace, -1 for a closing one.
        int nesting = 0;
    };
    struct Statement {
        std::uint32_t begin = 0;
        std::uint32_t end = 0;
        std::uint64_t hash = 0;
    };

    const Token* tokenAt(std::uint32_t line, std::uint32_t column) const;

    std::vector<Token> tokens_;
    std::vector<Statement> statements_;
};

} // namespace pgolens
