#include "core/formats/convert/Conversions.h"
#include "core/support/Format.h"

#include <llvm/ProfileData/InstrProf.h>

namespace pgolens {

Error explainReaderError(Error error, llvm::StringRef path) {
    using Code = llvm::instrprof_error;
    return llvm::handleErrors(
        std::move(error),
        [path](const llvm::InstrProfError& failure) -> Error {
            if (failure.get() == Code::truncated)
                return fileProblem(path,
                                   "the file is cut short: it ends before the values that it announces. A "
                                   "copy may be incomplete; or it is from continuous mode (%c), which writes "
                                   "no values and so needs a program built with -mllvm -disable-vp",
                                   "truncated");
            // LLVM calls a header bad when the sizes in it reach past the end of the file.
            if (llvm::is_contained({Code::bad_header, Code::too_large}, failure.get()) ||
                llvm::StringRef(failure.getMessage()).starts_with("not enough space"))
                return cutShort(path);
            if (failure.get() == Code::unsupported_version ||
                failure.get() == Code::raw_profile_version_mismatch)
                return fileProblem(path, "a part of it needs another LLVM than 22: " + failure.message(),
                                   "format-version");
            return damaged(path, printable(failure.message()));
        },
        [path](const llvm::ErrorInfoBase& failure) {
            return fileProblem(path, printable(llvm::StringRef(failure.message()).trim()));
        });
}

Error beyondLimit(llvm::StringRef path, llvm::StringRef what, std::size_t limit) {
    return fileProblem(path, what + " is beyond the limit of " + formatCount(limit));
}

} // namespace pgolens
