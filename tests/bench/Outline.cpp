#include "Outline.h"

#include <llvm/Support/FormatVariadic.h>

namespace pgolens::bench {
namespace {

/// SplitMix64: cheap to seed for each of a million functions, and the same with every standard library.
class Random {
public:
    Random(std::uint64_t seed, std::uint64_t stream) : state_(seed) {
        state_ = next() + stream * 0x632BE59BD9B4E019;
    }

    std::uint64_t below(std::uint64_t limit) { return next() % limit; }
    bool percent(unsigned chance) { return below(100) < chance; }

    std::uint64_t next() {
        std::uint64_t value = state_ += 0x9E3779B97F4A7C15;
        value = (value ^ (value >> 30)) * 0xBF58476D1CE4E5B9;
        value = (value ^ (value >> 27)) * 0x94D049BB133111EB;
        return value ^ (value >> 31);
    }

private:
    std::uint64_t state_;
};

enum Stream : std::uint8_t { Body, Edits, Naming, StreamCount };

Statement randomStatement(Random& random, std::size_t function, std::size_t functionCount) {
    Statement statement;
    const std::uint64_t choice = random.below(10);
    statement.kind = choice < 4   ? Statement::Kind::Plain
                     : choice < 9 ? Statement::Kind::If
                                  : Statement::Kind::Loop;
    statement.content = random.below(random.percent(50) ? 30 : 100'000);
    statement.likelihood = 1 + random.below(90);
    // Most calls stay near the caller, and the rest go to a few popular functions.
    if (random.percent(40))
        statement.callee =
            (random.percent(70) ? function + 1 + random.below(50) : random.below(100)) % functionCount;
    return statement;
}

} // namespace

std::string SyntheticProgram::nameOf(std::size_t function, Revision revision) const {
    Random random(seed, function * StreamCount + Naming);
    const bool isRenamed = random.percent(3) && revision == Revision::New;
    const bool hasMoved = random.percent(50);
    const std::string space = isRenamed && hasMoved ? "machine" : "engine";
    const std::string type = "Component" + std::to_string(function / 20);
    const std::string method =
        (isRenamed && !hasMoved ? "handleMessage" : "processEvent") + std::to_string(function);
    return llvm::formatv("_ZN{0}{1}{2}{3}{4}{5}ERKNSt3__16vectorIiEEi", space.size(), space, type.size(),
                         type, method.size(), method);
}

Outline SyntheticProgram::outlineOf(std::size_t function, Revision revision) const {
    Random random(seed, function * StreamCount + Body);
    const bool isHuge = function == 0 && hugeBlockCount != 0;
    Outline outline{nameOf(function, revision)};
    if (isHuge || random.percent(60))
        outline.entries = (isHuge ? 1000 : 1) + random.below(std::uint64_t(2) << random.below(24));
    // A statement makes 1.2 blocks on average.
    const std::size_t length =
        isHuge ? hugeBlockCount * 10 / 12 : 1 + random.below(random.percent(90) ? 8 : 40);
    while (outline.statements.size() < length)
        outline.statements.push_back(randomStatement(random, function, functionCount));

    Random editor(seed, function * StreamCount + Edits);
    if (revision == Revision::New && (isHuge || editor.percent(20)))
        for (std::size_t edits = 1 + length / 20; edits != 0; --edits) {
            Statement added = randomStatement(editor, function, functionCount);
            added.kind = Statement::Kind::If;
            outline.statements.insert(outline.statements.begin() + editor.below(length), added);
        }
    return outline;
}

std::vector<std::uint64_t> SyntheticProgram::countersOf(const Outline& outline, unsigned run) const {
    const std::uint64_t entries =
        outline.entries * (100 + Random(seed + run, outline.entries).below(20)) / 100;
    std::vector<std::uint64_t> counters = {entries};
    for (const Statement& statement : outline.statements)
        if (statement.kind != Statement::Kind::Plain)
            counters.push_back(entries * statement.likelihood /
                               (statement.kind == Statement::Kind::Loop ? 100 - statement.likelihood : 100));
    return counters;
}

std::uint64_t hashOf(const Outline& outline) {
    std::uint64_t hash = 1;
    for (const Statement& statement : outline.statements)
        if (statement.kind != Statement::Kind::Plain)
            hash = Random(hash, static_cast<unsigned>(statement.kind)).next();
    // The top bits are LLVM's flags.
    return hash >> 4;
}

} // namespace pgolens::bench
