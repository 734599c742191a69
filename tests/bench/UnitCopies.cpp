#include "UnitCopies.h"

#include "Generate.h"
#include "core/load/CodeLoader.h"
#include "core/load/ProfileFiles.h"
#include "core/program/UniqueNames.h"
#include "core/support/Files.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringExtras.h>

namespace pgolens::bench {
namespace {

constexpr Guid inlineFunctionsForEachOwn = 10;

bool isOwn(const Function& function) {
    return function.linkage == Linkage::External || function.linkage == Linkage::Local ||
           function.name.guid() % inlineFunctionsForEachOwn == 0;
}

/// Puts `tag` before the first identifier, so that a mangled name stays one.
Name tagged(Name symbol, const std::string& tag) {
    const llvm::StringRef head = symbol.text().take_until(llvm::isDigit);
    llvm::StringRef rest = symbol.text().drop_front(head.size());
    if (std::size_t length = 0; head.starts_with("_Z") && !rest.consumeInteger(10, length))
        return Name(head.str() + std::to_string(length + tag.size()) + tag + rest.str());
    return Name(symbol.str() + tag);
}

/// Adds the records of the copy's own functions to `records`.
Unit copyOf(const Unit& original, std::size_t number, const InstrRecords& trained,
            std::vector<InstrRecord>& records) {
    const std::string tag = "u" + std::to_string(number) + "_";
    llvm::DenseMap<Name, Name> names;
    for (const Function& function : original.functions)
        if (isOwn(function))
            names[function.name] = tagged(function.name, tag);
    Unit unit = withNewNames(original, names);
    unit.name = Name(tag + original.name.str());
    unit.inputs.clear();
    std::size_t index = 0;
    unit.functions.edit([&](Function& function) {
        // Calling a renamed function would make a copy the unit's own too.
        if (const Function& before = original.functions[index++]; !isOwn(before)) {
            function = before;
            return;
        }
        const bool isLocal = function.linkage == Linkage::Local;
        const auto keyWith = [&](char mark) { return Name(unit.name.str() + mark + function.name.str()); };
        const Name trainedKey = std::exchange(function.key, isLocal ? keyWith(';') : function.name);
        function.olderKey = isLocal ? keyWith(':') : Name();
        for (const std::size_t found : trained.find(trainedKey.text()))
            records.emplace_back(trained.record(found)).key = function.key;
    });
    return unit;
}

Error saveCopies(const std::string& ir, std::size_t count, const InstrRecords& trained,
                 std::vector<InstrRecord>& records, const std::string& path) {
    Expected<CodeList> code = listCode({ir}, {});
    if (!code)
        return code.takeError();
    Job job;
    Expected<std::shared_ptr<const Program>> small = loadProgram(*code, Stage::Instr, {}, job);
    if (!small)
        return small.takeError();
    if (!(*small)->failedUnits().empty())
        return problem((*small)->failedUnits().front().error);
    const std::vector<std::shared_ptr<const Unit>>& originals = (*small)->units();
    std::vector<std::shared_ptr<const Unit>> units;
    units.reserve(count);
    for (std::size_t number = 0; number < count; ++number)
        units.push_back(std::make_shared<const Unit>(
            copyOf(*originals[number % originals.size()], number, trained, records)));
    // The records of functions that the copies share.
    llvm::DenseSet<Name> keys;
    for (const FunctionRef function : (*small)->functions())
        if (!isOwn(*function) && keys.insert(function->key).second)
            for (const std::size_t found : trained.find(function->key.text()))
                records.push_back(trained.record(found));
    return saveSnapshot({std::make_shared<const Program>(Stage::Instr, std::move(units))}, {}, path);
}

} // namespace

Error generateCopies(const std::string& corpusCase, std::size_t units, const std::string& folder) {
    Job job;
    std::shared_ptr<const Profile> profile;
    if (Error error = loadProfile(joinPath(corpusCase, "old/instr.profdata"), {}, job).moveInto(profile))
        return error;
    std::vector<InstrRecord> records;
    // The old revision comes last, so that its records are left.
    for (const std::string revision : {"new", "old"}) {
        records.clear();
        if (Error error = saveCopies(joinPath(corpusCase, revision + "/ir"), units, *profile->instr->records,
                                     records, joinPath(folder, revision + ".pgosnap")))
            return error;
    }
    return saveRecords(std::move(records), joinPath(folder, "old.profdata"));
}

} // namespace pgolens::bench
