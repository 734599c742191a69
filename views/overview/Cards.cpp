#include "views/overview/Cards.h"

#include "views/shell/Explorer.h"
#include "views/shell/Glossary.h"
#include "views/shell/Text.h"
#include "views/shell/Theme.h"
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

QWidget* commandCard(Explorer& explorer, const NextCommand& next) {
    auto* command = new QLineEdit(next.command);
    command->setObjectName("Command");
    command->setAccessibleName(next.purpose);
    command->setReadOnly(true);
    command->setFont(codeFont());
    command->setCursorPosition(0);
    command->setToolTip(toolTip({}, {next.command}));
    auto* copy = new QPushButton(QObject::tr("Copy"));
    copy->setObjectName("Copy the command");
    QObject::connect(copy, &QPushButton::clicked, &explorer, [&explorer, text = next.command] {
        QApplication::clipboard()->setText(text);
        explorer.notify(QObject::tr("The command is copied."));
    });
    auto* line = new QWidget;
    auto* row = new QHBoxLayout(line);
    row->setContentsMargins({});
    row->setSpacing(8);
    row->addWidget(plainLabel(next.purpose, TextStyle::Heading));
    row->addWidget(command, 1);
    row->addWidget(copy);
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
        QLabel* show =
            richLabel(rich::link("show", count == 1 ? QObject::tr("Select the function")
                                                    : QObject::tr("Step through %1 functions").arg(count)));
        show->setTextInteractionFlags(Qt::LinksAccessibleByMouse | Qt::LinksAccessibleByKeyboard);
        QObject::connect(
            show, &QLabel::linkActivated, &explorer, [&explorer, functions = diagnosis.functions] {
                const auto current = std::ranges::find(functions, explorer.selection().function);
                explorer.select({.function = functions.end() - current > 1 ? current[1] : functions.front()});
            });
        top->addWidget(show);
    }
    QFrame* frame = card();
    auto* column = new QVBoxLayout(frame);
    column->setContentsMargins(12, 8, 12, 10);
    column->setSpacing(4);
    column->addLayout(top);
    column->addWidget(paragraph(toQt(diagnosis.message)));
    column->addWidget(paragraph(u"→ "_qs + toQt(diagnosis.remedy), TextStyle::Muted));
    return frame;
}

QWidget* factList(llvm::ArrayRef<Fact> facts) {
    auto* list = new QWidget;
    auto* grid = new QGridLayout(list);
    grid->setContentsMargins({});
    grid->setHorizontalSpacing(12);
    grid->setVerticalSpacing(7);
    grid->setColumnStretch(1, 1);
    for (const Fact& fact : facts) {
        const int row = grid->rowCount();
        QLabel* name = plainLabel(fact.name, TextStyle::Muted);
        QLabel* value = paragraph(fact.value);
        for (QLabel* label : {name, value}) {
            label->setToolTip(toolTip({}, {fact.help}));
            label->setAlignment(Qt::AlignTop);
        }
        grid->addWidget(name, row, 0);
        grid->addWidget(value, row, 1);
    }
    return list;
}

} // namespace pgolens
