#include "views/triage/CandidateDialog.h"

#include "core/match/CodeFacts.h"
#include "core/support/Format.h"
#include "views/text/Text.h"
#include "views/triage/Controls.h"
#include "views/triage/Deciding.h"
#include "views/triage/sheet/Sheet.h"
#include "views/widgets/Form.h"
#include "views/widgets/Table.h"

#include <llvm/ADT/DenseSet.h>

#include <QtWidgets>

namespace pgolens {
namespace {

struct Choices {
    /// It keeps the candidates' code alive.
    std::shared_ptr<const Analysis> analysis;
    std::vector<Candidate> all;
};

Choices listChoices(const std::shared_ptr<const Analysis>& analysis, const Proposal& proposal) {
    Choices choices = {analysis};
    llvm::DenseSet<Name> listed;
    const auto add = [&](Candidate candidate) {
        if (listed.insert(candidate.name).second)
            choices.all.push_back(std::move(candidate));
    };
    const std::vector<Candidate> ranked = analysis->recoverer->candidates(proposal);
    if (!proposal.newName.empty()) {
        const std::optional<std::size_t> rank = rowOf(ranked, proposal.newName, &Candidate::name);
        add({proposal.newName, proposal.after, rank ? ranked[*rank].confidence : 0, "the current proposal"});
    }
    llvm::for_each(ranked, add);
    const Match& match = analysis->match();
    for (const FunctionRef& function : match.program->functions())
        if (function->takesProfile || match.traits().weighsAllocations)
            add({match.traits().countsBlocks ? function->key : function->name, function});
    return choices;
}

std::vector<Column> choiceColumns(const std::shared_ptr<const Choices>& choices) {
    const auto at = [choices](std::size_t row) -> const Candidate& { return choices->all[row]; };
    Column likeness =
        shareColumn(QObject::tr("Likeness"), [at](std::size_t row) {
            return at(row).confidence;
        }).explained(QObject::tr("How much its name, body and calls resemble the trained function's."));
    likeness.text = [at](std::size_t row) {
        return at(row).confidence > 0 ? confidenceText(at(row).confidence) : QString();
    };
    return {
        nameColumn(QObject::tr("Function"), [at](std::size_t row) { return Symbol{at(row).name}; })
            .stretched(3),
        positionColumn(QObject::tr("Place"),
                       [at](std::size_t row) { return at(row).code ? startOf(at(row).code) : Position(); }),
        std::move(likeness), textColumn(QObject::tr("Evidence"), [at](std::size_t row) {
                                 return toQt(at(row).evidence);
                             }).stretched(3)};
}

/// What the card will say once `name` is picked.
QString outcomeOfPicking(const Analysis& analysis, const Proposal& proposal, Name name, Decisions decisions,
                         const RecoveryOptions& options) {
    pickFunction(decisions.repairs[proposal.key], proposal, name);
    const Recovery recovery = analysis.recoverer->recover(decisions, options);
    const std::optional<std::size_t> row = rowOf(recovery.proposals, proposal.function, &Proposal::function);
    if (!row || recovery.proposals[*row].newName.empty())
        return QObject::tr("If picked, it takes none of the lost weight.");
    const Proposal& picked = recovery.proposals[*row];
    return QObject::tr("If picked: %1 sure. %2")
        .arg(confidenceText(picked.confidence),
             picked.evidence.empty() ? QString() : sentence(toQt(printable(picked.evidence))));
}

} // namespace

Name askForFunction(QWidget* parent, Explorer& explorer, const Proposal& proposal) {
    QDialog dialog(parent);
    dialog.setWindowTitle(QObject::tr("Pick a Function"));
    const FunctionMatch& function = (*explorer.match())[proposal.function];
    auto* question = new ShortLabel(TextStyle::Normal, Qt::ElideMiddle);
    question->display(QObject::tr("Which of today's functions was %1?")
                          .arg(displayName(function.name, function.guid, true)));
    auto* table = new Table(explorer, QObject::tr("Candidates"));
    table->setEmptyText(QObject::tr("Ranking the functions…"));
    auto* layout = new QVBoxLayout(&dialog);
    layout->addWidget(question);
    layout->addWidget(table, 1);
    auto* outcome = new ShortLabel;
    outcome->setObjectName("Outcome");
    layout->addWidget(outcome);
    QPushButton* pick = addDialogButtons(dialog, QObject::tr("Pick"));
    pick->setEnabled(false);
    dialog.resize(QSize(940, 520).boundedTo(parent->window()->size()));
    table->filterBox()->setFocus();

    std::shared_ptr<const Choices> choices;
    Runner runner;
    runner.run([analysis = explorer.analysis(),
                proposal](Job&) { return shareLarge(listChoices(analysis, proposal)); },
               [&](std::shared_ptr<const Choices> listed) {
                   choices = std::move(listed);
                   table->setRows(choices->all.size(), choiceColumns(choices));
               });
    const auto enablePick = [table, pick] {
        pick->setEnabled(table->currentRow() && table->model()->positionOf(*table->currentRow()) >= 0);
    };
    QObject::connect(table, &Table::rowChosen, &dialog, enablePick);
    Runner previewer;
    QObject::connect(table, &Table::rowChosen, &previewer, [&](std::size_t row) {
        outcome->display(QObject::tr("Pairing their code…"));
        previewer.run([analysis = choices->analysis, proposal, name = choices->all[row].name,
                       decisions = explorer.decisions(), options = explorer.inputs().recoveryOptions](
                          Job&) { return outcomeOfPicking(*analysis, proposal, name, decisions, options); },
                      [outcome](const QString& text) { outcome->display(text); });
    });
    QObject::connect(table->model(), &TableModel::modelReset, &dialog, enablePick);
    QObject::connect(table, &Table::rowActivated, pick, &QPushButton::click);
    return dialog.exec() == QDialog::Accepted ? choices->all[*table->currentRow()].name : Name();
}

} // namespace pgolens
