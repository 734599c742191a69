#include "core/correspond/Likeness.h"

#include "core/correspond/Alignment.h"
#include "core/support/Demangle.h"
#include "core/support/Format.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

namespace pgolens {
namespace {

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

Traits::Traits(const Outline& outline) : body(bodyTokens(outline)), hash(outline.hash) {
    if (outline.name.empty())
        return;
    stem = Name(splitKey(outline.name.text()).symbol);
    family = Name(foldedName(stem.text()));
    baseName = Name(lastComponent(family.text()));
    baseWords = wordsOf(baseName.text());
    familyWords = wordsOf(family.text());
    words = wordsOf(demangle(stem.text()));
}

Likeness::Likeness(const Traits& before, const Traits& after) {
    if (!before.stem.empty() && !after.stem.empty()) {
        isSameStem = before.stem == after.stem;
        isSameBaseName = before.baseName == after.baseName;
        const double base = isSameBaseName ? 1 : 0.7 * overlapOf(before.baseWords, after.baseWords);
        name = 0.45 * base + 0.25 * overlapOf(before.familyWords, after.familyWords) +
               0.3 * overlapOf(before.words, after.words);
    }
    if (!before.body.empty() && !after.body.empty()) {
        body = overlapOf(before.body, after.body);
        const auto size = static_cast<double>(std::max(before.body.size(), after.body.size()));
        bodyWeight = 2 * size / (size + 30);
    } else if (before.hash != 0 && after.hash != 0) {
        // An edit changes the hash, so a different one says less than an equal one.
        body = before.hash == after.hash ? 1 : 0;
        bodyWeight = before.hash == after.hash ? 0.8 : 0.5;
    }
}

double Likeness::score() const {
    // The doubt keeps a pair with little evidence from a high score.
    constexpr double doubt = 0.12;
    double sum = 0;
    double weights = doubt;
    for (const auto& [figure, weight] :
         {std::pair(name, 1.0), {body, bodyWeight}, {callers, 0.9}, {callees, 0.5}}) {
        sum += figure ? *figure * weight : 0;
        weights += figure ? weight : 0;
    }
    return isSameStem ? 0.96 + 0.04 * sum / weights : sum / weights;
}

std::string Likeness::describe() const {
    std::vector<std::string> reasons;
    if (isSameStem)
        reasons.emplace_back("the same symbol but for its suffix");
    else if (isSameBaseName)
        reasons.emplace_back("the same name but for its namespace, class or arguments");
    else if (name > 0.4)
        reasons.emplace_back("a similar name");
    if (body > 0.3)
        reasons.push_back(*body == 1 ? "the same body" : "a body that is " + formatPercent(*body) + " alike");
    if (callers > 0)
        reasons.emplace_back(*callers > 0.7 ? "the same callers" : "some of the same callers");
    if (callees > 0.3)
        reasons.emplace_back(*callees > 0.9 ? "the same callees" : "some of the same callees");
    return reasons.empty() ? "nothing in common" : llvm::join(reasons, ", ");
}

} // namespace pgolens
