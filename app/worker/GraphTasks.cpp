#include "app/worker/Task.h"
#include "core/diagram/Graphviz.h"
#include "core/heat/IrListing.h"
#include "core/support/Files.h"
#include "core/support/Json.h"

namespace pgolens {
namespace {

class LayOutTask : public Task {
    Expected<llvm::json::Object> run(const llvm::json::Object& request) override {
        Expected<Layout> layout = graphvizLayout(bytesIn(request, "dot"));
        if (!layout)
            return layout.takeError();
        return *toJSON(*layout).getAsObject();
    }
};

class RenderTask : public Task {
    Expected<llvm::json::Object> run(const llvm::json::Object& request) override {
        Expected<std::string> picture = graphvizPicture(bytesIn(request, "dot"), bytesIn(request, "format"));
        if (!picture)
            return picture.takeError();
        if (Error error = writeFile(bytesIn(request, "output"), *picture))
            return error;
        return llvm::json::Object();
    }
};

class ListIrTask : public Task {
    Expected<llvm::json::Object> run(const llvm::json::Object& request) override {
        const auto write = [&](llvm::raw_ostream& out) {
            return writeUnitListing(bytesIn(request, "input"), out);
        };
        if (Error error = writeFile(bytesIn(request, "output"), write))
            return error;
        return llvm::json::Object();
    }
};

const Tasks::Add<ListIrTask> listIrRegistration("list-ir", "Lists a module's functions line by line");
const Tasks::Add<LayOutTask> layOutRegistration("lay-out", "Places the nodes and edges of a graph");
const Tasks::Add<RenderTask> renderRegistration("render", "Draws a graph as SVG, PNG or PDF");

} // namespace
} // namespace pgolens
