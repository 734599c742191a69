#include "core/annotate/UnitRequest.h"

#include "core/program/UnitSourceJson.h"
#include "core/support/Json.h"

namespace pgolens {

namespace json = llvm::json;

json::Object toMessage(const UnitRequest& request) {
    const LoaderFiles& profiles = request.profiles;
    return json::Object{{"unit", toJson(request.source)},
                        {"instr", escapeBytes(profiles.instr)},
                        {"front_end", escapeBytes(profiles.frontEnd)},
                        {"cs_layer", profiles.isCsLayer},
                        {"sample", escapeBytes(profiles.sample)},
                        {"probe_names", escapeBytes(profiles.probeNames)},
                        {"memory", escapeBytes(profiles.memory)},
                        {"remapping", escapeBytes(profiles.remapping)},
                        {"promote", request.promote},
                        {"merge_functions", request.mergeFunctions},
                        {"kept_apart", escapeByteList(request.keptApart)},
                        {"output", escapeBytes(request.output)},
                        {"text", request.text}};
}

json::Object toMessage(const UnitResult& result) {
    return json::Object{{"warnings", escapeByteList(result.warnings)},
                        {"inputs", escapeByteList(result.inputs)},
                        {"groups", result.groups},
                        {"counted_functions", result.countedFunctions},
                        {"hinted_allocations", result.hintedAllocations}};
}

Expected<UnitRequest> requestIn(json::Object message) {
    UnitRequest request;
    if (Error error = unitSourceFromJson(message.get("unit")).moveInto(request.source))
        return error;
    LoaderFiles& profiles = request.profiles;
    profiles.instr = bytesIn(message, "instr");
    profiles.frontEnd = bytesIn(message, "front_end");
    profiles.sample = bytesIn(message, "sample");
    profiles.probeNames = bytesIn(message, "probe_names");
    profiles.memory = bytesIn(message, "memory");
    profiles.remapping = bytesIn(message, "remapping");
    request.keptApart = byteListIn(message, "kept_apart");
    request.output = bytesIn(message, "output");
    const json::Value value(std::move(message));
    json::Path::Root root("a worker's request");
    json::ObjectMapper fields(value, root);
    if (fields.map("promote", request.promote) && fields.map("merge_functions", request.mergeFunctions) &&
        fields.map("text", request.text) && fields.map("cs_layer", profiles.isCsLayer))
        return request;
    return root.getError();
}

Expected<UnitResult> resultIn(json::Object message) {
    UnitResult result;
    result.inputs = byteListIn(message, "inputs");
    result.warnings = byteListIn(message, "warnings");
    const json::Value value(std::move(message));
    json::Path::Root root("a worker's message");
    json::ObjectMapper fields(value, root);
    if (fields.map("groups", result.groups) && fields.map("counted_functions", result.countedFunctions) &&
        fields.map("hinted_allocations", result.hintedAllocations))
        return result;
    return root.getError();
}

} // namespace pgolens
