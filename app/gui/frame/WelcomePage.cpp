#include "app/gui/frame/WelcomePage.h"

#include "app/gui/opening/Opener.h"
#include "app/gui/opening/Recent.h"
#include "views/explorer/Explorer.h"
#include "views/theme/Theme.h"
#include "views/widgets/Activity.h"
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
    auto* words = new QVBoxLayout;
    words->setSpacing(2);
    words->addStretch();
    words->addWidget(name);
    words->addWidget(
        paragraph(QObject::tr("See what the compiler does with your profile, learn why part of it is lost, "
                              "and win that part back."),
                  TextStyle::Muted));
    words->addStretch();
    auto* row = new QHBoxLayout;
    row->setSpacing(14);
    row->addWidget(new Logo);
    row->addLayout(words, 1);
    return row;
}

QWidget* step(const QString& title, const QString& text, const QString& commands) {
    auto* card = new QFrame;
    card->setObjectName("card");
    QLabel* code = plainLabel(commands);
    code->setFont(codeFont());
    code->setTextInteractionFlags(Qt::TextSelectableByMouse);
    code->setContentsMargins(0, 4, 0, 0);
    auto* column = new QVBoxLayout(card);
    column->setContentsMargins(16, 10, 16, 12);
    column->setSpacing(3);
    column->addWidget(plainLabel(title, TextStyle::Heading));
    column->addWidget(paragraph(text, TextStyle::Muted));
    column->addWidget(code);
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
                           tr("Your build's compile_commands.json or Cargo.toml, or front-end IR."),
                           "cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON   # or:\n"
                           "clang -O2 -g -c -emit-llvm -Xclang -disable-llvm-passes app.c"));
    column->addWidget(step(tr("3. The trained code, if you have it"),
                           tr("With this baseline, counts can move onto code that has changed."),
                           "pgolens snapshot build -o trained.pgosnap"));
    column->addSpacing(6);
    column->addWidget(recent);
    column->addStretch(3);
    auto* middle = new QWidget;
    middle->setLayout(column);
    middle->setMaximumWidth(120 * fontMetrics().averageCharWidth());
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
