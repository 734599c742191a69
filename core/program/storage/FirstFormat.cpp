#include "core/program/storage/FirstFormat.h"

#include "Unit_generated.h"
#include "core/program/Limits.h"
#include "core/program/storage/CheckFunction.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Compression.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/MathExtras.h>
#include <llvm/Support/xxhash.h>

#include <cstring>

namespace pgolens {
namespace {

template <typename T>
using Column = const flatbuffers::Vector<T>*;

/// The verifier does not check the alignment of a vector's elements, so they are copied out.
template <typename T>
T valueAt(Column<T> column, std::size_t index) {
    T value;
    std::memcpy(&value, column->Data() + index * sizeof(T), sizeof(T));
    return flatbuffers::EndianScalar(value);
}

template <typename T>
std::size_t sizeOf(Column<T> column) {
    return column ? column->size() : 0;
}

Name nameOf(const flatbuffers::String* text) {
    return Name(llvm::StringRef(text->c_str(), text->size()));
}

class Decoder {
public:
    explicit Decoder(const stored::Unit& stored) : stored_(stored) {}

    Expected<Unit> decode() {
        readHeader();
        if (stored_.build())
            readBuildFacts(*stored_.build());
        readFunctions();
        readDebugInformation();
        readControlFlow();
        readCode();
        readCounterPlans();
        if (stored_.front_end_counters())
            readFrontEndCounters(*stored_.front_end_counters());
        if (!isSound_ || !std::ranges::all_of(functions_, linkBlocks))
            return problem("its tables do not fit together");
        for (const Function& function : functions_)
            if (Error error = checkFunction(function))
                return error;
        unit_.functions = FunctionList(std::move(functions_));
        return std::move(unit_);
    }

private:
    bool require(bool condition) { return isSound_ = isSound_ && condition; }

    template <typename T, typename Stored>
    void load(T& field, Stored value) {
        if constexpr (std::is_enum_v<T> || std::is_arithmetic_v<T>)
            field = static_cast<T>(value);
        else if constexpr (std::is_same_v<T, Name>)
            field = require(value < names_.size()) ? names_[value] : Name();
        else if constexpr (std::is_same_v<T, decltype(Select::expectedWeights)>)
            field = {llvm::Hi_32(value), llvm::Lo_32(value)};
        else if constexpr (std::is_same_v<T, Span>)
            field = {0, value};
        else
            field = value == 0 ? T() : T(value - 1);
    }

    template <typename Stored, typename Row, typename Field>
    void read(Column<Stored> column, std::vector<Row>& rows, Field field) {
        if (require(sizeOf(column) == rows.size()))
            for (std::size_t index = 0; index < rows.size(); ++index)
                load(std::invoke(field, rows[index]), valueAt(column, index));
    }

    template <typename Stored, typename List, typename Field>
    void read(Column<Stored> column, List Function::* list, Field field) {
        std::size_t next = 0;
        for (Function& function : functions_)
            if (require((function.*list).size() <= sizeOf(column) - next))
                for (auto& row : function.*list)
                    load(std::invoke(field, row), valueAt(column, next++));
        require(next == sizeOf(column));
    }

    /// Gives each function its share of `total` rows. Damaged counts thus allocate no more than the file
    /// holds.
    template <typename List>
    void share(Column<std::uint32_t> counts, List Function::* list, std::size_t total) {
        if (!require(sizeOf(counts) == functions_.size()))
            return;
        for (std::size_t index = 0; index < functions_.size(); ++index) {
            const std::uint32_t count = valueAt(counts, index);
            if (!require(count <= total))
                return;
            (functions_[index].*list).resize(count);
            total -= count;
        }
    }

    void readHeader() {
        for (const flatbuffers::String* name : *stored_.names())
            names_.push_back(nameOf(name));
        unit_.name = nameOf(stored_.name());
        unit_.directory = nameOf(stored_.directory());
        unit_.source.optLevel = stored_.opt_level()->str();
        unit_.source.lto = stored_.lto()->str();
        for (const flatbuffers::String* option : *stored_.llvm_options())
            unit_.source.llvmOptions.push_back(option->str());
        unit_.source.appliedDigest = flatbuffers::GetString(stored_.applied_digest());
        unit_.source.asIs = stored_.as_is();
        unit_.isFromCommand = stored_.is_from_command();
        unit_.compiler = stored_.compiler()->str();
        unit_.compilerVersion = stored_.compiler_version();
        load(unit_.givenState, stored_.given_state());
        require(unit_.givenState <= IrState::ForO0);
        for (const flatbuffers::String* option : *stored_.loader_options())
            unit_.loaderOptions.push_back(option->str());
        unit_.pendingSuffix = stored_.pending_suffix()->str();

        unit_.declarations.resize(sizeOf(stored_.declarations()));
        read(stored_.declarations(), unit_.declarations, std::identity());
        unit_.vtables.resize(sizeOf(stored_.vtables()));
        read(stored_.vtables(), unit_.vtables, std::identity());
        const stored::ProbeDescriptors& descriptors = *stored_.probe_descriptors();
        unit_.probeDescriptors.resize(sizeOf(descriptors.guid()));
        read(descriptors.function(), unit_.probeDescriptors, &ProbeDescriptor::function);
        read(descriptors.guid(), unit_.probeDescriptors, &ProbeDescriptor::guid);
        read(descriptors.checksum(), unit_.probeDescriptors, &ProbeDescriptor::checksum);
    }

    std::vector<Name> namesIn(Column<std::uint32_t> column) {
        std::vector<Name> names(sizeOf(column));
        read(column, names, std::identity());
        return names;
    }

    void readBuildFacts(const stored::Build& stored) {
        BuildFacts& build = unit_.build;
        build = {.isKnown = true,
                 .flags = namesIn(stored.flags()),
                 .profileFlags = namesIn(stored.profile_flags())};
        if (stored.link_flags())
            build.linkFlags = namesIn(stored.link_flags());
        build.remapping = stored.remapping()->str();
        load(build.crate.name, stored.crate_name());
        load(build.crate.version, stored.crate_version());
        load(build.crate.hash, stored.crate_hash());
        load(build.crate.place, stored.crate_place());
        load(build.crate.debugInfo, stored.crate_debug_info());
        build.crate.codegenUnits = stored.codegen_units();

        const stored::Macros& macros = *stored.macros();
        build.macros.resize(sizeOf(macros.tests()));
        read(macros.name(), build.macros, &Macro::name);
        read(macros.value(), build.macros, &Macro::value);
        read(macros.header(), build.macros, &Macro::header);
        std::vector<Macro::Test> tests(sizeOf(macros.test_line()));
        read(macros.test_file(), tests, &Macro::Test::file);
        read(macros.test_line(), tests, &Macro::Test::line);
        llvm::ArrayRef<Macro::Test> rest = tests;
        for (auto [index, macro] : llvm::enumerate(build.macros))
            if (const std::uint32_t count = valueAt(macros.tests(), index); require(count <= rest.size())) {
                macro.tests = rest.take_front(count);
                rest = rest.drop_front(count);
            }
    }

    void readFunctions() {
        const stored::Functions& table = *stored_.functions();
        functions_.resize(sizeOf(table.hash()));
        read(table.name(), functions_, &Function::name);
        read(table.key(), functions_, &Function::key);
        read(table.older_key(), functions_, &Function::olderKey);
        read(table.linkage(), functions_, &Function::linkage);
        read(table.suffix_policy(), functions_, &Function::suffixPolicy);
        read(table.takes_profile(), functions_, &Function::takesProfile);
        if (table.is_marked_hot())
            read(table.is_marked_hot(), functions_, &Function::isMarkedHot);
        read(table.probe_guid(), functions_, &Function::probeGuid);
        read(table.hash(), functions_, &Function::hash);
        read(table.coverage_hash(), functions_, &Function::coverageHash);
        share(table.scopes(), &Function::scopes, sizeOf(stored_.scopes()->line()));
        share(table.locations(), &Function::locations, sizeOf(stored_.locations()->line()));
        share(table.blocks(), &Function::blocks, sizeOf(stored_.blocks()->edges()));
        share(table.edges(), &Function::edges, sizeOf(stored_.edges()->to()));
        share(table.instructions(), &Function::instructions, sizeOf(stored_.instructions()->shape()));
        share(table.sites(), &Function::sites, sizeOf(stored_.sites()->callee()));
        share(table.selects(), &Function::selects, sizeOf(stored_.selects()->block()));
        share(table.probes(), &Function::probes, sizeOf(stored_.probes()->id()));
        share(table.pre_inlined(), &Function::preInlined, sizeOf(stored_.pre_inlined()));
        read(stored_.pre_inlined(), &Function::preInlined, std::identity());
    }

    void readDebugInformation() {
        const stored::Scopes& scopes = *stored_.scopes();
        read(scopes.function(), &Function::scopes, &Scope::function);
        read(scopes.file(), &Function::scopes, &Scope::file);
        read(scopes.line(), &Function::scopes, &Scope::line);
        const stored::Locations& locations = *stored_.locations();
        read(locations.scope(), &Function::locations, &Location::scope);
        read(locations.inlined_at(), &Function::locations, &Location::inlinedAt);
        read(locations.line(), &Function::locations, &Location::line);
        read(locations.column(), &Function::locations, &Location::column);
        read(locations.discriminator(), &Function::locations, &Location::discriminator);
        read(locations.base_discriminator(), &Function::locations, &Location::baseDiscriminator);
        read(locations.probe(), &Function::locations, &Location::probe);
        if (!scopes.text_hash())
            return;
        read(scopes.text_hash(), &Function::scopes, &Scope::textHash);
        read(locations.statement_hash(), &Function::locations, &Location::statementHash);
        read(locations.phrase_hash(), &Function::locations, &Location::phraseHash);
    }

    void readControlFlow() {
        const stored::Blocks& blocks = *stored_.blocks();
        read(blocks.instructions(), &Function::blocks, &Block::instructions);
        read(blocks.edges(), &Function::blocks, &Block::edges);
        read(blocks.sites(), &Function::blocks, &Block::sites);
        read(blocks.terminator(), &Function::blocks, &Block::terminator);
        read(blocks.is_landing_pad(), &Function::blocks, &Block::isLandingPad);
        read(blocks.has_expectation(), &Function::blocks, &Block::hasExpectation);
        read(blocks.frequency(), &Function::blocks, &Block::frequency);
        read(blocks.condition(), &Function::blocks, &Block::condition);
        const stored::Edges& edges = *stored_.edges();
        read(edges.to(), &Function::edges, &Edge::to);
        read(edges.probability(), &Function::edges, &Edge::probability);
        read(edges.expected_weight(), &Function::edges, &Edge::expectedWeight);
        read(edges.case_value(), &Function::edges, &Edge::caseValue);
        if (edges.decided_slot())
            read(edges.decided_slot(), &Function::edges, &Edge::decidedSlot);
    }

    void readCode() {
        const stored::Instructions& instructions = *stored_.instructions();
        read(instructions.shape(), &Function::instructions, &Instruction::shape);
        read(instructions.detail(), &Function::instructions, &Instruction::detail);
        read(instructions.location(), &Function::instructions, &Instruction::location);
        read(instructions.is_sampled(), &Function::instructions, &Instruction::isSampled);
        const stored::Sites& sites = *stored_.sites();
        read(sites.kind(), &Function::sites, &Site::kind);
        read(sites.is_allocation(), &Function::sites, &Site::isAllocation);
        read(sites.instruction(), &Function::sites, &Site::instruction);
        read(sites.location(), &Function::sites, &Site::location);
        read(sites.callee(), &Function::sites, &Site::callee);
        read(sites.hidden_callee(), &Function::sites, &Site::hiddenCallee);
        const stored::Selects& selects = *stored_.selects();
        read(selects.block(), &Function::selects, &Select::block);
        read(selects.instruction(), &Function::selects, &Select::instruction);
        read(selects.expected_weights(), &Function::selects, &Select::expectedWeights);
        const stored::Probes& probes = *stored_.probes();
        read(probes.id(), &Function::probes, &Probe::id);
        read(probes.block(), &Function::probes, &Probe::block);
        read(probes.location(), &Function::probes, &Probe::location);
        read(probes.factor(), &Function::probes, &Probe::factor);
    }

    void readCounterPlans() {
        const Column<std::uint32_t> sizes = stored_.counter_plans()->sizes();
        const Column<std::uint32_t> edges = stored_.counter_plans()->edges();
        std::size_t nextSize = 0;
        std::size_t nextEdge = 0;
        for (Function& function : functions_)
            for (CounterPlan& plan : function.counterPlans)
                for (StageList<EdgeId>* list : {&plan.counted, &plan.uncountable}) {
                    if (!require(nextSize < sizeOf(sizes) &&
                                 valueAt(sizes, nextSize) <= sizeOf(edges) - nextEdge))
                        return;
                    list->resize(valueAt(sizes, nextSize++));
                    for (EdgeId& edge : *list)
                        load(edge, valueAt(edges, nextEdge++));
                }
    }

    void readFrontEndCounters(const stored::FrontEndCounters& table) {
        read(table.counters(), functions_, &Function::frontEndCounters);
        share(table.increments(), &Function::increments, sizeOf(table.increment_counter()));
        share(table.cleanup_exits(), &Function::cleanupExits, sizeOf(table.exit_edge()));
        read(table.increment_counter(), &Function::increments, &Increment::counter);
        read(table.increment_block(), &Function::increments, &Increment::block);
        read(table.increment_select(), &Function::increments, &Increment::select);
        read(table.exit_edge(), &Function::cleanupExits, &CleanupExit::edge);
        read(table.exit_source(), &Function::cleanupExits, &CleanupExit::source);
    }

    const stored::Unit& stored_;
    Unit unit_;
    std::vector<Function> functions_;
    std::vector<Name> names_;
    bool isSound_ = true;
};

} // namespace

Expected<Unit> unpackFirstFormat(llvm::StringRef bytes) {
    namespace endian = llvm::support::endian;
    constexpr std::size_t checksumSize = 8;
    constexpr std::size_t headerSize = checksumSize + 8;
    if (bytes.size() < headerSize ||
        endian::read64le(bytes.data()) != llvm::xxh3_64bits(bytes.drop_front(checksumSize)))
        return problem("its checksum is wrong");
    const std::uint64_t size = endian::read64le(bytes.data() + checksumSize);
    if (size > limits::bytesOfUnitFacts)
        return problem("its facts take more than the limit of 1 GiB");
    llvm::SmallVector<std::uint8_t, 0> encoded;
    if (Error error = llvm::compression::zstd::decompress(
            llvm::arrayRefFromStringRef(bytes.drop_front(headerSize)), encoded, size))
        return error;
    return decodeFirstFormat(llvm::toStringRef(encoded));
}

Expected<Unit> decodeFirstFormat(llvm::StringRef bytes) {
    flatbuffers::Verifier verifier(bytes.bytes_begin(), bytes.size());
    if (!stored::VerifyUnitBuffer(verifier))
        return problem("its structure is broken");
    return Decoder(*stored::GetUnit(bytes.data())).decode();
}

} // namespace pgolens
