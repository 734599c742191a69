#include "Unit_generated.h"
#include "core/program/UnitEncoding.h"

#include <llvm/ADT/DenseMap.h>

#include <ranges>

namespace pgolens {
namespace {

class Encoder {
public:
    explicit Encoder(const Unit& unit) : unit_(unit) {}

    std::string encode();

private:
    using Text = flatbuffers::Offset<flatbuffers::String>;

    Text text(llvm::StringRef text) {
        return builder_.CreateString(text.empty() ? "" : text.data(), text.size());
    }

    /// The form in which a column holds a field.
    template <typename T>
    auto store(const T& value) {
        if constexpr (std::is_enum_v<T> || std::is_same_v<T, bool>)
            return static_cast<std::uint8_t>(value);
        else if constexpr (std::is_arithmetic_v<T>)
            return value;
        else if constexpr (std::is_same_v<T, Name>)
            return indexOf(value);
        else if constexpr (std::is_same_v<T, decltype(Select::expectedWeights)>)
            return llvm::Make_64(value[0], value[1]);
        else if constexpr (requires { value.size(); })
            return static_cast<std::uint32_t>(value.size());
        else
            return value ? value.index() + 1 : 0;
    }

    std::uint32_t indexOf(Name name) {
        const auto [entry, isNew] = nameIndices_.try_emplace(name, names_.size());
        if (isNew)
            names_.push_back(text(name.text()));
        return entry->second;
    }

    template <std::ranges::range Rows, typename Field>
    auto column(const Rows& rows, Field field) {
        std::vector<decltype(store(std::invoke(field, *rows.begin())))> values;
        for (const auto& row : rows)
            values.push_back(store(std::invoke(field, row)));
        return builder_.CreateVector(values);
    }

    template <typename Row, typename Field>
    auto column(std::vector<Row> Function::* list, Field field) {
        std::vector<decltype(store(std::invoke(field, Row())))> values;
        for (const Function& function : unit_.functions)
            for (const Row& row : function.*list)
                values.push_back(store(std::invoke(field, row)));
        return builder_.CreateVector(values);
    }

    template <typename Create, typename Fields>
    auto create(Create create, const Fields& fields) {
        return std::apply([&](auto... values) { return create(builder_, values...); }, fields);
    }

    /// A table with one column for each of `fields`.
    template <typename Create, typename Rows, typename... Fields>
    auto table(Create createTable, const Rows& rows, Fields... fields) {
        return create(createTable, std::tuple{column(rows, fields)...});
    }

    flatbuffers::Offset<stored::Functions> functions() {
        return table(stored::CreateFunctions, unit_.functions, &Function::name, &Function::key,
                     &Function::olderKey, &Function::linkage, &Function::suffixPolicy,
                     &Function::takesProfile, &Function::probeGuid, &Function::hash, &Function::coverageHash,
                     &Function::scopes, &Function::locations, &Function::blocks, &Function::edges,
                     &Function::instructions, &Function::sites, &Function::selects, &Function::probes,
                     &Function::preInlined, &Function::isMarkedHot);
    }

    flatbuffers::Offset<stored::CounterPlans> counterPlans() {
        std::vector<std::uint32_t> sizes;
        std::vector<std::uint32_t> edges;
        for (const Function& function : unit_.functions)
            for (const CounterPlan& plan : function.counterPlans)
                for (const std::vector<EdgeId>* list : {&plan.counted, &plan.uncountable}) {
                    sizes.push_back(store(*list));
                    for (const EdgeId edge : *list)
                        edges.push_back(store(edge));
                }
        return create(stored::CreateCounterPlans,
                      std::tuple{builder_.CreateVector(sizes), builder_.CreateVector(edges)});
    }

    flatbuffers::Offset<stored::Build> buildFacts() {
        const BuildFacts& build = unit_.build;
        if (!build.isKnown)
            return {};
        std::vector<Macro::Test> tests;
        for (const Macro& macro : build.macros)
            llvm::append_range(tests, macro.tests);
        const std::tuple macros{column(build.macros, &Macro::name),   column(build.macros, &Macro::value),
                                column(build.macros, &Macro::header), column(build.macros, &Macro::tests),
                                column(tests, &Macro::Test::file),    column(tests, &Macro::Test::line)};
        const Crate& crate = build.crate;
        return create(stored::CreateBuild,
                      std::tuple{column(build.flags, std::identity()),
                                 column(build.profileFlags, std::identity()),
                                 build.linkFlags ? column(*build.linkFlags, std::identity()) : 0,
                                 create(stored::CreateMacros, macros), text(build.remapping),
                                 store(crate.name), store(crate.version), store(crate.hash),
                                 store(crate.place), store(crate.debugInfo), crate.codegenUnits});
    }

    flatbuffers::Offset<stored::FrontEndCounters> frontEndCounters() {
        if (llvm::none_of(unit_.functions, std::mem_fn(&Function::frontEndCounters)))
            return {};
        return create(stored::CreateFrontEndCounters,
                      std::tuple{column(unit_.functions, &Function::frontEndCounters),
                                 column(unit_.functions, &Function::increments),
                                 column(unit_.functions, &Function::cleanupExits),
                                 column(&Function::increments, &Increment::counter),
                                 column(&Function::increments, &Increment::block),
                                 column(&Function::increments, &Increment::select),
                                 column(&Function::cleanupExits, &CleanupExit::edge),
                                 column(&Function::cleanupExits, &CleanupExit::source)});
    }

    const Unit& unit_;
    flatbuffers::FlatBufferBuilder builder_;
    llvm::DenseMap<Name, std::uint32_t> nameIndices_;
    std::vector<Text> names_;
};

std::string Encoder::encode() {
    const flatbuffers::Offset<stored::Build> build = buildFacts();
    // The names come last, once all that refers to them is stored. Braces fix the order of evaluation.
    const std::tuple fields{
        text(unit_.name.text()),
        text(unit_.directory.text()),
        text(unit_.source.optLevel),
        text(unit_.source.lto),
        builder_.CreateVectorOfStrings(unit_.source.llvmOptions),
        unit_.source.asIs,
        unit_.isFromCommand,
        text(unit_.compiler),
        unit_.compilerVersion,
        store(unit_.givenState),
        builder_.CreateVectorOfStrings(unit_.loaderOptions),
        text(unit_.pendingSuffix),
        functions(),
        table(stored::CreateScopes, &Function::scopes, &Scope::function, &Scope::file, &Scope::line,
              &Scope::textHash),
        table(stored::CreateLocations, &Function::locations, &Location::scope, &Location::inlinedAt,
              &Location::line, &Location::column, &Location::discriminator, &Location::baseDiscriminator,
              &Location::probe, &Location::statementHash, &Location::phraseHash),
        table(stored::CreateBlocks, &Function::blocks, &Block::instructions, &Block::edges, &Block::sites,
              &Block::terminator, &Block::isLandingPad, &Block::hasExpectation, &Block::frequency,
              &Block::condition),
        table(stored::CreateEdges, &Function::edges, &Edge::to, &Edge::probability, &Edge::expectedWeight,
              &Edge::caseValue, &Edge::decidedSlot),
        table(stored::CreateInstructions, &Function::instructions, &Instruction::shape, &Instruction::detail,
              &Instruction::location, &Instruction::isSampled),
        table(stored::CreateSites, &Function::sites, &Site::kind, &Site::isAllocation, &Site::instruction,
              &Site::location, &Site::callee, &Site::hiddenCallee),
        table(stored::CreateSelects, &Function::selects, &Select::block, &Select::instruction,
              &Select::expectedWeights),
        table(stored::CreateProbes, &Function::probes, &Probe::id, &Probe::block, &Probe::location,
              &Probe::factor),
        counterPlans(),
        table(stored::CreateProbeDescriptors, unit_.probeDescriptors, &ProbeDescriptor::function,
              &ProbeDescriptor::guid, &ProbeDescriptor::checksum),
        column(unit_.declarations, std::identity()),
        column(unit_.vtables, std::identity()),
        column(&Function::preInlined, std::identity()),
        builder_.CreateVector(names_),
        build,
        frontEndCounters(),
        unit_.source.appliedDigest.empty() ? Text() : text(unit_.source.appliedDigest)};
    builder_.Finish(create(stored::CreateUnit, fields));
    return {reinterpret_cast<const char*>(builder_.GetBufferPointer()), builder_.GetSize()};
}

} // namespace

std::string encodeUnit(const Unit& unit) {
    return Encoder(unit).encode();
}

} // namespace pgolens
