#include "core/toolchain/rustc/CrateRecord.h"

#include "core/support/Files.h"
#include "core/support/Json.h"

#include <llvm/Support/FormatVariadic.h>

namespace pgolens {
namespace {

constexpr llvm::StringLiteral fileName = "crate.json";

} // namespace

Expected<CrateRecord> readCrateRecord(llvm::StringRef folder) {
    const std::string path = joinPath(folder, fileName);
    Expected<std::unique_ptr<llvm::MemoryBuffer>> text = readFile(path);
    if (!text)
        return text.takeError();
    const std::optional<llvm::json::Value> json = llvm::expectedToOptional(parseJson((*text)->getBuffer()));
    const llvm::json::Object* fields = json ? json->getAsObject() : nullptr;
    if (!fields)
        return fileProblem(path, "this file of pgolens's cache is damaged");
    return CrateRecord{byteListIn(*fields, "command"),      bytesIn(*fields, "version"),
                       bytesIn(*fields, "place"),           byteListIn(*fields, "outputs"),
                       byteListIn(*fields, "dependencies"), byteListIn(*fields, "units")};
}

Error writeCrateRecord(const CrateRecord& record, llvm::StringRef folder) {
    const llvm::json::Value json = llvm::json::Object{{"command", escapeByteList(record.command)},
                                                      {"version", escapeBytes(record.version)},
                                                      {"place", escapeBytes(record.place)},
                                                      {"outputs", escapeByteList(record.outputs)},
                                                      {"dependencies", escapeByteList(record.dependencies)},
                                                      {"units", escapeByteList(record.units)}};
    return writeFile(joinPath(folder, fileName), llvm::formatv("{0}", json).str());
}

} // namespace pgolens
