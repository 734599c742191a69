#include "core/jobs/CompareJob.h"
#include "core/load/ProfileFiles.h"
#include "core/support/Format.h"
#include "views/compare/DiffLists.h"
#include "views/drawing/Drawing.h"
#include "views/merge/MergeDialog.h"
#include "views/shell/View.h"
#include "views/text/Text.h"
#include "views/widgets/Activity.h"
#include "views/widgets/Form.h"
#include "views/widgets/Table.h"
#include "views/widgets/Widgets.h"

#include <QtWidgets>

namespace pgolens {
namespace {

using Lists = std::shared_ptr<const DiffLists>;

/// All that a comparison needs of the explorer, for another thread.
struct FirstProfile {
    std::shared_ptr<const Analysis> analysis;
    std::vector<std::shared_ptr<const Analysis>> open;
    Inputs inputs;
    Decisions decisions;
    bool isRepaired = false;
};

/// The result is that of `pgolens diff`.
Expected<ProfileDiff> diffWith(const FirstProfile& first, const std::string& path, Job& job) {
    const Match& given = first.analysis->match();
    ProfileOptions options = first.inputs.profileOptions;
    options.kind.reset();
    Expected<std::shared_ptr<const Profile>> second = loadProfile(path, options, job);
    if (!second)
        return second.takeError();
    if (!llvm::is_contained((*second)->kinds(), given.kind))
        return fileProblem(path,
                           "it holds " + describeContent(**second) +
                               ", which cannot be compared with the open " + describeKind(given.kind),
                           "wrong-kind");
    if (first.isRepaired)
        return compareRepaired(*first.analysis, first.open, *second, given.kind, first.inputs,
                               first.decisions, job);
    job.report({"Comparing the profiles"});
    const auto match = [&](std::shared_ptr<const Profile> profile) {
        return shareLarge(matchProfile(std::move(profile), given.kind, given.program, given.options, job));
    };
    const std::shared_ptr<const Match> before = match(given.profile);
    const std::shared_ptr<const Match> after = match(*second);
    if (Error error = job.checkCancelled())
        return error;
    return compareProfiles(before, after);
}

/// With the digits that llvm-profdata prints.
QString overlapText(double share) {
    return QString::number(100 * share, 'f', 3) + '%';
}

QString detailsOf(const ProfileDiff& diff) {
    const auto describe = [](const Profile& file, const Match& match) {
        return toQt(file.path).section('/', -2) + " (" + weightText(match.weights.total(), match.kind) + ')';
    };
    QString text =
        (diff.repair ? QObject::tr("First: the repair of %1. Second: %2.")
                     : QObject::tr("First: %1. Second: %2."))
            .arg(describe(diff.givenBefore(), *diff.before), describe(*diff.after->profile, *diff.after));
    if (diff.repair)
        text += QObject::tr(" Without repair they overlap by %1. Of the repair, %2 is estimated.")
                    .arg(overlapText(diff.repair->overlapAsGiven),
                         toQt(formatPercent(diff.repair->weight.estimatedShare())));
    if (const std::string warning = warnOfStaleAfter(diff); !warning.empty())
        text += ' ' + toQt(warning);
    if (isSampleKind(diff.before->kind))
        text +=
            QObject::tr(" Scaled to one total, they are %1 alike.").arg(overlapText(diff.overlap.similarity));
    const std::array<QString, valueKindCount> values = {QObject::tr("Call targets"), QObject::tr("Sizes"),
                                                        QObject::tr("Vtables")};
    for (const auto [name, share] : llvm::zip(values, diff.overlap.values))
        if (share)
            text += QObject::tr(" %1 overlap by %2.").arg(name, overlapText(*share));
    if (diff.editedFunctions != 0)
        text += QObject::tr(" The code of %1 differs, so its branches and sites are not compared.")
                    .arg(toQt(formatAmount(diff.editedFunctions, "function")));
    return text;
}

const QList<Choice>& topics() {
    static const QList<Choice> all = {
        {"Shares", QObject::tr("Changed share"), QObject::tr("Functions whose share of the total differs")},
        {"Became hot", QObject::tr("Became hot"),
         QObject::tr("Functions that reach the hot threshold only in the second profile")},
        {"Went cold", QObject::tr("Went cold"),
         QObject::tr("Functions that reach the hot threshold only in the first profile")},
        {"Flipped branches", QObject::tr("Flipped branches"),
         QObject::tr("Branches that mostly go another way")},
        {"Top targets", QObject::tr("Changed top target"),
         QObject::tr("Value sites whose most frequent target is another")},
        {"Allocation classes", QObject::tr("Changed class"),
         QObject::tr("Allocation contexts that became cold, or stopped being so")}};
    return all;
}

/// How a second profile differs from the one that is shown.
class CompareView : public View {
public:
    explicit CompareView(Explorer& explorer)
        : View(explorer), pages_(new QStackedWidget), headline_(paragraph({}, TextStyle::Headline)),
          details_(paragraph({}, TextStyle::Muted)), repairs_(new QCheckBox(tr("Repair first"))),
          table_(new Table(explorer, tr("Changes"))) {
        pages_->addWidget(makeInvitation());
        pages_->addWidget(makeResult());
        fill(body(), pages_);
        table_->offerEditor();
        addMenuAction(Menu::Tools, mergeAction(this, explorer));

        connect(table_, &Table::rowChosen, this, &CompareView::selectRow);
        connect(table_, &Table::rowActivated, this, [this](std::size_t row) {
            if (selectRow(row))
                this->explorer().showView("source");
        });
        connect(&explorer, &Explorer::loaded, this, [this](bool isNewProject) {
            if (isNewProject)
                second_.clear();
        });
    }

protected:
    void refresh(Changes changes) override {
        const Match& match = *explorer().match();
        if (changes & Change::Profile) {
            showLists(nullptr);
            if (std::exchange(first_, {match.profile->path, match.kind}) != first_ || second_.empty())
                second_ = otherOpenProfile();
        }
        repairs_->setVisible(explorer().analysis()->recoverer != nullptr);
        // Decisions change the repair, and the thresholds the class of an allocation.
        if (changes & Change::Profile ||
            (changes & Change::Match && (isRepaired() || match.traits().weighsAllocations)))
            second_.empty() ? runner_.cancel() : compare(second_);
        else if (changes & Change::Names && lists_)
            showTopic();
    }

private:
    QWidget* makeInvitation() {
        auto* page = new QWidget;
        auto* lines = new QVBoxLayout(page);
        QLabel* text = paragraph(
            tr("See how a second profile of the same kind differs: functions that became hot or went cold, "
               "branches that flipped, and calls that go elsewhere. With code open, this profile is repaired "
               "first, so a fresh one shows how good the repair is. The heatmap and the call graph can then "
               "be coloured by the difference."),
            TextStyle::Muted);
        text->setAlignment(Qt::AlignCenter);
        lines->setContentsMargins(120, 16, 120, 16);
        lines->setSpacing(16);
        lines->addStretch(2);
        lines->addWidget(text);
        lines->addWidget(namedButton("Choose", tr("Choose a second profile…"), [this] { choose(); }), 0,
                         Qt::AlignCenter);
        lines->addWidget(new Activity(runner_, tr("Reading the profile")), 0, Qt::AlignCenter);
        lines->addStretch(3);
        return page;
    }

    QWidget* makeResult() {
        auto* summary = new QWidget;
        auto* grid = new QGridLayout(summary);
        grid->setContentsMargins(12, 10, 12, 6);
        grid->addWidget(headline_, 0, 0);
        grid->addWidget(namedButton("Choose another", tr("Choose another…"), [this] { choose(); }), 0, 1);
        grid->addWidget(namedButton("Stop comparing", tr("Stop comparing"),
                                    [this] {
                                        runner_.cancel();
                                        second_.clear();
                                        showLists(nullptr);
                                    }),
                        0, 2);
        grid->addWidget(details_, 1, 0, 1, 3);
        grid->setColumnStretch(0, 1);
        QHBoxLayout* row = controlRow();
        topics_ = addChoices(row, topics());
        row->addStretch(1);
        row->addWidget(new Activity(runner_, tr("Comparing")));
        repairs_->setObjectName("Compare repaired");
        repairs_->setToolTip(pgolens::toolTip(
            {}, {tr("Repair the first profile under the open decisions, and then compare")}));
        repairs_->setChecked(true);
        row->addWidget(repairs_);
        connect(repairs_, &QCheckBox::toggled, this, [this] { compare(second_); });
        connect(topics_, &QButtonGroup::idClicked, this, [this] {
            table_->setCurrentRow(std::nullopt);
            table_->sortBy(-1, Qt::AscendingOrder);
            showTopic();
        });
        return column({summary, row->parentWidget(), table_}, table_);
    }

    std::string otherOpenProfile() const {
        for (const std::shared_ptr<const Analysis>& analysis : explorer().analyses())
            if (const Match& match = analysis->match();
                match.kind == first_.second && match.profile->path != first_.first)
                return match.profile->path;
        return {};
    }

    void choose() {
        if (const QStringList paths = askOpenPaths(this, tr("Choose a Second Profile")); !paths.isEmpty()) {
            pages_->setCurrentIndex(0);
            compare(paths.front().toStdString());
        }
    }

    bool isRepaired() const { return repairs_->isChecked() && explorer().analysis()->recoverer; }

    void compare(const std::string& path) {
        runner_.run(
            [first = FirstProfile{explorer().analysis(), explorer().analyses(), explorer().inputs(),
                                  explorer().decisions(), isRepaired()},
             path](Job& job) -> Expected<Lists> {
                Expected<ProfileDiff> diff = diffWith(first, path, job);
                if (!diff)
                    return diff.takeError();
                return shareLarge(DiffLists(std::move(*diff)));
            },
            [this, path](Expected<Lists> lists) {
                if (!lists) {
                    showLists(lists_);
                    return explorer().reportError(lists.takeError());
                }
                // Another profile may have been chosen while this view was hidden.
                if (!explorer().match() || &(*lists)->diff.givenBefore() != explorer().match()->profile.get())
                    return;
                second_ = path;
                showLists(std::move(*lists));
            });
    }

    void showLists(Lists lists) {
        lists_ = std::move(lists);
        explorer().setComparison(lists_ ? lists_->diff.after : nullptr);
        pages_->setCurrentIndex(lists_ ? 1 : 0);
        if (!lists_)
            return table_->clear();
        const ProfileDiff& diff = lists_->diff;
        headline_->setText((diff.repair ? tr("After repair, the two profiles overlap by %1.")
                                        : tr("The two profiles overlap by %1."))
                               .arg(overlapText(diff.overlap.overlap)));
        details_->setText(detailsOf(diff));
        const bool isMemory = diff.before->traits().weighsAllocations;
        for (const auto& [id, choice] : llvm::enumerate(topics())) {
            const auto which = static_cast<DiffTopic>(id);
            QAbstractButton* button = topics_->button(static_cast<int>(id));
            button->setText(choice.text + u"  ·  "_qs + toQt(formatCount(lists_->size(which))));
            button->setHidden(which == (isMemory ? DiffTopic::Branches : DiffTopic::Allocations));
        }
        if (topics_->checkedButton()->isHidden())
            topics_->button(0)->click();
        showTopic();
    }

    DiffTopic topic() const { return static_cast<DiffTopic>(topics_->checkedId()); }

    void showTopic() {
        table_->setTitle(topics()[topics_->checkedId()].text);
        table_->setRows(lists_->size(topic()), diffColumns(lists_, topic(), explorer().foldsNames()));
    }

    /// In the explorer's match, whose ids are not those of a repaired profile.
    FunctionId idOf(const FunctionChange& function) const {
        if (!lists_->diff.repair && function.before.id)
            return function.before.id;
        for (const Proposal& proposal : explorer().analysis()->recovery->proposals)
            if (lists_->diff.repair && proposal.applied && proposal.newName.guid() == function.guid)
                return proposal.function;
        return explorer().functionIndex()->find(function.guid);
    }

    bool selectRow(std::size_t row) {
        const FunctionChange& function = lists_->functionAt(topic(), row);
        const FunctionId id = idOf(function);
        const ChangePlace* place = lists_->placeAt(topic(), row);
        const Position position = place ? place->position : Position();
        if (id)
            explorer().select({.function = id, .file = position.file, .line = position.line});
        return static_cast<bool>(id);
    }

    Runner runner_;
    QStackedWidget* pages_;
    QLabel* headline_;
    QLabel* details_;
    QCheckBox* repairs_;
    QButtonGroup* topics_ = nullptr;
    Table* table_;
    /// The paths of both profiles, so that the comparison outlasts a reload.
    std::pair<std::string, ProfileKind> first_;
    std::string second_;
    Lists lists_;
};

const ViewRegistration<CompareView> registration({"compare", "Compare", 80,
                                                  "How a second profile differs from this one."});

} // namespace
} // namespace pgolens
