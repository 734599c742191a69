#include "core/fold/FoldGroup.h"

#include "core/support/Format.h"

#include <llvm/ADT/StringExtras.h>

namespace pgolens {

namespace json = llvm::json;

namespace {

/// `ObjectMapper` knows no enumerations and no narrow integers.
template <typename T>
bool mapNumber(json::ObjectMapper& fields, llvm::StringLiteral name, T& value, T greatest) {
    std::uint64_t number = 0;
    if (!fields.map(name, number) || number > static_cast<std::uint64_t>(greatest))
        return false;
    value = static_cast<T>(number);
    return true;
}

} // namespace

llvm::StringRef methodName(FoldMethod method) {
    constexpr std::array names = {"kept", "erased", "alias", "thunk"};
    return names[static_cast<std::size_t>(method)];
}

// These are static rather than in an unnamed namespace, where LLVM's templates would not find them.

static json::Value toJSON(const ValueCount& entry) {
    return json::Object{{"value", entry.value}, {"count", entry.count}};
}

static bool fromJSON(const json::Value& value, ValueCount& entry, json::Path path) {
    json::ObjectMapper fields(value, path);
    return fields && fields.map("value", entry.value) && fields.map("count", entry.count);
}

static json::Value toJSON(const InstructionProfile& profile) {
    json::Object fields{{"weights", profile.weights},
                        {"expected", profile.isExpected},
                        {"total", profile.total},
                        {"values", profile.values}};
    if (profile.valueKind)
        fields["kind"] = static_cast<int>(*profile.valueKind);
    return fields;
}

static bool fromJSON(const json::Value& value, InstructionProfile& profile, json::Path path) {
    json::ObjectMapper fields(value, path);
    return fields && fields.map("weights", profile.weights) && fields.map("expected", profile.isExpected) &&
           fields.map("total", profile.total) && fields.map("values", profile.values) &&
           (!value.getAsObject()->get("kind") ||
            mapNumber(fields, "kind", profile.valueKind.emplace(), ValueKind::VTable));
}

static json::Value toJSON(const FoldMember& member) {
    return json::Object{{"symbol", member.symbol},
                        {"method", static_cast<int>(member.method)},
                        {"entry_count", member.entryCount}};
}

static bool fromJSON(const json::Value& value, FoldMember& member, json::Path path) {
    json::ObjectMapper fields(value, path);
    return fields && fields.map("symbol", member.symbol) && fields.map("entry_count", member.entryCount) &&
           mapNumber(fields, "method", member.method, FoldMethod::Thunk);
}

static json::Value toJSON(const FoldedInstruction& instruction) {
    return json::Object{{"text", instruction.text},   {"file", printable(instruction.file)},
                        {"line", instruction.line},   {"before", instruction.before},
                        {"after", instruction.after}, {"differs", instruction.differs}};
}

static bool fromJSON(const json::Value& value, FoldedInstruction& instruction, json::Path path) {
    json::ObjectMapper fields(value, path);
    return fields && fields.map("text", instruction.text) && fields.map("file", instruction.file) &&
           mapNumber(fields, "line", instruction.line, UINT32_MAX) &&
           fields.map("before", instruction.before) && fields.map("after", instruction.after) &&
           fields.map("differs", instruction.differs);
}

json::Value toJSON(const FoldGroup& group) {
    json::Object targetNames;
    for (const auto& [guid, name] : group.targetNames)
        targetNames[std::to_string(guid)] = printable(name);
    return json::Object{{"unit", printable(group.unit)},
                        {"members", group.members},
                        {"size", group.size},
                        {"saved", group.saved},
                        {"entry_count", group.entryCount},
                        {"instructions", group.instructions},
                        {"target_names", std::move(targetNames)},
                        {"warning", printable(group.warning)},
                        {"kept_apart", group.isKeptApart}};
}

bool fromJSON(const json::Value& value, FoldGroup& group, json::Path path) {
    json::ObjectMapper fields(value, path);
    std::map<std::string, std::string> targetNames;
    if (!(fields && fields.map("unit", group.unit) && fields.map("members", group.members) &&
          fields.map("size", group.size) && fields.map("saved", group.saved) &&
          fields.map("entry_count", group.entryCount) && fields.map("instructions", group.instructions) &&
          fields.map("target_names", targetNames) && fields.map("warning", group.warning) &&
          fields.map("kept_apart", group.isKeptApart)))
        return false;
    for (auto& [text, name] : targetNames) {
        Guid guid = 0;
        if (!llvm::to_integer(text, guid))
            return false;
        group.targetNames[guid] = std::move(name);
    }
    return !group.members.empty() && llvm::all_of(group.instructions, [&](const FoldedInstruction& each) {
        return each.before.size() == group.members.size();
    });
}

} // namespace pgolens
