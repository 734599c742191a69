#include "core/jobs/HistoryJob.h"
#include "core/support/Format.h"
#include "views/drawing/Drawing.h"
#include "views/history/CommitPane.h"
#include "views/history/HistoryPlot.h"
#include "views/shell/View.h"
#include "views/text/Text.h"
#include "views/widgets/Activity.h"
#include "views/widgets/Table.h"
#include "views/widgets/Widgets.h"

#include <QHBoxLayout>
#include <QPushButton>
#include <QTimer>

#include <algorithm>
#include <mutex>

namespace pgolens {
namespace {

/// Hands the commits that are done from the working thread to the view.
class Mailbox {
public:
    void put(const History& history) {
        auto copy = std::make_shared<const History>(history);
        const std::scoped_lock lock(mutex_);
        history_ = std::move(copy);
    }
    /// Null if nothing is new.
    std::shared_ptr<const History> take() {
        const std::scoped_lock lock(mutex_);
        return std::exchange(history_, nullptr);
    }

private:
    std::mutex mutex_;
    std::shared_ptr<const History> history_;
};

/// Rows are the plot's places.
std::vector<Column> commitColumns(const std::shared_ptr<const History>& history) {
    const auto at = [history](std::size_t row) -> const CommitCost& { return commitAt(*history, row); };
    const auto share = [at](const QString& title, const QString& help, auto figure) {
        Column column =
            shareColumn(title, [at, figure](std::size_t row) { return std::invoke(figure, at(row)); });
        column.text = [at, text = column.text](std::size_t row) {
            return at(row).failure.empty() ? text(row) : "×";
        };
        return std::move(column).explained(help);
    };
    return {
        textColumn(QObject::tr("Commit"),
                   [at](std::size_t row) { return toQt(shortHash(at(row).commit.hash)); }),
        textColumn(QObject::tr("Subject"), [at](std::size_t row) { return toQt(at(row).commit.subject); })
            .stretched(),
        share(QObject::tr("Cost"),
              QObject::tr("Weight that the compiler took before the commit, and not after it."),
              [](const CommitCost& cost) { return shareOf(cost.losses.weight, cost.weights.total()); }),
        share(QObject::tr("Taken"), QObject::tr("What the compiler takes without repair."),
              &CommitCost::takenShare),
        share(QObject::tr("Guessed"),
              QObject::tr("The share of the repaired profile that no run has counted."),
              &CommitCost::guessedShare),
        textColumn(QObject::tr("Date"), [at](std::size_t row) { return dayOf(at(row).commit); }).hidden()};
}

/// What each commit since training has cost.
class HistoryView : public View {
public:
    explicit HistoryView(Explorer& explorer)
        : View(explorer), verdict_(paragraph()), resume_(new QPushButton(tr("Read Again"))),
          plot_(new HistoryPlot), commits_(new Table(explorer, tr("Commits"))),
          pane_(new CommitPane(explorer)) {
        verdict_->setObjectName("Verdict");
        resume_->setObjectName("Read again");
        QHBoxLayout* row = controlRow();
        row->setContentsMargins(8, 8, 8, 8);
        row->setSpacing(8);
        row->addWidget(verdict_, 1);
        row->addWidget(new Activity(runner_, tr("Following the commits")));
        row->addWidget(resume_);
        QSplitter* parts = splitter(
            "history", Qt::Vertical,
            {{plot_, 1}, {splitter("history commits", Qt::Horizontal, {{commits_, 1}, {pane_, 1}}), 2}});
        fill(body(), column({row->parentWidget(), parts}, parts));

        constexpr int pollMs = 200;
        poll_.setInterval(pollMs);
        connect(&poll_, &QTimer::timeout, this, [this] { showHistory(mailbox_->take()); });
        connect(&runner_, &Runner::runningChanged, this, [this](bool isRunning) {
            isRunning ? poll_.start() : poll_.stop();
            resume_->setVisible(!isRunning);
            showVerdict();
        });
        connect(resume_, &QPushButton::clicked, this, &HistoryView::trace);
        const auto choose = [this](std::size_t place) {
            followsCostliest_ = false;
            pick(place);
        };
        connect(plot_, &HistoryPlot::picked, this, choose);
        connect(commits_, &Table::rowChosen, this, choose);
        // Work for a profile that has gone would run on while the view is hidden.
        connect(&explorer, &Explorer::changed, this, [this](Changes changes) {
            if (changes & Change::Profile)
                runner_.cancel();
        });
    }

protected:
    QString whyUnavailable(const Analysis& analysis) const override {
        if (!analysis.match().program)
            return tr(
                "A history needs the compile database of a git checkout. Add it under File > Change Inputs.");
        if (!analysis.baseline || commitsOf(*analysis.baseline).empty())
            return tr(
                "A history starts at the commit that was trained. Add that commit as the baseline under "
                "File > Change Inputs.");
        return {};
    }

    void refresh(Changes changes) override {
        if (changes & Change::Profile)
            trace();
        if (changes & Change::Theme)
            pane_->showLines();
    }

private:
    void trace() {
        history_ = nullptr;
        error_.clear();
        followsCostliest_ = true;
        plot_->setHistory(nullptr);
        commits_->clear();
        pick(std::nullopt);
        mailbox_ = std::make_shared<Mailbox>();
        const Match& match = *explorer().match();
        const HistoryRequest request = {.layer = ProfileLayer{match.profile, match.kind, match.profile->path},
                                        .onProgress = std::bind_front(&Mailbox::put, mailbox_)};
        runner_.run([request, inputs = explorer().inputs(), decisions = explorer().decisions()](
                        Job& job) { return traceHistory(inputs, decisions, request, job); },
                    [this](Expected<History> history) {
                        if (history)
                            return showHistory(std::make_shared<const History>(std::move(*history)));
                        error_ = sentence(toQt(llvm::toString(history.takeError())));
                        showVerdict();
                    });
        showVerdict();
    }

    void showHistory(std::shared_ptr<const History> history) {
        if (!history)
            return;
        history_ = std::move(history);
        plot_->setHistory(history_);
        commits_->setRows(history_->commits.size() + 1, commitColumns(history_));
        const std::vector<CommitCost>& commits = history_->commits;
        const auto costliest =
            std::ranges::max_element(commits, {}, [](const CommitCost& cost) { return cost.losses.weight; });
        if (followsCostliest_)
            pick(costliest == commits.end() ? 0 : costliest - commits.begin() + 1);
        showVerdict();
    }

    void showVerdict() {
        const bool isComplete = history_ && history_->commits.size() == history_->commitCount;
        QString text = error_;
        if (isComplete)
            text = toQt(adviceOn(*history_).text);
        else if (history_ && error_.isEmpty())
            text =
                (runner_.isRunning() ? tr("%1 of %2 commits so far.") : tr("Stopped after %1 of %2 commits."))
                    .arg(history_->commits.size())
                    .arg(history_->commitCount);
        else if (error_.isEmpty())
            text = runner_.isRunning() ? tr("Reading the trained commit…")
                                       : tr("Stopped before the first commit.");
        for (const std::string& note : isComplete ? history_->notes : std::vector<std::string>())
            text += '\n' + toQt(note);
        verdict_->setText(text);
    }

    void pick(std::optional<std::size_t> place) {
        plot_->setPicked(place);
        commits_->setCurrentRow(place);
        if (place != std::exchange(picked_, place))
            pane_->setCommit(place ? std::shared_ptr<const CommitCost>(history_, &commitAt(*history_, *place))
                                   : nullptr,
                             place == 0U);
    }

    QLabel* verdict_;
    QPushButton* resume_;
    HistoryPlot* plot_;
    Table* commits_;
    CommitPane* pane_;
    std::shared_ptr<const History> history_;
    QString error_;
    std::optional<std::size_t> picked_;
    /// Until the user picks a commit.
    bool followsCostliest_ = true;
    std::shared_ptr<Mailbox> mailbox_;
    QTimer poll_;
    Runner runner_;
};

const ViewRegistration<HistoryView> registration({"history", "History", 110,
                                                  "What each commit since training has cost."});

} // namespace
} // namespace pgolens
