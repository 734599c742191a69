#include "core/match/SystemCode.h"

#include "core/support/Demangle.h"
#include "core/support/RustNames.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Regex.h>

namespace pgolens {

bool isSystemCode(Name name, Name file) {
    static const llvm::Regex folders("^/usr/(local/)?(include|lib|lib64)/|/include/c\\+\\+/|^/rustc/");
    // C and C++ reserve names that start with two underscores. Mangled, `std` is "St" or a short form of one
    // of its classes, and the global operators `new` and `delete` are "nw", "na", "dl" and "da".
    static const llvm::Regex symbols(
        "^(__|_start$|_Z(n[wa]|d[la]|Z*(N[rVK]*[RO]?)?(S[tabsiod]|L?[0-9]+__)))");
    if (!file.empty() && folders.match(file.text()))
        return true;
    const llvm::StringRef symbol = splitKey(name.text()).symbol;
    if (isRustSymbol(symbol))
        return file.empty() &&
               llvm::is_contained({"core", "alloc", "std"}, llvm::StringRef(rustCrate(symbol)));
    return symbols.match(symbol);
}

} // namespace pgolens
