#include "app/cli/SharedOptions.h"
#include "core/callgraph/CallDiagram.h"
#include "core/callgraph/NodeSearch.h"
#include "core/diagram/Layout.h"
#include "core/jobs/Analysis.h"

namespace pgolens {
namespace {

class GraphCommand : public Command {
public:
    void declareOptions(CLI::App& command) override {
        arguments_.declare(command);
        command.get_option("--profile")->required();
        command.add_option("-o,--output", output_, "The picture: .svg, .png, .pdf or .dot")
            ->type_name("OUT")
            ->required();
        CLI::Option* focus =
            command.add_option("--focus", focus_, "Show only this function's callers and callees")
                ->type_name("NAME");
        const auto addNumber = [&](const char* name, auto& value, int least, int most, const char* help) {
            return command.add_option(name, value, help)
                ->type_name("N")
                ->check(CLI::Range(least, most).description(""))
                ->capture_default_str();
        };
        addNumber("--callers", pruning_.callerDepth, 0, 1000, "Levels of callers around the focus")
            ->needs(focus);
        addNumber("--callees", pruning_.calleeDepth, 0, 1000, "Levels of callees around the focus")
            ->needs(focus);
        addNumber("--max-nodes", pruning_.maxNodes, 1, 5000, "The most nodes to show");
        addNumber("--time-limit", timeLimit_, 1, 86400, "Seconds that the layout may take");
    }

    Expected<ExitStatus> run(Job& job) override {
        if (arguments_.inputs.profiles.size() > 1)
            return problem("graph draws one profile; join several with 'pgolens merge'");
        if (Error error = diagramFormat(output_).takeError())
            return error;
        if (Error error = arguments_.checkOutput(output_))
            return error;
        Expected<Decisions> decisions = arguments_.readDecisions();
        if (!decisions)
            return decisions.takeError();
        Expected<std::vector<Analysis>> analyses = analyze(arguments_.inputs, *decisions, job);
        if (!analyses)
            return analyses.takeError();

        const CallGraph graph = buildCallGraph(analyses->front().recovery->match);
        const std::shared_ptr<const Program>& program = graph.match->program;
        const ExitStatus status = program ? reportFailedUnits(program->failedUnits()) : ExitStatus::Done;
        if (focus_) {
            Expected<NodeId> focus = findNode(graph, *focus_);
            if (!focus)
                return focus.takeError();
            pruning_.focus = *focus;
        }
        const Diagram diagram = drawCallGraph(graph, prune(graph, pruning_));
        if (Error error = exportDiagram(diagram, output_, std::chrono::seconds(timeLimit_), job))
            return error;
        printMessage("wrote " + output_ + ": " + diagram.summary);
        return status;
    }

private:
    MatchingArguments arguments_;
    std::string output_;
    std::optional<std::string> focus_;
    PruningOptions pruning_;
    unsigned timeLimit_ = defaultLayoutLimit.count();
};

const Commands::Add<GraphCommand> registration("graph", "Draw the call graph of a profile");

} // namespace
} // namespace pgolens
