#include "views/history/CommitPane.h"

#include "core/support/Format.h"
#include "views/explorer/Explorer.h"
#include "views/text/Text.h"
#include "views/theme/Theme.h"
#include "views/widgets/RichText.h"
#include "views/widgets/Table.h"
#include "views/widgets/Widgets.h"

#include <QLabel>
#include <QTextBrowser>
#include <QUrl>
#include <QVBoxLayout>

namespace pgolens {
namespace {

std::vector<Column> lossColumns(const std::shared_ptr<const CommitCost>& cost) {
    const auto at = [cost](std::size_t row) -> const NewLoss& { return cost->losses.functions[row]; };
    const std::uint64_t total = cost->weights.total();
    return {
        nameColumn(QObject::tr("Function"),
                   [at](std::size_t row) { return Symbol{at(row).name, at(row).guid}; })
            .withState([at](std::size_t row) { return at(row).state; }),
        shareColumn(QObject::tr("Lost"),
                    [at, total](std::size_t row) { return shareOf(at(row).weight, total); })
            .explained(QObject::tr("Weight that the compiler took before this commit, and not after it.")),
        shareColumn(QObject::tr("Won back"),
                    [at, total](std::size_t row) { return shareOf(at(row).recovered, total); })
            .explained(QObject::tr("What repair wins back of it, as a share of the whole profile.")),
        positionColumn(QObject::tr("Line"),
                       [at](std::size_t row) { return Position{Name(at(row).file), at(row).line}; })};
}

QString summaryOf(const CommitCost& cost, bool isTrained) {
    if (!cost.failure.empty())
        return QObject::tr("It does not compile, so its cost goes to the next commit that does. %1")
            .arg(toQt(cost.failure));
    const QString taken = toQt(formatPercent(cost.takenShare()));
    if (isTrained)
        return QObject::tr("The profile was trained here. The compiler takes %1 of it.").arg(taken);
    return QObject::tr("It loses %1. The compiler then takes %2, and repair guesses %3.")
        .arg(cost.losses.weight == 0
                 ? QObject::tr("nothing")
                 : percentText(cost.losses.weight, cost.weights.total()) + QObject::tr(" of the weight"),
             taken, toQt(formatPercent(cost.guessedShare())));
}

QString diffOf(const NewLoss& loss) {
    if (loss.culprits.empty())
        return rich::block(
            rich::muted(QObject::tr("None of its lines changed. %1").arg(sentence(toQt(loss.cause)))));
    QString rows;
    const std::string* file = nullptr;
    for (const CulpritLine& culprit : loss.culprits) {
        if (!file || *file != culprit.file)
            rows += "<tr><td colspan=2>" + rich::muted(toQt(culprit.file)) + "</td></tr>";
        file = &culprit.file;
        const ChangedLine& change = culprit.change;
        rows += QString("<tr bgcolor='%1'><td align=right style='white-space:pre'>%2&nbsp;</td>"
                        "<td width='100%' "
                        "style=\"font-family:'%3'\">%4</td></tr>")
                    .arg(theme().tint(theme().state(change.isAdded ? State::Matched : State::Stale)).name(),
                         rich::muted(QString::number(change.isAdded ? change.after : change.before)),
                         codeFont().family(), escaped((change.isAdded ? "+ " : "− ") + toQt(change.text)));
    }
    return "<table width='100%' cellspacing=0 cellpadding=1 style='margin-top:6px'>" + rows + "</table>";
}

} // namespace

CommitPane::CommitPane(Explorer& explorer)
    : explorer_(explorer), subject_(paragraph({}, TextStyle::Heading)), summary_(paragraph()),
      losses_(new Table(explorer, tr("Losses"))), lines_(rich::browser(tr("Changed lines"))) {
    setObjectName("Commit");
    auto* heading = new QVBoxLayout;
    heading->setContentsMargins(8, 8, 8, 4);
    heading->setSpacing(2);
    heading->addWidget(subject_);
    heading->addWidget(summary_);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addLayout(heading);
    column->addWidget(splitter("history losses", Qt::Vertical, {{losses_, 1}, {lines_, 1}}), 1);

    const auto lead = [this](std::size_t row, const QString& view) {
        if (select(row))
            explorer_.showView(view);
    };
    connect(losses_, &Table::rowChosen, this, [this](std::size_t row) {
        select(row);
        showLines();
    });
    connect(losses_, &Table::rowActivated, this, [lead](std::size_t row) { lead(row, "source"); });
    connect(lines_, &QTextBrowser::anchorClicked, this,
            [this, lead](const QUrl& view) { lead(losses_->currentRow().value_or(0), view.toString()); });
}

void CommitPane::setCommit(std::shared_ptr<const CommitCost> cost, bool isTrained) {
    cost_ = std::move(cost);
    subject_->setText(cost_ ? toQt(shortHash(cost_->commit.hash) + "  " + cost_->commit.subject) : QString());
    summary_->setText(cost_ ? summaryOf(*cost_, isTrained) : QString());
    losses_->setEmptyText(cost_ && cost_->failure.empty() ? tr("This commit loses nothing.") : QString());
    const std::size_t count = cost_ ? cost_->losses.functions.size() : 0;
    count == 0 ? losses_->clear() : losses_->setRows(count, lossColumns(cost_));
    losses_->setCurrentRow(count == 0 ? std::nullopt : std::optional<std::size_t>(0));
    showLines();
}

void CommitPane::showLines() {
    const std::optional<std::size_t> row = losses_->currentRow();
    if (!cost_ || !row || *row >= cost_->losses.functions.size())
        return lines_->clear();
    const QString links = rich::muted(tr("Today, in: ")) + rich::link("source", tr("Source")) + " · " +
                          rich::link("triage", tr("Triage")) + " · " +
                          rich::link("callgraph", tr("Call graph"));
    lines_->setHtml(rich::block(links, 0) + diffOf(cost_->losses.functions[*row]));
}

bool CommitPane::select(std::size_t row) {
    // The commit's line numbers are not today's, so only the function is selected.
    const FunctionId function = explorer_.functionIndex()->find(cost_->losses.functions[row].guid);
    if (function)
        explorer_.select({.function = function});
    return bool(function);
}

} // namespace pgolens
