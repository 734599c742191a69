#include "core/annotate/UnitRequest.h"

#include "core/program/UnitSourceJson.h"

namespace pgolens {

namespace json = llvm::json;

json::Object toMessage(const UnitRequest& request) {
    const LoaderFiles& profiles = request.profiles;
    return json::Object{{"unit", toJson(request.source)},
                        {"instr", profiles.instr},
                        {"sample", profiles.sample},
                        {"probe_names", profiles.probeNames},
                        {"memory", profiles.memory},
                        {"remapping", profiles.remapping},
                        {"promote", request.promote},
                        {"merge_functions", request.mergeFunctions},
                        {"kept_apart", request.keptApart},
                        {"output", request.output},
                        {"text", request.text}};
}

json::Object toMessage(const UnitResult& result) {
    return json::Object{{"warnings", result.warnings},
                        {"groups", result.groups},
                        {"counted_functions", result.countedFunctions},
                        {"hinted_allocations", result.hintedAllocations}};
}

Expected<UnitRequest> requestIn(json::Object message) {
    UnitRequest request;
    if (Error error = unitSourceFromJson(message.get("unit")).moveInto(request.source))
        return error;
    LoaderFiles& profiles = request.profiles;
    const json::Value value(std::move(message));
    json::Path::Root root("a worker's request");
    json::ObjectMapper fields(value, root);
    if (fields.map("instr", profiles.instr) && fields.map("sample", profiles.sample) &&
        fields.map("probe_names", profiles.probeNames) && fields.map("memory", profiles.memory) &&
        fields.map("remapping", profiles.remapping) && fields.map("promote", request.promote) &&
        fields.map("merge_functions", request.mergeFunctions) &&
        fields.map("kept_apart", request.keptApart) && fields.map("output", request.output) &&
        fields.map("text", request.text))
        return request;
    return root.getError();
}

Expected<UnitResult> resultIn(json::Object message) {
    UnitResult result;
    const json::Value value(std::move(message));
    json::Path::Root root("a worker's message");
    json::ObjectMapper fields(value, root);
    if (fields.map("warnings", result.warnings) && fields.map("groups", result.groups) &&
        fields.map("counted_functions", result.countedFunctions) &&
        fields.map("hinted_allocations", result.hintedAllocations))
        return result;
    return root.getError();
}

} // namespace pgolens
