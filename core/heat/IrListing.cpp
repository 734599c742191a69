#include "core/heat/IrListing.h"

#include "core/support/Files.h"
#include "core/support/Json.h"
#include "core/support/Worker.h"

#include <llvm/ADT/StringExtras.h>

namespace pgolens {

using llvm::json::ObjectMapper;
using llvm::json::Path;
using llvm::json::Value;

namespace {

struct ListedBlock {
    std::optional<std::uint64_t> count;
    bool splitsEdge = false;
};

bool fromJSON(const Value& value, ListedBlock& block, Path path) {
    ObjectMapper fields(value, path);
    return fields && fields.map("count", block.count) && fields.map("splitsEdge", block.splitsEdge);
}

struct ListedLine {
    std::string text;
    int kind = 0;
    int block = -1;
    /// Pairs of a file's index and a line.
    std::vector<std::uint64_t> frames;
};

bool fromJSON(const Value& value, ListedLine& line, Path path) {
    ObjectMapper fields(value, path);
    return fields && fields.map("text", line.text) && fields.map("kind", line.kind) &&
           fields.map("block", line.block) && fields.map("frames", line.frames);
}

/// The loader keeps the blocks in order, but the one for instrumentation splits edges, and the one for
/// samples inlines.
std::vector<IrBlock> pairBlocks(llvm::ArrayRef<ListedBlock> listed, const FunctionMatch& function) {
    const std::size_t known = function.code->blocks.size();
    const bool skipSplits = listed.size() != known;
    const auto isKnown = [&](const ListedBlock& block) { return !skipSplits || !block.splitsEdge; };
    const bool canPair = static_cast<std::size_t>(llvm::count_if(listed, isKnown)) == known;
    std::vector<IrBlock> blocks;
    std::size_t next = 0;
    for (const ListedBlock& block : listed) {
        IrBlock& paired = blocks.emplace_back(
            IrBlock{canPair && isKnown(block) ? BlockId(next++) : BlockId(), block.count});
        if (paired.block && !function.blockCounts.empty())
            paired.count = function.blockCounts[paired.block.index()];
    }
    return blocks;
}

} // namespace

Expected<std::shared_ptr<const UnitListing>> UnitListing::create(llvm::StringRef module,
                                                                 const std::string& subject, const Job& job) {
    Expected<TemporaryFolder> folder = TemporaryFolder::create();
    if (!folder)
        return folder.takeError();
    const std::string input = folder->file("module");
    const std::string output = folder->file("listing");
    if (Error error = writeFile(input, module))
        return error;
    if (Error error =
            runWorker({"list-ir", subject,
                       llvm::json::Object{{"input", escapeBytes(input)}, {"output", escapeBytes(output)}}},
                      job)
                .takeError())
        return error;
    Expected<std::unique_ptr<llvm::MemoryBuffer>> text = readFile(output);
    if (!text)
        return text.takeError();

    auto listing = std::make_shared<UnitListing>();
    listing->text_ = std::move(*text);
    for (llvm::StringRef line : llvm::split(listing->text_->getBuffer(), '\n'))
        if (Guid guid = 0; !line.consumeInteger(10, guid))
            listing->functions_[guid] = line;
    return listing;
}

Expected<IrListing> UnitListing::listingOf(const FunctionMatch& function) const {
    const auto found = functions_.find(function.code->name.guid());
    if (found == functions_.end())
        return problem("the profile loader inlined this function into all its callers, and removed it");
    Expected<Value> value = llvm::json::parse(found->second);
    if (!value)
        return value.takeError();
    std::vector<ListedLine> lines;
    std::vector<ListedBlock> blocks;
    std::vector<std::string> paths;
    Path::Root root;
    if (ObjectMapper fields(*value, root); !fields || !fields.map("lines", lines) ||
                                           !fields.map("blocks", blocks) || !fields.map("files", paths))
        return root.getError();

    const std::vector<Name> files(paths.begin(), paths.end());
    IrListing listing = {{}, pairBlocks(blocks, function)};
    for (ListedLine& listed : lines) {
        IrLine& line =
            listing.lines.emplace_back(IrLine{std::move(listed.text), static_cast<IrLineKind>(listed.kind)});
        if (static_cast<std::size_t>(listed.block) < blocks.size())
            line.block = listed.block;
        for (std::size_t index = 0; index + 1 < listed.frames.size(); index += 2)
            if (listed.frames[index] < files.size())
                line.frames.push_back(
                    {files[listed.frames[index]], static_cast<std::uint32_t>(listed.frames[index + 1])});
    }
    return listing;
}

} // namespace pgolens
