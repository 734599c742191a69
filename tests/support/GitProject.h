#pragma once

#include "tests/support/Sandbox.h"

namespace pgolens::test {

/// A small C program in a git checkout, the folder "shop". Its first commit has the tag "trained".
///
/// `main` calls the static `mix` of src/main.c, `scale` of src/scale.c, which uses a macro of
/// include/limit.h, and `tally` of src/tally.c, which calls the static `step`.
class GitProject : public Sandbox {
public:
    GitProject();

    QString git(const QStringList& arguments, const QString& folder = "shop") const;
    /// Commits all changes, and returns the hash.
    QString commit(const QString& subject, const QString& folder = "shop") const;
    /// Replaces `from`, which must be there, in a file of the checkout.
    void edit(const QString& file, const QByteArray& from, const QByteArray& to) const;

    /// Writes FOLDER/build/compile_commands.json for every C file under FOLDER/src and FOLDER/lib, with
    /// absolute paths.
    void configure(const QStringList& flags = {}, const QString& folder = "shop") const;
    /// Configures, and trains "app.profdata" on the files as they are.
    void trainProgram(const QStringList& flags = {}) const;
    /// Saves a snapshot of the configured build.
    void snapshot(const QString& name = "app.pgosnap", const QString& kind = "instr") const;

    // Each changes the control flow of one function.
    void editMix() const {
        edit("src/main.c", "    return sum;", "    if (sum == -1)\n        sink = 9;\n    return sum;");
    }
    void editScale() const { edit("include/limit.h", "(x)\n", "(sink == -7 ? sink++ : (x))\n"); }
    void editStep(const QString& file = "src/tally.c") const {
        edit(file, "    if (x & 1)", "    if (x == -3)\n        return sink++;\n    if (x & 1)");
    }

private:
    QStringList sourcesIn(const QString& folder) const;
};

} // namespace pgolens::test
