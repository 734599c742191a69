#pragma once

#include "core/match/Match.h"

#include <llvm/Support/MemoryBuffer.h>

namespace pgolens {

enum class IrLineKind : std::uint8_t { Plain, Label, Instruction, Metadata };

struct IrLine {
    std::string text;
    IrLineKind kind = IrLineKind::Plain;
    /// An index into `IrListing::blocks`; none outside them.
    std::optional<std::uint32_t> block;
    /// The source lines that it comes from, innermost first.
    std::vector<Position> frames;
};

struct IrBlock {
    /// None for a block that the profile loader added, and if the loader reshaped the function.
    BlockId block;
    std::optional<std::uint64_t> count;
};

/// A function's IR as the profile loader leaves it. Profile metadata is spelled out, and the rest is left
/// out.
struct IrListing {
    std::vector<IrLine> lines;
    std::vector<IrBlock> blocks;
};

/// The listings of all functions of one unit. They are decoded one at a time.
class UnitListing {
public:
    /// Has a worker process list `module`, which is IR as text. `subject` names it in errors.
    static Expected<std::shared_ptr<const UnitListing>> create(llvm::StringRef module,
                                                               const std::string& subject, const Job& job);

    /// The function must have code in this unit. Its own block counts go before those of the IR's metadata.
    Expected<IrListing> listingOf(const FunctionMatch& function) const;

private:
    std::unique_ptr<llvm::MemoryBuffer> text_;
    std::unordered_map<Guid, llvm::StringRef> functions_;
};

/// Does the work of `UnitListing::create`, in the worker process. It writes a line for each function:
/// its GUID, a space, and its listing as JSON.
Error writeUnitListing(const std::string& modulePath, llvm::raw_ostream& out);

} // namespace pgolens
