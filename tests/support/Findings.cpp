#include "tests/support/Findings.h"

#include "tests/support/Code.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace pgolens::test {

Findings::Findings(const Sandbox& box, const QStringList& arguments)
    : run_(box.pgolens(QStringList{"report", "--format", "json"} + arguments)), report_(run_.json()) {}

QString Findings::ids() const {
    if (report_.isEmpty())
        return "no report: " + run_.err;
    QStringList ids;
    for (const auto& finding : report_["diagnoses"].toArray())
        ids << finding.toObject()["id"].toString();
    return ids.join(' ');
}

QString Findings::text(int index) const {
    return finding(index)["message"].toString() + " " + finding(index)["remedy"].toString();
}

qint64 Findings::weight(int index) const {
    return finding(index)["weight"].toInteger();
}

int Findings::functionCount(int index) const {
    return finding(index)["function_count"].toInt();
}

qint64 Findings::weightIn(const QString& state) const {
    return report_["weight"][state].toInteger();
}

QString Findings::health() const {
    return report_["summary"].toString();
}

QString Findings::all() const {
    return "[" + ids() + "] " + QJsonDocument(report_["weight"].toObject()).toJson(QJsonDocument::Compact) +
           QJsonDocument(report_["diagnoses"].toArray()).toJson(QJsonDocument::Compact) + run_.err;
}

QJsonObject Findings::finding(int index) const {
    return report_["diagnoses"][index].toObject();
}

void writeDatabase(const Sandbox& box, const QStringList& sources, const QStringList& flags) {
    QList<QStringList> commands;
    for (const QString& source : sources)
        commands << (QStringList{"clang-22", "-O2", "-c"} + flags << source);
    writeDatabase(box, "compile_commands.json", commands);
}

} // namespace pgolens::test
