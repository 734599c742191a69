#include "tests/support/Profiles.h"

#include <QDir>

namespace pgolens::test {

std::shared_ptr<const Profile> readProfile(const QString& path, const ProfileOptions& options) {
    Job job;
    return must(loadProfile(path.toStdString(), options, job));
}

void writeProfile(const Profile& profile, const QString& path, ProfileFormat format) {
    QDir().mkpath(QFileInfo(path).path());
    Job job;
    must(saveProfile(profile, path.toStdString(), format, job));
}

QString loadError(const QString& path, const ProfileOptions& options) {
    Job job;
    return messageOf(loadProfile(path.toStdString(), options, job));
}

QString llvmText(const Sandbox& box, const QStringList& arguments, bool isSample) {
    return box
        .must(
            QStringList{"llvm-profdata-22", "merge", isSample ? "--sample" : "--instr", "--text", "-o", "-"} +
            arguments)
        .out;
}

} // namespace pgolens::test
