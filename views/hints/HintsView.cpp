#include "core/match/WrongHints.h"
#include "core/support/Files.h"
#include "core/support/Format.h"
#include "views/drawing/Drawing.h"
#include "views/models/MatchColumns.h"
#include "views/shell/View.h"
#include "views/sources/Sources.h"
#include "views/text/Text.h"
#include "views/widgets/Table.h"
#include "views/widgets/Widgets.h"

#include <QtWidgets>

namespace pgolens {
namespace {

struct HintList {
    std::shared_ptr<const Match> match;
    std::vector<WrongHint> hints;
    /// Each one's line of source; empty where that is not found.
    std::vector<QString> lines;
};

HintList listHints(const std::shared_ptr<const Match>& match, unsigned tolerance, const QStringList& roots) {
    HintList list = {match, findWrongHints(*match, tolerance)};
    list.lines.resize(list.hints.size());
    std::map<std::pair<llvm::StringRef, llvm::StringRef>, std::vector<std::size_t>> byFile;
    for (const auto [index, hint] : llvm::enumerate(list.hints))
        if (const FunctionRef code = (*match)[hint.function].code; code && hint.position.line != 0)
            byFile[{hint.position.file.text(), code.unit->directory.text()}].push_back(index);
    for (const auto& [file, indices] : byFile) {
        const QString path = findSource(toQt(file.first), toQt(file.second), roots);
        const std::optional<std::unique_ptr<llvm::MemoryBuffer>> buffer =
            llvm::expectedToOptional(readFileCopy(path.toStdString()));
        const QStringList lines =
            buffer ? toQt(normalizeText((*buffer)->getBuffer())).split('\n') : QStringList();
        for (const std::size_t index : indices)
            list.lines[index] = lines.value(list.hints[index].position.line - 1).simplified();
    }
    return list;
}

std::vector<Column> hintColumns(const std::shared_ptr<const HintList>& list) {
    const auto at = [list](std::size_t row) -> const WrongHint& { return list->hints[row]; };
    Column promised = shareColumn(QObject::tr("Promised"), [at](std::size_t row) {
                          return at(row).promised;
                      }).explained(QObject::tr("The share of executions that the hint promises."));
    promised.bar = nullptr;
    return {
        functionColumn(list->match, [at](std::size_t row) { return at(row).function; }),
        positionColumn(QObject::tr("Place"), [at](std::size_t row) { return at(row).position; }),
        textColumn(QObject::tr("Source"), [list](std::size_t row) { return list->lines[row]; }).stretched(4),
        countColumn(QObject::tr("Wrong"), [at](std::size_t row) { return at(row).wrong; })
            .explained(QObject::tr("The executions that did not go the hinted way.")),
        shareColumn(
            QObject::tr("Right"),
            [at](std::size_t row) { return shareOf(at(row).executions - at(row).wrong, at(row).executions); })
            .explained(QObject::tr("The share of executions that went the hinted way.")),
        std::move(promised),
        countColumn(QObject::tr("Executions"), [at](std::size_t row) {
            return at(row).executions;
        }).hidden()};
}

/// The branch hints that the profile contradicts.
class HintsView : public View {
public:
    explicit HintsView(Explorer& explorer)
        : View(explorer), slider_(new QSlider(Qt::Horizontal)), tolerance_(new QSpinBox),
          table_(new Table(explorer, tr("Wrong hints"))) {
        const QString help = pgolens::toolTip({}, {tr("By how much a hint may fall short of its promise, as "
                                                      "in -fdiagnostics-misexpect-tolerance")});
        for (QWidget* control : std::initializer_list<QWidget*>{slider_, tolerance_}) {
            control->setObjectName("Tolerance");
            control->setAccessibleName(tr("Tolerance"));
            control->setToolTip(help);
        }
        slider_->setRange(0, 100);
        slider_->setFixedWidth(160);
        tolerance_->setRange(0, 100);
        tolerance_->setSuffix("%");
        QHBoxLayout* row = controlRow();
        row->setContentsMargins(8, 8, 8, 8);
        row->setSpacing(8);
        row->addWidget(
            plainLabel(tr("Each __builtin_expect and [[likely]] that clang's -Wmisexpect would warn of."),
                       TextStyle::Muted),
            1);
        row->addWidget(plainLabel(tr("Tolerance")));
        row->addWidget(slider_);
        row->addWidget(tolerance_);
        table_->sortBy(3);
        table_->offerEditor();
        fill(body(), column({row->parentWidget(), table_}, table_));

        connect(slider_, &QSlider::valueChanged, tolerance_, &QSpinBox::setValue);
        connect(tolerance_, &QSpinBox::valueChanged, slider_, &QSlider::setValue);
        connect(tolerance_, &QSpinBox::valueChanged, this, &HintsView::setTolerance);
        connect(table_, &Table::rowChosen, this, [this, &explorer](std::size_t row) {
            const WrongHint& hint = list_->hints[row];
            explorer.select(
                {.function = hint.function, .file = hint.position.file, .line = hint.position.line});
        });
        connect(table_, &Table::rowActivated, this, [&explorer] { explorer.showView("source"); });
    }

protected:
    QString whyUnavailable(const Analysis& analysis) const override {
        const Match& match = analysis.match();
        if (match.traits().weighsAllocations)
            return tr("A MemProf profile has no branch counts. Wrong hints show in instrumentation and "
                      "sample profiles.");
        if (!match.program && whyNotMatchable(match).empty())
            return tr("The hints are in the code. Add it under File > Change Inputs.");
        return sentence(toQt(whyNotMatchable(match)));
    }

    void refresh(Changes changes) override {
        if (changes & Change::Profile) {
            table_->setEmptyText(tr("Checking the hints…"));
            table_->clear();
        }
        if (changes & (Change::Match | Change::SourceRoots)) {
            tolerance_->setValue(static_cast<int>(explorer().inputs().matchOptions.misexpectTolerance));
            findHints();
        }
    }

private:
    /// Reports and the project take the tolerance too.
    void setTolerance(int percent) {
        MatchOptions options = explorer().inputs().matchOptions;
        if (std::cmp_equal(std::exchange(options.misexpectTolerance, percent), percent))
            return;
        explorer().setMatchOptions(options);
        findHints();
    }

    void findHints() {
        runner_.run(
            [match = explorer().match(), tolerance = tolerance_->value(), roots = searchRoots(explorer())](
                Job&) { return shareLarge(listHints(match, tolerance, roots)); },
            [this](std::shared_ptr<const HintList> list) {
                list_ = std::move(list);
                table_->setEmptyText(tr("At this tolerance, the profile contradicts no hint."));
                table_->setRows(list_->hints.size(), hintColumns(list_));
            });
    }

    QSlider* slider_;
    QSpinBox* tolerance_;
    Table* table_;
    std::shared_ptr<const HintList> list_;
    Runner runner_;
};

const ViewRegistration<HintsView> registration({"hints", "Hints", 100,
                                                "Branch hints that the profile contradicts."});

} // namespace
} // namespace pgolens
