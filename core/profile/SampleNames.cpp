#include "core/profile/SampleNames.h"

#include <llvm/ADT/SetVector.h>

namespace pgolens {
namespace {

using Names = llvm::SetVector<Name, std::vector<Name>>;

void collect(const SampleRecord& record, Names& names) {
    names.insert(record.function.name);
    for (const ContextFrame& caller : record.callers)
        names.insert(caller.function.name);
    for (const BodySample& line : record.body)
        for (const SymbolCount& target : line.targets)
            names.insert(target.symbol.name);
    for (const SampleRecord& inlinee : record.inlinees)
        collect(inlinee, names);
}

} // namespace

std::vector<Name> namesIn(const SampleProfile& profile) {
    Names names;
    for (const SampleRecord& record : profile.records)
        collect(record, names);
    names.remove(Name());
    return names.takeVector();
}

} // namespace pgolens
