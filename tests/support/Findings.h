#pragma once

#include "tests/support/Sandbox.h"

namespace pgolens::test {

/// The diagnoses of one run of `pgolens report`.
class Findings {
public:
    Findings(const Sandbox& box, const QStringList& arguments);

    /// Costliest first, between spaces; or what went wrong, if there is no report.
    QString ids() const;
    /// The message and the remedy.
    QString text(int index = 0) const;
    qint64 weight(int index = 0) const;
    int functionCount(int index = 0) const;
    /// The profile's weight in a state, or its "total".
    qint64 weightIn(const QString& state) const;
    QString health() const;
    /// For the message of a failed check.
    QString all() const;

private:
    QJsonObject finding(int index) const;

    Run run_;
    QJsonObject report_;
};

/// Writes a compile database in which clang 22 compiles each source at -O2 with `flags`.
void writeDatabase(const Sandbox& box, const QStringList& sources, const QStringList& flags = {});

} // namespace pgolens::test

#define COMPARE_IDS(findings, expected)                                                                      \
    do {                                                                                                     \
        const pgolens::test::Findings& allFound = (findings);                                                \
        QVERIFY2(allFound.ids() == (expected), qPrintable(allFound.all()));                                  \
    } while (false)
