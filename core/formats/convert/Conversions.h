#pragma once

#include "core/formats/FileFormat.h"
#include "core/profile/Profile.h"

#include <llvm/Support/MemoryBuffer.h>

namespace llvm {
class InstrProfWriter;
} // namespace llvm

// The calls of LLVM's readers and writers. They set globals and may crash, so only workers make them.
// Each `path` is the name that messages give the file.
namespace pgolens {

using FileContent = std::unique_ptr<llvm::MemoryBuffer>;

/// Writes an instrumentation profile of any format, a MemProf profile or both to `output`, indexed or as
/// text. Repeated records are added up. `instr` and `memory` may be null; text takes no `memory`.
Error convertInstr(FileContent instr, const MemProfile* memory, bool asText, llvm::StringRef output,
                   llvm::StringRef path);

Expected<SampleProfile> readSamples(FileContent file, llvm::StringRef path);
/// Extended binary, or text.
Error writeSamples(const SampleProfile& profile, bool asText, llvm::raw_ostream& out);

/// `binary` is the profiled program, which a raw profile needs; for the others it may be empty.
Expected<MemProfile> readMemProf(FileContent file, FileFormat format, llvm::StringRef binary,
                                 llvm::StringRef path);
Error addMemProf(const MemProfile& profile, llvm::InstrProfWriter& writer);
void writeMemProfYaml(const MemProfile& profile, llvm::raw_ostream& out);

Error checkIsProgram(llvm::StringRef binary);
/// Calls `visit` with the name of each function in a program's symbol table and debug information.
Error forEachFunctionName(llvm::StringRef binary, llvm::function_ref<void(llvm::StringRef)> visit);

/// An error of LLVM's instrumentation or MemProf readers, in the user's terms.
Error explainReaderError(Error error, llvm::StringRef path);
/// The error for a profile that is past one of the limits in Limits.h.
Error beyondLimit(llvm::StringRef path, llvm::StringRef what, std::size_t limit);

} // namespace pgolens
