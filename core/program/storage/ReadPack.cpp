#include "core/program/Limits.h"
#include "core/program/storage/CheckFunction.h"
#include "core/program/storage/Fields.h"
#include "core/program/storage/Pack.h"
#include "core/program/storage/PackTables.h"
#include "core/program/storage/RowReader.h"
#include "core/program/storage/Zstd.h"
#include "core/support/DamagedInput.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/xxhash.h>

namespace pgolens {
namespace {

constexpr llvm::StringLiteral misfit = "its tables do not fit together";

struct Part {
    std::size_t firstRow = 0;
    std::size_t rows = 0;
    std::size_t plainSize = 0;
    /// Compressed, unless they are `plainSize` long.
    llvm::StringRef bytes;
};

/// A part after decompression.
struct OpenPart {
    /// The pack's serial number, and the part's first row.
    std::optional<std::pair<std::uint64_t, std::size_t>> place;
    llvm::SmallString<0> memory;
    std::vector<Name> names;
    std::vector<llvm::StringRef> rows;
};

/// The parts that a thread has read last, the latest first. Comparing two revisions alternates between two
/// packs, and either may lead to a third.
using RecentParts = std::array<std::unique_ptr<OpenPart>, 4>;

/// Every fault throws `DamagedInput`.
class PackReader final : public FunctionStore, public std::enable_shared_from_this<PackReader> {
public:
    explicit PackReader(PackBytes pack) : pack_(std::move(pack)) {
        const llvm::StringRef content = pack_.bytes.substr(packChecksumSize);
        require(!content.empty() &&
                    llvm::support::endian::read64le(pack_.bytes.data()) == llvm::xxh3_64bits(content),
                "its checksum is wrong");
        readDirectory(content);
    }

    std::vector<Unit> readUnits(const Job& job) {
        names_ = readTable<Name>(PackTable::Names, job,
                                 [](RowReader& row, std::size_t) { return Name(row.take(row.number())); });
        const FunctionList::Definitions definitions = readTable<std::shared_ptr<const Definition>>(
            PackTable::Summaries, job, [this](RowReader& row, std::size_t number) {
                FunctionSummary summary;
                fields::ofSummary(row, summary);
                require(row.isWhole() && isSoundHead(summary));
                return Definition::inStore(summary, shared_from_this(), static_cast<std::uint32_t>(number));
            });
        return readTable<Unit>(PackTable::Units, job, [&](RowReader& row, std::size_t) {
            Unit unit;
            fields::ofUnit(row, unit);
            require(unit.givenState <= IrState::ForO0);
            row.text(unit.commit);
            FunctionList::Definitions own;
            row.size(own);
            for (std::shared_ptr<const Definition>& definition : own)
                definition = row.pick(llvm::ArrayRef(definitions));
            unit.functions = FunctionList::of(std::move(own));
            return unit;
        });
    }

    Function function(std::uint32_t number, const FunctionSummary& summary) const override {
        thread_local RecentParts recent;
        RowReader row = rowOf(PackTable::Bodies, number, recent);
        Function function = {summary};
        fields::ofBody(row, function);
        require(row.isWhole() && linkBlocks(function));
        if (Error error = checkFunction(function))
            require(false, llvm::toString(std::move(error)));
        // A record that fits the summary is spread over the body.
        require(recordShapeOf(function) == summary.shape);
        return function;
    }

    FunctionLinks links(std::uint32_t number) const override {
        thread_local RecentParts recent;
        RowReader row = rowOf(PackTable::Links, number, recent);
        FunctionLinks links;
        fields::ofLinks(row, links);
        require(row.isWhole());
        return links;
    }

private:
    void require(bool condition, llvm::StringRef cause = misfit) const {
        if (!condition)
            throw DamagedInput(pack_.complaint + ": " + cause.str());
    }

    const std::vector<Part>& partsOf(PackTable table) const {
        return tables_[static_cast<std::size_t>(table)];
    }

    void readDirectory(llvm::StringRef content) {
        RowReader directory(content);
        std::vector<std::uint64_t> sizes;
        std::array<std::size_t, packTableCount> rows = {};
        for (const auto [parts, count] : llvm::zip_equal(tables_, rows)) {
            directory.size(parts);
            for (Part& part : parts) {
                fields::values(directory, part.rows, part.plainSize, sizes.emplace_back());
                require(part.plainSize <= limits::bytesOfUnitFacts, "a part is over the limit of 1 GiB");
                require(part.rows > 0 && part.rows <= part.plainSize);
                part.firstRow = std::exchange(count, count + part.rows);
            }
        }
        auto size = sizes.begin();
        for (std::vector<Part>& parts : tables_)
            for (Part& part : parts)
                part.bytes = directory.take(*size++);
        const auto rowsOf = [&rows](PackTable table) { return rows[static_cast<std::size_t>(table)]; };
        require(directory.isWhole() && rowsOf(PackTable::Links) == rowsOf(PackTable::Summaries) &&
                rowsOf(PackTable::Bodies) == rowsOf(PackTable::Summaries));
    }

    void open(const Part& part, OpenPart& opened) const {
        opened.place.reset();
        llvm::StringRef plain = part.bytes;
        if (plain.size() != part.plainSize) {
            opened.memory.resize_for_overwrite(part.plainSize);
            require(decompressPart(plain, opened.memory));
            plain = opened.memory;
        }
        RowReader reader(plain, names_);
        fields::value(reader, opened.names);
        require(part.rows <= reader.rest().size());
        opened.rows.resize(part.rows);
        for (llvm::StringRef& row : opened.rows)
            row = reader.take(reader.number());
        require(reader.isWhole());
        opened.place = {serial_, part.firstRow};
    }

    RowReader rowOf(PackTable table, std::size_t number, RecentParts& recent) const {
        const Part& part = std::ranges::upper_bound(partsOf(table), number, {}, &Part::firstRow)[-1];
        const auto holdsPart = [&](const std::unique_ptr<OpenPart>& each) {
            return each && each->place == std::pair(serial_, part.firstRow);
        };
        // Failing that, the oldest gives way.
        auto* const found = std::find_if(recent.begin(), recent.end() - 1, holdsPart);
        std::rotate(recent.begin(), found, found + 1);
        std::unique_ptr<OpenPart>& opened = recent.front();
        if (!opened)
            opened = std::make_unique<OpenPart>();
        if (!holdsPart(opened))
            open(part, *opened);
        return RowReader(opened->rows[number - part.firstRow], opened->names);
    }

    template <typename Row>
    std::vector<Row> readTable(PackTable table, const Job& job,
                               llvm::function_ref<Row(RowReader&, std::size_t number)> read) const {
        const std::vector<Part>& parts = partsOf(table);
        std::vector<std::vector<Row>> byPart(parts.size());
        job.forEach(parts.size(), [&](std::size_t index) {
            OpenPart opened;
            open(parts[index], opened);
            for (const auto [offset, bytes] : llvm::enumerate(opened.rows)) {
                RowReader row(bytes, opened.names);
                byPart[index].push_back(read(row, parts[index].firstRow + offset));
                require(row.isWhole());
            }
        });
        std::vector<Row> rows;
        rows.reserve(parts.empty() ? 0 : parts.back().firstRow + parts.back().rows);
        for (std::vector<Row>& some : byPart)
            std::ranges::move(some, std::back_inserter(rows));
        return rows;
    }

    static inline std::atomic<std::uint64_t> packsOpened = 0;

    PackBytes pack_;
    /// Unlike the address, no later pack has it.
    const std::uint64_t serial_ = ++packsOpened;
    std::array<std::vector<Part>, packTableCount> tables_;
    std::vector<Name> names_;
};

Error catchDamage(llvm::function_ref<void()> read) {
    try {
        read();
    } catch (const DamagedInput& damage) {
        return problem(damage.what());
    }
    return Error::success();
}

void decodeAll(const Unit& unit) {
    for (const std::shared_ptr<const Definition>& definition : unit.functions.definitions())
        definition->function();
}

} // namespace

Expected<std::vector<Unit>> openPack(PackBytes pack, const Job& job) {
    std::vector<Unit> units;
    // A job that nobody cancels, since a table with gaps would look damaged.
    if (Error error = catchDamage([&] {
            units = std::make_shared<PackReader>(std::move(pack))->readUnits(Job(job.parallelism()));
        }))
        return error;
    return units;
}

Expected<Unit> openUnit(llvm::StringRef bytes, std::string complaint) {
    const std::shared_ptr<const llvm::MemoryBuffer> copy = llvm::MemoryBuffer::getMemBufferCopy(bytes);
    Expected<std::vector<Unit>> units = openPack({copy, copy->getBuffer(), complaint}, Job(1));
    if (!units)
        return units.takeError();
    if (units->size() != 1)
        return problem(std::move(complaint) + ": " + misfit.str());
    return std::move(units->front());
}

Error decodeBodies(const Unit& unit) {
    return catchDamage([&unit] { decodeAll(unit); });
}

Error decodeBodies(const Units& units, const Job& job) {
    return catchDamage(
        [&] { job.forEach(units.size(), [&](std::size_t index) { decodeAll(*units[index]); }); });
}

} // namespace pgolens
