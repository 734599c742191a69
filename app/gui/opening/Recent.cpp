#include "app/gui/opening/Recent.h"

#include "views/text/Text.h"

#include <QSettings>
#include <QVariantList>
#include <QVariantMap>

namespace pgolens {
namespace {

constexpr const char* setting = "recent/v1";
constexpr qsizetype mostEntries = 10;

/// Calls `visit` with the name and the value of each field that is remembered.
template <typename SomeInputs, typename Visit>
void visitFields(SomeInputs& inputs, Visit visit) {
    visit("code", inputs.code);
    visit("profiles", inputs.profiles);
    visit("baselines", inputs.baselines);
    visit("optLevel", inputs.codeOptions.optLevel);
    visit("asIs", inputs.codeOptions.asIs);
    visit("llvmOptions", inputs.codeOptions.llvmOptions);
    visit("clang", inputs.codeOptions.clang);
    visit("include", inputs.codeOptions.include);
    visit("exclude", inputs.codeOptions.exclude);
    visit("onlyWith", inputs.codeOptions.onlyWith);
    visit("configure", inputs.codeOptions.configure);
    visit("cargoProfile", inputs.codeOptions.cargo.profile);
    visit("target", inputs.codeOptions.cargo.target);
    visit("features", inputs.codeOptions.cargo.features);
    visit("allFeatures", inputs.codeOptions.cargo.allFeatures);
    visit("noDefaultFeatures", inputs.codeOptions.cargo.noDefaultFeatures);
    visit("binaries", inputs.codeOptions.cargo.binaries);
    visit("packages", inputs.codeOptions.cargo.packages);
    visit("wholeWorkspace", inputs.codeOptions.cargo.wholeWorkspace);
    visit("binary", inputs.profileOptions.binary);
    visit("remapFile", inputs.profileOptions.remapFile);
    visit("coldLifetime", inputs.matchOptions.coldLifetime);
    visit("coldDensity", inputs.matchOptions.coldDensity);
}

template <typename T>
QVariant stored(const T& value) {
    return value;
}
QVariant stored(const std::string& value) {
    return toQt(value);
}
QVariant stored(const std::vector<std::string>& values) {
    return toQtList(values);
}

template <typename T>
void restore(const QVariant& variant, T& value) {
    value = variant.value<T>();
}
void restore(const QVariant& variant, std::string& value) {
    value = variant.toString().toStdString();
}
void restore(const QVariant& variant, std::vector<std::string>& values) {
    values = toStd(variant.toStringList());
}

QString briefly(const std::vector<std::string>& paths) {
    const QString first = toQt(paths.front()).section('/', -2, -1, QString::SectionSkipEmpty);
    return paths.size() == 1 ? first : first + " +" + QString::number(paths.size() - 1);
}

} // namespace

QString RecentEntry::title() const {
    if (!projectPath.isEmpty())
        return briefly({projectPath.toStdString()});
    if (inputs.profiles.empty())
        return {};
    return inputs.code.empty() ? briefly(inputs.profiles)
                               : QObject::tr("%1 on %2").arg(briefly(inputs.profiles), briefly(inputs.code));
}

QList<RecentEntry> recentEntries() {
    QList<RecentEntry> entries;
    for (const QVariant& item : QSettings().value(setting).toList()) {
        const QVariantMap fields = item.toMap();
        RecentEntry& entry = entries.emplace_back(RecentEntry{fields["project"].toString()});
        visitFields(entry.inputs, [&](const char* name, auto& value) {
            if (fields.contains(name))
                restore(fields[name], value);
        });
    }
    return entries;
}

void rememberRecent(const RecentEntry& entry) {
    QVariantMap fields = {{"project", entry.projectPath}};
    if (entry.projectPath.isEmpty())
        visitFields(entry.inputs, [&](const char* name, const auto& value) { fields[name] = stored(value); });
    QVariantList items = QSettings().value(setting).toList();
    items.removeIf([&](const QVariant& item) {
        return llvm::all_of(std::array{"project", "code", "profiles"},
                            [&](const char* name) { return item.toMap().value(name) == fields.value(name); });
    });
    items.prepend(fields);
    QSettings().setValue(setting, items.mid(0, mostEntries));
}

void forgetRecent() {
    QSettings().remove(setting);
}

} // namespace pgolens
