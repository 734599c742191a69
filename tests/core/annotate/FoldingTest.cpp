#include "tests/support/FoldedModule.h"

#include <QTest>

using namespace pgolens;
using namespace pgolens::test;

namespace {

const QString takesAddresses = "@table = global [2 x ptr] [ptr @a, ptr @b]\n";

QString caller(const QString& name, const QString& callee, const QString& entry = {}) {
    return QString("define internal i32 @%1(i32 %x) %3 { %r = call i32 @%2(i32 %x)\n%s = add i32 %r, 1\nret "
                   "i32 %s }\n")
        .arg(name, callee, entry);
}

/// Functions `a` and `b`, whose text differs by what stands for "%1".
QString pairOf(const QString& pattern, const QString& a, const QString& b) {
    return QString(pattern).replace("@F", "@a").replace("%1", a) + "\n" +
           QString(pattern).replace("@F", "@b").replace("%1", b) + "\n";
}

/// With one more instruction, so that two thunks and shared code are smaller than two copies.
QString larger(QString module) {
    return module.replace("ret i32 %x", "%y = add i32 %x, 1\nret i32 %y");
}

const QString allocator = "declare ptr @_Znwm(i64)\n";
const QString allocates =
    "define ptr @F() { %p = call ptr @_Znwm(i64 8) %1\nstore i8 0, ptr %p\nret ptr %p }";

} // namespace

class FoldingTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void followsLinkage_data() {
        QTest::addColumn<QString>("module");
        QTest::addColumn<QString>("methods");
        const auto row = [](const char* name, const QString& a, const QString& b, const QString& tail,
                            const QString& rest, const char* methods) {
            QTest::newRow(name) << larger(branching(a + " i32 @a", tail) + branching(b + " i32 @b", tail)) +
                                       rest
                                << methods;
        };
        row("visible", "", "", "", "", "a kept, b thunk");
        row("address does not matter", "", "", "unnamed_addr", "", "a kept, b alias");
        row("local and only called", "internal", "", "", caller("c", "a"), "b kept, a erased");
        row("local with address taken", "internal", "internal", "", takesAddresses, "a kept, b thunk");
        row("local without a significant address", "internal", "internal", "unnamed_addr", takesAddresses,
            "a kept, b erased");
        row("used by assembly", "internal", "internal", "unnamed_addr",
            "@llvm.used = appending global [1 x ptr] [ptr @b], section \"llvm.metadata\"", "a kept, b alias");
        row("weak beside strong", "weak", "", "", "", "b kept, a thunk");
        row("both weak", "weak", "weak", "", "", "a thunk, b thunk");
        row("both weak, addresses do not matter", "weak", "weak", "unnamed_addr", "", "a alias, b alias");
        row("inline beside strong", "linkonce_odr", "", "", caller("c", "a"), "b kept, a erased");
        row("both inline", "linkonce_odr", "linkonce_odr", "", caller("c", "a"), "a erased, b erased");
        row("in comdats", "weak_odr", "weak_odr", "unnamed_addr comdat", "$a = comdat any\n$b = comdat any",
            "a thunk, b thunk");
        row("in one comdat", "linkonce_odr", "linkonce_odr", "comdat($a)", "$a = comdat any",
            "a thunk, b thunk");
        row("semantic interposition", "", "", "",
            "!llvm.module.flags = !{!0}\n!0 = !{i32 1, !\"SemanticInterposition\", i32 1}",
            "a thunk, b thunk");
    }
    void followsLinkage() {
        QFETCH(QString, module);
        QTEST(fold(module).methods(), "methods");
    }

    void callsMoveButSignificantAddressesStay() {
        const FoldedModule folded =
            fold(branching("i32 @a") + branching("i32 @b") + caller("c", "b") + takesAddresses);
        VERIFY_CONTAINS(folded.ir.function("c"), "call i32 @a(");
        VERIFY_CONTAINS(folded.ir.function("b"), "tail call i32 @a(i32 %x)");
        VERIFY_CONTAINS(folded.text, "[ptr @a, ptr @b]");
    }

    void callsToAnInterposableFunctionStay() {
        const FoldedModule folded = fold(larger(branching("weak i32 @a", entered(30), "i32 1, i32 2") +
                                                branching("weak i32 @b", entered(4), "i32 1, i32 1")) +
                                         caller("c", "a"));
        VERIFY_CONTAINS(folded.ir.function("c"), "call i32 @a(");
        VERIFY_CONTAINS(folded.ir.function("a"), "define weak i32 @a");
        VERIFY_CONTAINS(folded.ir.function("a.folded"), "define private");
        QCOMPARE(folded.ir.profiles("a.folded"),
                 (QStringList{"function_entry_count 34", "branch_weights 12 22"}));
    }

    void callersFoldOnceTheirCalleesHave() {
        const FoldedModule folded =
            fold(caller("top1", "mid1", entered(1)) + caller("top2", "mid2", entered(2)) +
                 caller("mid1", "a", entered(10)) + caller("mid2", "b", entered(20)) +
                 caller("mid3", "a", entered(40)) + branching("i32 @a") + branching("i32 @b"));
        QCOMPARE(folded.methods(),
                 "top1 kept, top2 erased | mid1 kept, mid3 erased, mid2 erased | a kept, b thunk");
        QCOMPARE(folded.ir.profiles("mid1"), QStringList{"function_entry_count 70"});
        QCOMPARE(folded.ir.profiles("top1"), QStringList{"function_entry_count 3"});
    }

    void leavesAlone_data() {
        QTest::addColumn<QString>("module");
        const QString selects =
            "%s = select i1 %c, i32 1, i32 2, !prof !{!\"branch_weights\", i32 %1, i32 1}\n";
        QTest::newRow("variadic") << pairOf(
            "define i32 @F(i1 %c, ...) inlinehint" + entered(9) + "{" + selects + "ret i32 %s }", "3", "4");
        QTest::newRow("smaller than a thunk")
            << pairOf("define void @F() %1 { ret void }", entered(1), entered(2));
        QTest::newRow("as small as a thunk")
            << pairOf("define i32 @F(i32 %x) { %r = add i32 %x, 1\nret i32 %r }", "", "");
        QTest::newRow("two thunks that save nothing") << branching("weak i32 @a") + branching("weak i32 @b");
        QTest::newRow("other cases") << pairOf("define i32 @F(i32 %x) { switch i32 %x, label %n [i32 %1, "
                                               "label %y]\ny: ret i32 1\nn: ret i32 2 }",
                                               "1", "2");
        QTest::newRow("defined elsewhere") << branching("available_externally i32 @a") + branching("i32 @b");
        QTest::newRow("cold in the source") << branching("i32 @a", "cold") + branching("i32 @b");
        QTest::newRow("other hints") << allocator + pairOf(allocates, R"("memprof"="cold")",
                                                           R"("memprof"="notcold")");
        QTest::newRow("other contexts")
            << allocator + pairOf(allocates, ", !callsite !{i64 1}", ", !callsite !{i64 2}");
        QTest::newRow("own address") << pairOf("define void @F(ptr %p) { store ptr @F, ptr %p\nret void }",
                                               "", "");
        QTest::newRow("other personality") << "declare i32 @p(...)\ndeclare i32 @q(...)\n" +
                                                  branching("i32 @a", "personality ptr @p") +
                                                  branching("i32 @b", "personality ptr @q");
        QTest::newRow("other register") << pairOf(
            "define i64 @F() { %r = call i64 @llvm.read_register.i64(metadata !{!\"%1\"})\nret i64 %r }",
            "rsp", "rbp");
    }
    void leavesAlone() {
        QFETCH(QString, module);
        const FoldedModule folded = fold(module);
        QCOMPARE(folded.methods(), "");
        QCOMPARE(folded.text, fold(module, {}, {}).text);
    }

    void equalHintsFold() {
        const QString cold = R"("memprof"="cold")";
        QCOMPARE(fold(allocator + pairOf(allocates, cold, cold)).methods(), "a kept, b thunk");
    }

    void probesDoNotKeepFunctionsApart() {
        const FoldedModule folded = fold(pairOf("define i32 @F(i32 %x) { call void @llvm.pseudoprobe(i64 %1, "
                                                "i64 1, i32 0, i64 -1)\n%r = add i32 %x, 1\n"
                                                "%s = mul i32 %r, %r\nret i32 %s }",
                                                "111", "222"));
        QCOMPARE(folded.methods(), "a kept, b thunk");
        VERIFY_CONTAINS(folded.ir.function("a"), "(i64 111, i64 1, i32 0, i64 -1)");
    }

    void decisionKeepsAFunctionApart() {
        const QString module = branching("i32 @a") + branching("i32 @b") + branching("i32 @c");
        QCOMPARE(fold(module, {.keptApart = {"a"}}).methods(), "b kept, c thunk");

        // Objective-C's names start with a control character.
        const QString odd = branching(R"(i32 @"\01a")") + branching("i32 @b");
        QCOMPARE(fold(odd, {.keptApart = {fold(odd).groups.at(0).members.at(0).symbol}}).methods(), "");
    }

    void hotFunctionFoldsWithItsColdTwin() {
        const Sandbox sandbox;
        sandbox.write("a.c", R"(
            volatile int sink;
            #define TWIN(name) __attribute__((noinline)) void name(int x) { if (x % 4) sink = x; else sink++; }
            TWIN(hot) TWIN(idle) __attribute__((cold)) TWIN(marked)
            int main(int argc, char** argv) {
                for (int i = 0; i < 4000; i++) hot(i);
                if (argc > 5) idle(argc), marked(argc);
            })");
        sandbox.train({"a.c"}, "a.profdata");
        sandbox.compile("a.c", "a.ll");
        const IrText apart(sandbox.pgolens({"annotate", "a.ll", "-p", "a.profdata", "-o", "-"}).out);
        QVERIFY(apart.attributes("idle").contains("cold"));
        QVERIFY(apart.attributes("hot").contains("inlinehint"));

        const Run run =
            sandbox.pgolens({"annotate", "a.ll", "-p", "a.profdata", "--merge-functions", "-o", "-"});
        const IrText folded(run.out);
        VERIFY_CONTAINS(folded.function("idle"), "tail call void @hot(");
        QCOMPARE(folded.profiles("hot"),
                 (QStringList{"function_entry_count 4000", "branch_weights 1000 3000"}));
        QVERIFY(folded.attributes("hot").contains("inlinehint") &&
                !folded.attributes("hot").contains("cold"));
        VERIFY_CONTAINS(folded.function("marked"), "store volatile");
    }

    void sharedCodeDoesNotKeepOneTwinsAliasInformation() {
        const Sandbox sandbox;
        sandbox.write("a.c", R"(
            struct A { int x; }; struct B { int x; };
            #define SETTER(T) void set##T(struct T* p, int n) { for (int i = 0; i < n; i++) p[i * i].x = 2; }
            SETTER(A) SETTER(B)
            __attribute__((noinline)) int use(struct B* p, struct B* q) { p->x = 1; setB(q, 1); return p->x; }
            int main(void) { struct B b; return use(&b, &b); })");
        sandbox.compile("a.c", "a.ll", {"-fPIC"});
        // Unlike the replay, this leaves the setters to be inlined after folding.
        sandbox.must({"opt-22", "-passes=sroa", "a.ll", "-S", "-o", "a.ll"});
        QCOMPARE(sandbox.pgolens({"annotate", "a.ll", "--as-is", "--merge-functions", "-o", "b.ll"}).status,
                 0);
        VERIFY_CONTAINS(IrText(sandbox.read("b.ll")).function("use"), "@setA(");
        sandbox.must({"clang-22", "-O2", "b.ll", "-o", "b"});
        QCOMPARE(sandbox.run({sandbox.path("b")}).status, 2);
    }
};

QTEST_GUILESS_MAIN(FoldingTest)
#include "FoldingTest.moc"
