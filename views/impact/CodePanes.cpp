#include "views/impact/CodePanes.h"

#include "views/drawing/Drawing.h"
#include "views/heatmap/CodeView.h"
#include "views/heatmap/SourceText.h"
#include "views/sources/Sources.h"
#include "views/text/Text.h"
#include "views/widgets/Widgets.h"

#include <llvm/ADT/Sequence.h>

#include <QHBoxLayout>

namespace pgolens {
namespace {

using Assembly = std::shared_ptr<const std::vector<AssemblyLine>>;

bool comesFrom(const AssemblyLine& line, const Position& position) {
    return llvm::any_of(line.frames, [&](const Position& frame) {
        return frame.line == position.line && frame.file == position.file;
    });
}

CodeRow rowOf(const AssemblyLine& line) {
    CodeRow row = {.text = toQt(line.text),
                   .style = line.isLabel ? CodeRow::Style::Label : CodeRow::Style::Code};
    row.description = row.text.trimmed();
    for (const auto& [depth, frame] : llvm::enumerate(line.frames))
        row.description +=
            '\n' +
            (depth == 0 ? QObject::tr("From %1") : QObject::tr("inlined at %1")).arg(positionText(frame));
    if (!line.frames.empty())
        row.number = line.frames.back().line;
    return row;
}

QWidget* withHeading(QLabel* heading, CodeView* view) {
    QHBoxLayout* row = controlRow();
    row->addWidget(heading, 1);
    return column({row->parentWidget(), view}, view);
}

} // namespace

CodePanes::CodePanes(Explorer& explorer)
    : explorer_(explorer), sourceHeading_(elidedLabel()),
      sourceView_(new CodeView(tr("Source of the assembly"), Language::C)) {
    QWidget* assembly = splitter("impact assembly", Qt::Horizontal,
                                 {{makeSide(sides_.before, tr("Before"), tr("Assembly before")), 1},
                                  {makeSide(sides_.after, tr("After"), tr("Assembly after")), 1}});
    fill(this, splitter("impact code", Qt::Vertical,
                        {{withHeading(sourceHeading_, sourceView_), 2}, {assembly, 4}}));
    setTabOrder(sourceView_, sides_.before.view);
    setTabOrder(sides_.before.view, sides_.after.view);
    connect(sourceView_, &CodeView::rowChosen, this, [this](int row) {
        setPosition({.file = source_->file, .line = static_cast<std::uint32_t>(row) + 1});
        Q_EMIT positionChosen(position_);
    });
}

QWidget* CodePanes::makeSide(Side& side, const QString& title, const QString& name) {
    side.title = title;
    side.heading = elidedLabel();
    // The syntax of IR also suits a mnemonic with its operands and a comment.
    side.view = new CodeView(name, Language::Ir);
    connect(side.view, &CodeView::rowChosen, this, [this, &side](int row) {
        if (const std::vector<Position>& frames = (*side.lines)[row].frames; !frames.empty()) {
            setPosition(frames.front());
            Q_EMIT positionChosen(position_);
        }
    });
    return withHeading(side.heading, side.view);
}

void CodePanes::setFunction(const Impact* impact, std::shared_ptr<const FunctionImpact> function) {
    function_ = std::move(function);
    position_ = function_ ? function_->position : Position();
    source_ = nullptr;
    sourceLoader_.cancel();
    sourceHeading_->setText(tr("Source"));
    sourceView_->setMessage({});
    for (Side* side : {&sides_.before, &sides_.after}) {
        side->loader.cancel();
        side->lines = nullptr;
        side->heading->setText(side->title);
        side->view->setMessage(function_ && function_->isLeftToLink
                                   ? tr("With LTO only the link makes machine code.")
                                   : QString());
    }
    if (!function_)
        return;
    if (const auto objects = impact->objects.find(function_->unit); objects != impact->objects.end()) {
        loadAssembly(sides_.before, function_->code.before, objects->second.before);
        loadAssembly(sides_.after, function_->code.after, objects->second.after);
    }
    showSource();
}

void CodePanes::loadAssembly(Side& side, const FunctionCode& code, const std::string& object) {
    side.heading->setText(side.title + ": " + toQt(describeCode(code)));
    if (code.size == 0)
        return side.view->setMessage(
            tr("This build has inlined the function everywhere, or does not need it."));
    side.loader.run(
        [function = function_, object](Job& job) -> Expected<Assembly> {
            Expected<std::vector<AssemblyLine>> lines =
                assemblyOf(object, function->name, *function->unit, job);
            if (!lines)
                return lines.takeError();
            return shareLarge(std::move(*lines));
        },
        [this, &side](Expected<Assembly> lines) {
            if (!lines)
                return side.view->setMessage(
                    tr("The assembly cannot be shown. %1").arg(toQt(llvm::toString(lines.takeError()))));
            side.lines = std::move(*lines);
            side.view->setRows(static_cast<int>(side.lines->size()),
                               [lines = side.lines](int row) { return rowOf((*lines)[row]); });
            markAssembly(side);
        });
}

void CodePanes::setPosition(const Position& position) {
    if (!function_ || position.line == 0)
        return;
    position_ = position;
    markAssembly(sides_.before);
    markAssembly(sides_.after);
    showSource();
}

void CodePanes::markAssembly(Side& side) {
    if (!side.lines)
        return;
    const auto isLinked = [lines = side.lines, position = position_](int row) {
        return comesFrom((*lines)[row], position);
    };
    side.view->setLinked(isLinked);
    if (side.view->current() >= 0 && isLinked(side.view->current()))
        return;
    const auto rows = llvm::seq(0, side.view->rowCount());
    const auto first = llvm::find_if(rows, isLinked);
    side.view->setCurrent(first == rows.end() ? -1 : *first);
}

void CodePanes::showSource() {
    if (!function_->function || position_.line == 0)
        return sourceView_->setMessage(tr("The compiler made this function, or its source is not known."));
    sourceHeading_->setText(
        tr("Source: %1").arg(positionText({.file = position_.file, .line = position_.line})));
    if (source_ && source_->file == position_.file) {
        sourceLoader_.cancel();
        return sourceView_->setCurrent(static_cast<int>(position_.line) - 1);
    }
    sourceLoader_.run([request = SourceRequest{.profile = explorer_.filtered(),
                                               .index = explorer_.functionIndex(),
                                               .function = function_->function,
                                               .file = position_.file,
                                               .roots = searchRoots(explorer_)}](
                          Job&) { return shareLarge(loadSource(request)); },
                      [this](std::shared_ptr<const HeatedSource> source) {
                          source_ = std::move(source);
                          if (!source_->text->error.isEmpty())
                              sourceHeading_->setText(source_->text->error);
                          sourceView_->setRows(source_->rowCount(),
                                               [source = source_](int row) { return source->rowAt(row); });
                          sourceView_->setCurrent(static_cast<int>(position_.line) - 1);
                      });
}

} // namespace pgolens
