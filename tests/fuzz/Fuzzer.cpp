#include "core/support/Files.h"
#include "tests/fuzz/Readers.h"
#include "tests/support/Sandbox.h"

using namespace pgolens;
using namespace pgolens::test;

namespace {

const Reader* chosen = nullptr;

/// libFuzzer leaves alone the arguments that start with two dashes.
llvm::StringRef valueOf(llvm::StringRef option, llvm::ArrayRef<char*> arguments) {
    for (llvm::StringRef argument : arguments)
        if (argument.consume_front(option))
            return argument;
    return {};
}

} // namespace

/// `--reader=NAME` chooses the reader, and `--seeds=FOLDER` first writes its seeds there.
/// Without a known name, it lists the names.
extern "C" int LLVMFuzzerInitialize(int* count, char*** values) {
    const llvm::ArrayRef<char*> arguments(*values, *count);
    const llvm::ArrayRef<Reader> all = readers();
    chosen = std::ranges::find(all, valueOf("--reader=", arguments), &Reader::name);
    if (chosen == readers().end()) {
        for (const Reader& reader : readers())
            llvm::outs() << reader.name << '\n';
        std::exit(2);
    }
    if (const llvm::StringRef folder = valueOf("--seeds=", arguments); !folder.empty())
        for (const auto& [index, seed] : llvm::enumerate(chosen->seeds()))
            must(writeFile(joinPath(folder, "seed-" + llvm::Twine(index)), seed));
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
    chosen->accepts({bytes, size});
    return 0;
}

/// The shared LLVM library does not unpoison what its inline allocators poison, and names are never freed.
extern "C" const char* __asan_default_options() {
    return "allow_user_poisoning=0:detect_leaks=0";
}
