#include "tests/support/CountedProgram.h"

#include <QTest>
#include <QXmlStreamReader>

using namespace pgolens::test;

class GraphCommandTest : public QObject {
    Q_OBJECT
    Sandbox box_;

    Run graph(const QStringList& arguments) const { return box_.pgolens(QStringList{"graph"} + arguments); }

private Q_SLOTS:
    void initTestCase() {
        countedProgram(box_);
        box_.write("overloads.prof",
                   "_ZN1a3runEi:9:1\n 1: 9\n_ZN1b3runEv:5:1\n 1: 5\n_ZN1b3BoxIiE4openEv:3:1\n 1: 3\n");
    }

    void everyFormatIsTheSameOnEveryRun() {
        const QList<std::pair<QString, QByteArray>> formats = {
            {"svg", "<?xml"}, {"png", "\x89PNG"}, {"pdf", "%PDF"}, {"dot", "digraph"}};
        for (const auto& [format, magic] : formats) {
            for (const QString name : {"first.", "second."})
                QCOMPARE(graph({"ir", "-p", "instr.profdata", "-o", name + format}).status, 0);
            QVERIFY(box_.read("first." + format).startsWith(magic));
            QCOMPARE(box_.read("first." + format), box_.read("second." + format));
        }
        QVERIFY(!box_.read("first.pdf").contains("CreationDate"));
        VERIFY_CONTAINS(box_.read("first.dot"), "style=dashed");
        VERIFY_CONTAINS(box_.read("first.svg"), "stale");
    }

    void focusLeavesOutTheRest() {
        const Run run =
            graph({"ir", "-p", "instr.profdata", "-o", "focus.dot", "--focus", "middle", "--callers", "0"});
        QCOMPARE(run.status, 0);
        QCOMPARE(run.out, "");
        VERIFY_CONTAINS(box_.read("focus.dot"), "<b>leaf</b>");
        QVERIFY(!box_.read("focus.dot").contains("<b>main</b>"));
    }

    void focusTakesAnySpelling() {
        for (const QString name :
             {"_ZN1a3runEi", "a::run", "a::run(int)", "open", "Box::open", "b::Box<int>::open"})
            QVERIFY2(graph({"-p", "overloads.prof", "-o", "out.dot", "--focus", name}).status == 0,
                     qPrintable(name));
    }

    void badFocusSaysWhatToTry() {
        const Run ambiguous = graph({"-p", "overloads.prof", "-o", "none.dot", "--focus", "run"});
        QCOMPARE(ambiguous.status, 2);
        VERIFY_CONTAINS(ambiguous.err, "fits 2 functions");
        VERIFY_CONTAINS(ambiguous.err, "_ZN1b3runEv  b::run()");
        const Run unknown = graph({"-p", "overloads.prof", "-o", "none.dot", "--focus", "opne"});
        QCOMPARE(unknown.status, 2);
        VERIFY_CONTAINS(unknown.err, "b::Box<int>::open()");
        QVERIFY(!QFile::exists(box_.path("none.dot")));
    }

    void badOutputIsRefused() {
        VERIFY_CONTAINS(graph({"-p", "overloads.prof", "-o", "out.jpg"}).err,
                        "out.jpg: the name of a graph must end in");
        box_.write("input.dot", box_.read("overloads.prof"));
        VERIFY_CONTAINS(graph({"-p", "input.dot", "-o", "input.dot"}).err, "this is an input");
        QCOMPARE(graph({"-p", "overloads.prof", "-o", "missing/out.svg"}).status, 2);
    }

    void namesStayText() {
        const QStringList names = {R"(say"hi")", "a>b|{c}", R"(back\N\l\)", "&amp&#65&x", "]]>é", "<b"};
        QString profile;
        for (const QString& name : names)
            profile += "f" + name + ":5:1\n 1: 5\n";
        box_.write("odd.prof", profile.toUtf8());
        QCOMPARE(graph({"-p", "odd.prof", "-o", "odd.svg"}).status, 0);

        QStringList texts;
        QStringList tips;
        QXmlStreamReader svg(box_.read("odd.svg"));
        while (!svg.atEnd()) {
            if (svg.readNext() != QXmlStreamReader::StartElement)
                continue;
            tips << svg.attributes().value("xlink:title").toString().section('\n', 0, 0);
            if (svg.name() == u"text")
                texts << svg.readElementText();
        }
        QVERIFY2(!svg.hasError(), qPrintable(svg.errorString()));
        for (const QString& name : names) {
            // A label folds what looks like template arguments.
            QVERIFY2(texts.contains("f" + name), qPrintable(name + " in " + texts.join(' ')));
            QVERIFY2(tips.contains("f" + name), qPrintable(name + " in " + tips.join(' ')));
        }
    }
};

QTEST_GUILESS_MAIN(GraphCommandTest)
#include "GraphCommandTest.moc"
