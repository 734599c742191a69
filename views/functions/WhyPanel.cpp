#include "views/functions/WhyPanel.h"

#include "core/callgraph/FilteredProfile.h"
#include "core/report/Figures.h"
#include "core/support/Format.h"
#include "views/models/MatchColumns.h"
#include "views/sources/Sources.h"
#include "views/text/Glossary.h"
#include "views/text/Text.h"
#include "views/widgets/RichText.h"
#include "views/widgets/Widgets.h"

#include <QTextBrowser>

namespace pgolens {
namespace {

using namespace rich;

const QString editorLink = "editor";

QString keyToStates(const Match& match) {
    QString html = muted(isCompared(match) ? QObject::tr("Select a function to see why it is in its state.")
                                           : QObject::tr("Select a function to see its details."));
    if (!isCompared(match))
        return html;
    html += "<table style='margin-top:4px'>";
    for (const State each : weightedStates)
        html += "<tr><td style='padding:2px 10px 2px 0; white-space:nowrap'>" + state(each) +
                "</td><td style='padding:2px 0'>" + escaped(explain(each)) + "</td></tr>";
    return html + "</table>";
}

QString stateAndCause(State itsState, Name cause) {
    if (itsState == State::Unknown)
        return escaped(toQt(cause));
    return state(itsState) + ": " + escaped(cause.empty() ? explain(itsState) : toQt(cause));
}

QString heading(const FunctionMatch& function, const Match& match, const Selection& selection, bool folded) {
    QStringList facts;
    if (const Position position = positionOf(selection, match); position.line != 0)
        facts << link(editorLink, positionText(position));
    if (const std::uint64_t total = function.weights.total(); total != 0)
        facts << muted(weightText(total, match.kind) + ", " + percentText(total, match.weights.total()));
    if (function.entryCount != 0)
        facts << muted(
            QObject::tr("entry\u00a0count\u00a0%1").arg(toQt(formatShortCount(function.entryCount))));
    return block(functionName(displayName(function.name, function.guid, folded)), 0) +
           block(facts.join(muted(u"  ·  "_qs)), 2);
}

/// Only where the weight is in more than one state.
QString division(const Weights& weights) {
    QStringList parts;
    for (const State each : weightedStates)
        if (weights[each] != 0)
            parts << percentText(weights[each], weights.total()) + ' ' + toQt(stateName(each));
    return parts.size() > 1 ? block(muted(QObject::tr("Its weight is %1.").arg(parts.join(", "))), 2)
                            : QString();
}

QString detail(const FunctionMatch& function, const Match& match, const Selection& selection) {
    const auto line = [](const QString& what, State itsState, Name cause) {
        return itsState == State::Unknown ? QString()
                                          : block(muted(what) + ' ' + stateAndCause(itsState, cause));
    };
    if (selection.allocation)
        return line(QObject::tr("This context:"), match[selection.allocation].state,
                    match[selection.allocation].cause);
    if (!selection.site)
        return {};
    const SiteMatch& site = function.sites[*selection.site];
    return line(QObject::tr("This %1:").arg(roleText(site.role)), site.state, site.cause);
}

QString proposalText(const Proposal& proposal, const FunctionMatch& function, bool folded) {
    if (proposal.verdict == Verdict::Rejected || proposal.verdict == Verdict::Ignored)
        return QObject::tr("You decided to leave this record as it is.");
    if (proposal.newName.empty())
        return QObject::tr("pgolens found no place for this weight in today's code.");
    const QString name = displayName(proposal.newName, 0, folded);
    const QString place = proposal.newName == function.name ? QObject::tr("today's code")
                          : name == displayName(function.name, function.guid, folded)
                              ? QObject::tr("today's namesake")
                              : name;
    return (proposal.applied
                ? QObject::tr("Repair moves this weight onto %1, with %2 confidence.")
                : QObject::tr("It may belong to %1, but with %2 confidence repair leaves it out."))
        .arg(place, toQt(formatPercent(proposal.confidence)));
}

QString remedies(const Analysis& analysis, FunctionId id, bool folded) {
    QString html;
    const std::vector<Proposal>& proposals = analysis.recovery->proposals;
    if (const auto proposal = std::ranges::find(proposals, id, &Proposal::function);
        proposal != proposals.end())
        html += block(escaped(proposalText(*proposal, analysis.match()[id], folded)) + ' ' +
                      link("triage", QObject::tr("Review in Triage")));
    for (const Diagnosis& diagnosis : analysis.diagnoses)
        if (llvm::is_contained(diagnosis.functions, id))
            html += block(link("overview", toQt(diagnosis.id)) + ": " + escaped(toQt(diagnosis.remedy)));
    return html;
}

} // namespace

WhyPanel::WhyPanel(Explorer& explorer) : View(explorer), text_(browser(tr("Why"))) {
    fill(body(), text_);
    setFocusProxy(text_);
    connect(text_, &QTextBrowser::anchorClicked, this, [&explorer](const QUrl& url) {
        url.path() == editorLink ? openInEditor(explorer, explorer.selection())
                                 : explorer.showView(url.path());
    });
}

void WhyPanel::refresh(Changes /*changes*/) {
    const Analysis& analysis = *explorer().analysis();
    const Match& match = analysis.match();
    const FunctionMatch* function = explorer().selectedFunction();
    if (function == nullptr)
        return text_->setHtml(keyToStates(match));
    const Selection& selection = explorer().selection();
    const bool folded = explorer().foldsNames();
    const QString unfiltered = explorer().filtered()->isPlain()
                                   ? QString()
                                   : block(muted(tr("These figures are of the whole profile.")), 2);
    text_->setHtml(heading(*function, match, selection, folded) + unfiltered +
                   block(stateAndCause(function->state, function->cause), 8) + division(function->weights) +
                   detail(*function, match, selection) + remedies(analysis, selection.function, folded));
}

} // namespace pgolens
