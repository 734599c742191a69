#include "views/overview/Cards.h"

#include "core/support/Format.h"
#include "views/explorer/Explorer.h"
#include "views/overview/NextCommand.h"
#include "views/text/Glossary.h"
#include "views/text/Text.h"
#include "views/theme/Theme.h"
#include "views/widgets/RichText.h"
#include "views/widgets/Widgets.h"

#include <QtWidgets>

namespace pgolens {
namespace {

QFrame* card() {
    auto* frame = new QFrame;
    frame->setObjectName("card");
    return frame;
}

QLabel* richLabel(const QString& html) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::RichText);
    label->setText(html);
    return label;
}

QWidget* stateTile(State state, const Match& match) {
    const std::uint64_t weight = match.weights[state];
    QFrame* tile = card();
    tile->setToolTip(toolTip(stateText(state), {explain(state)}));
    QLabel* share = plainLabel(percentText(weight, match.weights.total()), TextStyle::Headline);
    if (weight == 0)
        share->setProperty("textStyle", "muted");
    auto* column = new QVBoxLayout(tile);
    column->setContentsMargins(12, 8, 8, 8);
    column->setSpacing(1);
    column->addWidget(richLabel(rich::state(state)));
    column->addWidget(share);
    column->addWidget(plainLabel(weightText(weight, match.kind), TextStyle::Muted));
    return tile;
}

void addCommand(QBoxLayout& row, Explorer& explorer, const QString& text) {
    auto* command = new QLineEdit(text);
    command->setAccessibleName(QObject::tr("Command"));
    command->setReadOnly(true);
    command->setFont(codeFont());
    command->setCursorPosition(0);
    command->setToolTip(toolTip({}, {text}));
    auto* copy = new QPushButton(QObject::tr("Copy"));
    copy->setObjectName("Copy the command");
    QObject::connect(copy, &QPushButton::clicked, &explorer, [&explorer, text] {
        QApplication::clipboard()->setText(text);
        explorer.notify(QObject::tr("The command is copied."));
    });
    row.addWidget(command, 1);
    row.addWidget(copy);
}

} // namespace

QWidget* stateTiles(const Match& match) {
    auto* tiles = new QWidget;
    auto* row = new QHBoxLayout(tiles);
    row->setContentsMargins({});
    row->setSpacing(8);
    for (const State state : weightedStates)
        row->addWidget(stateTile(state, match), 1);
    return tiles;
}

QWidget* nextSteps(Explorer& explorer) {
    if (explorer.isPreviewing())
        return nullptr;
    const Analysis& analysis = *explorer.analysis();
    const Match& match = analysis.match();
    const NextCommand next = nextCommand(match, explorer.inputs(), explorer.projectPath());
    // A failed unit or a verdict such as "wrong program" is nothing that a baseline mends.
    const bool hasDrifted =
        analysis.recoverer && match.program->failedUnits().empty() &&
        llvm::all_of(analysis.diagnoses, [](const Diagnosis& each) { return each.verdict.empty(); }) &&
        (match.weights[State::Stale] != 0 || match.weights[State::Orphan] != 0);
    QString missing;
    if (!match.program)
        missing = QObject::tr("Add the code…");
    else if (hasDrifted && !analysis.baseline && next.action != "export snapshot")
        missing = QObject::tr("Add a baseline…");
    if (missing.isEmpty() && next.purpose.isEmpty())
        return nullptr;

    auto* line = new QWidget;
    auto* row = new QHBoxLayout(line);
    row->setContentsMargins({});
    row->setSpacing(8);
    const auto addButton = [&explorer, row](const QString& text, const QString& action) {
        auto* button = new QPushButton(text);
        button->setObjectName(text);
        button->setProperty("primary", row->count() == 0);
        QObject::connect(button, &QPushButton::clicked, &explorer,
                         [&explorer, action] { explorer.triggerAction(action); });
        row->addWidget(button);
    };
    if (!missing.isEmpty())
        addButton(missing, "change inputs");
    if (next.purpose.isEmpty()) {
        row->addStretch();
        return line;
    }
    addButton(next.purpose, next.action);
    row->addWidget(plainLabel(QObject::tr("or run"), TextStyle::Muted));
    addCommand(*row, explorer, next.command);
    return line;
}

QWidget* findingCard(Explorer& explorer, const Diagnosis& diagnosis, const Match& match) {
    auto* top = new QHBoxLayout;
    top->setSpacing(10);
    top->addWidget(plainLabel(toQt(diagnosis.id), TextStyle::Heading));
    if (diagnosis.weight != 0)
        top->addWidget(plainLabel(QObject::tr("%1 of the weight, %2")
                                      .arg(percentText(diagnosis.weight, match.weights.total()),
                                           weightText(diagnosis.weight, match.kind)),
                                  TextStyle::Muted));
    top->addStretch();
    if (!diagnosis.functions.empty()) {
        const std::size_t count = diagnosis.functions.size();
        auto* show = new QToolButton;
        show->setObjectName("Functions of " + toQt(diagnosis.id));
        show->setProperty("link", true);
        show->setText(count == 1 ? QObject::tr("Select the function")
                                 : QObject::tr("Step through %1 functions").arg(toQt(formatCount(count))));
        QObject::connect(
            show, &QToolButton::clicked, &explorer, [&explorer, functions = diagnosis.functions] {
                const auto current = std::ranges::find(functions, explorer.selection().function);
                explorer.select({.function = functions.end() - current > 1 ? current[1] : functions.front()});
            });
        top->addWidget(show);
    }
    QFrame* frame = card();
    auto* column = new QVBoxLayout(frame);
    column->setContentsMargins(12, 5, 8, 9);
    column->setSpacing(3);
    column->addLayout(top);
    column->addWidget(paragraph(toQt(diagnosis.message)));
    column->addWidget(paragraph(u"→ "_qs + toQt(diagnosis.remedy), TextStyle::Muted));
    return frame;
}

QWidget* factCard(llvm::ArrayRef<Fact> facts) {
    constexpr int columns = 3;
    QFrame* frame = card();
    auto* grid = new QGridLayout(frame);
    grid->setContentsMargins(12, 8, 12, 10);
    grid->setHorizontalSpacing(12);
    grid->setVerticalSpacing(5);
    grid->addWidget(plainLabel(QObject::tr("The profile"), TextStyle::Heading), 0, 0, 1, 2);
    const int rows = (static_cast<int>(facts.size()) + columns - 1) / columns;
    for (int index = 0; index < std::ssize(facts); ++index) {
        const int column = 2 * (index / rows);
        QLabel* name = plainLabel(facts[index].name, TextStyle::Muted);
        QLabel* value = paragraph(facts[index].value);
        for (QLabel* label : {name, value}) {
            label->setToolTip(toolTip({}, {facts[index].help}));
            label->setAlignment(Qt::AlignTop);
        }
        grid->addWidget(name, 1 + index % rows, column);
        grid->addWidget(value, 1 + index % rows, column + 1);
        grid->setColumnStretch(column + 1, 1);
    }
    return frame;
}

} // namespace pgolens
