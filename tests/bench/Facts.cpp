#include "Facts.h"

namespace pgolens::bench {
namespace {

constexpr std::size_t functionsPerUnit = 100;

/// Stand-ins for the fingerprints of instructions. Others come from a statement's content.
enum Shape : std::uint8_t { Call = 1, Compare, Branch, Jump, Return, FirstOperation };

class FunctionBuilder {
public:
    FunctionBuilder(const SyntheticProgram& program, Revision revision, Stage stage)
        : program_(program), revision_(revision), stage_(stage) {}

    Function build(const Outline& outline, Name file, std::uint32_t line) {
        function_.name = function_.key = Name(outline.name);
        function_.scopes = {{function_.name, file, line}};
        line_ = line;
        function_.edges.push_back({{}, BlockId(0)});
        plan_.counted.emplace_back(0);
        for (const Statement& statement : outline.statements)
            add(statement);
        endBlock(Terminator::Return, 1, {{{}, {}}});
        if (stage_ == Stage::Instr) {
            function_.hash = hashOf(outline);
            function_.counterPlans.fill(plan_);
        }
        return std::move(function_);
    }

private:
    BlockId block(std::size_t ahead) const { return BlockId(function_.blocks.size() + ahead); }

    void startLine() { function_.locations.push_back({ScopeId(0), {}, ++line_, 5}); }

    void addInstruction(std::uint32_t shape, std::uint32_t detail) {
        function_.instructions.push_back(
            {shape, shape + detail * 64, LocationId(function_.locations.size() - 1), true});
    }

    void addWork(std::uint32_t content, std::optional<std::size_t> callee) {
        startLine();
        for (std::uint32_t step = 0; step <= content % 4; ++step)
            addInstruction(FirstOperation + (content + step) % 12, content + step);
        if (!callee)
            return;
        addInstruction(Call, 0);
        function_.sites.push_back(
            {.block = block(0),
             .instruction = static_cast<std::uint32_t>(function_.instructions.size() - 1),
             .location = function_.instructions.back().location,
             .callee = Name(program_.nameOf(*callee, revision_))});
    }

    void endBlock(Terminator terminator, float frequency, std::initializer_list<Edge> edges) {
        addInstruction(terminator == Terminator::Branch ? Branch
                       : terminator == Terminator::Jump ? Jump
                                                        : Return,
                       0);
        const Block previous = function_.blocks.empty() ? Block{.edges = {0, 1}} : function_.blocks.back();
        for (Edge edge : edges) {
            edge.from = block(0);
            function_.edges.push_back(edge);
        }
        const auto after = [](Span span, std::size_t end) {
            return Span{span.end, static_cast<std::uint32_t>(end)};
        };
        function_.blocks.push_back(
            {.instructions = after(previous.instructions, function_.instructions.size()),
             .edges = after(previous.edges, function_.edges.size()),
             .sites = after(previous.sites, function_.sites.size()),
             .terminator = terminator,
             .frequency = frequency});
    }

    /// Ends the block with a condition, and gives the way on which it holds a counter.
    void endWithCondition(const Statement& statement, BlockId holds, BlockId fails, float probability) {
        startLine();
        addInstruction(Compare, statement.content);
        plan_.counted.emplace_back(function_.edges.size());
        endBlock(Terminator::Branch, holds == block(0) ? 1 / (1 - probability) : 1,
                 {{{}, holds, probability}, {{}, fails, 1 - probability}});
    }

    void add(const Statement& statement) {
        switch (statement.kind) {
        case Statement::Kind::Plain:
            addWork(statement.content, statement.callee);
            break;
        case Statement::Kind::If:
            endWithCondition(statement, block(1), block(2), 0.5F);
            addWork(statement.content, statement.callee);
            endBlock(Terminator::Jump, 0.5F, {{{}, block(1)}});
            break;
        case Statement::Kind::Loop:
            startLine();
            endBlock(Terminator::Jump, 1, {{{}, block(1)}});
            addWork(statement.content, statement.callee);
            endWithCondition(statement, block(0), block(1), 0.96875F);
            break;
        }
    }

    const SyntheticProgram& program_;
    Revision revision_;
    Stage stage_;
    Function function_;
    CounterPlan plan_;
    std::uint32_t line_ = 0;
};

/// Its lines are those that `FunctionBuilder` gives the statements.
SampleRecord samplesOf(const SyntheticProgram& program, const Outline& outline) {
    const std::vector<std::uint64_t> counters = program.countersOf(outline, 0);
    SampleRecord record{.function = Symbol::of(Name(outline.name)), .head = counters.front()};
    std::uint32_t offset = 0;
    const auto addLine = [&](std::uint64_t count, std::optional<std::size_t> callee = {}) {
        record.body.push_back({{++offset}, count});
        record.total += count;
        if (callee && count != 0)
            record.body.back().targets = {{Symbol::of(Name(program.nameOf(*callee, Revision::Old))), count}};
    };
    auto holds = counters.begin();
    for (const Statement& statement : outline.statements)
        switch (statement.kind) {
        case Statement::Kind::Plain:
            addLine(record.head, statement.callee);
            break;
        case Statement::Kind::If:
            addLine(record.head);
            addLine(*++holds, statement.callee);
            break;
        case Statement::Kind::Loop:
            addLine(record.head);
            addLine(record.head + *++holds, statement.callee);
            addLine(record.head + *holds);
            break;
        }
    return record;
}

} // namespace

SampleProfile samplesOf(const SyntheticProgram& program) {
    SampleProfile profile;
    for (std::size_t function = 0; function < program.functionCount; ++function)
        if (const Outline outline = program.outlineOf(function, Revision::Old); outline.entries != 0)
            profile.records.push_back(samplesOf(program, outline));
    return profile;
}

std::shared_ptr<const Program> factsOf(const SyntheticProgram& program, Revision revision, Stage stage) {
    std::vector<std::shared_ptr<const Unit>> units;
    for (std::size_t first = 0; first < program.functionCount; first += functionsPerUnit) {
        auto unit = std::make_shared<Unit>();
        unit->name = Name("part" + std::to_string(units.size() / 30) + "/unit" +
                          std::to_string(units.size()) + ".cpp");
        unit->source.path = "/synthetic/" + unit->name.str();
        std::uint32_t line = 1;
        std::vector<Function> functions;
        for (std::size_t number = first; number < std::min(first + functionsPerUnit, program.functionCount);
             ++number) {
            functions.push_back(FunctionBuilder(program, revision, stage)
                                    .build(program.outlineOf(number, revision), unit->name, line));
            line = functions.back().locations.back().line + 3;
        }
        unit->functions = FunctionList(std::move(functions));
        units.push_back(std::move(unit));
    }
    return std::make_shared<Program>(stage, std::move(units));
}

} // namespace pgolens::bench
