#include "views/impact/ImpactColumns.h"

#include "views/text/Text.h"

#include <QObject>

#include <numeric>

namespace pgolens {
namespace {

std::uint64_t lostIn(const FunctionImpact& function) {
    ImpactSum sum;
    sum.add(function);
    return std::accumulate(sum.lost.begin(), sum.lost.end(), std::uint64_t(0));
}

QString verdictOn(const ChangedOptimization& change) {
    return !change.elsewhere.empty() ? QObject::tr("both, elsewhere")
           : change.isLost           ? QObject::tr("only after")
                                     : QObject::tr("only before");
}

} // namespace

std::vector<Column> impactColumns(const std::shared_ptr<const Impact>& impact) {
    const auto at = [impact](std::size_t row) -> const FunctionImpact& { return impact->functions[row]; };
    std::vector<Column> columns = {
        nameColumn(QObject::tr("Function"), [at](std::size_t row) { return Symbol::of(at(row).name); }),
        weightColumn(QObject::tr("Weight after"), impact->given->kind,
                     [at](std::size_t row) { return at(row).weight; })
            .explained(QObject::tr("In the repaired or the fresh profile.")),
        countColumn(QObject::tr("Lost"), [at](std::size_t row) {
            return lostIn(at(row));
        }).explained(QObject::tr("Promotions and hot decisions that only the build after makes."))};
    for (const auto& [title, side] : {std::pair(QObject::tr("before"), &BeforeAndAfter<FunctionCode>::before),
                                      {QObject::tr("after"), &BeforeAndAfter<FunctionCode>::after}}) {
        const auto code = [at, side](std::size_t row) -> const FunctionCode& { return at(row).code.*side; };
        columns.push_back(countColumn(QObject::tr("Size %1").arg(title), [code](std::size_t row) {
                              return code(row).size;
                          }).hidden());
        columns.push_back(textColumn(QObject::tr("Section %1").arg(title), [code](std::size_t row) {
                              return toQt(code(row).section);
                          }).hidden());
    }
    return columns;
}

std::vector<Column> optimizationColumns(const std::shared_ptr<const FunctionImpact>& function,
                                        bool foldsNames) {
    const auto at = [function](std::size_t row) -> const ChangedOptimization& {
        return function->optimizations[row];
    };
    const auto decision = [at](std::size_t row, bool folded) {
        const ChangedOptimization& change = at(row);
        return toQt(optimizationName(change.kind)) +
               (change.callee.empty() ? QString()
                                      : ' ' + displayName(change.callee, change.callee.guid(), folded));
    };
    return {countColumn(QObject::tr("Count"), [at](std::size_t row) { return at(row).count; })
                .explained(QObject::tr(
                    "How often the call or the loop ran, as the compiler reckoned when it decided.")),
            textColumn(QObject::tr("Made"), [at](std::size_t row) { return verdictOn(at(row)); })
                .explained(QObject::tr(
                    "Which build makes it in this function. \"Both, elsewhere\" is no loss: the other "
                    "build makes it in a caller or a callee.")),
            labelColumn(QObject::tr("Decision"), foldsNames, decision).stretched(2),
            positionColumn(QObject::tr("Line"), [at](std::size_t row) { return at(row).position; }),
            textColumn(
                QObject::tr("Why not"),
                [at](std::size_t row) { return toQt(describeReason(at(row), /*isAfter=*/!at(row).isLost)); })
                .explained(QObject::tr("The compiler's reason in the build that does not make it."))
                .stretched(3),
            textColumn(
                QObject::tr("Why"),
                [at](std::size_t row) { return toQt(describeReason(at(row), /*isAfter=*/at(row).isLost)); })
                .explained(QObject::tr("The compiler's reason in the build that makes it."))
                .stretched(2)};
}

} // namespace pgolens
