#include "tests/support/Code.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace pgolens::test {

std::shared_ptr<const Program> loadCode(const Sandbox& box, const QStringList& code, Stage stage,
                                        const CodeOptions& options) {
    std::vector<std::string> paths;
    for (const QString& name : code)
        paths.push_back(box.stdPath(name));
    Job job;
    return must(loadProgram(must(listCode(paths, options)), stage, options, job));
}

void writeDatabase(const Sandbox& box, const QString& name, const QList<QStringList>& commands) {
    QJsonArray entries;
    for (const QStringList& command : commands)
        entries.append(QJsonObject{{"directory", box.path()},
                                   {"file", command.last()},
                                   {"arguments", QJsonArray::fromStringList(command)}});
    box.write(name, QJsonDocument(entries).toJson());
}

double matchedShare(const Sandbox& box, const QStringList& arguments) {
    const Run run = box.pgolens(QStringList{"report", "--format", "json"} + arguments);
    if (run.status != 0) {
        qWarning().noquote() << run.err;
        return -1;
    }
    const QJsonObject weight = run.json()["weight"].toObject();
    return weight["matched"].toDouble() / weight["total"].toDouble();
}

QByteArray branchyProgram() {
    return R"(#include <string.h>
#define APART __attribute__((noinline))
volatile int sink, never;
char buffer[64];
APART static void note(int x) { sink += x; }
static int half(int x) { if (x & 1) note(x); return x / 2; }
APART static int twice(int x) { return sink > 99 ? 2 * x : x; }
APART static int thrice(int x) { return 3 * x + sink; }
int (*volatile steps[])(int) = {twice, twice, thrice};

APART static int classify(int x) {
#ifdef EDITED
    if (__builtin_expect(never, 0)) __builtin_trap();
#endif
    if (x % 7 == 0) note(1); else if (x % 5 == 0 && x > 100) note(half(x) + 2);
    for (int i = 0; i < x % 9; ++i)
        if (i == 3) memset(buffer, 1, x % 40); else sink ^= steps[i % 3](i) & 63;
    switch (x % 11) {
    case 0: case 1: note(3); break;
    case 4: return half(x);
    case 9: sink = 5; break;
    }
    return x;
}

APART int interpret(const char *code) {
    static const void *const labels[] = {&&add, &&show, &&end};
    int value = 0;
    goto *labels[*code++];
add: value += sink; if (value & 1) goto show; goto *labels[*code++];
show: note(value & 3); goto *labels[*code++];
end: return value;
}

int main(void) {
    for (int i = 0; i < 1000; ++i)
        note((classify(i) + half(interpret("\0\1\0\0\2"))) & 1);
    return 0;
}
)";
}

} // namespace pgolens::test
