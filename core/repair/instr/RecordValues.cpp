#include "core/repair/instr/RecordValues.h"

#include <llvm/ADT/STLExtras.h>

#include <array>

namespace pgolens {

std::optional<ValueKind> valueKindOf(SiteKind kind) {
    constexpr std::array<std::optional<ValueKind>, 4> kinds = {std::nullopt, ValueKind::IndirectCall,
                                                               ValueKind::MemOpSize, ValueKind::VTable};
    return kinds[static_cast<std::size_t>(kind)];
}

std::vector<const ValueSite*> valuesBySite(const Function& function, const InstrRecord& record) {
    std::vector<const ValueSite*> values(function.sites.size());
    std::array<std::size_t, valueKindCount> next = {};
    for (const auto [index, site] : llvm::enumerate(function.sites)) {
        const std::optional<ValueKind> kind = valueKindOf(site.kind);
        if (!kind)
            continue;
        const std::vector<ValueSite>& recorded = record.valueSites[static_cast<std::size_t>(*kind)];
        if (const std::size_t number = next[static_cast<std::size_t>(*kind)]++; number < recorded.size())
            values[index] = &recorded[number];
    }
    return values;
}

} // namespace pgolens
