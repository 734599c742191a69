#include "app/gui/frame/WelcomePage.h"

#include "app/gui/frame/Activity.h"
#include "app/gui/opening/Opener.h"
#include "app/gui/opening/Recent.h"
#include "views/shell/Explorer.h"
#include "views/shell/Theme.h"
#include "views/widgets/RichText.h"
#include "views/widgets/Widgets.h"

#include <QSvgRenderer>
#include <QtWidgets>

namespace pgolens {
namespace {

class Logo : public QWidget {
public:
    Logo() { setFixedSize(72, 72); }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        QSvgRenderer(u":/pgolens/icons/pgolens.svg"_qs).render(&painter);
    }
};

QLayout* masthead() {
    QLabel* name = plainLabel("pgolens", TextStyle::Heading);
    QFont font = name->font();
    font.setPointSizeF(font.pointSizeF() * 2.2);
    name->setFont(font);
    auto* grid = new QGridLayout;
    grid->setHorizontalSpacing(14);
    grid->setVerticalSpacing(2);
    grid->addWidget(new Logo, 0, 0, 2, 1);
    grid->addWidget(name, 0, 1, Qt::AlignBottom);
    grid->addWidget(
        paragraph(QObject::tr("See what the compiler does with your profile, learn why part of it is lost, "
                              "and win that part back."),
                  TextStyle::Muted),
        1, 1, Qt::AlignTop);
    return grid;
}

QWidget* step(const QString& title, const QString& text, const QString& commands) {
    auto* card = new QFrame;
    card->setObjectName("card");
    QLabel* code = paragraph(commands);
    code->setFont(codeFont());
    auto* grid = new QGridLayout(card);
    grid->setContentsMargins(16, 12, 16, 12);
    grid->setHorizontalSpacing(24);
    grid->addWidget(plainLabel(title, TextStyle::Heading), 0, 0);
    grid->addWidget(paragraph(text, TextStyle::Muted), 1, 0, Qt::AlignTop);
    grid->addWidget(code, 0, 1, 2, 1);
    grid->setColumnStretch(0, 2);
    grid->setColumnStretch(1, 3);
    return card;
}

QString recentLinks() {
    constexpr qsizetype mostShown = 5;
    QString html;
    const QList<RecentEntry> entries = recentEntries();
    for (qsizetype index = 0; index < std::min(entries.size(), mostShown); ++index)
        html += rich::block(rich::link(QString::number(index), entries[index].title()), 4);
    return html.isEmpty() ? html : rich::bold(QObject::tr("Recent")) + html;
}

} // namespace

WelcomePage::WelcomePage(Explorer& explorer, Opener& opener) {
    setObjectName("Welcome");
    auto* open = new QPushButton(tr("Open…"));
    open->setDefault(true);
    auto* example = new QPushButton(tr("Try the example"));
    example->setObjectName("Try the example");
    QLabel* hint = plainLabel({}, TextStyle::Muted);
    auto* buttons = new QHBoxLayout;
    buttons->addWidget(open);
    buttons->addWidget(example);
    buttons->addSpacing(8);
    buttons->addWidget(hint);
    buttons->addWidget(new Activity(explorer.loader(), tr("Loading")));
    buttons->addStretch();
    auto* recent = new QLabel;
    recent->setTextFormat(Qt::RichText);
    recent->setWordWrap(true);
    recent->setTextInteractionFlags(Qt::LinksAccessibleByMouse | Qt::LinksAccessibleByKeyboard);

    auto* column = new QVBoxLayout;
    column->setSpacing(10);
    column->addStretch(2);
    column->addLayout(masthead());
    column->addSpacing(6);
    column->addLayout(buttons);
    column->addSpacing(10);
    column->addWidget(
        step(tr("1. A profile"),
             tr("Instrumentation, samples or MemProf, in any of LLVM's formats. Raw files will do."),
             "clang -O2 -fprofile-generate app.c -o app\n./app   # writes default_*.profraw"));
    column->addWidget(step(tr("2. Today's code"),
                           tr("Your build's compile_commands.json, or a folder of front-end IR."),
                           "cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON\n"
                           "clang -O2 -g -c -emit-llvm -Xclang -disable-llvm-passes app.c"));
    column->addWidget(step(tr("3. The trained code, if you have it"),
                           tr("With this baseline, counts can move onto code that has changed."),
                           "pgolens snapshot build -o trained.pgosnap"));
    column->addSpacing(6);
    column->addWidget(recent);
    column->addStretch(3);
    auto* middle = new QWidget;
    middle->setLayout(column);
    middle->setMaximumWidth(138 * fontMetrics().averageCharWidth());
    auto* page = new QFrame;
    page->setObjectName("surface");
    (new QHBoxLayout(page))->addWidget(middle);
    setWidget(page);
    setWidgetResizable(true);
    setFocusProxy(open);

    const auto refresh = [&explorer, hint, recent] {
        hint->setVisible(!explorer.loader().isRunning());
        hint->setText(explorer.inputs().code.empty()
                          ? tr("or drop files and folders on this window")
                          : tr("The code is chosen. Now drop a profile on this window."));
        recent->setText(recentLinks());
    };
    refresh();
    connect(&explorer, &Explorer::changed, this, [refresh](Changes changes) {
        if (changes & (Change::Theme | Change::Profile))
            refresh();
    });
    connect(&explorer.loader(), &Runner::runningChanged, this, refresh);
    connect(open, &QPushButton::clicked, &opener, &Opener::askForInputs);
    connect(example, &QPushButton::clicked, &opener, &Opener::openExample);
    connect(recent, &QLabel::linkActivated, &opener,
            [&opener](const QString& index) { opener.openRecent(recentEntries().value(index.toInt())); });
}

} // namespace pgolens
