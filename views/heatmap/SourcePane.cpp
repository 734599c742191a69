#include "views/heatmap/SourcePane.h"

#include "views/drawing/DifferenceSwitch.h"
#include "views/drawing/Drawing.h"
#include "views/heatmap/SourceText.h"
#include "views/sources/Sources.h"
#include "views/text/Text.h"
#include "views/widgets/Table.h"
#include "views/widgets/Widgets.h"

#include <QAction>
#include <QBoxLayout>
#include <QComboBox>
#include <QStylePainter>
#include <QToolButton>

namespace pgolens {
namespace {

class ElidingComboBox : public QComboBox {
    void paintEvent(QPaintEvent* /*event*/) override {
        QStylePainter painter(this);
        QStyleOptionComboBox option;
        initStyleOption(&option);
        const QRect field =
            style()->subControlRect(QStyle::CC_ComboBox, &option, QStyle::SC_ComboBoxEditField, this);
        option.currentText = fontMetrics().elidedText(option.currentText, Qt::ElideRight, field.width() - 4);
        painter.drawComplexControl(QStyle::CC_ComboBox, option);
        painter.drawControl(QStyle::CE_ComboBoxLabel, option);
    }
};

} // namespace

SourcePane::SourcePane(Explorer& explorer, const DifferenceSwitch* difference)
    : View(explorer), difference_(difference), code_(new CodeView(tr("Source"), Language::C)),
      excerpts_(new ElidingComboBox), bannerText_(paragraph()),
      strays_(new Table(explorer, tr("Lands nowhere"))) {
    QHBoxLayout* row = controlRow();
    excerpts_->setObjectName("excerpts");
    excerpts_->setAccessibleName(tr("The function, and the code that is inlined into it"));
    excerpts_->setToolTip(pgolens::toolTip({}, {excerpts_->accessibleName()}));
    excerpts_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    excerpts_->setMaxVisibleItems(20);
    row->addWidget(excerpts_, 1);
    row->addWidget(
        buttonFor(scopedAction(code_, tr("Hot line"), tr("Go to the hottest line, then to the next hottest"),
                               {Qt::Key_H}, [this] { goToNextHotLine(); })));
    QAction* edit = scopedAction(code_, tr("Edit"), tr("Open this line in your editor"), {Qt::Key_E},
                                 [&explorer] { openInEditor(explorer, explorer.selection()); });
    row->addWidget(buttonFor(edit));

    QHBoxLayout* bannerRow = controlRow();
    banner_ = bannerRow->parentWidget();
    banner_->setObjectName("banner");
    banner_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    bannerRow->addWidget(bannerText_, 1);
    bannerRow->addWidget(buttonFor(scopedAction(
        this, tr("Locate…"), tr("Add a folder to look for sources in"), {}, [this] { addSearchRoot(); })));
    banner_->hide();
    QWidget* parts = splitter("source parts", Qt::Vertical, {{code_, 5}, {strays_, 2}});
    fill(body(), column({row->parentWidget(), banner_, parts}, parts));
    strays_->hide();
    setFocusProxy(code_);

    connect(difference_, &QCheckBox::toggled, this, [this] { refresh({}); });
    connect(code_, &CodeView::rowChosen, this, [this](int index) { chooseLine(index + 1); });
    connect(code_, &CodeView::rowActivated, this, [&explorer] { explorer.showView("ir"); });
    connect(excerpts_, &QComboBox::activated, this, [this](int index) {
        const Position start = source_->heat.excerpts[index].start;
        this->explorer().select({.function = source_->function, .file = start.file, .line = start.line});
    });
}

void SourcePane::setShowsStrays(bool show) {
    if (std::exchange(showsStrays_, show) != show)
        showStrays();
}

void SourcePane::refresh(Changes changes) {
    const Selection& selection = explorer().selection();
    if (changes & (Change::Profile | Change::SourceRoots) || !selection.function) {
        loader_.cancel();
        showSource(nullptr);
    }
    if (!selection.function || !explorer().match()->program)
        return;
    const Name file = positionOf(selection, *explorer().match()).file;
    if (!source_ || source_->profile != explorer().filtered() || source_->function != selection.function ||
        source_->second != difference_->second() || (source_->file != file && !file.empty())) {
        load(file);
        return;
    }
    loader_.cancel();
    if (changes & Change::Names)
        showExcerpts();
    if (changes & Change::Selection)
        followSelection();
}

void SourcePane::load(Name file) {
    SourceRequest request = {explorer().filtered(),
                             explorer().functionIndex(),
                             explorer().selection().function,
                             file,
                             searchRoots(explorer()),
                             source_,
                             difference_->second()};
    loader_.run([request = std::move(request)](Job&) { return shareLarge(loadSource(request)); },
                [this](std::shared_ptr<const HeatedSource> source) { showSource(std::move(source)); });
}

void SourcePane::showSource(std::shared_ptr<const HeatedSource> source) {
    const bool isSamePlace =
        source && source_ && source->function == source_->function && source->file == source_->file;
    source_ = std::move(source);
    showExcerpts();
    showStrays();
    banner_->setVisible(source_ && !source_->text->error.isEmpty());
    if (!source_) {
        return code_->setMessage(!explorer().match()->program ? tr("Open the code too, to see its source.")
                                 : explorer().selection().function
                                     ? QString()
                                     : tr("Select a function to see its source."));
    }
    bannerText_->setText(source_->text->error);
    if (source_->rowCount() == 0) {
        const FunctionMatch& function = (*source_->match)[source_->function];
        return code_->setMessage(
            function.code ? tr("This function has no line information. Compile it with -g or -gmlt.")
                          : tr("This function has no source to show: %1.").arg(toQt(function.cause)));
    }
    code_->setLanguage(languageOf(toQt(source_->file)));
    code_->setRows(source_->rowCount(), [source = source_](int row) { return source->rowAt(row); });
    if (!isSamePlace || explorer().selection().line != 0)
        followSelection();
}

void SourcePane::showExcerpts() {
    excerpts_->clear();
    excerpts_->setEnabled(source_ != nullptr);
    if (!source_)
        return;
    for (const auto& [index, excerpt] : llvm::enumerate(source_->heat.excerpts)) {
        const QString name = displayName(excerpt.function, excerpt.guid, explorer().foldsNames()).left(200);
        const QString place = positionText({excerpt.start.file, excerpt.start.line});
        const std::size_t inlinees = source_->heat.excerpts.size() - 1;
        QString text = (index == 0 ? "" : "↳ ") + (place.isEmpty() ? name : name + "  ·  " + place);
        if (index == 0 && inlinees > 0)
            text += tr("  ·  %1 inlined").arg(inlinees);
        excerpts_->addItem(text);
    }
}

void SourcePane::showStrays() {
    const std::size_t count = source_ ? source_->heat.strays.size() : 0;
    strays_->setVisible(count > 0 && showsStrays_);
    if (count == 0)
        return strays_->clear();
    const auto stray = [source = source_](std::size_t row) -> const StrayRecord& {
        return source->heat.strays[row];
    };
    strays_->setRows(
        count,
        {textColumn(tr("In the profile"), [stray](std::size_t row) { return toQt(stray(row).place); })
             .explained(tr("Lines count from the function's first, as it was when the profile was made.")),
         weightColumn(tr("Weight"), source_->match->kind,
                      [stray](std::size_t row) { return stray(row).count; }),
         stateColumn([stray](std::size_t row) { return stray(row).state; }),
         textColumn(tr("Calls"), [stray](std::size_t row) { return toQt(stray(row).callee); }).stretched(),
         textColumn(tr("Cause"), [stray](std::size_t row) { return toQt(stray(row).cause); }).stretched(2)});
}

void SourcePane::followSelection() {
    const Selection& selection = explorer().selection();
    const Position position = positionOf(selection, *explorer().match());
    const int row = int(position.line) - 1;
    // The innermost function that starts at or before the line is the one that it is in.
    int excerpt = 0;
    std::uint32_t nearest = 0;
    for (const auto& [index, candidate] : llvm::enumerate(source_->heat.excerpts))
        if (candidate.start.file == position.file && candidate.start.line <= position.line &&
            candidate.start.line > nearest) {
            excerpt = int(index);
            nearest = candidate.start.line;
        }
    excerpts_->setCurrentIndex(excerpt);
    if (selection.line != 0 || selection.site)
        return code_->setCurrent(row);

    code_->setCurrent(-1);
    const std::vector<std::uint32_t> hottest = source_->hottestLines();
    const auto own = std::ranges::find_if(hottest, [&](std::uint32_t line) { return line >= position.line; });
    code_->openAt(row, own == hottest.end() ? row : int(*own) - 1);
}

void SourcePane::chooseLine(std::uint32_t line) {
    FunctionId function = source_->function;
    if (const auto other = source_->others->find(line);
        !source_->ownHeat(line) && other != source_->others->end())
        function = other->second.function;
    explorer().select({.function = function, .file = source_->file, .line = line});
}

void SourcePane::goToNextHotLine() {
    const std::vector<std::uint32_t> lines = source_ ? source_->hottestLines() : std::vector<std::uint32_t>();
    if (lines.empty())
        return explorer().notify(tr("The function has no counts in this file."));
    const std::size_t next =
        std::ranges::find(lines, std::uint32_t(code_->current() + 1)) - lines.begin() + 1;
    chooseLine(lines[next < lines.size() ? next : 0]);
}

void SourcePane::addSearchRoot() {
    if (const QString folder = askFolder(this, tr("A folder that holds the sources")); !folder.isEmpty())
        explorer().setSourceRoots(QStringList{folder} + explorer().sourceRoots());
}

} // namespace pgolens
