#include "core/diagnose/NameChange.h"
#include "core/diagnose/causes/Causes.h"

namespace pgolens {
namespace {

/// Two programs may share a few helpers by name, but little weight lies in those.
constexpr std::size_t functionsPerSharedOne = 10;
constexpr std::uint64_t foreignPerSharedWeight = 20;

bool isMain(const FunctionMatch& function) {
    return function.name.text() == "main";
}

bool isOfStandardLibrary(const FunctionMatch& function) {
    const std::string name = foldedName(function.name.text());
    return name.starts_with("std::") || name.starts_with("__gnu_cxx::");
}

/// What the profile and the code have in common. `main` and inline functions are left out, since any two
/// programs share them.
struct Overlap {
    /// The functions that the code defines.
    std::size_t ownFunctions = 0;
    std::size_t sharedFunctions = 0;
    std::uint64_t sharedWeight = 0;
    /// That of the functions of which the code knows nothing.
    std::uint64_t foreignWeight = 0;
    std::uint64_t mainWeight = 0;
};

/// Small functions of any two programs look alike, so a rename needs more to speak for it.
bool isSurelyRenamed(const CauseSearch& search, FunctionId id, bool mainDiffers) {
    const Proposal* proposal = search.proposalFor(id);
    const Name name = proposal ? newNameOf(*proposal) : Name();
    const auto lastPart = [](const std::string& folded) { return folded.substr(folded.rfind(':') + 1); };
    return !name.empty() && (search.baseline || !mainDiffers ||
                             lastPart(search.label(id)) == lastPart(foldedName(name.text())));
}

Overlap overlapOf(const CauseSearch& search) {
    const Match& match = search.match;
    Overlap overlap;
    overlap.ownFunctions = llvm::count_if(match.program->functions(), [](const FunctionRef& function) {
        return function->name.text() != "main" &&
               (function->linkage == Linkage::External || function->linkage == Linkage::Local);
    });
    const auto main = llvm::find_if(match.functions, [](const auto& function) { return isMain(*function); });
    const bool mainFits = main != match.functions.end() && (*main)->state == State::Matched;
    const bool mainDiffers = main != match.functions.end() && (*main)->state == State::Stale;
    // Hashes of short functions agree by chance, so `main` counts only where nothing else can.
    overlap.sharedFunctions = mainFits && (!match.traits().countsBlocks || overlap.ownFunctions == 0) ? 1 : 0;

    std::vector<bool> isUnexplained(match.functions.size());
    for (const FunctionId id : search.unexplained())
        isUnexplained[id.index()] = true;
    for (const auto [index, function] : llvm::enumerate(match.functions)) {
        const std::uint64_t weight = function->weights.total();
        const bool isOrphan = function->mismatch == Mismatch::NoFunction;
        const bool isDeclared =
            function->absence == Absence::NotGiven && splitKey(function->name.text()).file.empty();
        if (isMain(*function)) {
            overlap.mainWeight = weight;
        } else if (isOrphan && weight == 0) {
            continue;
        } else if (isOrphan && isUnexplained[index] && !isDeclared &&
                   function->absence != Absence::OnlyInlined && !isOfStandardLibrary(*function) &&
                   !isSurelyRenamed(search, FunctionId(index), mainDiffers)) {
            overlap.foreignWeight = llvm::SaturatingAdd(overlap.foreignWeight, weight);
        } else if (function->state != State::Unprofiled &&
                   (function->code ? function->code->linkage != Linkage::Shared &&
                                         function->code->linkage != Linkage::AvailableExternally
                                   : !isOfStandardLibrary(*function))) {
            ++overlap.sharedFunctions;
            overlap.sharedWeight = llvm::SaturatingAdd(overlap.sharedWeight, weight);
        }
    }
    return overlap;
}

} // namespace

void findWrongProgram(CauseSearch& search) {
    const Match& match = search.match;
    const Functions orphans = search.unexplained([](const FunctionMatch& function) {
        return function.mismatch == Mismatch::NoFunction && !isMain(function);
    });
    // The functions of a failed unit look foreign.
    if (orphans.empty() || !match.program->failedUnits().empty())
        return;
    const Overlap overlap = overlapOf(search);
    if (overlap.sharedFunctions * functionsPerSharedOne > overlap.ownFunctions ||
        overlap.sharedWeight > overlap.foreignWeight / foreignPerSharedWeight ||
        shareOf(overlap.foreignWeight, match.weights.total() - overlap.mainWeight) < 0.5)
        return;
    const bool isWhole = !match.program->named(Name("main")).empty();
    search.conclude(
        {.id = "wrong-program",
         .message = llvm::formatv("The profile and the code share almost nothing: beside main and inline "
                                  "functions, they have {0} in common. The profile is of {1}.",
                                  formatAmount(overlap.sharedFunctions, "function"), search.labels(orphans)),
         .remedy = std::string("Check that this is the right profile") +
                   (isWhole ? "" : ", and that the given units are part of the program that was trained") +
                   ". If it is not, train this program.",
         .functions = search.unexplained(),
         .verdict = "This seems to be the profile of another program."});
}

} // namespace pgolens
