#include "core/support/Format.h"
#include "views/drawing/Drawing.h"
#include "views/folding/FoldColumns.h"
#include "views/shell/LoadedInputs.h"
#include "views/shell/View.h"
#include "views/text/Text.h"
#include "views/widgets/Activity.h"
#include "views/widgets/Table.h"
#include "views/widgets/Widgets.h"

#include <QtWidgets>

namespace pgolens {
namespace {

/// The symbols that are kept apart from no twin.
std::vector<std::string> unusedSymbols(const FoldPreview& preview, std::set<std::string> keptApart) {
    for (const FoldGroup& group : preview.groups)
        for (const FoldMember& member : group.members)
            keptApart.erase(member.symbol);
    return {keptApart.begin(), keptApart.end()};
}

/// Groups of identical functions, and what folding makes of their profiles.
class FoldingView : public View {
public:
    explicit FoldingView(Explorer& explorer)
        : View(explorer), summary_(paragraph()), repaired_(new QCheckBox(tr("Repaired profile"))),
          unused_(paragraph({}, TextStyle::Muted)), forget_(new QPushButton(tr("Forget them"))),
          groups_(new Table(explorer, tr("Identical functions"))),
          members_(new Table(explorer, tr("Members"))),
          instructions_(new Table(explorer, tr("Profiled instructions"))), warning_(paragraph()),
          keepApart_(new QCheckBox(tr("Keep apart"))) {
        keepApart_->setObjectName("Keep apart");
        keepApart_->setToolTip(tr("Leave this group unfolded in exports (Space)"));
        groups_->addRowAction(
            scopedAction(groups_, tr("&Keep Apart"), {}, {Qt::Key_Space}, [this] { keepApart_->click(); }));
        groups_->sortBy(4);
        members_->addTool(keepApart_);
        members_->setEmptyText({});
        warning_->setObjectName("banner");
        warning_->setMargin(6);
        fill(body(),
             column({makeSummary(), splitter("folding", Qt::Vertical,
                                             {{groups_, 38},
                                              {members_, 26},
                                              {column({warning_, instructions_}, instructions_), 36}})},
                    nullptr));

        connect(groups_, &Table::rowChosen, this, &FoldingView::showGroup);
        connect(members_, &Table::rowChosen, this, &FoldingView::selectMember);
        connect(members_, &Table::rowActivated, this, [&explorer] { explorer.showView("source"); });
        connect(keepApart_, &QCheckBox::clicked, this, &FoldingView::keepApart);
        connect(repaired_, &QCheckBox::clicked, this, &FoldingView::load);
        connect(forget_, &QPushButton::clicked, this, &FoldingView::forgetUnused);
    }

protected:
    QString whyUnavailable(const Analysis& analysis) const override {
        return analysis.match().program
                   ? QString()
                   : tr("Finding identical functions needs the code. Add it under File > Change Inputs.");
    }

    void refresh(Changes changes) override {
        if (changes & Change::Profile) {
            repaired_->setVisible(explorer().analysis()->recoverer != nullptr);
            showPreview(nullptr, tr("Looking for identical functions…"));
        }
        // Keeping a group apart also parts the callers that were identical only through it.
        const Decisions& now = explorer().decisions();
        if (changes & Change::Profile || now.keptApart != asked_.keptApart ||
            (repaired_->isChecked() && now != asked_)) {
            showGroups();
            load();
        }
    }

private:
    QWidget* makeSummary() {
        repaired_->setObjectName("Repaired profile");
        repaired_->setToolTip(tr("Use the profile as repair would write it"));
        forget_->setObjectName("Forget them");
        auto* summary = new QWidget;
        summary->setObjectName("header");
        summary->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
        auto* grid = new QGridLayout(summary);
        grid->setContentsMargins(8, 8, 8, 8);
        grid->setHorizontalSpacing(12);
        grid->addWidget(summary_, 0, 0);
        grid->addWidget(new Activity(runner_, tr("Folding")), 0, 1);
        grid->addWidget(repaired_, 0, 2);
        grid->addWidget(unused_, 1, 0, 1, 2);
        grid->addWidget(forget_, 1, 2);
        grid->setColumnStretch(0, 1);
        connect(&runner_, &Runner::runningChanged, this, [this](bool running) {
            if (!running && !preview_)
                groups_->setEmptyText(tr("The search was cancelled. F5 starts it again."));
        });
        return summary;
    }

    void load() {
        asked_ = explorer().decisions();
        runner_.run(
            [inputs = inputsToLoad(explorer()), decisions = asked_,
             repair = repaired_->isChecked()](Job& job) {
                return previewFolding(inputs, decisions, {.repair = repair, .mergeFunctions = true}, job);
            },
            [this](Expected<FoldPreview> preview) {
                if (!preview)
                    return showPreview(nullptr, toQt(llvm::toString(preview.takeError())));
                if (!preview->failedUnits.empty())
                    explorer().reportError(tr("%1 could not be searched for identical functions. %2")
                                               .arg(toQt(formatAmount(preview->failedUnits.size(), "unit")),
                                                    toQt(preview->failedUnits.front().error)));
                showPreview(shareLarge(std::move(*preview)),
                            tr("No two functions of one unit are identical."));
            });
    }

    void showPreview(std::shared_ptr<const FoldPreview> preview, const QString& emptyText) {
        preview_ = std::move(preview);
        groups_->setEmptyText(emptyText);
        showGroups();
        if (!preview_ || preview_->groups.empty())
            return showGroup(std::nullopt);
        const auto identity = [](const FoldGroup& group) {
            return std::tie(group.unit, group.members.front().symbol);
        };
        showGroup(group_ ? rowOf(preview_->groups, identity(*group_), identity).value_or(0) : 0);
    }

    void showGroups() {
        const std::set<std::string>& apart = explorer().decisions().keptApart;
        const std::vector<std::string> unused =
            preview_ ? unusedSymbols(*preview_, apart) : std::vector<std::string>();
        QStringList names;
        for (const std::string& symbol : unused)
            names << displayName(Name(symbol), 0, true);
        unused_->setText(tr("Kept apart, but without a twin now: %1.")
                             .arg(names.mid(0, 5).join(", ") + (names.size() > 5 ? u", …"_qs : QString())));
        unused_->setToolTip(pgolens::toolTip({}, {names.join('\n')}));
        unused_->setVisible(!unused.empty());
        forget_->setVisible(!unused.empty());
        summary_->clear();
        if (!preview_)
            return groups_->clear();
        std::size_t folded = 0;
        std::uint64_t saved = 0;
        for (const FoldGroup& group : preview_->groups)
            if (!isKeptApart(group, apart)) {
                ++folded;
                saved += group.saved;
            }
        summary_->setText(
            tr("Folding %1 saves %2. Export > Annotated IR does it.")
                .arg(toQt(formatAmount(folded, "group")), toQt(formatAmount(saved, "IR instruction"))) +
            (explorer().match()->traits().earlierLayer ? tr(" The counts are those of the first layer.")
                                                       : QString()));
        groups_->setRows(preview_->groups.size(), groupColumns(preview_, apart));
        keepApart_->setChecked(group_ && isKeptApart(*group_, apart));
    }

    void showGroup(std::optional<std::size_t> row) {
        group_ = row ? std::shared_ptr<const FoldGroup>(preview_, &preview_->groups[*row]) : nullptr;
        groups_->setCurrentRow(row);
        members_->setCurrentRow(std::nullopt);
        instructions_->setCurrentRow(std::nullopt);
        keepApart_->setEnabled(group_ != nullptr);
        const bool isApart = group_ && isKeptApart(*group_, explorer().decisions().keptApart);
        keepApart_->setChecked(isApart);
        warning_->setVisible(group_ && !group_->warning.empty());
        instructions_->setEmptyText(group_ ? tr("No member has a profile for any instruction.") : QString());
        if (!group_) {
            members_->clear();
            return instructions_->clear();
        }
        warning_->setText(u"⚠ "_qs + sentence(toQt(group_->warning)));
        members_->setRows(group_->members.size(), memberColumns(group_, isApart));
        instructions_->setRows(group_->instructions.size(), instructionColumns(group_, isApart));
    }

    void selectMember(std::size_t row) {
        if (const FunctionId function =
                explorer().functionIndex()->find(Name(group_->members[row].symbol).guid()))
            explorer().select({.function = function});
    }

    void keepApart(bool apart) {
        Decisions decisions = explorer().decisions();
        for (const FoldMember& member : group_->members)
            if (apart)
                decisions.keptApart.insert(member.symbol);
            else
                decisions.keptApart.erase(member.symbol);
        explorer().decide(apart ? tr("Keep Twins Apart") : tr("Fold Twins"), std::move(decisions));
    }

    void forgetUnused() {
        Decisions decisions = explorer().decisions();
        for (const std::string& symbol : unusedSymbols(*preview_, decisions.keptApart))
            decisions.keptApart.erase(symbol);
        explorer().decide(tr("Forget Twins"), std::move(decisions));
    }

    Runner runner_;
    QLabel* summary_;
    QCheckBox* repaired_;
    QLabel* unused_;
    QPushButton* forget_;
    Table* groups_;
    Table* members_;
    Table* instructions_;
    QLabel* warning_;
    QCheckBox* keepApart_;
    /// What the last search was started with.
    Decisions asked_;
    std::shared_ptr<const FoldPreview> preview_;
    std::shared_ptr<const FoldGroup> group_;
};

const ViewRegistration<FoldingView> registration(
    {"folding", "Twins", 90, "Identical functions, and what folding them makes of their profiles."});

} // namespace
} // namespace pgolens
