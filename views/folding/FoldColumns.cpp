#include "views/folding/FoldColumns.h"

#include "core/support/Format.h"
#include "views/models/MatchColumns.h"
#include "views/text/Text.h"

#include <QObject>

namespace pgolens {
namespace {

/// "900 : 100" for branch weights, "draw 70, erase 30" for values.
QString profileText(const InstructionProfile& profile, const FoldGroup& group,
                    std::string (*format)(std::uint64_t)) {
    QStringList parts;
    for (const std::uint64_t weight : profile.weights)
        parts << toQt(format(weight));
    if (!profile.valueKind)
        return profile.empty()
                   ? u"–"_qs
                   : parts.join(" : ") + (profile.isExpected ? QObject::tr(" (hint)") : QString());
    const SiteRole role =
        profile.valueKind == ValueKind::MemOpSize ? SiteRole::MemOp : SiteRole::IndirectCall;
    std::uint64_t rest = profile.total;
    for (const ValueCount& value : profile.values) {
        const auto name = group.targetNames.find(value.value);
        const Target target = {name == group.targetNames.end() ? Name() : Name(name->second), value.value};
        parts << targetText(target, role, true) + u" ×"_qs + toQt(format(value.count));
        rest -= std::min(rest, value.count);
    }
    if (rest != 0)
        parts << QObject::tr("others ×%1").arg(toQt(format(rest)));
    return parts.join(", ");
}

Column profileColumn(const QString& title, const std::shared_ptr<const FoldGroup>& group,
                     const std::function<const InstructionProfile&(const FoldedInstruction&)>& select) {
    const auto text = [group, select](std::string (*format)(std::uint64_t)) {
        return [group, select, format](std::size_t row) {
            return profileText(select(group->instructions[row]), *group, format);
        };
    };
    Column column = textColumn(title, text(formatShortCount)).stretched(2);
    column.exact = text([](std::uint64_t count) { return std::to_string(count); });
    column.toolTip = [full = text(formatCount)](std::size_t row) { return toolTip({}, {full(row)}); };
    return column;
}

Column entriesColumn(const Cells<std::optional<std::uint64_t>>& count) {
    Column column = countColumn(QObject::tr("Entries"), [count](std::size_t row) {
                        return count(row).value_or(0);
                    }).explained(QObject::tr("How often it was called, if the profile says."));
    column.text = [count, known = column.text](std::size_t row) { return count(row) ? known(row) : u"–"_qs; };
    return column;
}

} // namespace

bool isKeptApart(const FoldGroup& group, const std::set<std::string>& keptApart) {
    return llvm::any_of(group.members,
                        [&](const FoldMember& member) { return keptApart.contains(member.symbol); });
}

std::vector<Column> groupColumns(const std::shared_ptr<const FoldPreview>& preview,
                                 const std::set<std::string>& keptApart) {
    const auto at = [preview](std::size_t row) -> const FoldGroup& { return preview->groups[row]; };
    const auto note = [at, keptApart](std::size_t row) {
        if (isKeptApart(at(row), keptApart))
            return QObject::tr("kept apart");
        return at(row).warning.empty() ? QString() : QObject::tr("⚠ behave differently");
    };
    const auto saved = [at, keptApart](std::size_t row) -> std::uint64_t {
        return isKeptApart(at(row), keptApart) ? 0 : at(row).saved;
    };
    // It sorts by what folding would save, so that a group stays in its place when it is kept apart.
    Column savings = countColumn(QObject::tr("Saved"), [at](std::size_t row) { return at(row).saved; });
    savings.text = [saved](std::size_t row) {
        return saved(row) == 0 ? u"–"_qs : toQt(formatCount(saved(row)));
    };
    savings.exact = [saved](std::size_t row) { return QString::number(saved(row)); };
    const std::uint64_t most = preview->groups.empty() ? 0 : preview->groups.front().saved;
    return {nameColumn(QObject::tr("First member"),
                       [at](std::size_t row) { return Symbol{Name(at(row).members.front().symbol)}; }),
            textColumn(QObject::tr("Unit"),
                       [at](std::size_t row) { return toQt(at(row).unit).section('/', -1); }),
            countColumn(QObject::tr("Members"), [at](std::size_t row) { return at(row).members.size(); }),
            countColumn(QObject::tr("Size"), [at](std::size_t row) { return at(row).size; })
                .explained(QObject::tr("Of one member, in IR instructions.")),
            std::move(savings)
                .explained(QObject::tr("The IR instructions that folding removes."))
                .withBar([saved, most](std::size_t row) { return shareOf(saved(row), most); }),
            entriesColumn([at](std::size_t row) { return at(row).entryCount; }),
            textColumn(QObject::tr("Note"), note).withToolTip([at](std::size_t row) {
                return toolTip({}, {sentence(toQt(at(row).warning))});
            })};
}

std::vector<Column> memberColumns(const std::shared_ptr<const FoldGroup>& group, bool isApart) {
    const auto at = [group](std::size_t row) -> const FoldMember& { return group->members[row]; };
    return {
        countColumn("#", [](std::size_t row) { return row + 1; }),
        nameColumn(QObject::tr("Function"), [at](std::size_t row) { return Symbol{Name(at(row).symbol)}; }),
        entriesColumn([at](std::size_t row) { return at(row).entryCount; }),
        textColumn(QObject::tr("Becomes"),
                   [at, isApart](std::size_t row) {
                       return isApart ? QObject::tr("unchanged") : toQt(methodName(at(row).method));
                   })
            .explained(QObject::tr("One member is kept. The others are erased, or become an alias or a thunk "
                                   "where their address or linkage matters."))};
}

std::vector<Column> instructionColumns(const std::shared_ptr<const FoldGroup>& group, bool isApart) {
    const auto at = [group](std::size_t row) -> const FoldedInstruction& { return group->instructions[row]; };
    std::vector<Column> columns = {
        textColumn(QObject::tr("Instruction"),
                   [at](std::size_t row) {
                       return (at(row).differs ? u"⚠ "_qs : QString()) + toQt(at(row).text).simplified();
                   })
            .stretched(4)
            .explained(QObject::tr("⚠ marks those at which the members go very different ways.")),
        positionColumn(QObject::tr("Place"),
                       [at](std::size_t row) { return Position{Name(at(row).file), at(row).line}; })};
    for (const auto [index, member] : llvm::enumerate(group->members))
        columns.push_back(
            profileColumn(QObject::tr("#%1 before").arg(index + 1), group,
                          [index = index](const FoldedInstruction& instruction) -> const InstructionProfile& {
                              return instruction.before[index];
                          })
                .explained(displayName(Name(member.symbol), 0, false)));
    columns.push_back(profileColumn(isApart ? QObject::tr("If folded") : QObject::tr("After"), group,
                                    &FoldedInstruction::after)
                          .explained(QObject::tr("The folded function's profile.")));
    return columns;
}

} // namespace pgolens
