#include "core/impact/Assembly.h"

#include "core/impact/SourceNames.h"
#include "core/support/Files.h"
#include "core/support/Json.h"
#include "core/support/Worker.h"

namespace pgolens {

namespace json = llvm::json;

namespace {

struct ListedFrame {
    std::string file;
    int line = 0;
    int column = 0;
};

bool fromJSON(const json::Value& value, ListedFrame& frame, json::Path path) {
    json::ObjectMapper fields(value, path);
    return fields && fields.map("file", frame.file) && fields.map("line", frame.line) &&
           fields.map("column", frame.column);
}

struct ListedInstruction {
    std::string text;
    bool isLabel = false;
    std::vector<ListedFrame> frames;
};

bool fromJSON(const json::Value& value, ListedInstruction& line, json::Path path) {
    json::ObjectMapper fields(value, path);
    return fields && fields.map("text", line.text) && fields.map("label", line.isLabel) &&
           fields.map("frames", line.frames);
}

} // namespace

Expected<std::vector<AssemblyLine>> assemblyOf(const std::string& objectPath, Name function, const Unit& unit,
                                               const Job& job) {
    Expected<TemporaryFolder> folder = TemporaryFolder::create();
    if (!folder)
        return folder.takeError();
    const std::string output = folder->file("assembly");
    json::Object request{{"object", escapeBytes(objectPath)},
                         {"function", escapeBytes(function.text())},
                         {"output", escapeBytes(output)}};
    if (Error error = runWorker({"disassemble", unit.source.path, std::move(request)}, job).takeError())
        return error;
    Expected<std::unique_ptr<llvm::MemoryBuffer>> text = readFile(output);
    if (!text)
        return text.takeError();
    Expected<std::vector<ListedInstruction>> listed =
        json::parse<std::vector<ListedInstruction>>((*text)->getBuffer());
    if (!listed)
        return listed.takeError();

    SourceNames names(unit);
    std::vector<AssemblyLine> lines;
    for (ListedInstruction& instruction : *listed) {
        AssemblyLine& line =
            lines.emplace_back(AssemblyLine{std::move(instruction.text), instruction.isLabel});
        for (const ListedFrame& frame : instruction.frames)
            line.frames.push_back({.file = names.spellingOf(Name(unescapeBytes(frame.file))),
                                   .line = static_cast<std::uint32_t>(frame.line),
                                   .column = static_cast<std::uint32_t>(frame.column)});
    }
    return lines;
}

} // namespace pgolens
