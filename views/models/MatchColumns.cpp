#include "views/models/MatchColumns.h"

#include "core/match/ValueTargets.h"
#include "core/support/Memo.h"
#include "views/text/Text.h"

#include <QObject>

namespace pgolens {

Column functionColumn(const std::shared_ptr<const Match>& match, const Cells<FunctionId>& function) {
    Column column = nameColumn(QObject::tr("Function"), [match, function](std::size_t row) {
                        const FunctionMatch& found = (*match)[function(row)];
                        return Symbol{found.name, found.guid};
                    }).withToolTip([match, function](std::size_t row) {
        return functionToolTip((*match)[function(row)], *match);
    });
    if (match->traits().weighsAllocations)
        column.asker = [match, function,
                        askers =
                            std::make_shared<Memo<const Match*, std::vector<MainAsker>>>()](std::size_t row) {
            return askers->get(match.get(), [&] { return askersOfFunctions(*match); })[function(row).index()];
        };
    return column;
}

Column causeColumn(Cells<Name> cause) {
    return textColumn(QObject::tr("Cause"),
                      [cause = std::move(cause)](std::size_t row) { return toQt(cause(row)); })
        .explained(QObject::tr("Why it is in that state."))
        .stretched(3);
}

QString roleText(SiteRole role) {
    constexpr std::array texts = {"call", "indirect call", "memory size", "vtable", "allocation"};
    return texts[static_cast<std::size_t>(role)];
}

QString hintText(AllocationHint hint) {
    constexpr std::array texts = {"none", "not cold", "cold", "hot", "ambiguous"};
    return texts[static_cast<std::size_t>(hint)];
}

QString targetText(const Target& target, SiteRole role, bool folded) {
    if (role == SiteRole::MemOp) {
        const SizeRange sizes = sizeRangeOf(target.value);
        if (!sizes.most)
            return QObject::tr("%1 bytes and more").arg(sizes.least);
        return toQt(describeSizes(target.value)) + (target.value == 1 ? " byte" : " bytes");
    }
    if (target.name.empty() && target.value == 0)
        return QObject::tr("unknown target");
    return displayName(target.name, target.value, folded);
}

std::uint64_t recordedCount(const SiteMatch& site) {
    std::uint64_t sum = 0;
    for (const Target& target : site.targets)
        sum = llvm::SaturatingAdd(sum, target.count);
    return sum;
}

} // namespace pgolens
