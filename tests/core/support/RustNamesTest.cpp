#include "core/support/RustNames.h"

#include "core/support/Demangle.h"
#include "tests/support/Sandbox.h"

#include <QStandardPaths>
#include <QTest>

#include <random>

using namespace pgolens;
using namespace pgolens::test;

namespace {

constexpr auto library = R"(#![crate_type = "lib"]
pub struct Bag<T>(pub Vec<T>);
pub trait Weigh {
    fn weigh(&self) -> u64;
    fn twice(&self) -> u64 { self.weigh() * 2 }
}
impl Weigh for Bag<u64> { fn weigh(&self) -> u64 { 1 } }
impl<T> Bag<T> { pub fn size(&self) -> usize { 2 } }
pub mod far {
    impl super::Weigh for fn(u8) -> u8 { fn weigh(&self) -> u64 { 3 } }
    pub fn größe<T>(_: T) -> u64 { (|| 4)() }
}
pub fn all(bag: &Bag<u64>) -> u64 { bag.twice() + bag.size() as u64 + far::größe(bag) }
)";

} // namespace

class RustNamesTest : public QObject {
    Q_OBJECT
    Sandbox box_;

    QStringList each(const QStringList& flags, std::string (*spell)(llvm::StringRef)) const {
        const QString ir = box_.must(QStringList{"rustc", "--emit=llvm-ir", "-o", "-", "app.rs"} + flags).out;
        QStringList names;
        for (const auto& found : QRegularExpression("\ndefine [^@]*@\"?([^\"(]+)").globalMatch(ir))
            names << QString::fromStdString(spell(found.captured(1).toStdString()));
        names.sort();
        return names;
    }

private Q_SLOTS:
    void bothManglingsNameTheSameItems() {
        if (QStandardPaths::findExecutable("rustc").isEmpty())
            QSKIP("rustc is not installed");
        box_.write("app.rs", library);
        const QStringList v0 = {"-Csymbol-mangling-version=v0"};
        for (const QStringList& flags : {QStringList(), v0}) {
            QCOMPARE(each(flags, rustItem), QStringList({"app::Bag::size", "app::Weigh::twice",
                                                         "app::Weigh::weigh", "app::Weigh::weigh", "app::all",
                                                         "app::far::größe", "app::far::größe::{closure}"}));
            QCOMPARE(each(flags, rustCrate), QStringList(7, "app"));
            QVERIFY(each(flags, foldedName).contains("<Bag<u64> as Weigh>::weigh"));
            QVERIFY(each(flags, demangle).contains("<app::Bag<u64> as app::Weigh>::weigh"));
        }
        QVERIFY(each(v0, foldedName).contains("Bag<u64>::size"));
        QVERIFY(each(v0, foldedName).contains("app::far::größe::<&Bag<u64>>"));
    }

    void aLegacyKeyKeepsItsDots() {
        const std::string symbol = "_ZN33_$LT$a..B$u20$as$u20$a..c..Do$GT$2go17h0123456789abcdefE";
        const std::string key = "a.12ab-cgu.3;" + symbol + ".llvm.7";
        const KeyParts parts = splitKey(key);
        QVERIFY(parts.file == "a.12ab-cgu.3" && parts.symbol == symbol && parts.suffix == ".llvm.7");
        QCOMPARE(foldedName(key), "<B as Do>::go.llvm.7");
        QVERIFY(!isRustSymbol("_ZN2ns17h0123456789abcdefEv"));
    }

    void damagedSymbolsAreStillShown() {
        std::mt19937 random(3);
        const std::string alphabet = "$.LTGuh0179_EN<>{}";
        for (int round = 0; round < 3000; ++round) {
            std::string symbol = round % 2 ? "_ZN33_$LT$a..B$u20$as$u20$a..c..Do$GT$2go17h0123456789abcdefE"
                                           : "_RNvXCs1a2b3c_3appINtB2_3BagyENtB2_5Weigh5weigh";
            for (int change = 0; change < 2; ++change)
                symbol[3 + random() % (symbol.size() - 3)] = alphabet[random() % alphabet.size()];
            QVERIFY2(!foldedName(symbol).empty(), symbol.c_str());
            if (isRustSymbol(symbol))
                QVERIFY2(!rustItem(symbol).empty() && !rustCrate(symbol).empty(), symbol.c_str());
        }
    }
};

QTEST_GUILESS_MAIN(RustNamesTest)
#include "RustNamesTest.moc"
