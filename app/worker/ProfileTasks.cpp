#include "app/worker/Task.h"
#include "core/profile/convert/Conversions.h"
#include "core/profile/format/Transfer.h"
#include "core/support/Files.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Signals.h>

#include <csignal>
#include <sys/resource.h>

namespace pgolens {
namespace {

llvm::StringRef field(const llvm::json::Object& request, llvm::StringRef name) {
    return request.getString(name).value_or("");
}

Expected<llvm::json::Object> replyTo(Error error) {
    if (error)
        return error;
    return llvm::json::Object();
}

void lowerLimit(int resource, std::uint64_t value) {
    rlimit limit = {};
    ::getrlimit(resource, &limit);
    limit.rlim_cur = std::min<rlim_t>(limit.rlim_cur, value);
    ::setrlimit(resource, &limit);
}

/// LLVM's readers trust the sizes in a file, so a damaged one could make them take any memory and time.
void guardAgainstDamage(std::uint64_t inputSize) {
    constexpr std::uint64_t mebibyte = 1 << 20;
    lowerLimit(RLIMIT_CPU, 10 + 2 * inputSize / mebibyte);
    // The address sanitizer reserves terabytes.
    if (!LLVM_ADDRESS_SANITIZER_BUILD)
        lowerLimit(RLIMIT_DATA, 512 * mebibyte + 500 * inputSize);
    llvm::sys::AddSignalHandler(
        [](void*) { llvm::errs() << "\nthe profile is probably damaged, since LLVM's reader fails on it\n"; },
        nullptr);
    // That took over the signal for a file that grows too large, which is an ordinary write error.
    std::signal(SIGXFSZ, SIG_IGN);
}

template <typename Layer>
Error handOver(Expected<Layer> layer, llvm::StringRef output) {
    return layer ? writeTransfer(*layer, output) : layer.takeError();
}

/// Turns the file "input" into "output": an indexed file for instrumentation, else a transfer file.
/// Of an indexed file it reads the MemProf section. Messages call the input "path".
class ReadProfile final : public Task {
public:
    Expected<llvm::json::Object> run(const llvm::json::Object& request) override {
        const llvm::StringRef path = field(request, "path");
        const llvm::StringRef binary = field(request, "binary");
        const llvm::StringRef output = field(request, "output");
        Expected<FileContent> file = readFile(field(request, "input"));
        if (!file)
            return file.takeError();
        Expected<FileFormat> format = detectFormat((*file)->getBuffer(), path);
        if (!format)
            return format.takeError();
        std::uint64_t binarySize = 0;
        // The reader reports a binary that is missing.
        std::ignore = llvm::sys::fs::file_size(binary, binarySize);
        guardAgainstDamage((*file)->getBufferSize() + binarySize);

        if (holdsSamples(*format))
            return replyTo(handOver(readSamples(std::move(*file), path), output));
        if (*format == FileFormat::RawInstr || *format == FileFormat::TextInstr)
            return replyTo(convertInstr(std::move(*file), nullptr, /*asText=*/false, output, path));
        return replyTo(handOver(readMemProf(std::move(*file), *format, binary, path), output));
    }
};

/// Writes the layers in the files "instr", "sample" and "memory" to "output", as "text" or not.
class WriteProfile final : public Task {
public:
    Expected<llvm::json::Object> run(const llvm::json::Object& request) override {
        return replyTo(request.get("sample") ? writeSampleLayer(request) : writeIndexedLayers(request));
    }

private:
    static bool wantsText(const llvm::json::Object& request) {
        return request.getBoolean("text").value_or(false);
    }

    static Error writeSampleLayer(const llvm::json::Object& request) {
        auto sample = readTransfer<SampleProfile>(field(request, "sample"));
        if (!sample)
            return sample.takeError();
        return writeFile(field(request, "output"), [&](llvm::raw_ostream& out) {
            return writeSamples(**sample, wantsText(request), out);
        });
    }

    static Error writeIndexedLayers(const llvm::json::Object& request) {
        const llvm::StringRef output = field(request, "output");
        std::shared_ptr<const MemProfile> memory;
        if (request.get("memory"))
            if (Error error = readTransfer<MemProfile>(field(request, "memory")).moveInto(memory))
                return error;
        if (memory && wantsText(request))
            return writeFile(output, [&memory](llvm::raw_ostream& out) {
                writeMemProfYaml(*memory, out);
                return Error::success();
            });
        FileContent instr;
        if (request.get("instr"))
            if (Error error = readFile(field(request, "instr")).moveInto(instr))
                return error;
        return convertInstr(std::move(instr), memory.get(), wantsText(request), output,
                            field(request, "path"));
    }
};

const Tasks::Add<ReadProfile> readRegistration("read-profile", "Read a profile with LLVM's readers");
const Tasks::Add<WriteProfile> writeRegistration("write-profile", "Write a profile with LLVM's writers");

} // namespace
} // namespace pgolens
