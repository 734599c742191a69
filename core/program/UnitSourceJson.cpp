#include "core/program/UnitSourceJson.h"

namespace pgolens {

llvm::json::Value toJson(const UnitSource& source) {
    return llvm::json::Object{{"path", source.path},       {"directory", source.directory},
                              {"command", source.command}, {"opt_level", source.optLevel},
                              {"lto", source.lto},         {"llvm_options", source.llvmOptions},
                              {"as_is", source.asIs}};
}

Expected<UnitSource> unitSourceFromJson(const llvm::json::Value* value) {
    if (!value)
        return problem("a worker's request names no unit");
    UnitSource source;
    llvm::json::Path::Root root("a worker's request");
    llvm::json::ObjectMapper fields(*value, root);
    if (fields && fields.map("path", source.path) && fields.map("directory", source.directory) &&
        fields.map("command", source.command) && fields.map("opt_level", source.optLevel) &&
        fields.map("lto", source.lto) && fields.map("llvm_options", source.llvmOptions) &&
        fields.map("as_is", source.asIs))
        return source;
    return root.getError();
}

llvm::StringRef stageName(Stage stage) {
    constexpr std::array names = {"instr", "lines", "probes"};
    return names[static_cast<std::size_t>(stage)];
}

std::optional<Stage> parseStage(llvm::StringRef name) {
    for (const Stage stage : allStages)
        if (stageName(stage) == name)
            return stage;
    return std::nullopt;
}

} // namespace pgolens
