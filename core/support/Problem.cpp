#include "core/support/Problem.h"

namespace pgolens {

Error problem(const llvm::Twine& message, llvm::StringRef diagnosis) {
    if (diagnosis.empty())
        return llvm::createStringError(message);
    return llvm::createStringError(message + " [" + diagnosis + "]");
}

Error fileProblem(const llvm::Twine& path, const llvm::Twine& cause, llvm::StringRef diagnosis) {
    return problem(path + ": " + cause, diagnosis);
}

} // namespace pgolens
