#include "views/triage/GroupsPanel.h"

#include "core/git/LineHistory.h"
#include "core/jobs/HistoryJob.h"
#include "core/support/Format.h"
#include "views/drawing/Drawing.h"
#include "views/sources/Sources.h"
#include "views/text/Text.h"
#include "views/triage/Controls.h"
#include "views/triage/Deciding.h"
#include "views/widgets/Table.h"

#include <QtWidgets>

#include <set>

namespace pgolens {

struct GroupsPanel::Listing {
    std::vector<LossCause> causes;
    /// The first holds all losses, and the last those of no other, if there are any.
    std::vector<LossGroup> groups;
    bool hasRest = false;
    /// Whether any way of grouping has something to show.
    bool isUseful = false;
    /// Why some changes have no commit.
    QString complaint;
};

namespace {

enum class Grouping : std::uint8_t { Change, File, Commit };

/// Empty unless all of the baseline is of one commit.
std::string trainedCommit(const Analysis& analysis) {
    const std::set<std::string> commits =
        analysis.baseline ? commitsOf(*analysis.baseline) : std::set<std::string>();
    return commits.size() == 1 ? *commits.begin() : std::string();
}

std::vector<LossGroup> commitGroups(const Analysis& analysis, llvm::ArrayRef<LossCause> causes,
                                    const QStringList& roots, QString& complaint, const Job& job) {
    const std::string since = trainedCommit(analysis);
    return groupByCommit(causes, [&](const CodeChange& change) {
        std::vector<std::string> labels;
        const std::string path = findSource(toQt(change.file), toQt(change.directory), roots).toStdString();
        // A system's header has no commits.
        if (path.empty() || Repository::nearestRoot(path).empty() || job.isCancelled())
            return labels;
        Expected<LineHistory> history = historyOfLines(path, change.firstLine, change.lastLine, since, job);
        if (!history) {
            complaint = toQt(llvm::toString(history.takeError()));
            return labels;
        }
        for (const Commit& commit : history->commits)
            labels.push_back(shortHash(commit.hash) + ' ' + commit.subject);
        if (history->isUncommitted)
            labels.emplace_back("uncommitted changes");
        return labels;
    });
}

/// The losses that are in none of `groups`.
LossGroup lossesOutside(llvm::ArrayRef<LossGroup> groups, const Recovery& recovery, const QString& title) {
    std::set<FunctionId> grouped;
    for (const LossGroup& group : groups)
        grouped.insert(group.functions.begin(), group.functions.end());
    LossGroup rest = {title.toStdString()};
    for (const Proposal& proposal : recovery.proposals)
        if (!grouped.contains(proposal.function)) {
            rest.functions.push_back(proposal.function);
            rest.loss = llvm::SaturatingAdd(rest.loss, proposal.loss);
        }
    return rest;
}

} // namespace

GroupsPanel::GroupsPanel(Explorer& explorer, QWidget* scope)
    : explorer_(explorer), table_(new Table(explorer, tr("Causes"))), grouping_(new QComboBox),
      title_(new ShortLabel(TextStyle::Heading, Qt::ElideMiddle)), evidence_(paragraph()) {
    grouping_->setObjectName("Group by");
    grouping_->setAccessibleName(tr("Group by"));
    grouping_->addItems({tr("by change"), tr("by file")});
    table_->addTool(grouping_);
    fill(this, table_);
    setFocusProxy(table_);
    bar_ = makeBar();
    keyAction(scope, tr("Next Group"), {}, {Qt::Key_G}, [this] { step(1); });
    keyAction(scope, tr("Previous Group"), {}, QKeySequence("Shift+G"), [this] { step(-1); });
    connect(grouping_, &QComboBox::currentIndexChanged, this, &GroupsPanel::regroup);
    connect(table_, &Table::rowChosen, this, &GroupsPanel::choose);
    hide();
}

QWidget* GroupsPanel::makeBar() {
    auto* bar = new QFrame;
    bar->setObjectName("card");
    bar->setAccessibleName(tr("Group"));
    auto* row = new QHBoxLayout;
    row->addWidget(title_, 1);
    const auto add = [&](const QString& verb, const QString& help, const char* key, Verdict verdict) {
        QAction* action =
            keyAction(bar, tr("%1 group").arg(verb), help, QKeySequence(key),
                      [this, verb, verdict] { decideGroup(explorer_, verb, current()->functions, verdict); });
        verdicts_.emplace_back(verdict, action);
        row->addWidget(keyButton(action));
    };
    add(tr("Accept"), tr("Accept the group's open proposals"), "Alt+A", Verdict::Accepted);
    add(tr("Reject"), tr("Reject the group's open proposals"), "Alt+R", Verdict::Rejected);
    add(tr("Ignore"), tr("Take the group's open losses off the queue"), "Alt+I", Verdict::Ignored);
    add(tr("Reopen"), tr("Take back the group's verdicts"), "Alt+O", Verdict::Open);
    auto* lines = new QVBoxLayout(bar);
    lines->setContentsMargins(10, 6, 6, 6);
    lines->setSpacing(2);
    lines->addLayout(row);
    lines->addWidget(evidence_);
    auto* margin = new QWidget;
    fill(margin, bar);
    margin->layout()->setContentsMargins(8, 8, 8, 0);
    margin->hide();
    return margin;
}

void GroupsPanel::findCauses() {
    listing_ = nullptr;
    row_ = 0;
    table_->clear();
    bar_->hide();
    const QSignalBlocker quiet(grouping_);
    const bool hasCommit = !trainedCommit(*explorer_.analysis()).empty();
    constexpr int commitIndex = static_cast<int>(Grouping::Commit);
    if (!hasCommit)
        grouping_->removeItem(commitIndex);
    else if (grouping_->count() == commitIndex)
        grouping_->addItem(tr("by commit"));
    regroup();
}

void GroupsPanel::regroup() {
    table_->setEmptyText(tr("Looking for causes…"));
    runner_.run(
        [analysis = explorer_.analysis(), earlier = listing_, roots = searchRoots(explorer_),
         grouping = static_cast<Grouping>(grouping_->currentIndex())](Job& job) {
            const Recovery& recovery = *analysis->recovery;
            Listing listing = {earlier ? earlier->causes
                                       : findLossCauses(recovery, analysis->baseline.get(), job)};
            std::vector<LossGroup> groups = groupByFile(listing.causes);
            listing.isUseful =
                !groups.empty() || (listing.causes.size() > 1 && !trainedCommit(*analysis).empty());
            if (grouping == Grouping::Change)
                groups = groupByChange(listing.causes);
            else if (grouping == Grouping::Commit)
                groups = commitGroups(*analysis, listing.causes, roots, listing.complaint, job);
            LossGroup rest = lossesOutside(groups, recovery, tr("No shared cause"));
            listing.groups = {lossesOutside({}, recovery, tr("All losses"))};
            llvm::append_range(listing.groups, groups);
            listing.hasRest = !rest.functions.empty();
            if (listing.hasRest)
                listing.groups.push_back(std::move(rest));
            return shareLarge(std::move(listing));
        },
        [this](std::shared_ptr<const Listing> listing) {
            const bool isFirst = !std::exchange(listing_, std::move(listing));
            if (!listing_->complaint.isEmpty())
                explorer_.notify(tr("Some changes have no commit. %1").arg(listing_->complaint));
            setVisible(listing_->isUseful);
            choose(0);
            showVerdicts();
            Q_EMIT causesFound();
            // Changes that have nothing else in common may be of one commit.
            if (isFirst && listing_->isUseful && listing_->groups.size() == (listing_->hasRest ? 2U : 1U))
                grouping_->setCurrentIndex(grouping_->count() - 1);
        });
}

void GroupsPanel::showVerdicts() {
    if (!listing_)
        return;
    std::set<FunctionId> decided;
    for (const Proposal& proposal : explorer_.analysis()->recovery->proposals)
        if (proposal.verdict != Verdict::Open)
            decided.insert(proposal.function);
    const auto open = std::make_shared<std::vector<std::uint64_t>>();
    for (const LossGroup& group : listing_->groups)
        open->push_back(
            llvm::count_if(group.functions, [&](FunctionId id) { return !decided.contains(id); }));
    const auto at = [listing = listing_](std::size_t row) -> const LossGroup& {
        return listing->groups[row];
    };
    Column count = countColumn(tr("Open"), [open](std::size_t row) {
                       return (*open)[row];
                   }).explained(tr("How many of its losses have no verdict."));
    count.text = [open, at](std::size_t row) {
        const QString all = toQt(formatCount(at(row).functions.size()));
        return (*open)[row] == at(row).functions.size() ? all : toQt(formatCount((*open)[row])) + '/' + all;
    };
    table_->setRows(
        listing_->groups.size(),
        {textColumn(tr("Cause"), [at](std::size_t row) { return toQt(printable(at(row).title)); })
             .stretched()
             .withToolTip([at](std::size_t row) {
                 return pgolens::toolTip(toQt(at(row).title), {toQt(at(row).evidence)});
             }),
         weightColumn(tr("Loss"), explorer_.match()->kind, [at](std::size_t row) { return at(row).loss; }),
         std::move(count),
         textColumn(tr("Evidence"), [at](std::size_t row) { return toQt(at(row).evidence); }).hidden()});
    table_->setCurrentRow(row_);

    // The rest have nothing in common for which to decide them together.
    const LossGroup* group = listing_->hasRest && row_ + 1 == listing_->groups.size() ? nullptr : current();
    bar_->setVisible(group != nullptr);
    if (!group)
        return;
    title_->display(toQt(printable(group->title)));
    evidence_->setText(tr("%1, %2 of the profile. %3")
                           .arg(toQt(formatAmount(group->functions.size(), "loss", "losses")),
                                percentText(group->loss, explorer_.match()->weights.total()),
                                toQt(printable(group->evidence))));
    for (const auto& [verdict, action] : verdicts_)
        action->setEnabled(!recordsToDecide(explorer_, group->functions, verdict).empty());
}

const LossGroup* GroupsPanel::current() const {
    return listing_ && row_ != 0 ? &listing_->groups[row_] : nullptr;
}

const LossCause* GroupsPanel::causeOf(FunctionId function) const {
    const std::optional<std::size_t> row =
        listing_ ? rowOf(listing_->causes, function, &LossCause::function) : std::nullopt;
    return row ? &listing_->causes[*row] : nullptr;
}

void GroupsPanel::choose(std::size_t row) {
    if (std::exchange(row_, row) == row)
        return;
    showVerdicts();
    Q_EMIT groupChosen();
}

void GroupsPanel::step(int direction) {
    const Arrangement& table = *table_->model()->arrangement();
    if (isVisible() && listing_ && !table.rows.empty() && table.rowCount == listing_->groups.size())
        choose(table.rows[std::clamp<int>(table_->model()->positionOf(row_) + direction, 0,
                                          std::ssize(table.rows) - 1)]);
}

} // namespace pgolens
