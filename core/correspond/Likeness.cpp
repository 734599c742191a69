#include "core/correspond/Likeness.h"

#include "core/correspond/Alignment.h"
#include "core/support/Demangle.h"
#include "core/support/Format.h"
#include "core/support/RustNames.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

#include <cmath>

namespace pgolens {
namespace {

/// What the parts of a name add to its likeness. Scopes and arguments change more often than the name itself.
constexpr double weightOfBaseName = 0.45;
constexpr double weightOfScopes = 0.25;
constexpr double weightOfWholeName = 0.3;
/// The most that shared words give a base name, so that it stays below an equal one.
constexpr double likenessOfSameWords = 0.7;
/// How much each kind of evidence says, beside the name's 1. Many functions call the same helpers.
constexpr double weightOfCallers = 0.9;
constexpr double weightOfCallees = 0.5;
/// That of a large body, and the number of tokens at which a body says half as much: small ones look alike.
constexpr double weightOfLargeBody = 2;
constexpr double tokensOfHalfWeight = 30;
/// For want of a body. An edit changes the hash, so a different one says less than an equal one.
constexpr double weightOfEqualHash = 0.8;
constexpr double weightOfOtherHash = 0.5;
/// Of a body's likeness, the part that equal statements can make up for instructions that differ.
constexpr double shareOfStatements = 0.7;
/// Weighs in as evidence against, which keeps a pair with little evidence from a high score.
constexpr double doubt = 0.12;
/// The least score of two symbols that differ only in a suffix that the compiler added.
constexpr double scoreOfSameStem = 0.96;
/// From here up, a likeness is worth a mention, or is called "the same".
constexpr double notableLikeness = 0.3;
constexpr double nearlyEqual = 0.9;

/// Splits at punctuation, at underscores and where a capital follows a small letter.
std::vector<std::uint32_t> wordsOf(llvm::StringRef text) {
    std::vector<std::uint32_t> words;
    while (!(text = text.drop_until(llvm::isAlnum)).empty()) {
        std::size_t length = 1;
        while (length < text.size() && llvm::isAlnum(text[length]) &&
               !(llvm::isUpper(text[length]) && llvm::isLower(text[length - 1])))
            ++length;
        words.push_back(static_cast<std::uint32_t>(llvm::xxh3_64bits(text.take_front(length).lower())));
        text = text.drop_front(length);
    }
    llvm::sort(words);
    return words;
}

llvm::StringRef lastComponent(llvm::StringRef family) {
    const std::size_t separator = family.rfind("::");
    llvm::StringRef base = separator == llvm::StringRef::npos ? family : family.drop_front(separator + 2);
    base.consume_back("<…>");
    return base.split("[abi:").first;
}

} // namespace

Name baseNameOf(Name symbol) {
    return Name(lastComponent(foldedName(splitKey(symbol.text()).symbol)));
}

Traits::Traits(const SourceFunction& node) : hash(node.hash) {
    if (const std::shared_ptr<const Function> host = node.host ? node.host.definition->borrow() : nullptr)
        forEachInstruction(node, *host, /*withInlinees=*/false, [&](const Instruction& instruction) {
            body.insert(body.end(), {instruction.shape, instruction.detail});
            if (const std::uint32_t statement =
                    instruction.location ? (*host)[instruction.location].statementHash : 0)
                statements.push_back(statement);
        });
    llvm::sort(body);
    sortUnique(statements);
    if (node.name.empty())
        return;
    stem = symbol_ = Name(splitKey(node.name.text()).symbol);
    family = Name(foldedName(stem.text()));
    baseName = Name(lastComponent(family.text()));
    if (stem.text().size() <= longestMangledName && isRustSymbol(stem.text()))
        stem = Name(rustPath(stem.text()));
}

const Traits::Words& Traits::words() const {
    if (!words_)
        words_ = {wordsOf(baseName.text()), wordsOf(family.text()), wordsOf(demangle(symbol_.text()))};
    return *words_;
}

Likeness::Likeness(const Traits& before, const Traits& after) {
    if (!before.stem.empty() && !after.stem.empty()) {
        isSameStem = before.stem == after.stem;
        isSameBaseName = before.baseName == after.baseName;
        const Traits::Words& old = before.words();
        const Traits::Words& now = after.words();
        const double base = isSameBaseName ? 1 : likenessOfSameWords * overlapOf(old.ofBase, now.ofBase);
        name = weightOfBaseName * base + weightOfScopes * overlapOf(old.ofFamily, now.ofFamily) +
               weightOfWholeName * overlapOf(old.ofAll, now.ofAll);
    }
    if (!before.body.empty() && !after.body.empty()) {
        body = overlapOf(before.body, after.body);
        if (!before.statements.empty() && !after.statements.empty())
            body = std::max(
                *body, std::lerp(*body, overlapOf(before.statements, after.statements), shareOfStatements));
        const auto size = static_cast<double>(std::max(before.body.size(), after.body.size()));
        bodyWeight = weightOfLargeBody * size / (size + tokensOfHalfWeight);
    } else if (before.hash != 0 && after.hash != 0) {
        body = before.hash == after.hash ? 1 : 0;
        bodyWeight = before.hash == after.hash ? weightOfEqualHash : weightOfOtherHash;
    }
}

double Likeness::score() const {
    double sum = 0;
    double weights = doubt;
    for (const auto& [figure, weight] :
         {std::pair(name, 1.0), {body, bodyWeight}, {callers, weightOfCallers}, {callees, weightOfCallees}}) {
        sum += figure ? *figure * weight : 0;
        weights += figure ? weight : 0;
    }
    return isSameStem ? std::lerp(scoreOfSameStem, 1.0, sum / weights) : sum / weights;
}

std::string Likeness::describe() const {
    std::vector<std::string> reasons;
    if (isSameStem)
        reasons.emplace_back("the same symbol but for its suffix");
    else if (isSameBaseName)
        reasons.emplace_back("the same name but for its namespace, class or arguments");
    else if (name > notableLikeness)
        reasons.emplace_back("a similar name");
    if (body > notableLikeness)
        reasons.push_back(*body == 1 ? "the same body" : "a body that is " + formatPercent(*body) + " alike");
    if (callers > 0)
        reasons.emplace_back(*callers > nearlyEqual ? "the same callers" : "some of the same callers");
    if (callees > notableLikeness)
        reasons.emplace_back(*callees > nearlyEqual ? "the same callees" : "some of the same callees");
    return reasons.empty() ? "nothing in common" : llvm::join(reasons, ", ");
}

} // namespace pgolens
