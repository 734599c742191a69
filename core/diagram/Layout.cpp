#include "core/diagram/Layout.h"

#include "core/support/Files.h"
#include "core/support/Json.h"
#include "core/support/Worker.h"

#include <llvm/Support/Path.h>

namespace pgolens {

using llvm::json::Object;
using llvm::json::ObjectMapper;
using llvm::json::Path;
using llvm::json::Value;

static Value toJSON(const LayoutPoint& point) {
    return Object{{"x", point.x}, {"y", point.y}};
}

static Value toJSON(const NodePlace& place) {
    return Object{{"center", place.center}, {"size", place.size}};
}

static Value toJSON(const EdgeRoute& route) {
    return Object{{"curve", route.curve}, {"tip", route.tip}, {"label", route.labelCenter}};
}

Value toJSON(const Layout& layout) {
    return Object{{"size", layout.size}, {"nodes", layout.nodes}, {"edges", layout.edges}};
}

static bool fromJSON(const Value& value, LayoutPoint& point, Path path) {
    ObjectMapper fields(value, path);
    return fields && fields.map("x", point.x) && fields.map("y", point.y);
}

static bool fromJSON(const Value& value, NodePlace& place, Path path) {
    ObjectMapper fields(value, path);
    return fields && fields.map("center", place.center) && fields.map("size", place.size);
}

static bool fromJSON(const Value& value, EdgeRoute& route, Path path) {
    ObjectMapper fields(value, path);
    return fields && fields.map("curve", route.curve) && fields.map("tip", route.tip) &&
           fields.map("label", route.labelCenter);
}

Expected<Layout> layOut(const Diagram& diagram, std::chrono::milliseconds timeLimit, const Job& job) {
    Expected<WorkerReply> reply =
        runWorker({"lay-out", "the graph's layout", Object{{"dot", toDot(diagram, false)}}, timeLimit}, job);
    if (!reply)
        return reply.takeError();
    Layout layout;
    Path::Root root;
    const Value result = std::move(reply->result);
    ObjectMapper fields(result, root);
    if (!fields.map("size", layout.size) || !fields.map("nodes", layout.nodes) ||
        !fields.map("edges", layout.edges) || layout.nodes.size() != diagram.nodes.size() ||
        layout.edges.size() != diagram.edges.size())
        return problem("the graph's layout is damaged");
    return layout;
}

Expected<std::string> diagramFormat(llvm::StringRef path) {
    const std::string format = llvm::sys::path::extension(path).substr(1).lower();
    if (!llvm::is_contained({"svg", "png", "pdf", "dot"}, format))
        return fileProblem(path, "the name of a graph must end in .svg, .png, .pdf or .dot");
    return format;
}

Error exportDiagram(const Diagram& diagram, const std::string& path, std::chrono::milliseconds timeLimit,
                    const Job& job) {
    Expected<std::string> format = diagramFormat(path);
    if (!format)
        return format.takeError();
    const std::string dot = toDot(diagram, true);
    if (*format == "dot")
        return writeFile(path, dot);

    // A worker that is stopped must leave nothing beside the user's file.
    Expected<TemporaryFolder> folder = TemporaryFolder::create();
    if (!folder)
        return folder.takeError();
    const std::string picture = folder->file("picture");
    Object request{{"dot", dot}, {"format", *format}, {"output", escapeBytes(picture)}};
    if (Error error = runWorker({"render", path, std::move(request), timeLimit}, job).takeError())
        return error;
    Expected<std::unique_ptr<llvm::MemoryBuffer>> bytes = readFile(picture);
    if (!bytes)
        return bytes.takeError();
    return writeFile(path, (*bytes)->getBuffer());
}

} // namespace pgolens
