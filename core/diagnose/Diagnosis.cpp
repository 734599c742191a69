#include "core/diagnose/Diagnosis.h"

#include "core/support/Demangle.h"

namespace pgolens {

std::vector<Diagnosis> diagnose(const Recovery& recovery, const Program* /*baseline*/,
                                const std::optional<PipelineFit>& /*pipeline*/) {
    Diagnosis found = {"path-prefix", {}, "Run pgolens repair, which rewrites the names."};
    for (const Proposal& proposal : recovery.proposals) {
        const KeyParts before = splitKey((*recovery.match)[proposal.function].name.text());
        const KeyParts after = splitKey(proposal.newName.text());
        if (before.symbol != after.symbol || before.file == after.file)
            continue;
        if (found.functions.empty())
            found.message = "Static functions were trained in " + before.file.str() +
                            ", which is now compiled as " + after.file.str() + ".";
        found.functions.push_back(proposal.function);
        found.weight = llvm::SaturatingAdd(found.weight, proposal.loss);
    }
    if (found.functions.empty())
        return {};
    return {found};
}

} // namespace pgolens
