#include "core/diagnose/Crates.h"
#include "core/diagnose/causes/Causes.h"
#include "core/support/RustNames.h"

namespace pgolens {

void findOtherCodegenUnits(CauseSearch& search) {
    std::string change;
    for (const auto& [before, after] : cratesOfBoth(search))
        if (change.empty())
            change = changeOfFlags(*before, *after,
                                   {"-Ccodegen-units", "-Clto", "-Clinker-plugin-lto", "-Cincremental"});

    // The pre-inliner sees only the callees in a function's own unit, so other units give other control flow.
    Functions functions = search.unexplained([&](const FunctionMatch& function) {
        const llvm::StringRef symbol = splitKey(function.name.text()).symbol;
        if (!isRustSymbol(symbol))
            return false;
        return function.mismatch == Mismatch::NoFunction ? !search.match.program->named(Name(symbol)).empty()
                                                         : !change.empty() && hasHashMismatch(function);
    });
    if (functions.empty() && (change.empty() || search.match.weights.lost() == 0))
        return;
    const std::string effect =
        "A profile names local functions by their codegen unit, and early inlining stays within a unit";
    search.explain(
        {.id = "codegen-units",
         .message =
             change.empty()
                 ? llvm::formatv("{0} in another codegen unit than in training: {1}. {2}. Another setting of "
                                 "codegen-units, lto or incremental may be why, or an edit that changed "
                                 "the sizes of modules.",
                                 formatAmount(functions.size(), "function is", "functions are"),
                                 search.labels(functions), effect)
                       .str()
                 : llvm::formatv("The codegen units or LTO differ from training: {0}. {1}.", change, effect)
                       .str(),
         .remedy =
             "Give both builds the same codegen-units, lto and incremental, or run pgolens repair with the "
             "trained code as --baseline. With codegen-units = 1, no edit moves a function.",
         .functions = std::move(functions)});
}

} // namespace pgolens
