#include "core/formats/Transfer.h"

#include "core/formats/ByteReader.h"
#include "core/profile/Limits.h"
#include "core/support/Files.h"

#include <llvm/ADT/DenseMap.h>

#include <concepts>

namespace pgolens {
namespace {

constexpr llvm::StringLiteral signature = "pgolens profile transfer 1\n";

template <typename T, typename Plain>
concept Is = std::same_as<std::remove_const_t<T>, Plain>;

// Each type lists its fields once, for both directions.
void fields(auto& io, Is<Symbol> auto& it) {
    io(it.name);
    if (it.name.empty())
        io(it.guid);
    else
        io.derive(it.guid, it.name.guid());
}

void fields(auto& io, Is<SampleLocation> auto& it) {
    io(it.offset, it.discriminator);
}

void fields(auto& io, Is<SymbolCount> auto& it) {
    io(it.symbol, it.count);
}

void fields(auto& io, Is<BodySample> auto& it) {
    io(it.location, it.count, it.targets);
}

void fields(auto& io, Is<VTableSample> auto& it) {
    io(it.location, it.vtables);
}

void fields(auto& io, Is<ContextFrame> auto& it) {
    io(it.function, it.callSite);
}

void fields(auto& io, Is<MemFrame> auto& it) {
    io(it.function, it.lineOffset, it.column, it.isInlined);
}

void fields(auto& io, Is<MemCallSite> auto& it) {
    io(it.stack, it.callees);
}

void fields(auto& io, Is<MemRecord> auto& it) {
    io(it.function, it.allocations, it.callSites);
}

void fields(auto& io, Is<DataAccess> auto& it) {
    io(it.symbol, it.literalHash, it.count, it.locations);
}

void fields(auto& io, Is<std::pair<Name, std::uint32_t>> auto& it) {
    io(it.first, it.second);
}

void fields(auto& io, Is<Allocation> auto& it) {
    io(it.stack);
    for (auto& field : it.info.fields)
        io(field);
}

void fields(auto& io, Is<SampleRecord> auto& it) {
    io(it.function, it.callers, it.callSite, it.total, it.head, it.checksum, it.attributes, it.body,
       it.inlinees, it.vtables);
}

void fields(auto& io, Is<SampleProfile> auto& it) {
    io(it.isProbeBased, it.isContextSensitive, it.isPreInlined, it.isFlowSensitive, it.isPartial,
       it.hasMd5Names, it.hasUniqueSuffixes, it.loadsOnDemand, it.hasNameTable, it.records, it.symbolList);
}

void fields(auto& io, Is<MemProfile> auto& it) {
    io(it.records, it.schema, it.names, it.dataAccesses, it.coldSymbols, it.coldLiteralHashes);
}

class Encoder {
public:
    explicit Encoder(llvm::raw_ostream& out) : out_(out) {}

    void operator()(const auto&... values) { (put(values), ...); }
    /// A field that follows from others is not stored.
    void derive(std::uint64_t /*field*/, std::uint64_t /*value*/) {}

private:
    template <typename T>
    void put(const T& value) {
        if constexpr (std::integral<T>)
            llvm::encodeULEB128(value, out_);
        else
            fields(*this, value);
    }

    /// A name is a number, and its text follows the first use.
    void put(const Name& name) {
        const auto [entry, isNew] = numbers_.try_emplace(name, numbers_.size());
        put(entry->second);
        if (isNew) {
            put(name.text().size());
            out_ << name.text();
        }
    }

    template <typename T>
    void put(const std::vector<T>& items) {
        put(items.size());
        for (const T& item : items)
            put(item);
    }

    void put(const std::map<Guid, Name>& names) {
        put(names.size());
        for (const auto& [guid, name] : names)
            (*this)(guid, name);
    }

    llvm::raw_ostream& out_;
    llvm::DenseMap<Name, std::size_t> numbers_;
};

class Decoder {
public:
    explicit Decoder(llvm::StringRef bytes) : reader_(bytes) {}

    void operator()(auto&... values) { (get(values), ...); }
    void derive(std::uint64_t& field, std::uint64_t value) { field = value; }
    bool isComplete() const { return !reader_.failed() && reader_.remaining() == 0; }

private:
    template <typename T>
    void get(T& value) {
        if constexpr (std::integral<T>)
            value = static_cast<T>(reader_.number());
        else
            fields(*this, value);
    }

    void get(Name& name) {
        const std::uint64_t number = reader_.number();
        if (number == names_.size())
            names_.emplace_back(reader_.take(reader_.number()));
        if (number < names_.size())
            name = names_[number];
        else
            reader_.fail();
    }

    template <typename T>
    void get(std::vector<T>& items) {
        // Below the deepest inlinee lie its lines and their targets.
        if (++depth_ > maxProfileInlineDepth + 3)
            reader_.fail();
        const std::uint64_t count = reader_.number();
        // The count is not trusted with memory.
        items.reserve(std::min<std::uint64_t>(count, 256));
        while (items.size() < count && !reader_.failed())
            get(items.emplace_back());
        --depth_;
    }

    void get(std::map<Guid, Name>& names) {
        for (std::uint64_t count = reader_.number(); count != 0 && !reader_.failed(); --count)
            get(names[reader_.number()]);
    }

    ByteReader reader_;
    std::vector<Name> names_;
    std::size_t depth_ = 0;
};

template <typename Layer>
Error writeLayer(const Layer& layer, llvm::StringRef path) {
    return writeFile(path, [&layer](llvm::raw_ostream& out) {
        out << signature;
        Encoder encoder(out);
        encoder(layer);
        return Error::success();
    });
}

} // namespace

Error writeTransfer(const SampleProfile& profile, llvm::StringRef path) {
    return writeLayer(profile, path);
}

Error writeTransfer(const MemProfile& profile, llvm::StringRef path) {
    return writeLayer(profile, path);
}

template <typename Layer>
Expected<std::shared_ptr<const Layer>> parseTransfer(llvm::StringRef bytes) {
    if (!bytes.consume_front(signature))
        return problem("a worker's profile is of another release of pgolens");
    auto layer = std::make_shared<Layer>();
    Decoder decoder(bytes);
    decoder(*layer);
    if (!decoder.isComplete())
        return problem("a worker's profile is damaged, or nests inlinees beyond the limit");
    return layer;
}

template <typename Layer>
Expected<std::shared_ptr<const Layer>> readTransfer(llvm::StringRef path) {
    Expected<std::unique_ptr<llvm::MemoryBuffer>> file = readFile(path);
    if (!file)
        return file.takeError();
    return parseTransfer<Layer>((*file)->getBuffer());
}

template Expected<std::shared_ptr<const SampleProfile>> parseTransfer(llvm::StringRef);
template Expected<std::shared_ptr<const MemProfile>> parseTransfer(llvm::StringRef);
template Expected<std::shared_ptr<const SampleProfile>> readTransfer(llvm::StringRef);
template Expected<std::shared_ptr<const MemProfile>> readTransfer(llvm::StringRef);

} // namespace pgolens
