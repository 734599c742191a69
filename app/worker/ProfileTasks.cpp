#include "app/worker/Task.h"
#include "core/formats/Transfer.h"
#include "core/formats/convert/Conversions.h"
#include "core/support/Files.h"
#include "core/support/Json.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Signals.h>

#include <csignal>
#include <sys/resource.h>

namespace pgolens {
namespace {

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
        [](void*) {
            llvm::errs()
                << "\nLLVM's reader fails on the profile, so it is damaged, or nests beyond the limits\n";
        },
        nullptr);
    // That took over the signal for a file that grows too large, which is an ordinary write error.
    std::signal(SIGXFSZ, SIG_IGN);
}

template <typename Layer>
Error handOver(Expected<Layer> layer, llvm::StringRef output) {
    return layer ? writeTransfer(*layer, output) : layer.takeError();
}

/// 0 for a file that is missing, which its reader reports.
std::uint64_t sizeOf(llvm::StringRef path) {
    std::uint64_t size = 0;
    std::ignore = llvm::sys::fs::file_size(path, size);
    return size;
}

/// For each of "files", turns "input" into "output": an indexed file for instrumentation, else a transfer
/// file. Of an indexed file it reads the MemProf section. Messages call the input "path".
class ReadProfiles final : public Task {
public:
    Expected<llvm::json::Object> run(const llvm::json::Object& request) override {
        const std::string binary = bytesIn(request, "binary");
        std::vector<const llvm::json::Object*> files;
        std::uint64_t size = sizeOf(binary);
        if (const llvm::json::Array* entries = request.getArray("files"))
            for (const llvm::json::Value& entry : *entries)
                if (const llvm::json::Object* file = entry.getAsObject()) {
                    files.push_back(file);
                    size += sizeOf(bytesIn(*file, "input"));
                }
        guardAgainstDamage(size);
        for (const llvm::json::Object* file : files)
            if (Error error = convert(bytesIn(*file, "input"), bytesIn(*file, "output"), binary,
                                      bytesIn(*file, "path")))
                return error;
        return llvm::json::Object();
    }

private:
    static Error convert(llvm::StringRef input, llvm::StringRef output, llvm::StringRef binary,
                         llvm::StringRef path) {
        Expected<FileContent> file = readFile(input);
        if (!file)
            return file.takeError();
        Expected<FileFormat> format = detectFormat((*file)->getBuffer(), path);
        if (!format)
            return format.takeError();
        if (holdsSamples(*format))
            return handOver(readSamples(std::move(*file), path), output);
        if (needsIndexing(*format))
            return convertInstr(std::move(*file), nullptr, /*asText=*/false, output, path);
        return handOver(readMemProf(std::move(*file), *format, binary, path), output);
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
        auto sample = readTransfer<SampleProfile>(bytesIn(request, "sample"));
        if (!sample)
            return sample.takeError();
        return writeFile(bytesIn(request, "output"), [&](llvm::raw_ostream& out) {
            return writeSamples(**sample, wantsText(request), out);
        });
    }

    static Error writeIndexedLayers(const llvm::json::Object& request) {
        const std::string output = bytesIn(request, "output");
        std::shared_ptr<const MemProfile> memory;
        if (request.get("memory"))
            if (Error error = readTransfer<MemProfile>(bytesIn(request, "memory")).moveInto(memory))
                return error;
        if (memory && wantsText(request))
            return writeFile(output, [&memory](llvm::raw_ostream& out) {
                writeMemProfYaml(*memory, out);
                return Error::success();
            });
        FileContent instr;
        if (request.get("instr"))
            if (Error error = readFile(bytesIn(request, "instr")).moveInto(instr))
                return error;
        return convertInstr(std::move(instr), memory.get(), wantsText(request), output,
                            bytesIn(request, "path"));
    }
};

const Tasks::Add<ReadProfiles> readRegistration("read-profiles", "Read profiles with LLVM's readers");
const Tasks::Add<WriteProfile> writeRegistration("write-profile", "Write a profile with LLVM's writers");

} // namespace
} // namespace pgolens
