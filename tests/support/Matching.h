#pragma once

#include "core/project/Inputs.h"
#include "tests/support/Sandbox.h"

namespace pgolens::test {

/// What the compiler makes of a profile's main layer. Without `code` it is the profile by itself.
Match matchFiles(const QStringList& code, const QString& profile, const CodeOptions& codeOptions = {},
                 const MatchOptions& options = {});

/// The first function with that name in the profile. Ends the test program if there is none.
const FunctionMatch& functionNamed(const Match& match, llvm::StringRef name);

/// The function's sites of one role.
std::vector<SiteMatch> sitesOf(const FunctionMatch& function, SiteRole role);

inline QString causeOf(const auto& item) {
    return QString::fromStdString(item.cause.str());
}

/// Writes the IR that clang has when it loads a profile of this stage.
void captureAtLoader(const Sandbox& box, const QString& source, const QString& output, Stage stage,
                     const QStringList& flags = {});

/// Runs `opt`'s loader for the profile's kind over IR that is at the loader's point, and lists where the
/// match of the same files disagrees with the result: in `llvm.stats`, entry counts, branch weights, value
/// profiles, allocation hints and `!callsite`. `llvmOptions` go to both. Empty if they agree.
QStringList differencesFromOpt(const Sandbox& box, const QString& ir, const QString& profile,
                               const QStringList& llvmOptions = {}, const MatchOptions& options = {});

/// The same for one unit of front-end IR, against what `pgolens annotate` exports through LLVM's loader.
QStringList differencesFromExport(const Sandbox& box, const QString& ir, const QString& profile);

} // namespace pgolens::test

#define VERIFY_AGREES_WITH_OPT(...)                                                                          \
    QCOMPARE(pgolens::test::differencesFromOpt(__VA_ARGS__).join('\n'), QString())
