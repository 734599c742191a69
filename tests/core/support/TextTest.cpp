#include "core/support/Demangle.h"
#include "core/support/Format.h"
#include "core/support/GuidMap.h"
#include "core/support/Name.h"

#include <QTest>

using namespace pgolens;

class TextTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void namesAreInterned() {
        QVERIFY(Name("main") == Name(std::string("ma") + "in"));
        QVERIFY(Name("a") < Name("b"));
        QVERIFY(Name("").empty());
        // The first eight bytes of MD5("main"), fad58de7366495db, read as a little-endian number.
        QCOMPARE(Name("main").guid(), Guid{0xdb956436e78dd5fa});
    }

    void anyGuidIsAKey() {
        // LLVM reserves the two largest, and GuidKey's own marks have the two smallest.
        const std::vector<Guid> guids = {0, 1, ~Guid{0}, ~Guid{0} - 1};
        GuidMap<Guid> map;
        for (const Guid guid : guids)
            QVERIFY(map.try_emplace(guid, guid ^ 2).second);
        for (const Guid guid : guids)
            QCOMPARE(map.lookup(guid), guid ^ 2);
        QVERIFY(!map.contains(2));
    }

    void numbers() {
        QCOMPARE(formatCount(1234567), "1,234,567");
        QCOMPARE(formatShortCount(999), "999");
        QCOMPARE(formatShortCount(999999), "1.00M");
        QCOMPARE(formatBytes(1536), "1.50 KiB");
        QCOMPARE(formatPercent(0.768), "76.8%");
        QCOMPARE(formatPercent(0.99999), ">99.9%");
        QCOMPARE(formatPercent(0.00001), "<0.1%");
    }

    void textStaysText() {
        QCOMPARE(csvField("=1+1"), "\"'=1+1\"");
        QCOMPARE(csvField("-12.5%"), "-12.5%");
        QCOMPARE(csvField("a,\"b\""), "\"a,\"\"b\"\"\"");
        QCOMPARE(markdownText("a|<b>\n"), "a\\|\\<b\\> ");
    }

    void keysAreSplit() {
        const KeyParts parts = splitKey("src/a.c;helper.llvm.12");
        QCOMPARE(parts.file.str(), "src/a.c");
        QCOMPARE(parts.symbol.str(), "helper");
        QCOMPARE(parts.suffix.str(), ".llvm.12");
        QCOMPARE(splitKey("a.c:helper").symbol.str(), "helper");
    }

    void templatesAreFolded() {
        QCOMPARE(demangle("a.cpp;_ZL3fooi"), "foo(int)");
        QCOMPARE(foldedName("_ZNSt6vectorIiSaIiEE2atEm"), "std::vector<…>::at");
        QCOMPARE(foldedName("_ZN12_GLOBAL__N_14workEv.__uniq.1234.cold"), "work.cold");
        QCOMPARE(foldedName("_ZN1AIiElsEi"), "A<…>::operator<<");
    }

    void longParametersAroundALambdaAreFolded() {
        QCOMPARE(foldedName("_ZZ3runiENKUllE_clEl"), "run(int)::'lambda'(long)::operator()");
        QCOMPARE(foldedName("_ZZ3runPFvvERKN7network10ConnectionEyyENKUllE_clEl"),
                 "run(…)::'lambda'(long)::operator()");
    }
};

QTEST_GUILESS_MAIN(TextTest)
#include "TextTest.moc"
