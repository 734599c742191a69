#include "views/compare/DiffLists.h"

#include "core/support/Format.h"
#include "views/models/MatchColumns.h"
#include "views/text/Text.h"

#include <QObject>

namespace pgolens {
namespace {

using Lists = std::shared_ptr<const DiffLists>;

std::vector<Column> shareColumns(const Lists& lists, DiffTopic topic) {
    const auto at = [lists, topic](std::size_t row) -> const FunctionChange& {
        return lists->functionAt(topic, row);
    };
    Column change = numberColumn(QObject::tr("Change"), [at](std::size_t row) {
                        return at(row).change();
                    }).explained(QObject::tr("The second share less the first, in percentage points."));
    change.text = [at](std::size_t row) {
        return QString::asprintf("%+.2f", 100 * at(row).change()).replace('-', u'−');
    };
    const auto note = [at](std::size_t row) {
        const FunctionChange& function = at(row);
        if (!function.before.id || !function.after.id)
            return function.before.id ? QObject::tr("only in the first") : QObject::tr("only in the second");
        return function.becameHot()  ? QObject::tr("became hot")
               : function.wentCold() ? QObject::tr("went cold")
                                     : QString();
    };
    const QString help = QObject::tr("Its share of that profile's own total.");
    const ProfileKind kind = lists->diff.before->kind;
    return {shareColumn(QObject::tr("First"), [at](std::size_t row) { return at(row).before.share; })
                .explained(help),
            shareColumn(QObject::tr("Second"), [at](std::size_t row) { return at(row).after.share; })
                .explained(help),
            std::move(change),
            textColumn(QObject::tr("Note"), note),
            weightColumn(QObject::tr("First weight"), kind,
                         [at](std::size_t row) { return at(row).before.weight; })
                .hidden(),
            weightColumn(QObject::tr("Second weight"), kind, [at](std::size_t row) {
                return at(row).after.weight;
            }).hidden()};
}

std::vector<Column> branchColumns(const Lists& lists) {
    std::vector<Column> columns;
    for (const auto& [title, side] : {std::pair(QObject::tr("First"), &FlippedBranch::before),
                                      std::pair(QObject::tr("Second"), &FlippedBranch::after)}) {
        const auto at = [lists, side](std::size_t row) { return lists->diff.flippedBranches[row].*side; };
        columns.push_back(
            shareColumn(title, [at](std::size_t row) {
                return shareOf(at(row).taken, at(row).total);
            }).explained(QObject::tr("How often it goes the way that the first profile prefers.")));
        columns.push_back(weightColumn(QObject::tr("of"), ProfileKind::Instr,
                                       [at](std::size_t row) { return at(row).total; }));
    }
    columns.push_back(textColumn(QObject::tr("Note"),
                                 [lists](std::size_t row) {
                                     return lists->diff.flippedBranches[row].isInferred
                                                ? QObject::tr("inferred")
                                                : QString();
                                 })
                          .explained(QObject::tr("An inferred branch is told from the counts alone, for want "
                                                 "of code that fits both profiles.")));
    return columns;
}

std::vector<Column> targetColumns(const Lists& lists, bool foldsNames) {
    std::vector<Column> columns;
    for (const auto& [title, side] : {std::pair(QObject::tr("First"), &ChangedTarget::before),
                                      std::pair(QObject::tr("Second"), &ChangedTarget::after)}) {
        const auto at = [lists, side](std::size_t row) { return lists->diff.changedTargets[row].*side; };
        columns.push_back(labelColumn(title, foldsNames, [lists, at](std::size_t row, bool folded) {
                              return targetText(at(row).top, lists->diff.changedTargets[row].role, folded);
                          }).explained(QObject::tr("The site's top target in that profile.")));
        columns.push_back(shareColumn(QObject::tr("Share"), [at](std::size_t row) {
            return shareOf(at(row).top.count, at(row).total);
        }));
    }
    return columns;
}

std::vector<Column> allocationColumns(const Lists& lists) {
    const auto at = [lists](std::size_t row) -> const ChangedHint& { return lists->diff.changedHints[row]; };
    return {textColumn(QObject::tr("First"), [at](std::size_t row) { return hintText(at(row).before); }),
            textColumn(QObject::tr("Second"), [at](std::size_t row) { return hintText(at(row).after); }),
            shareColumn(QObject::tr("Bytes"), [at](std::size_t row) { return at(row).place.importance; }),
            textColumn(QObject::tr("Context"),
                       [at](std::size_t row) { return QString::number(at(row).context); })};
}

} // namespace

DiffLists::DiffLists(ProfileDiff compared) : diff(std::move(compared)) {
    for (const auto [index, function] : llvm::enumerate(diff.functions))
        for (const auto [list, belongs] : llvm::zip(
                 functions, std::array{function.hasChanged(), function.becameHot(), function.wentCold()}))
            if (belongs)
                list.push_back(index);
}

std::size_t DiffLists::size(DiffTopic topic) const {
    const std::array<std::size_t, diffTopicCount> sizes = {
        functions[0].size(),         functions[1].size(),        functions[2].size(),
        diff.flippedBranches.size(), diff.changedTargets.size(), diff.changedHints.size()};
    return sizes[static_cast<std::size_t>(topic)];
}

const ChangePlace* DiffLists::placeAt(DiffTopic topic, std::size_t row) const {
    switch (topic) {
    case DiffTopic::Branches:
        return &diff.flippedBranches[row].place;
    case DiffTopic::Targets:
        return &diff.changedTargets[row].place;
    case DiffTopic::Allocations:
        return &diff.changedHints[row].place;
    default:
        return nullptr;
    }
}

const FunctionChange& DiffLists::functionAt(DiffTopic topic, std::size_t row) const {
    const ChangePlace* place = placeAt(topic, row);
    return diff.functions[place ? place->function : functions[static_cast<std::size_t>(topic)][row]];
}

std::vector<Column> diffColumns(const Lists& lists, DiffTopic topic, bool foldsNames) {
    std::vector<Column> columns = {nameColumn(QObject::tr("Function"), [lists, topic](std::size_t row) {
        const FunctionChange& function = lists->functionAt(topic, row);
        return Symbol{function.name, function.guid};
    })};
    columns.push_back(textColumn(QObject::tr("Place"), [lists, topic](std::size_t row) {
        const ChangePlace* place = lists->placeAt(topic, row);
        if (!place)
            return positionText(lists->functionAt(topic, row).position);
        return place->position.line != 0 ? positionText(place->position) : toQt(place->label);
    }));
    llvm::append_range(columns, topic == DiffTopic::Branches      ? branchColumns(lists)
                                : topic == DiffTopic::Targets     ? targetColumns(lists, foldsNames)
                                : topic == DiffTopic::Allocations ? allocationColumns(lists)
                                                                  : shareColumns(lists, topic));
    return columns;
}

} // namespace pgolens
