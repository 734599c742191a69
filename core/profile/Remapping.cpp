#include "core/profile/Remapping.h"

#include "core/profile/ProfileText.h"
#include "core/support/Demangle.h"
#include "core/support/Files.h"
#include "core/support/Format.h"
#include "core/support/Problem.h"
#include "core/support/WrappedFiles.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ProfileData/SymbolRemappingReader.h>

#include <mutex>

namespace pgolens {
namespace {

class ItaniumRemapping final : public Remapping {
public:
    Error readRules(llvm::StringRef text, const std::string& path) {
        text_ = llvm::MemoryBuffer::getMemBufferCopy(cleanProfileText(text), path);
        if (text_->getBuffer().trim().empty())
            return fileProblem(path, "the remapping file is empty");
        for (const llvm::StringRef line : llvm::split(text_->getBuffer(), '\n'))
            if (line.size() > longestMangledName)
                return fileProblem(path, "a line is beyond the limit of " +
                                             formatAmount(longestMangledName, "character"));
        return llvm::handleErrors(reader_.read(*text_), [&](const llvm::SymbolRemappingParseError& error) {
            return fileProblem(path, "line " + llvm::Twine(error.getLineNum()) + " is no symbol remapping: " +
                                         printable(error.getMessage().take_front(300)));
        });
    }

    std::uint64_t classOf(llvm::StringRef symbol) const override {
        if (symbol.size() > longestMangledName)
            return 0;
        const std::scoped_lock lock(mutex_);
        // The reader keeps pointers into all text that it is given.
        return reader_.insert(Name(symbol).text());
    }

private:
    std::unique_ptr<llvm::MemoryBuffer> text_;
    mutable std::mutex mutex_;
    mutable llvm::SymbolRemappingReader reader_;
};

} // namespace

Expected<std::shared_ptr<const Remapping>> Remapping::read(const std::string& path) {
    Expected<std::unique_ptr<llvm::MemoryBuffer>> file = readFile(path);
    if (!file)
        return file.takeError();
    if (Error error = checkIsNotWrapped((*file)->getBuffer(), path))
        return error;
    return parse((*file)->getBuffer(), path);
}

Expected<std::shared_ptr<const Remapping>> Remapping::parse(llvm::StringRef text, const std::string& path) {
    auto remapping = std::make_shared<ItaniumRemapping>();
    if (Error error = remapping->readRules(text, path))
        return error;
    return remapping;
}

} // namespace pgolens
