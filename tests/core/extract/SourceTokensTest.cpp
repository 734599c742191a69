#include "core/extract/SourceTokens.h"

#include <QTest>

using namespace pgolens;

namespace {

/// The statement's hash at the first `token` of `text`.
std::uint32_t statementAt(const QByteArray& text, const char* token) {
    const QByteArray before = text.left(text.indexOf(token));
    return SourceTokens(text.toStdString())
        .statementAt(before.count('\n') + 1, before.size() - before.lastIndexOf('\n'));
}

} // namespace

class SourceTokensTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aStatementIsKnownByItsTokensAlone_data() {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<bool>("isSame");
        QTest::newRow("reformatted") << QByteArray("{\n\tif (size\n\t    > limit)\n\t\tgrow();\n}") << true;
        QTest::newRow("CRLF and a byte-order mark")
            << QByteArray("\xef\xbb\xbf{\r\nif (size > limit)\r\ngrow();\r\n}") << true;
        QTest::newRow("comments") << QByteArray("{ // don't\nif (size /* \" */ > limit) grow(); }") << true;
        QTest::newRow("another body")
            << QByteArray("{ if (size > limit) { log(\";}\"); shrink(); } }") << true;
        QTest::newRow("behind a label and a directive")
            << QByteArray("case 1:\n#ifdef A\nif (size > limit) grow();") << true;
        QTest::newRow("in an else") << QByteArray("if (a == '{') b(); else if (size > limit) grow();")
                                    << true;
        QTest::newRow("another operand") << QByteArray("{ if (size > most) grow(); }") << false;
        QTest::newRow("a loop") << QByteArray("{ while (size > limit) grow(); }") << false;
    }
    void aStatementIsKnownByItsTokensAlone() {
        QFETCH(QByteArray, text);
        QFETCH(bool, isSame);
        QCOMPARE(statementAt(text, ">") == statementAt("{ if (size > limit) grow(); }", ">"), isSame);
    }

    void aFunctionEndsAtItsClosingBrace() {
        const auto hashOf = [](const char* text) { return SourceTokens(text).functionAt(2); };
        QCOMPARE(hashOf("int a;\nint f() { if (a) { a = 1; } }\nint g;"),
                 hashOf("\nint f() {\n if (a) { a = 1; }\n}\nlong h;"));
        QCOMPARE_NE(hashOf("\nint f() { if (a) { a = 1; } a = 2; }"),
                    hashOf("\nint f() { if (a) { a = 1; } a = 3; }"));
    }

    void unfinishedTextIsReadToItsEnd() {
        for (const char* text : {"/*", "\"a\\", "'", "a /* b", "#", "'\\"})
            QCOMPARE(SourceTokens(text).statementAt(2, 1), 0);
    }
};

QTEST_GUILESS_MAIN(SourceTokensTest)
#include "SourceTokensTest.moc"
