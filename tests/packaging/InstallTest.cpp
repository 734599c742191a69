#include "tests/support/IrText.h"
#include "tests/support/Paths.h"
#include "tests/support/Plugin.h"

#include <QDir>
#include <QTest>

using namespace pgolens::test;

class InstallTest : public QObject {
    Q_OBJECT

    Sandbox sandbox_;
    /// Not where it was installed to: an installed tree may be moved.
    const QString prefix_ = sandbox_.path("moved café");
    const QString example_ = prefix_ + "/share/pgolens/example";

    Run onExample(const QString& command, const QStringList& options) const {
        return sandbox_.must(QStringList{prefix_ + "/bin/pgolens", command, example_ + "/new/ir", "-p",
                                         example_ + "/old/instr.profdata"} +
                             options);
    }

    QStringList completions(const QStringList& words) const {
        const QString script = R"(source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
            _pgolens "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo -n "${COMPREPLY[@]}")";
        const QString file = prefix_ + "/share/bash-completion/completions/" + words.first();
        return sandbox_
            .must(QStringList{"bash", "-c", script, file} + words,
                  {"PATH=" + prefix_ + "/bin:" + qgetenv("PATH")})
            .out.split(' ', Qt::SkipEmptyParts);
    }

    /// The line after a press of Tab, typed in a terminal of zsh's own.
    QString completedByZsh(const QString& line) const {
        const QString script = R"(zmodload zsh/zpty
            zpty shell zsh -f -i
            zpty -w shell 'fpath+=$FOLDER; autoload compinit; compinit -uD'
            zpty -w shell 'pgolens pgolens-gui() { print -rn -- $0 $@ >line; exit }'
            zpty -w shell $0$'\t'
            zpty -r shell)";
        sandbox_.write("line", "");
        sandbox_.run({"zsh", "-f", "-c", script, line},
                     {"FOLDER=" + prefix_ + "/share/zsh/vendor-completions", "TERM=xterm"});
        return sandbox_.read("line");
    }

    /// The line with each word that fish offers for its end.
    QString completedByFish(const QString& line) const {
        const QString script = R"(set fish_complete_path $argv[1]
            set start (string replace -r '\S*$' '' -- $argv[2])
            echo -n $start(complete -C $argv[2] | cut -f1))";
        return sandbox_
            .must({"fish", "--no-config", "-c", script, prefix_ + "/share/fish/vendor_completions.d", line},
                  {"PATH=" + prefix_ + "/bin:" + qgetenv("PATH")})
            .out;
    }

private Q_SLOTS:
    void initTestCase() {
        sandbox_.must({"cmake", "--install", buildPath(""), "--prefix", sandbox_.path("prefix")});
        QVERIFY(QDir().rename(sandbox_.path("prefix"), prefix_));
    }

    void commandLineDoesTheMainJob() {
        const QJsonObject weight = onExample("report", {"--format", "json"}).json()["weight"].toObject();
        QVERIFY(weight["matched"].toInteger() > 0);
        QVERIFY(weight["matched"].toInteger() < weight["total"].toInteger());

        onExample("annotate", {"--text", "-o", "out"});
        // The example passes 50,000 messages.
        QCOMPARE(IrText(sandbox_.read("out/router.ll")).profiles("_ZN6Router7deliverER7Message").value(0),
                 "function_entry_count 50000");

        onExample("graph", {"-o", "graph.svg"});
        VERIFY_CONTAINS(sandbox_.read("graph.svg"), "Router::deliver");
    }

    void compilerLoadsThePlugin() {
        SKIP_IF_SANITIZED();
        sandbox_.write("a.c", "int answer(void) { return 42; }\n");
        sandbox_.must({"clang-22", "-O2", "-fprofile-generate", "-c", "a.c",
                       "-fpass-plugin=" + prefix_ + "/lib/pgolens/pgolens-plugin.so"});
        QCOMPARE(loadCode(sandbox_, {"a.o.pgosnap"})->named(pgolens::Name("answer")).size(), 1);
    }

    void windowOpensTheExample() {
        sandbox_.must(
            {prefix_ + "/bin/pgolens-gui", "--example", "--view", "callgraph", "--screenshot", "window.png"},
            {"QT_QPA_PLATFORM=offscreen"});
        QVERIFY(sandbox_.read("window.png").startsWith("\x89PNG"));
    }

    void manPagesListTheOptions() {
        const auto page = [this](const QString& name) {
            return sandbox_.must({"gzip", "-dc", prefix_ + "/share/man/man1/" + name + ".1.gz"})
                .out.remove('\\');
        };
        VERIFY_CONTAINS(page("pgolens"), ".SS pgolens annotate");
        VERIFY_CONTAINS(page("pgolens"), "--merge-functions");
        VERIFY_CONTAINS(page("pgolens-gui"), "--screenshot");
    }

    void desktopFilesAreValid() {
        const QString share = prefix_ + "/share/";
        QCOMPARE(
            sandbox_.must({"desktop-file-validate", share + "applications/org.example.pgolens.desktop"}).out,
            "");
        const Run run = sandbox_.run(
            {"appstreamcli", "validate", "--no-net", share + "metainfo/org.example.pgolens.metainfo.xml"});
        QVERIFY2(run.status == 0, qPrintable(run.out));
    }

    void shellCompletes() {
        QCOMPARE(completions({"pgolens", "ann"}), QStringList{"annotate"});
        QCOMPARE(completions({"pgolens", "annotate", "--prom"}), QStringList{"--promote"});
        QCOMPARE(completions({"pgolens", "report", "--format", "m"}), QStringList{"markdown"});
        QCOMPARE(completions({"pgolens", "report", "some"}), QStringList());
        QCOMPARE(completions({"pgolens-gui", "--scr"}), QStringList{"--screenshot"});
    }

    void zshAndFishComplete() {
        sandbox_.write("trained.profdata", "");
        const std::vector<std::pair<QString, QString>> typedAndAdded = {
            {"pgolens ann", "otate"},
            {"pgolens annotate --merge-f", "unctions"},
            {"pgolens report --format m", "arkdown"},
            {"pgolens report --kind me", "mprof"},
            {"pgolens report -p a.profdata -p trai", "ned.profdata"},
            {"pgolens report --no-cache trai", "ned.profdata"},
            {"pgolens-gui --exa", "mple"},
            {"pgolens-gui --view callg", "raph"}};
        for (const auto& [typed, added] : typedAndAdded) {
            QCOMPARE(completedByZsh(typed), typed + added);
            QCOMPARE(completedByFish(typed), typed + added);
        }
    }
};

QTEST_GUILESS_MAIN(InstallTest)
#include "InstallTest.moc"
