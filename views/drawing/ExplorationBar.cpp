#include "views/drawing/ExplorationBar.h"

#include "views/drawing/Drawing.h"
#include "views/drawing/FilterNotice.h"
#include "views/text/Text.h"
#include "views/widgets/Form.h"
#include "views/widgets/Widgets.h"

#include <QAction>
#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>

namespace pgolens {
namespace {

template <typename Value>
void change(Explorer& explorer, Value Exploration::* field, Value value) {
    Exploration exploration = explorer.exploration();
    exploration.*field = std::move(value);
    explorer.setExploration(exploration);
}

/// A pattern for this name alone, which escapes no more than it must, so that it can still be read.
QString patternFor(QString name) {
    static const QRegularExpression special(R"([\\^$.|?*+()\[\]{}])");
    return '^' + name.replace(special, R"(\\0)") + '$';
}

} // namespace

ExplorationBar::ExplorationBar(Explorer& explorer)
    : explorer_(explorer), metric_(new QComboBox), hidesSystemCode_(new QCheckBox(tr("Hide system code"))) {
    QHBoxLayout* row = controlRow();
    row->setSpacing(6);
    metric_->setObjectName("Metric");
    metric_->setAccessibleName(tr("Metric"));
    metric_->setToolTip(pgolens::toolTip(tr("What an allocation context weighs, in all views"),
                                         {tr("Allocations are short-lived if those of their context live "
                                             "less than a millisecond on average.")}));
    for (const HeapMetric metric : allHeapMetrics)
        metric_->addItem(sentence(toQt(metricName(metric))).chopped(1));
    row->addWidget(metric_);
    addPattern(row, "Focus", tr("Focus on"), tr("Count only the stacks that hold such a function."),
               &Exploration::focus);
    addPattern(row, "Hide", tr("Hide"),
               tr("Take such functions out, and give their weight to their callers."), &Exploration::hide);
    addPattern(row, "Prune", tr("Prune below"),
               tr("Cut off all that such a function calls, and give it that weight."), &Exploration::prune);
    hidesSystemCode_->setObjectName("Hide system code");
    hidesSystemCode_->setToolTip(
        pgolens::toolTip({}, {tr("Hide the standard library, and code from the system's include and library "
                                 "folders, in all views")}));
    row->addWidget(hidesSystemCode_);
    fill(this, column({row->parentWidget(), new FilterNotice(explorer, false)}, nullptr));
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Maximum);

    connect(metric_, &QComboBox::activated, this,
            [&explorer](int index) { change(explorer, &Exploration::metric, allHeapMetrics[index]); });
    connect(hidesSystemCode_, &QCheckBox::clicked, this,
            [&explorer](bool hides) { change(explorer, &Exploration::hidesSystemCode, hides); });
    connect(&explorer, &Explorer::changed, this, &ExplorationBar::follow);
}

void ExplorationBar::addPattern(QHBoxLayout* row, const QString& name, const QString& label,
                                const QString& help, QString Exploration::* pattern) {
    QLineEdit* edit = namedEdit(name + " pattern", {}, tr("pattern"));
    edit->setToolTip(pgolens::toolTip(tr("%1, in all views").arg(name),
                                      {help, tr("A regular expression for names without template arguments. "
                                                "Case is ignored. Enter applies it.")}));
    edit->setClearButtonEnabled(true);
    row->addWidget(plainLabel(label, TextStyle::Muted));
    row->addWidget(edit, 1);
    patterns_.emplace_back(edit, pattern);
    // Not on each key: half a pattern would filter by something else, and may take a while.
    const auto apply = [this, edit, pattern] { change(explorer_, pattern, edit->text()); };
    connect(edit, &QLineEdit::editingFinished, this, apply);
    connect(edit, &QLineEdit::textEdited, this, [apply](const QString& text) {
        if (text.isEmpty())
            apply();
    });
}

void ExplorationBar::follow(Changes changes) {
    if (!(changes & (Change::Profile | Change::Exploration)))
        return;
    const Exploration& exploration = explorer_.exploration();
    metric_->setVisible(explorer_.match() && explorer_.match()->traits().weighsAllocations);
    metric_->setCurrentIndex(static_cast<int>(exploration.metric));
    hidesSystemCode_->setChecked(exploration.hidesSystemCode);
    for (const auto& [edit, pattern] : patterns_)
        if (edit->text() != exploration.*pattern)
            edit->setText(exploration.*pattern);
}

QList<QAction*> filterActions(Explorer& explorer, QObject* parent) {
    const auto actionFor = [&explorer, parent](const QString& text, QString Exploration::* pattern) {
        auto* action = new QAction(text, parent);
        QObject::connect(action, &QAction::triggered, parent, [&explorer, pattern] {
            const FunctionMatch* function = explorer.selectedFunction();
            if (!function)
                return explorer.notify(QObject::tr("Select a function first."));
            const QString before = explorer.exploration().*pattern;
            // What was taken as plain text stays so.
            const QString others = before.isEmpty() ? before : filterExpression(before).pattern() + '|';
            change(explorer, pattern,
                   QString(others + patternFor(displayName(function->name, function->guid, true))));
        });
        return action;
    };
    return {actionFor(QObject::tr("Focus All Views on It"), &Exploration::focus),
            actionFor(QObject::tr("Hide It in All Views"), &Exploration::hide),
            actionFor(QObject::tr("Prune Below It in All Views"), &Exploration::prune)};
}

} // namespace pgolens
