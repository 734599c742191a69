#include "core/diagram/Graphviz.h"

#include "core/support/Bundle.h"

#include <graphviz/gvc.h>

namespace pgolens {
namespace {

/// A graph and its layout, which must be freed in this order.
class LaidOutGraph {
public:
    explicit LaidOutGraph(const std::string& dot) {
        // Errors are kept for `aglasterr`, not printed.
        agseterr(AGMAX);
        graph = agmemread(dot.c_str());
        isLaidOut = graph && gvLayout(context, graph, "dot") == 0;
    }
    LaidOutGraph(const LaidOutGraph&) = delete;
    LaidOutGraph& operator=(const LaidOutGraph&) = delete;
    ~LaidOutGraph() {
        if (isLaidOut)
            gvFreeLayout(context, graph);
        if (graph)
            agclose(graph);
        gvFreeContext(context);
    }

    const BundledFonts fonts;
    GVC_t* context = gvContext();
    Agraph_t* graph = nullptr;
    bool isLaidOut = false;
};

Error graphvizProblem() {
    const char* message = aglasterr();
    return problem("Graphviz failed: " + llvm::StringRef(message ? message : "it gives no reason").trim());
}

llvm::StringRef attributeOf(void* object, std::string name) {
    return agget(object, name.data());
}

/// The number in an id such as "n12" or "e3".
std::size_t numberOf(void* object) {
    return std::stoul(attributeOf(object, "id").drop_front().str());
}

/// Cairo stamps a PDF with the time. Blanks of the same length keep the file's offsets right.
void blankCreationDate(std::string& pdf) {
    const std::size_t start = pdf.rfind("/CreationDate (");
    const std::size_t end = pdf.find(')', start);
    if (end != std::string::npos)
        pdf.replace(start, end + 1 - start, end + 1 - start, ' ');
}

} // namespace

Expected<Layout> graphvizLayout(const std::string& dot) {
    const LaidOutGraph laidOut(dot);
    if (!laidOut.isLaidOut)
        return graphvizProblem();
    Agraph_t* graph = laidOut.graph;
    const boxf bounds = GD_bb(graph);
    const auto place = [&](pointf point) {
        return LayoutPoint{point.x - bounds.LL.x, bounds.UR.y - point.y};
    };

    Layout layout;
    layout.size = {bounds.UR.x - bounds.LL.x, bounds.UR.y - bounds.LL.y};
    layout.nodes.resize(agnnodes(graph));

    for (Agnode_t* node = agfstnode(graph); node; node = agnxtnode(graph, node)) {
        layout.nodes.at(numberOf(node)) = {
            place(ND_coord(node)), {ND_width(node) * POINTS_PER_INCH, ND_height(node) * POINTS_PER_INCH}};
        for (Agedge_t* edge = agfstout(graph, node); edge; edge = agnxtout(graph, edge)) {
            if (attributeOf(edge, "style") == "invis")
                continue;
            layout.edges.resize(std::max(layout.edges.size(), numberOf(edge) + 1));
            // Graphviz gives up on an edge now and then; it is left without a curve.
            if (!ED_spl(edge))
                continue;
            EdgeRoute& route = layout.edges.at(numberOf(edge));
            const bezier& curve = *ED_spl(edge)->list;
            for (const pointf point : llvm::ArrayRef(curve.list, curve.size))
                route.curve.push_back(place(point));
            route.tip = place(curve.ep);
            if (ED_label(edge))
                route.labelCenter = place(ED_label(edge)->pos);
        }
    }
    return layout;
}

Expected<std::string> graphvizPicture(const std::string& dot, const std::string& format) {
    const LaidOutGraph laidOut(dot);
    char* data = nullptr;
    unsigned size = 0;
    if (!laidOut.isLaidOut || gvRenderData(laidOut.context, laidOut.graph, format.c_str(), &data, &size) != 0)
        return graphvizProblem();
    std::string picture(data, size);
    gvFreeRenderData(data);
    if (format == "pdf")
        blankCreationDate(picture);
    return picture;
}

} // namespace pgolens
