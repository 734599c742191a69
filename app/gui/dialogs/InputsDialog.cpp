#include "app/gui/dialogs/InputsDialog.h"

#include "app/gui/dialogs/PathEditors.h"
#include "views/text/Text.h"
#include "views/widgets/Form.h"
#include "views/widgets/Widgets.h"

#include <QtWidgets>

namespace pgolens {
namespace {

// Each of these adds a row that keeps `value` up to date.

void addFile(QFormLayout& form, const QString& name, const QString& hint, std::string& value) {
    QLineEdit* edit = namedEdit(name, toQt(value), hint);
    QObject::connect(edit, &QLineEdit::textChanged,
                     [&value](const QString& text) { value = text.toStdString(); });
    form.addRow(name, withBrowseButton(edit, [edit, name] { return askOpenPaths(edit, name).value(0); }));
}

void addWords(QFormLayout& form, const QString& name, const QString& hint, std::vector<std::string>& value) {
    QStringList words = toQtList(value);
    for (QString& word : words)
        word = word.contains(' ') ? '"' + word + '"' : word;
    QLineEdit* edit = namedEdit(name, words.join(' '), hint);
    QObject::connect(edit, &QLineEdit::textChanged,
                     [&value](const QString& text) { value = toStd(QProcess::splitCommand(text)); });
    form.addRow(name, edit);
}

void addSteps(QFormLayout& form, const QString& name, const QString& hint, std::vector<std::string>& value) {
    QLineEdit* edit = namedEdit(name, toQtList(value).join(" && "), hint);
    QObject::connect(edit, &QLineEdit::textChanged, [&value](const QString& text) {
        value = toStd(text.split(" && ", Qt::SkipEmptyParts));
    });
    form.addRow(name, edit);
}

void addText(QFormLayout& form, const QString& name, const QString& hint, std::string& value) {
    QLineEdit* edit = namedEdit(name, toQt(value), hint);
    QObject::connect(edit, &QLineEdit::textChanged,
                     [&value](const QString& text) { value = text.toStdString(); });
    form.addRow(name, edit);
}

void addSwitch(QFormLayout& form, const QString& name, const QString& text, bool& value) {
    auto* box = new QCheckBox(text);
    box->setChecked(value);
    QObject::connect(box, &QCheckBox::toggled, [&value](bool checked) { value = checked; });
    form.addRow(name, box);
}

QWidget* cargoPage(CargoOptions& cargo) {
    auto* page = new QWidget;
    auto* form = new QFormLayout(page);
    form->setHorizontalSpacing(16);
    form->addRow(sectionHeading(QObject::tr("Cargo projects"), QObject::tr("As in the optimised build.")));
    addText(*form, QObject::tr("Cargo profile"), QObject::tr("As for --profile"), cargo.profile);
    addText(*form, QObject::tr("Target"), QObject::tr("As for --target; cargo pgo gives the host's"),
            cargo.target);
    addWords(*form, QObject::tr("Features"), QObject::tr("As for --features"), cargo.features);
    addSwitch(*form, QObject::tr("All features"), QObject::tr("Turn on all features"), cargo.allFeatures);
    addSwitch(*form, QObject::tr("No defaults"), QObject::tr("Turn off the default features"),
              cargo.noDefaultFeatures);
    addWords(*form, QObject::tr("Programs"), QObject::tr("As for --bin"), cargo.binaries);
    addWords(*form, QObject::tr("Packages"), QObject::tr("As for --package"), cargo.packages);
    addSwitch(*form, QObject::tr("Workspace"), QObject::tr("Take all packages of the workspace"),
              cargo.wholeWorkspace);
    return page;
}

void addLevel(QFormLayout& form, std::string& value) {
    auto* box = new QComboBox;
    box->addItems({"-O0", "-O1", "-O2", "-O3", "-Os", "-Oz"});
    box->setCurrentText("-O" + toQt(value));
    box->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    QObject::connect(box, &QComboBox::currentTextChanged,
                     [&value](const QString& text) { value = text.mid(2).toStdString(); });
    form.addRow(QObject::tr("Level of bare IR"), box);
}

void addLayer(QFormLayout& form, std::optional<ProfileKind>& value) {
    auto* box = new QComboBox;
    box->addItem(QObject::tr("all"));
    for (const KindTraits& traits : allKinds())
        box->addItem(toQt(traits.name));
    if (value)
        box->setCurrentText(toQt(kindName(*value)));
    box->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    QObject::connect(box, &QComboBox::currentTextChanged,
                     [&value](const QString& text) { value = parseKind(text.toStdString()); });
    form.addRow(QObject::tr("Kind to load"), box);
}

} // namespace

InputsDialog::InputsDialog(QWidget* parent, const QString& title, Inputs inputs)
    : QDialog(parent), inputs_(std::move(inputs)) {
    setWindowTitle(title);
    auto* tabs = new QTabWidget;
    (new QVBoxLayout(this))->addWidget(tabs);
    open_ = addDialogButtons(*this, tr("&Open"));
    tabs->addTab(filesPage(), tr("&Files"));
    tabs->addTab(optionsPage(), tr("O&ptions"));
    tabs->addTab(cargoPage(inputs_.codeOptions.cargo), tr("Car&go"));
    findChild<PathList*>()->setFocus();
    resize(760, 560);
}

QWidget* InputsDialog::filesPage() {
    auto* page = new QWidget;
    auto* column = new QVBoxLayout(page);
    const auto add = [&](const QString& name, const QString& explanation, PathList::Takes takes,
                         std::vector<std::string>& value) {
        auto* list = new PathList(name, takes, toQtList(value));
        connect(list, &PathList::changed, this, [this, list, &value] {
            value = toStd(list->paths());
            open_->setEnabled(!inputs_.profiles.empty());
        });
        column->addLayout(sectionHeading(name, explanation));
        column->addWidget(list, 1);
    };
    add(tr("Profiles"), tr("Instrumentation, samples or MemProf: one of each kind at most."), PathList::Files,
        inputs_.profiles);
    add(tr("Code"),
        tr("compile_commands.json, Cargo.toml, IR, folders of IR or snapshots. Without it you can only "
           "browse."),
        PathList::Both, inputs_.code);
    add(tr("Baseline"), tr("Optional: the code that was trained, in the same forms, or its git commit."),
        PathList::Any, inputs_.baselines);
    open_->setEnabled(!inputs_.profiles.empty());
    return page;
}

QWidget* InputsDialog::optionsPage() {
    auto* page = new QWidget;
    auto* form = new QFormLayout(page);
    form->setHorizontalSpacing(16);
    CodeOptions& code = inputs_.codeOptions;
    form->addRow(sectionHeading(tr("Code"), {}));
    addLevel(*form, code.optLevel);
    addSwitch(*form, tr("As is"), tr("The IR is already at the profile loader: replay nothing"), code.asIs);
    addWords(*form, tr("LLVM options"), tr("The build's -mllvm options"), code.llvmOptions);
    addFile(*form, tr("Compiler"), tr("Runs compile commands in place of their own"), code.clang);
    addWords(*form, tr("Include"), tr("Globs over the units' paths, as in */src/*"), code.include);
    addWords(*form, tr("Exclude"), tr("As in */third_party/*"), code.exclude);
    addSteps(*form, tr("Configure"),
             tr("Commands that configure the tree of a git commit, with \" && \" between them"),
             code.configure);
    form->addRow(sectionHeading(tr("Profiles"), {}));
    addLayer(*form, inputs_.profileOptions.kind);
    addFile(*form, tr("Binary"), tr("The profiled program, for raw MemProf"), inputs_.profileOptions.binary);
    addFile(*form, tr("Remapping file"), tr("As for -fprofile-remapping-file"),
            inputs_.profileOptions.remapFile);
    return page;
}

} // namespace pgolens
