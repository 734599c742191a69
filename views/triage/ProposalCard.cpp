#include "views/triage/ProposalCard.h"

#include "core/support/Format.h"
#include "views/drawing/Drawing.h"
#include "views/text/Glossary.h"
#include "views/text/Text.h"
#include "views/triage/Controls.h"
#include "views/triage/sheet/Sheet.h"
#include "views/widgets/RichText.h"
#include "views/widgets/Table.h"

#include <QAction>
#include <QGridLayout>
#include <QToolButton>

namespace pgolens {
namespace {

QString titleOf(const Proposal& proposal, const FunctionMatch& function, bool folded) {
    const QString trained = displayName(function.name, function.guid, folded);
    const QString today = proposal.newName.empty() ? trained : displayName(proposal.newName, 0, folded);
    return today == trained ? trained : trained + u"  →  "_qs + today;
}

/// A repaired function's cause ends in the evidence, which has a line of its own here.
QString causeOf(const Proposal& proposal, const FunctionMatch& function) {
    const QString cause = toQt(function.cause);
    if (proposal.evidence.empty() || !cause.endsWith(toQt(proposal.evidence)))
        return cause;
    const QString start = cause.chopped(toQt(proposal.evidence).size());
    return start.left(std::max<qsizetype>(0, start.lastIndexOf("; ")));
}

/// In short, and in a sentence.
std::pair<QString, QString> effectOf(const Proposal& proposal, const RecoveryOptions& options) {
    const QString untouched = QObject::tr("Repair leaves the record as it is.");
    if (proposal.verdict == Verdict::Rejected)
        return {QObject::tr("Rejected"), untouched};
    if (proposal.verdict == Verdict::Ignored)
        return {QObject::tr("Ignored"), untouched};
    if (proposal.isDead)
        return {QObject::tr("Dropped unless rejected"),
                QObject::tr("Its function is gone. Left in, the record would raise the hot threshold.")};
    if (proposal.newName.empty())
        return {QObject::tr("No proposal"), untouched};
    if (proposal.verdict == Verdict::Accepted)
        return {QObject::tr("Accepted"), QObject::tr("Repair applies it, whatever its confidence.")};
    return {proposal.applied ? QObject::tr("Applied unless rejected")
                             : QObject::tr("Not applied unless accepted"),
            QObject::tr("Repair applies open proposals from a confidence of %1.")
                .arg(confidenceText(options.minConfidence))};
}

} // namespace

ProposalCard::ProposalCard(Explorer& explorer)
    : explorer_(explorer), title_(new ShortLabel(TextStyle::Headline, Qt::ElideMiddle)), state_(new QLabel),
      loss_(new ShortLabel), evidence_(new ShortLabel), confidence_(plainLabel({}, TextStyle::Headline)),
      effect_(plainLabel({}, TextStyle::Muted)), cause_(new ShortLabel) {
    setObjectName("Proposal");
    state_->setTextFormat(Qt::RichText);
    state_->setMinimumWidth(fontMetrics().horizontalAdvance(stateText(State::Recovered)) * 5 / 4);
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(12, 10, 12, 4);
    grid->setHorizontalSpacing(12);
    grid->setVerticalSpacing(4);
    grid->addWidget(title_, 0, 0, 1, 2);
    grid->addWidget(confidence_, 0, 2, Qt::AlignRight);
    grid->addWidget(state_, 1, 0);
    grid->addWidget(loss_, 1, 1);
    grid->addWidget(effect_, 1, 2, Qt::AlignRight);
    showCulprit_ = buttonFor(keyAction(this, tr("Show the change"), tr("Go to the function that has changed"),
                                       {Qt::Key_S}, [this] { showCulprit(); }));
    showCulprit_->setProperty("link", true);
    showCulprit_->setFocusPolicy(Qt::TabFocus);
    auto* change = new QHBoxLayout;
    change->addWidget(cause_, 1);
    change->addWidget(showCulprit_);
    grid->addWidget(plainLabel(tr("Change"), TextStyle::Muted), 2, 0);
    grid->addLayout(change, 2, 1, 1, 2);
    grid->addWidget(plainLabel(tr("Evidence"), TextStyle::Muted), 3, 0);
    grid->addWidget(evidence_, 3, 1, 1, 2);
    grid->setColumnStretch(1, 1);
}

void ProposalCard::showCulprit() {
    const FunctionId culprit = culprit_;
    explorer_.select({.function = culprit});
    // Triage has only the functions that lose weight themselves.
    if (!rowOf(explorer_.analysis()->recovery->proposals, culprit, &Proposal::function))
        explorer_.showView("source");
}

void ProposalCard::showProposal(const Proposal& proposal, const LossCause* cause) {
    culprit_ = cause ? cause->culprit : FunctionId();
    cause_->display(cause ? toQt(printable(cause->explanation)) +
                                (cause->hasRivals ? tr(" Other changes may add to it.") : QString())
                          : tr("None is known."));
    showCulprit_->defaultAction()->setEnabled(static_cast<bool>(culprit_));
    showCulprit_->setVisible(static_cast<bool>(culprit_));
    const Match& match = *explorer_.match();
    const FunctionMatch& function = match[proposal.function];
    title_->display(titleOf(proposal, function, explorer_.foldsNames()));
    title_->setToolTip(pgolens::toolTip({}, {titleOf(proposal, function, false)}));
    state_->setText(rich::state(function.state));
    state_->setToolTip(pgolens::toolTip({}, {explain(function.state)}));
    loss_->display(tr("%1, %2 of the profile. %3")
                       .arg(weightText(proposal.loss, match.kind),
                            percentText(proposal.loss, match.weights.total()),
                            sentence(causeOf(proposal, function))));
    QString evidence =
        proposal.evidence.empty() ? tr("The same name.") : sentence(toQt(printable(proposal.evidence)));
    if (function.repair.estimated > 0)
        evidence += ' ' + tr("%1 of its repaired counts are estimates, marked ≈.")
                              .arg(percentText(function.repair.estimated, function.repair.total()));
    evidence_->display(evidence);
    confidence_->setText(proposal.newName.empty() ? QString()
                                                  : tr("%1 sure").arg(confidenceText(proposal.confidence)));
    const auto [effect, explanation] = effectOf(proposal, explorer_.inputs().recoveryOptions);
    effect_->setText(effect);
    effect_->setToolTip(pgolens::toolTip({}, {explanation}));
}

} // namespace pgolens
