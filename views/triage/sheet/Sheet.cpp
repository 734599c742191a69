#include "views/triage/sheet/Sheet.h"

#include "core/support/Format.h"
#include "views/text/Text.h"

#include <QObject>

namespace pgolens {

int confidencePercent(double confidence) {
    // Confidences pass through `float`, which makes 0.9 a little less.
    return static_cast<int>(confidence * 100 + 1e-4);
}

QString confidenceText(double confidence) {
    return QString::number(confidencePercent(confidence)) + '%';
}

QString Sheet::describe(Spot spot) const {
    const Cell& cell = (*this)[spot];
    if (!cell.leftOut.isEmpty())
        return cell.leftOut;
    QString text = describeParts(spot);
    if (!cell.callee)
        return text;
    const ChangedCallee& callee = callees[*cell.callee];
    const QString inlined =
        QObject::tr("%1 (%2) is inlined here; C opens it.").arg(callee.name, callee.change);
    return text.isEmpty() ? inlined : text.section('\n', 0, 0) + '\n' + inlined + ' ' + text.section('\n', 1);
}

QString Sheet::describeParts(Spot spot) const {
    const Cell& cell = (*this)[spot];
    if (cell.parts.empty())
        return {};
    const std::string& rule = parts(spot.side)[cell.parts.front()].rule;
    const QString estimate = rule.empty() ? QString() : ' ' + QObject::tr("Estimated: %1.").arg(toQt(rule));
    if (!cell.joins.empty()) {
        const PartPair& pair = comparison.pairs[joins[cell.joins.front()].pair];
        const QString ends = toQt(printable(comparison.before[pair.before].label)) + u"  →  "_qs +
                             toQt(printable(comparison.after[pair.after].label));
        return ends + '\n' +
               (pair.isPinned ? QObject::tr("Pinned by you.")
                              : QObject::tr("Confidence %1: %2.")
                                    .arg(confidenceText(pair.confidence), toQt(pair.evidence))) +
               estimate;
    }
    const QString label = toQt(printable(parts(spot.side)[cell.parts.front()].label));
    if (cell.fate != Fate::Unpaired)
        return label;
    return label + '\n' +
           (spot.side == Side::Trained ? QObject::tr("Nothing in today's code is paired with it.")
                                       : QObject::tr("Nothing in the trained code is paired with it.")) +
           estimate;
}

std::optional<Sides<std::string>> Sheet::pinBetween(Spot one, Spot other) const {
    if (one.side == other.side)
        return std::nullopt;
    for (const bool isCall : {true, false}) {
        Sides<std::string> anchors;
        for (const Spot spot : {one, other})
            for (const std::uint32_t index : llvm::reverse((*this)[spot].parts))
                if (const Part& part = parts(spot.side)[index]; part.isCall == isCall)
                    anchors[spot.side] = part.anchor;
        if (!anchors.trained.empty() && !anchors.today.empty())
            return anchors;
    }
    return std::nullopt;
}

std::vector<std::string> Sheet::pinsAt(Spot spot) const {
    std::vector<std::string> anchors;
    for (const std::uint32_t join : (*this)[spot].joins)
        if (const PartPair& pair = comparison.pairs[joins[join].pair]; pair.isPinned)
            anchors.push_back(comparison.before[pair.before].anchor);
    return anchors;
}

} // namespace pgolens
