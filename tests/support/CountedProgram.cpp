#include "tests/support/CountedProgram.h"

namespace pgolens::test {

Inputs countedProgram(const Sandbox& box) {
    QByteArray source = R"(#include "square.h"
volatile int sink;
#define KEEP __attribute__((noinline))
KEEP void leaf(int x) {
    if (x % 4 == 0)
        sink = square(x);
}
KEEP void other(int x) { sink = x; }
KEEP void middle(int x) { leaf(x); }
KEEP void down(int n) { if (n > 0) { down(n - 1); sink++; } }
KEEP void edited(int x) {
    /* edit */
    leaf(x);
}
void (*volatile hook)(int) = other;
int main(void) {
    for (int i = 0; i < 100; ++i) {
        middle(i);
        if (i < 20)
            edited(4 * i + 1);
        hook(i);
    }
    down(5);
}
)";
    box.write("square.h", "static inline int square(int x) {\n    return x * x + 3;\n}\n");
    box.write("main.c", source);
    box.train({"main.c"}, "instr.profdata");
    box.write("main.c", source.replace("/* edit */", "if (sink == 7) sink = 8;"));
    box.compile("main.c", "ir/main.bc");
    return {.code = {box.stdPath("ir")}, .profiles = {box.stdPath("instr.profdata")}};
}

Inputs nestedSamples(const Sandbox& box) {
    box.write("nested.prof", R"(main:810:1
 1: 100
 2: 10 work:10
 3: parse:700
  1: 300
  2: scan:400
   1: 400
work:190:10
 1: 150
 2: scan:40
  1: 40
)");
    return {.profiles = {box.stdPath("nested.prof")}};
}

} // namespace pgolens::test
