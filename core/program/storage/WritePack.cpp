#include "core/program/storage/Fields.h"
#include "core/program/storage/Pack.h"
#include "core/program/storage/PackTables.h"
#include "core/program/storage/RowWriter.h"
#include "core/program/storage/Zstd.h"

namespace pgolens {
namespace {

// A part is decompressed as a whole. Small ones are quick to get one row from, and large ones compress
// better.

/// Some 20 KiB of bodies.
constexpr std::size_t instructionsOfBodyPart = 600;
/// These are not compressed, but reading a row resolves the names of its whole part.
constexpr std::size_t instructionsOfLinkPart = 300;
/// The other tables are always read whole, and their parts only have to keep all cores busy.
constexpr std::size_t bytesOfNamePart = 256UL * 1024;
constexpr std::size_t rowsOfSummaryPart = 2'000;
constexpr std::size_t symbolsOfUnitPart = 20'000;
/// Bounds what is held uncompressed.
constexpr std::size_t partsAtOnce = 512;

class Packer {
public:
    Packer(llvm::ArrayRef<const Unit*> units, const Job& job, Compression compression)
        : units_(units), job_(job.parallelism()), compression_(compression) {
        for (const Unit* unit : units)
            for (const std::shared_ptr<const Definition>& definition : unit->functions.definitions())
                if (numbers_.try_emplace(definition.get(), definitions_.size()).second)
                    definitions_.push_back(definition.get());
    }

    std::string pack() {
        addFunctions();
        addUnits();
        // Last, since the other tables bring them in.
        addTable(
            PackTable::Names, names_.names().size(), bytesOfNamePart,
            [this](std::size_t row) { return names_.names()[row].text().size(); },
            [this](RowWriter& writer, std::size_t row) { writer.text(names_.names()[row].text()); });
        return join();
    }

private:
    struct Part {
        std::size_t firstRow = 0;
        std::size_t rows = 0;
        std::size_t plainSize = 0;
        std::string bytes;
        /// Rows number only the names of their own part, which keeps the numbers short.
        std::vector<Name> names;
    };
    using Cost = llvm::function_ref<std::size_t(std::size_t row)>;
    using Encode = llvm::function_ref<void(RowWriter&, std::size_t row)>;

    void addFunctions() {
        const auto instructions = [this](std::size_t row) {
            return definitions_[row]->summary().instructions;
        };
        addTable(
            PackTable::Summaries, definitions_.size(), rowsOfSummaryPart, [](std::size_t) { return 1; },
            [this](RowWriter& writer, std::size_t row) {
                fields::ofSummary(writer, definitions_[row]->summary());
            });
        addTable(PackTable::Links, definitions_.size(), instructionsOfLinkPart, instructions,
                 [this](RowWriter& writer, std::size_t row) {
                     const FunctionLinks links = definitions_[row]->links();
                     fields::ofLinks(writer, links);
                 });
        addTable(PackTable::Bodies, definitions_.size(), instructionsOfBodyPart, instructions,
                 [this](RowWriter& writer, std::size_t row) {
                     fields::ofBody(writer, *definitions_[row]->borrow());
                 });
    }

    void addUnits() {
        addTable(
            PackTable::Units, units_.size(), symbolsOfUnitPart,
            [this](std::size_t row) {
                return units_[row]->functions.size() + units_[row]->declarations.size();
            },
            [this](RowWriter& writer, std::size_t row) {
                const Unit& unit = *units_[row];
                fields::ofUnit(writer, unit);
                writer.text(unit.commit);
                writer.size(unit.functions.definitions());
                for (const std::shared_ptr<const Definition>& definition : unit.functions.definitions())
                    writer.number(numbers_.lookup(definition.get()));
            });
    }

    void addTable(PackTable table, std::size_t rows, std::size_t budget, Cost cost, Encode encode) {
        std::vector<Part>& parts = tables_[static_cast<std::size_t>(table)];
        for (std::size_t row = 0, spent = 0; row < rows; ++row) {
            if (parts.empty() || spent >= budget) {
                parts.push_back({.firstRow = row});
                spent = 0;
            }
            ++parts.back().rows;
            spent += cost(row);
        }
        for (std::size_t first = 0; first < parts.size(); first += partsAtOnce) {
            const auto batch = llvm::MutableArrayRef(parts).drop_front(first).take_front(partsAtOnce);
            job_.forEach(batch.size(), [&](std::size_t index) { encodeRows(batch[index], encode); });
            for (Part& part : batch)
                listNames(part);
            // Links are small, and walks of the call graph read them in no order.
            if (compression_ != Compression::None && table != PackTable::Links)
                job_.forEach(batch.size(), [&](std::size_t index) { compress(batch[index]); });
        }
    }

    static void encodeRows(Part& part, Encode encode) {
        NameNumbers names;
        RowWriter rows;
        for (std::size_t row = part.firstRow; row < part.firstRow + part.rows; ++row) {
            RowWriter writer(&names);
            encode(writer, row);
            rows.text(writer.bytes());
        }
        part.bytes = rows.bytes().str();
        part.names = names.names();
    }

    void listNames(Part& part) {
        RowWriter list(&names_);
        const std::vector<Name> names = std::exchange(part.names, {});
        fields::value(list, names);
        part.bytes.insert(0, list.bytes());
        part.plainSize = part.bytes.size();
    }

    static void compress(Part& part) {
        if (std::string compressed = compressPart(part.bytes); compressed.size() < part.plainSize)
            part.bytes.swap(compressed);
    }

    std::string join() {
        RowWriter directory;
        std::size_t size = 0;
        for (const std::vector<Part>& parts : tables_) {
            directory.size(parts);
            for (const Part& part : parts) {
                for (const std::size_t number : {part.rows, part.plainSize, part.bytes.size()})
                    directory.number(number);
                size += part.bytes.size();
            }
        }
        std::string bytes(packChecksumSize, '\0');
        bytes.reserve(bytes.size() + directory.bytes().size() + size);
        bytes += directory.bytes();
        for (std::vector<Part>& parts : tables_)
            for (const Part& part : std::exchange(parts, {}))
                bytes += part.bytes;
        llvm::support::endian::write64le(bytes.data(),
                                         llvm::xxh3_64bits(llvm::StringRef(bytes).substr(packChecksumSize)));
        return bytes;
    }

    llvm::ArrayRef<const Unit*> units_;
    /// One that nobody cancels: half a pack would pass for a whole one.
    const Job job_;
    Compression compression_;
    std::vector<const Definition*> definitions_;
    llvm::DenseMap<const Definition*, std::uint32_t> numbers_;
    NameNumbers names_;
    std::array<std::vector<Part>, packTableCount> tables_;
};

} // namespace

std::string packUnits(llvm::ArrayRef<const Unit*> units, const Job& job, Compression compression) {
    return Packer(units, job, compression).pack();
}

std::string packUnit(const Unit& unit) {
    return packUnits({&unit}, Job(1));
}

WideDigest identityOf(const Unit& unit) {
    RowWriter row;
    fields::ofUnit(row, unit);
    for (const FunctionSummary& function : unit.functions.summaries())
        fields::hashes(row, function.identity.first, function.identity.second);
    return row.digest();
}

} // namespace pgolens
