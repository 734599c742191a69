#include "tests/support/Plugin.h"

#include "core/program/PluginFacts.h"
#include "core/program/storage/Pack.h"

#include <llvm/Support/Compiler.h>

namespace pgolens::test {
namespace {

QString lineFor(Name name, const Unit& unit) {
    return QString("%1 %2").arg(name.str().c_str()).arg(identityOf(unit).first);
}

} // namespace

QString pluginPath() {
    return buildPath("lib/pgolens/pgolens-plugin.so");
}

QString pluginFlag() {
    return "-fpass-plugin=" + pluginPath();
}

QStringList comparableFacts(const Program& program) {
    QStringList lines;
    for (const std::shared_ptr<const Unit>& given : program.units()) {
        Unit unit = *given;
        std::erase_if(unit.build.macros, [](const Macro& macro) { return !macro.header.empty(); });
        std::erase(unit.build.profileFlags, Name(pluginMark));
        unit.source.appliedDigest.clear();
        for (const Function& function : std::exchange(unit.functions, {}))
            lines << lineFor(function.name, {.functions = FunctionList({function})});
        lines << lineFor(unit.name, unit);
    }
    return lines;
}

bool isSanitized() {
    return LLVM_ADDRESS_SANITIZER_BUILD;
}

} // namespace pgolens::test
