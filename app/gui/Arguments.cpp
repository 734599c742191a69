#include "Arguments.h"

#include "app/cli/SharedOptions.h"
#include "core/support/Version.h"

#include <llvm/ADT/StringExtras.h>

namespace pgolens {
namespace {

void declareWindowOptions(CLI::App& app, Arguments& arguments, const std::vector<std::string>& viewNames) {
    const std::string group = "Window";
    app.add_flag("--example", arguments.example, "Open the example that comes with pgolens")->group(group);
    app.add_option("--view", arguments.view, "Start on this view: " + llvm::join(viewNames, ", "))
        ->type_name("NAME")
        ->check(CLI::IsMember(viewNames).description(""))
        ->group(group);
    app.add_option("--select", arguments.select, "Select the heaviest function whose name holds this")
        ->type_name("NAME")
        ->group(group);
    app.add_option("--theme", arguments.theme, "light or dark")
        ->type_name("THEME")
        ->check(CLI::IsMember({"light", "dark"}).description(""))
        ->group(group);
    const auto takeSize = [&arguments](const std::string& size) {
        const auto [width, height] = llvm::StringRef(size).split('x');
        const auto read = [](llvm::StringRef text, int& side) {
            return llvm::to_integer(text, side, 10) && side >= 200 && side <= 8192;
        };
        if (!read(width, arguments.width) || !read(height, arguments.height))
            throw CLI::ValidationError("--size",
                                       size + " is not a size such as 1366x768, from 200 to 8192 a side");
    };
    app.add_option_function<std::string>("--size", takeSize, "The window's size, as in 1366x768")
        ->type_name("WxH")
        ->group(group);
    app.add_option("--screenshot", arguments.screenshot, "Save a picture of the window, and quit")
        ->type_name("OUT.png")
        ->group(group);
}

} // namespace

std::variant<Arguments, int> parseArguments(int argc, char** argv,
                                            const std::vector<std::string>& viewNames) {
    CLI::App app("Explore what a compiler does with a profile, and win back what it loses.", "pgolens-gui");
    app.set_version_flag("--version", "pgolens-gui " + version().str());
    Arguments arguments;
    MatchingArguments matching;
    matching.declare(app);
    app.get_option("CODE")->description("Code as for pgolens, profiles, or one .pgolens project");
    app.add_option("-j", arguments.parallelism, "Workers to run at once (by default one for each core)")
        ->type_name("N")
        ->check(CLI::Range(1, 4096).description(""))
        ->group("Running");
    declareWindowOptions(app, arguments, viewNames);
    app.get_option("--example")->excludes("CODE")->excludes("--profile");
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return static_cast<int>(app.exit(error) == 0 ? ExitStatus::Done : ExitStatus::BadInput);
    }
    arguments.inputs = std::move(matching.inputs);
    arguments.decisionsFile = std::move(matching.decisionsFile);
    return arguments;
}

} // namespace pgolens
