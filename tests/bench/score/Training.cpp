#include "score/Training.h"

#include "core/support/Files.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>

namespace pgolens::bench {
namespace {

/// The table that the sampler sets its breakpoints by.
std::string branchAddressesOf(const std::string& program) {
    const std::string listing = runProgram({"llvm-objdump-22", "-d", "--no-show-raw-insn", program});
    std::string table;
    for (const llvm::StringRef line : llvm::split(listing, '\n')) {
        const auto [label, instruction] = line.split('\t');
        std::uint64_t address = 0;
        if (label.trim(" :").getAsInteger(16, address))
            continue;
        // A prefix, such as "notrack", comes before the mnemonic.
        const auto isBranch = [](llvm::StringRef word) {
            return word.starts_with("j") || word.starts_with("call") || word.starts_with("ret");
        };
        if (llvm::any_of(llvm::split(instruction, '\t'), isBranch))
            table.append(reinterpret_cast<const char*>(&address), sizeof address);
    }
    return table;
}

} // namespace

llvm::ArrayRef<Recipe> recipes() {
    static const std::array<Recipe, 4> all = {{
        {.name = "instr",
         .profileKind = "instr",
         .trainingFlags = {"-fprofile-generate"},
         .useFlag = "-fprofile-use="},
        {.name = "lines",
         .profileKind = "sample",
         .useFlag = "-fprofile-sample-use=",
         .salvageFlags = {"-mllvm", "-salvage-stale-profile", "-mllvm", "-salvage-unused-profile"},
         .isSampled = true},
        {.name = "probes",
         .profileKind = "probe",
         .flags = {"-fpseudo-probe-for-profiling"},
         .useFlag = "-fprofile-sample-use=",
         .isSampled = true},
        {.name = "contexts",
         .profileKind = "probe",
         .flags = {"-fpseudo-probe-for-profiling"},
         .trainingFlags = {"-fno-omit-frame-pointer", "-mno-omit-leaf-frame-pointer"},
         .useFlag = "-fprofile-sample-use=",
         .isSampled = true,
         .hasContexts = true},
    }};
    return all;
}

Words Workload::key() const {
    Words words = arguments;
    for (const std::string& argument : arguments)
        if (const std::string path = absolutePath(argument, folder); llvm::sys::fs::is_regular_file(path))
            words.push_back(digestOfFile(path));
    return words;
}

std::string train(const WorkFolder& work, const Checkout& checkout, const Recipe& recipe,
                  const Workload& workload, unsigned round, unsigned period) {
    const std::string program = checkout.build(recipe.flags + recipe.trainingFlags);
    const Words command = Words{program} + workload.arguments;
    const auto run = [&](const std::string& folder) {
        const TemporaryFolder scratch = orThrow(TemporaryFolder::create());
        const std::string raw = scratch.file("raw");
        const std::string profile = joinPath(folder, "profile");
        if (!recipe.isSampled) {
            runProgram(command, workload.folder, {"LLVM_PROFILE_FILE=" + raw});
            runProgram({"llvm-profdata-22", "merge", raw, "-o", profile});
            return;
        }
        const std::string sampler = installedPath("bin/pgolens-sampler.so");
        if (!llvm::sys::fs::exists(sampler))
            throw std::runtime_error(sampler + " is missing; it is built only for x86-64");
        orThrow(writeFile(scratch.file("branches"), branchAddressesOf(program)));
        Words settings = {"LD_PRELOAD=" + sampler, "SAMPLER_BRANCHES=" + scratch.file("branches"),
                          "SAMPLER_OUTPUT=" + raw, "SAMPLER_PERIOD=" + std::to_string(period)};
        if (recipe.hasContexts)
            settings.emplace_back("SAMPLER_STACKS=1");
        runProgram(command, workload.folder, settings);
        runProgram({"llvm-profgen-22", "--binary", program, "--perfscript", raw, "-o", profile});
    };
    Words key = Words{program} + workload.key();
    if (recipe.isSampled)
        llvm::append_range(key, Words{recipe.name, std::to_string(round), std::to_string(period)});
    return joinPath(work.keep("training", key, run), "profile");
}

} // namespace pgolens::bench
