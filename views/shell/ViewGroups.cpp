#include "views/shell/ViewGroups.h"

#include "views/text/Text.h"

#include <llvm/ADT/STLExtras.h>

#include <array>
#include <iterator>

namespace pgolens {
namespace {

struct Members {
    const char* title;
    std::array<std::string_view, 4> views;
};

/// In the order in which a newcomer needs them.
constexpr Members groups[] = {{"What is lost", {"overview", "heatmap", "history"}},
                              {"What it costs", {"impact"}},
                              {"What to do", {"triage", "compare"}},
                              {"Explore the profile", {"callgraph", "flame", "values", "allocations"}},
                              {"Tune the code", {"folding", "hints"}}};

} // namespace

ViewGroup groupOfView(std::string_view name) {
    for (const auto [place, group] : llvm::enumerate(groups))
        if (llvm::is_contained(group.views, name))
            return {place, group.title};
    return {std::size(groups), "More"};
}

QString paneTitle(std::string_view name) {
    return name == "cfg" ? u"Control flow"_qs : name == "ir" ? u"IR"_qs : sentence(toQt(name)).chopped(1);
}

} // namespace pgolens
