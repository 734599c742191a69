#include "core/impact/ObjectCode.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Object/SymbolSize.h>

namespace pgolens {
namespace {

namespace object = llvm::object;
using llvm::StringRef;

/// "f" for "f.cold", "f.cold.1", "f.eh" and "f.__part.2", which the passes that split functions make.
StringRef withoutPartSuffix(StringRef symbol) {
    const auto [start, number] = symbol.rsplit('.');
    StringRef function = !number.empty() && number.ltrim("0123456789").empty() ? start : symbol;
    return function.consume_back(".cold") || function.consume_back(".eh") || function.consume_back(".__part")
               ? function
               : symbol;
}

std::string sectionOf(const CodePart& part) {
    StringRef name = llvm::expectedToOptional(part.section.getName()).value_or("");
    // With -ffunction-sections, the symbol follows a dot.
    if (const std::string own = '.' + part.symbol.str(); name != own)
        name.consume_back(own);
    return name.rtrim('.').str();
}

} // namespace

Expected<ObjectCode> ObjectCode::read(StringRef bytes) {
    ObjectCode code;
    if (Error error = object::ObjectFile::createObjectFile({bytes, "the object file"}).moveInto(code.file_))
        return error;
    // LLVM takes a section at 0 for one that is not loaded.
    std::uint64_t next = 1;
    for (const object::SectionRef& section : code.file_->sections()) {
        if (!section.isText())
            continue;
        next = llvm::alignTo(next, section.getAlignment());
        // Mach-O has addresses already, and its debug information holds them.
        code.addresses_[section.getIndex()] = code.file_->isMachO() ? section.getAddress() : next;
        next += section.getSize() + 1;
    }

    for (const auto& [symbol, size] : object::computeSymbolSizes(*code.file_)) {
        const auto section = llvm::expectedToOptional(symbol.getSection());
        const std::optional<std::uint64_t> address = llvm::expectedToOptional(symbol.getAddress());
        if (size == 0 || !address || !section || *section == code.file_->section_end() ||
            !(*section)->isText())
            continue;
        const Name name = code.nameOf(symbol);
        const Name function(withoutPartSuffix(name.text()));
        if (function != name || llvm::expectedToOptional(symbol.getType()) == object::SymbolRef::ST_Function)
            code.parts_.push_back({name, function, **section,
                                   code.addressOf(**section) + *address - (*section)->getAddress(), size});
    }
    std::ranges::stable_sort(code.parts_, {}, &CodePart::address);
    return code;
}

std::vector<FunctionSymbol> ObjectCode::functions() const {
    std::map<Name, FunctionSymbol> byName;
    for (const CodePart& part : parts_) {
        FunctionSymbol& function = byName[part.function];
        function.name = part.function;
        if (part.symbol != part.function) {
            function.code.splitSize += part.size;
            continue;
        }
        function.address = part.address;
        function.code.section = sectionOf(part);
        function.code.size = part.size;
    }
    const auto functions = llvm::make_second_range(byName);
    return {functions.begin(), functions.end()};
}

std::uint64_t ObjectCode::addressOf(const object::SectionRef& section) const {
    const auto found = addresses_.find(section.getIndex());
    return found == addresses_.end() ? 0 : found->second;
}

Name ObjectCode::nameOf(const object::SymbolRef& symbol) const {
    StringRef name = llvm::expectedToOptional(symbol.getName()).value_or("");
    if (file_->isMachO())
        name.consume_front("_");
    return Name(name);
}

} // namespace pgolens
