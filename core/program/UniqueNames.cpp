#include "core/program/UniqueNames.h"

#include <llvm/ADT/APInt.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MD5.h>

namespace pgolens {
namespace {

constexpr llvm::StringLiteral marker = ".__uniq.";

/// "_ZL4workPci.__uniq.12" is {"work", "Pci"}.
struct StaticName {
    llvm::StringRef identifier;
    llvm::StringRef parameters;
};

std::optional<StaticName> parseStaticName(llvm::StringRef name) {
    llvm::StringRef rest = name.split(marker).first;
    std::size_t length = 0;
    if (!hasUniqueSuffix(name) || !rest.consume_front("_ZL") || rest.consumeInteger(10, length) ||
        length > rest.size())
        return std::nullopt;
    return StaticName{rest.take_front(length), rest.drop_front(length)};
}

/// Thunks and the like ("_ZT", "_ZG") are not declared in the source, and get no suffix.
bool isMangledDeclaration(llvm::StringRef symbol) {
    return symbol.starts_with("_Z") && !symbol.starts_with("_ZT") && !symbol.starts_with("_ZG");
}

llvm::DenseMap<Name, Name> newNamesIn(const Unit& unit, const UniqueNames& names) {
    llvm::DenseMap<Name, Name> newNames;
    for (const Function& function : unit.functions)
        if (function.linkage == Linkage::Local && !unit.pendingSuffix.empty())
            if (const Name name = names.of(function.name, unit.pendingSuffix); name != function.name)
                newNames[function.name] = name;
    return newNames;
}

} // namespace

Unit withNewNames(Unit unit, const llvm::DenseMap<Name, Name>& newNames) {
    const auto rename = [&newNames](Name& name) {
        const Name old = std::exchange(name, newNames.lookup_or(name, name));
        return name != old;
    };
    unit.functions.edit([&rename](Function& function) {
        if (rename(function.name) && function.probeGuid != 0)
            function.probeGuid = function.name.guid();
        for (Scope& scope : function.scopes)
            rename(scope.function);
        for (Site& site : function.sites) {
            rename(site.callee);
            rename(site.hiddenCallee);
        }
    });
    for (ProbeDescriptor& descriptor : unit.probeDescriptors)
        if (rename(descriptor.function))
            descriptor.guid = descriptor.function.guid();
    return unit;
}

UniqueNames::UniqueNames(llvm::ArrayRef<Name> profileNames) {
    for (const Name name : profileNames) {
        empty_ = empty_ && !hasUniqueSuffix(name.text());
        if (const std::optional<StaticName> parts = parseStaticName(name.text()))
            statics_[parts->identifier].push_back(name);
    }
}

Name UniqueNames::of(Name symbol, llvm::StringRef suffix) const {
    if (empty_ || hasUniqueSuffix(symbol.text()))
        return symbol;
    if (isMangledDeclaration(symbol.text()))
        return Name(symbol.str() + suffix.str());
    const auto found = statics_.find(symbol.text());
    if (found == statics_.end())
        return symbol;
    const std::vector<Name>& models = found->second;
    const auto own =
        std::ranges::find_if(models, [suffix](Name name) { return name.text().ends_with(suffix); });
    // Another suffix means that the file had another path in training.
    return own != models.end() ? *own : uniqueNameLike(std::ranges::min(models), symbol, suffix);
}

std::shared_ptr<const Program> withUniqueNames(std::shared_ptr<const Program> program,
                                               llvm::ArrayRef<Name> profileNames) {
    if (!program ||
        std::ranges::all_of(program->units(), [](const auto& unit) { return unit->pendingSuffix.empty(); }))
        return program;
    const UniqueNames names(profileNames);
    if (names.empty())
        return program;
    std::vector<std::shared_ptr<const Unit>> units = program->units();
    for (std::shared_ptr<const Unit>& unit : units)
        if (const llvm::DenseMap<Name, Name> newNames = newNamesIn(*unit, names); !newNames.empty())
            unit = std::make_shared<const Unit>(withNewNames(*unit, newNames));
    if (units == program->units())
        return program;
    return std::make_shared<const Program>(program->stage(), std::move(units), program->failedUnits(),
                                           program->profileDigests());
}

Name uniqueNameLike(Name model, Name identifier, llvm::StringRef suffix) {
    const std::optional<StaticName> parts = parseStaticName(model.text());
    if (!parts || identifier.text().starts_with("_Z"))
        return identifier;
    return Name(
        ("_ZL" + llvm::Twine(identifier.text().size()) + identifier.text() + parts->parameters + suffix)
            .str());
}

std::string uniqueSuffixOf(llvm::StringRef sourceFile) {
    const llvm::APInt digest(128, llvm::MD5::hash(llvm::arrayRefFromStringRef(sourceFile)).digest(), 16);
    return marker.str() + llvm::toString(digest, 10, /*Signed=*/false);
}

bool hasUniqueSuffix(llvm::StringRef symbol) {
    return symbol.contains(marker);
}

} // namespace pgolens
