#pragma once

namespace pgolens::test {

/// For `EditedProject`. The edit makes `work` stale, whose hot calls only a profile gets inlined and
/// promoted. It also renames a function, and starts to call `scale`, which only a fresh profile knows.
inline constexpr const char* costlyEdit = R"(int data[4096];
int thrice(int x) { return 3 * x + sink; }
int (*volatile chosen)(int) = thrice;
#define STIR(n) sink += x / n; sink ^= x % n;
int mix(int x) {
    STIR(3) STIR(5) STIR(7) STIR(11) STIR(13) STIR(17) STIR(19) STIR(23)
    for (int i = 0; i < (x & 15); ++i) data[i] ^= x;
    return x;
}
APART void work(int n) {
+    if (never) a();
    int (*step)(int) = chosen;
    for (int i = 0; i < n; ++i) {
        sink += step(i);
        sink += mix(i);
        if (never) { b(); c(); d(); e(); }
    }
}
APART void scale(int n) {
    for (int i = 0; i < n; ++i) data[i] += n;
    for (int i = 0; i < n; ++i) sink += i;
}
-APART void tally(int n) { for (int i = 0; i < n; ++i) if (i % 7) sink += 9; else c(); }
+APART void count(int n) { for (int i = 0; i < n; ++i) if (i % 7) sink += 9; else c(); }
int main(void) {
    for (int i = 0; i < 300; ++i) {
        work(1000);
-        tally(1000);
+        count(1000);
-        if (never) scale(1000 + never);
+        if (!never) scale(1000 + never);
    }
}
)";

} // namespace pgolens::test
