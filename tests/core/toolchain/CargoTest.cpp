#include "tests/support/Code.h"
#include "tests/support/Findings.h"
#include "tests/support/Paths.h"

#include <QJsonArray>
#include <QTest>

using namespace pgolens;
using namespace pgolens::test;

namespace {

/// The instances of `tally` have one body and one legacy path, and very different counts.
constexpr auto program = R"(use std::hint::black_box;
struct Rare(u64);
struct Often(u64);
trait Value { fn value(&self) -> u64; }
impl Value for Rare { #[inline(never)] fn value(&self) -> u64 { black_box(self.0) } }
impl Value for Often { #[inline(never)] fn value(&self) -> u64 { black_box(self.0) } }
#[inline(never)]
fn tally<T: Value>(item: &T, rounds: u64) -> u64 {
    let mut sum = 0;
    for round in 0..rounds {
        if round % 3 == 0 { sum += item.value() } else { sum ^= helper::mix(round) }
    }
    sum
}
#[inline(never)]
fn apply(step: &dyn Fn(u64) -> u64, rounds: u64) -> u64 { (0..rounds).map(|round| black_box(step)(round)).sum() }
fn main() {
    let mut sum = tally(&Rare(1), black_box(30)) + tally(&Often(2), black_box(9000));
    // MORE
    sum += apply(&|x| if x % 5 == 0 { black_box(x) } else { 1 }, 700);
    sum += apply(&|x| if x % 2 == 0 { black_box(x + 1) } else { 2 }, 40);
    #[cfg(feature = "extra")]
    { sum += helper::extra(sum); }
    black_box(sum);
}
)";

constexpr auto helper = R"(#[inline(never)]
pub fn mix(x: u64) -> u64 { if x % 7 == 0 { std::hint::black_box(x) } else { x + 1 } }
#[inline(never)]
pub fn extra(x: u64) -> u64 { x / 3 }
)";

} // namespace

class CargoTest : public QObject {
    Q_OBJECT
    Sandbox box_;

    void writePackage(const QString& folder, const QByteArray& rest,
                      const QByteArray& version = "0.1.0") const {
        box_.write(folder + "/Cargo.toml", "[package]\nname = \"" + QFileInfo(folder).fileName().toUtf8() +
                                               "\"\nversion = \"" + version + "\"\nedition = \"2021\"\n" +
                                               rest);
    }

    void writeProject(const QByteArray& version, const QByteArray& more = {}) const {
        writePackage(
            "my é/app",
            "[dependencies]\nhelper = { path = \"helper\" }\nmacros = { path = \"macros\" }\n"
            "[build-dependencies]\ntool = { path = \"tool\" }\n[features]\nextra = []\n[workspace]\n" +
                more,
            version);
        cargo({"update", "--workspace", "--offline"});
    }

    Run cargo(const QStringList& arguments, const QString& flags = {}) const {
        return box_.must(QStringList{"env", "-C", "my é/app", "cargo"} + arguments, {"RUSTFLAGS=" + flags});
    }

    void train(const QString& profile, const QString& flags = {}, const QString& target = {}) const {
        cargo(QStringList{"build", "--release"} +
                  (target.isEmpty() ? QStringList() : QStringList{"--target", target}),
              "-Cprofile-generate=" + box_.path("stray") + ' ' + flags);
        box_.must({box_.path("my é/app/target/" + target + "/release/app")},
                  {"LLVM_PROFILE_FILE=run.profraw"});
        box_.must({"llvm-profdata-22", "merge", "run.profraw", "-o", profile});
    }

    /// The counters of each function that ran, by its key and hash.
    QStringList recordsOf(const QString& profile) const {
        QStringList records = box_.must({"llvm-profdata-22", "merge", "--sparse", "--text", profile})
                                  .out.remove(QRegularExpression(R"((?m)^[#:].*\n)"))
                                  .split("\n\n");
        records.sort();
        return records;
    }

    void repair() const {
        const Run run = box_.pgolens(
            {"repair", "my é/app", "-p", "old.profdata", "--baseline", "old.pgosnap", "-o", "repaired"});
        if (run.status != 0)
            qFatal("%s", qPrintable(run.err));
    }

    Findings findings(const QStringList& more = {}) const {
        return {box_, QStringList{"my é/app", "-p", "old.profdata", "--baseline", "old.pgosnap"} + more};
    }

private Q_SLOTS:
    void initTestCase() {
        if (!box_.run({"rustc", "-vV"}).out.contains("LLVM version: 22."))
            QSKIP("no rustc with LLVM 22 is installed");
        qputenv("XDG_CACHE_HOME", box_.path("cache").toUtf8());
        box_.write("my é/app/src/main.rs", program);
        box_.write("my é/app/build.rs", "fn main() { tool::only_in_the_build(); }\n");
        writePackage("my é/app/helper", "");
        box_.write("my é/app/helper/src/lib.rs", helper);
        writePackage("my é/app/tool", "");
        box_.write("my é/app/tool/src/lib.rs", "#[inline(never)] pub fn only_in_the_build() {}\n");
        writePackage("my é/app/macros",
                     "[lib]\nproc-macro = true\n[dependencies]\ntool = { path = \"../tool\" }\n");
        box_.write("my é/app/macros/src/lib.rs", "");
        writeProject("0.1.0");
        train("old.profdata");
        QCOMPARE(box_.pgolens({"snapshot", "my é/app", "--kind", "instr", "-p", "old.profdata", "-o",
                               "old.pgosnap"})
                     .err,
                 "");
    }

    void init() {
        qunsetenv("RUSTFLAGS");
        box_.write("my é/app/src/main.rs", program);
        writeProject("0.1.0");
    }

    void aFreshProfileFitsAndTheProjectStaysAsItIs() {
        const auto listing = [this] { return box_.must({"find", "my é", "-printf", "%p %T@\n"}).out; };
        const QString before = listing();
        QCOMPARE(matchedShare(box_, {"my é/app/Cargo.toml", "-p", "old.profdata", "--no-cache"}), 1);
        COMPARE_IDS(findings(), "");
        QCOMPARE(box_.pgolens({"annotate", "my é/app", "-p", "old.profdata", "--include", "helper/*", "-o",
                               "h.ll"})
                     .status,
                 0);
        VERIFY_CONTAINS(box_.read("h.ll"), R"("function_entry_count", i64 6020)");
        QCOMPARE(listing(), before);

        QSet<QString> crates;
        for (const std::shared_ptr<const Program> code = loadCode(box_, {"my é/app"});
             const auto& unit : code->units())
            crates << QString::fromStdString(unit->build.crate.name.str());
        QCOMPARE(crates, QSet<QString>({"app", "helper"}));
    }

    void aNewVersionIsNamedAndRepairedExactly() {
        writeProject("0.2.0");
        const Findings found = findings();
        COMPARE_IDS(found, "crate-hash");
        VERIFY_CONTAINS(found.text(), "the version of app went from 0.1.0 to 0.2.0");
        COMPARE_IDS(Findings(box_, {"my é/app", "-p", "old.profdata"}), "crate-hash");

        repair();
        train("new.profdata");
        QVERIFY(recordsOf("old.profdata") != recordsOf("new.profdata"));
        QCOMPARE(recordsOf("repaired"), recordsOf("new.profdata"));
        COMPARE_IDS(Findings(box_, {"my é/app", "-p", "repaired"}), "");
        const QString flags = "-Cllvm-args=-pgo-warn-missing-function -Cprofile-use=";
        const QRegularExpression missing("no profile data available for function \\S*3app");
        VERIFY_CONTAINS(cargo({"build", "--release"}, flags + box_.path("old.profdata")).err, missing);
        QVERIFY(!cargo({"build", "--release"}, flags + box_.path("repaired")).err.contains(missing));
    }

    void legacyNamesBecomeV0Ones() {
        qputenv("RUSTFLAGS", "-Csymbol-mangling-version=v0");
        VERIFY_CONTAINS(findings().text(), "Training had legacy symbols");
        repair();
        train("new.profdata", qgetenv("RUSTFLAGS"));
        QCOMPARE(recordsOf("repaired"), recordsOf("new.profdata"));
    }

    void renumberedClosuresKeepTheirCounts() {
        box_.write("my é/app/src/main.rs",
                   QByteArray(program).replace(
                       "// MORE",
                       "sum += apply(&|x| if x % 9 == 0 { black_box(x * x) } else { 3 }, black_box(0));"));
        repair();
        train("new.profdata");
        QStringList closures =
            recordsOf("new.profdata").filter(QRegularExpression(R"(^\S*3app4main\S*closure)"));
        QCOMPARE(closures.size(), 2);
        const QStringList repaired = recordsOf("repaired");
        for (const QString& closure : closures)
            QVERIFY2(repaired.contains(closure), qPrintable(closure));
    }

    void newCodeIsNotTakenToFail() {
        // The same `checked_sub` often gives `None` in trained code, and must not in front of `unwrap`.
        const QByteArray trained = QByteArray(program).replace("// MORE", "sum += apply(&step, 5000);") + R"(
#[inline(never)]
fn check(x: u64) -> Result<u64, String> { if black_box(x) == 1 << 40 { Err(x.to_string()) } else { Ok(x) } }
#[inline(never)]
fn spare(x: u64) -> u64 { match (x % 4).checked_sub(black_box(2)) { Some(y) => helper::mix(y), None => 0 } }
#[inline(never)]
fn step(x: u64) -> u64 {
    let sum = spare(x) + check(x).is_ok() as u64;
    // STEP
    sum
}
)";
        box_.write("my é/app/src/main.rs", trained);
        train("before.profdata");
        box_.must(
            {buildPath("bin/pgolens"), "snapshot", "my é/app", "--kind", "instr", "-o", "before.pgosnap"});
        box_.write("my é/app/src/main.rs",
                   QByteArray(trained).replace("// STEP", "black_box((propagate(x).is_ok(), insist(x)));") +
                       R"(
#[inline(never)]
fn propagate(x: u64) -> Result<(), String> { black_box(check(x)?); Ok(()) }
#[inline(never)]
fn insist(x: u64) -> u64 { (x + 9).checked_sub(black_box(2)).unwrap() }
)");
        box_.must({buildPath("bin/pgolens"), "repair", "my é/app", "-p", "before.profdata", "--baseline",
                   "before.pgosnap", "-o", "repaired"});
        train("new.profdata");
        // A rare way may have a count of 1, so that it is not 0.
        const auto countersOf = [this](const QString& profile, const QString& name) {
            QStringList lines = recordsOf(profile).filter(name).value(0).split('\n').mid(3);
            return lines.replaceInStrings(QRegularExpression("^1$"), "0")
                .replaceInStrings(QRegularExpression("^4999$"), "5000");
        };
        for (const QString name : {"3app9propagate", "3app6insist"}) {
            QVERIFY(countersOf("new.profdata", name).contains("5000"));
            QCOMPARE(countersOf("repaired", name), countersOf("new.profdata", name));
        }
    }

    void gitGivesTheBaselineAndTheHistory() {
        const auto git = [this](const QStringList& arguments) {
            box_.must(QStringList{"git", "-C", "my é/app", "-c", "user.name=test", "-c",
                                  "user.email=test@example.org"} +
                      arguments);
        };
        box_.write("my é/app/.gitignore", "target\n");
        git({"init"});
        git({"add", "."});
        git({"commit", "-m", "Train"});
        writeProject("0.2.0");
        git({"commit", "-am", "Release"});
        const QStringList inputs = {"my é/app", "-p", "old.profdata", "--baseline", "git:HEAD~1"};
        const Findings found(box_, inputs);
        VERIFY_CONTAINS(found.all(), "the version of app went from 0.1.0 to 0.2.0");
        const Run history = box_.pgolens(QStringList{"history", "--format", "json"} + inputs);
        const QJsonValue release = history.json()["commits"].toArray().last();
        QCOMPARE(release["subject"].toString() + history.err, "Release");
        QCOMPARE(release["new_loss"].toInteger(), found.weight());
        QCOMPARE(
            box_.pgolens(QStringList{"report", "--since", "HEAD~1", "--fail-new-loss-over", "10"} + inputs)
                .status,
            1);
    }

    void theOptionsOfTheBuildAreFollowed() {
        VERIFY_CONTAINS(findings({"--features", "extra"}).text(), "the features of app differ");
        const QString host = box_.must({"rustc", "--print", "host-tuple"}).out.trimmed();
        train("pgo.profdata", {}, host);
        COMPARE_IDS(Findings(box_, {"my é/app", "-p", "pgo.profdata"}), "crate-hash");
        COMPARE_IDS(Findings(box_, {"my é/app", "-p", "pgo.profdata", "--target", host, "--bin", "app"}), "");

        writeProject(
            "0.1.0",
            "[profile.release]\nlto = true\ncodegen-units = 1\nopt-level = \"s\"\npanic = \"abort\"\n");
        VERIFY_CONTAINS(findings().ids(), "codegen-units");
        train("small.profdata");
        COMPARE_IDS(Findings(box_, {"my é/app", "-p", "small.profdata"}), "");
    }

    void badProjectsAreNamedWithTheCause() {
        const auto complaint = [this](const QStringList& environment = {}) {
            const Run run = box_.run({buildPath("bin/pgolens"), "calls", "my é/app"}, environment);
            return run.status == 2 ? run.err : "no error";
        };
        box_.write("my é/app/src/main.rs", "fn main() { missing(); }\n");
        VERIFY_CONTAINS(complaint(), "Cargo.toml: cargo cannot build it: error[E0425]");
        VERIFY_CONTAINS(complaint({"PATH=/none"}), "cargo is not installed");

        const QString old = box_.write("old-rustc", "#!/bin/sh\nif [ \"$1\" = -vV ]; then\n"
                                                    "rustc -vV | sed 's/LLVM version: 22/LLVM version: 19/'\n"
                                                    "else exec rustc \"$@\"; fi\n");
        QFile::setPermissions(old, QFile::ReadOwner | QFile::ExeOwner);
        VERIFY_CONTAINS(complaint({"RUSTC=" + old}),
                        QRegularExpression(R"(rustc 1\.\d+.* has LLVM 19.*compiler-differs)"));

        const QByteArray lock = box_.read("my é/app/Cargo.lock");
        box_.write("my é/app/Cargo.toml", box_.read("my é/app/Cargo.toml").replace("0.1.0", "0.3.0"));
        VERIFY_CONTAINS(complaint(), "'cargo update --workspace' brings it up to date");
        QCOMPARE(box_.read("my é/app/Cargo.lock"), lock);
    }
};

QTEST_GUILESS_MAIN(CargoTest)
#include "CargoTest.moc"
