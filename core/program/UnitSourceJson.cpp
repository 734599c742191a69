#include "core/program/UnitSourceJson.h"

#include "core/program/Overlay.h"
#include "core/support/Json.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/STLForwardCompat.h>
#include <llvm/ADT/SmallVector.h>

namespace pgolens {
namespace {

template <typename Enum>
bool mapEnum(llvm::json::ObjectMapper& fields, llvm::StringLiteral name, Enum& value, Enum last) {
    std::uint64_t number = 0;
    if (!fields.map(name, number) || number > llvm::to_underlying(last))
        return false;
    value = static_cast<Enum>(number);
    return true;
}

} // namespace

llvm::json::Value toJson(const UnitSource& source) {
    llvm::json::Object fields{
        {"path", escapeBytes(source.path)},
        {"directory", escapeBytes(source.directory)},
        {"command", escapeByteList(source.command)},
        {"opt_level", source.optLevel},
        {"lto", source.lto},
        {"llvm_options", escapeByteList(source.llvmOptions)},
        {"as_is", source.asIs},
        {"applied_profile", escapeBytes(source.appliedProfile)},
        {"applied_digest", source.appliedDigest},
        {"shared_folder", escapeBytes(source.sharedFolder)},
        {"driver", llvm::to_underlying(source.driver)},
        {"role", llvm::to_underlying(source.role)},
        {"link_flags", escapeByteList(source.linkFlags.value_or(std::vector<std::string>()))},
        {"has_link", source.linkFlags.has_value()},
        {"line_tables", source.addsLineTables}};
    if (source.overlay) {
        fields["overlaid"] = escapeByteList(llvm::to_vector(llvm::make_first_range(source.overlay->files)));
        fields["overlay"] = escapeByteList(llvm::to_vector(llvm::make_second_range(source.overlay->files)));
    }
    return fields;
}

Expected<UnitSource> unitSourceFromJson(const llvm::json::Value* value) {
    if (!value)
        return problem("a worker's request names no unit");
    UnitSource source;
    llvm::json::Path::Root root("a worker's request");
    llvm::json::ObjectMapper fields(*value, root);
    bool hasLink = false;
    if (!fields || !fields.map("opt_level", source.optLevel) || !fields.map("lto", source.lto) ||
        !fields.map("as_is", source.asIs) || !fields.map("has_link", hasLink) ||
        !fields.map("line_tables", source.addsLineTables) ||
        !mapEnum(fields, "driver", source.driver, Driver::Rustc) ||
        !mapEnum(fields, "role", source.role, BuildRole::ByCommand))
        return root.getError();
    const llvm::json::Object& object = *value->getAsObject();
    source.path = bytesIn(object, "path");
    source.appliedProfile = bytesIn(object, "applied_profile");
    source.appliedDigest = bytesIn(object, "applied_digest");
    source.sharedFolder = bytesIn(object, "shared_folder");
    source.directory = bytesIn(object, "directory");
    source.command = byteListIn(object, "command");
    source.llvmOptions = byteListIn(object, "llvm_options");
    if (hasLink)
        source.linkFlags = byteListIn(object, "link_flags");
    if (object.get("overlay")) {
        Overlay overlay;
        const std::vector<std::string> paths = byteListIn(object, "overlaid");
        const std::vector<std::string> contents = byteListIn(object, "overlay");
        for (const auto [path, content] : llvm::zip(paths, contents))
            overlay.files[path] = content;
        source.overlay = std::make_shared<const Overlay>(std::move(overlay));
    }
    return source;
}

llvm::StringRef stageName(Stage stage) {
    switch (stage) {
    case Stage::Instr:
        return "instr";
    case Stage::Lines:
        return "lines";
    case Stage::Probes:
        return "probes";
    case Stage::FrontEnd:
        return "front-end";
    case Stage::CsInstr:
        return "cs-instr";
    }
    llvm_unreachable("unknown stage");
}

std::optional<Stage> parseStage(llvm::StringRef name) {
    for (const Stage stage : allStages)
        if (stageName(stage) == name)
            return stage;
    return std::nullopt;
}

} // namespace pgolens
