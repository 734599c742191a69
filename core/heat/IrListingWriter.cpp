#include "core/diagram/Labels.h"
#include "core/heat/IrListing.h"
#include "core/support/Format.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/BlockFrequencyInfo.h>
#include <llvm/Analysis/BranchProbabilityInfo.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/AssemblyAnnotationWriter.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/FormattedStream.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/SourceMgr.h>

namespace pgolens {
namespace {

constexpr std::size_t longestLine = 1000;

/// Prints a module once, and notes where each value's text lies. Printing values one by one takes quadratic
/// time.
class ModuleText : public llvm::AssemblyAnnotationWriter {
public:
    explicit ModuleText(const llvm::Module& module) {
        llvm::raw_string_ostream out(text_);
        module.print(out, this);
    }

    std::size_t startOf(const llvm::Value& value) const { return starts_.lookup(&value); }
    std::size_t endOf(const llvm::Instruction& instruction) const { return ends_.lookup(&instruction); }
    llvm::StringRef slice(std::size_t start, std::size_t end) const {
        return llvm::StringRef(text_).slice(start, end);
    }

private:
    using Stream = llvm::formatted_raw_ostream;
    void emitFunctionAnnot(const llvm::Function* function, Stream& out) override {
        starts_[function] = out.tell();
    }
    void emitBasicBlockStartAnnot(const llvm::BasicBlock* block, Stream& out) override {
        starts_[block] = out.tell();
    }
    void emitInstructionAnnot(const llvm::Instruction* instruction, Stream& out) override {
        starts_[instruction] = out.tell();
    }
    void printInfoComment(const llvm::Value& value, Stream& out) override { ends_[&value] = out.tell(); }

    std::string text_;
    llvm::DenseMap<const llvm::Value*, std::size_t> starts_;
    llvm::DenseMap<const llvm::Value*, std::size_t> ends_;
};

std::string spell(const llvm::Metadata* metadata, unsigned depth = 0) {
    if (const auto* text = llvm::dyn_cast_if_present<llvm::MDString>(metadata))
        return text->getString().str();
    if (const auto* number = llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(metadata))
        return llvm::toString(number->getValue(), 10, false);
    const auto* node = llvm::dyn_cast_if_present<llvm::MDTuple>(metadata);
    if (!node || depth > 3)
        return "…";
    const auto operands =
        llvm::map_range(node->operands(), [&](const auto& operand) { return spell(operand, depth + 1); });
    return "{" + llvm::join(std::vector<std::string>(operands.begin(), operands.end()), ", ") + "}";
}

/// What is kept of the metadata that is taken off an instruction or function before it is printed.
struct Notes {
    const llvm::DILocation* location = nullptr;
    std::vector<std::string> metadata;
};

Notes takeNotes(llvm::Instruction& instruction) {
    Notes notes = {instruction.getDebugLoc().get()};
    for (const char* kind : {"prof", "memprof", "callsite"})
        if (const llvm::MDNode* node = instruction.getMetadata(kind))
            notes.metadata.push_back("!" + std::string(kind) + " " + spell(node));
    if (const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction); call && call->hasFnAttr("memprof"))
        notes.metadata.push_back(call->getFnAttr("memprof").getAsString());
    instruction.eraseMetadataIf([](unsigned, llvm::MDNode*) { return true; });
    instruction.setDebugLoc({});
    instruction.dropDbgRecords();
    return notes;
}

class ListingWriter {
public:
    explicit ListingWriter(llvm::Module& module) {
        for (llvm::Function& function : module) {
            if (function.isDeclaration())
                continue;
            countBlocks(function);
            if (const llvm::MDNode* node = function.getMetadata("prof"))
                notes_[&function].metadata = {"!prof " + spell(node)};
            function.clearMetadata();
            for (llvm::Instruction& instruction : llvm::instructions(function))
                notes_[&instruction] = takeNotes(instruction);
        }
        text_.emplace(module);
    }

    void write(const llvm::Function& function, llvm::json::OStream& json) {
        files_.clear();
        json.attributeArray("lines", [&] { writeLines(function, json); });
        json.attributeArray("files", [&] {
            for (const auto& [file, index] : files_)
                json.value(printable(file));
        });
        json.attributeArray("blocks", [&] {
            for (const llvm::BasicBlock& block : function)
                json.value(llvm::json::Object{
                    {"count", counts_.lookup(&block)},
                    {"splitsEdge", block.size() == 1 && block.getName().contains("_crit_edge")}});
        });
    }

private:
    void countBlocks(llvm::Function& function) {
        if (!function.getEntryCount())
            return;
        const llvm::DominatorTree dominators(function);
        const llvm::LoopInfo loops(dominators);
        const llvm::BranchProbabilityInfo probabilities(function, loops);
        const llvm::BlockFrequencyInfo frequencies(function, probabilities, loops);
        for (const llvm::BasicBlock& block : function)
            counts_[&block] = frequencies.getBlockProfileCount(&block);
    }

    void writeLines(const llvm::Function& function, llvm::json::OStream& json) {
        int blockIndex = -1;
        const auto add = [&](llvm::StringRef text, IrLineKind kind,
                             const llvm::DILocation* location = nullptr) {
            for (const llvm::StringRef line : llvm::split(text, '\n'))
                json.object([&] {
                    json.attribute("text", elide(printable(line), longestLine));
                    json.attribute("kind", static_cast<int>(kind));
                    json.attribute("block", blockIndex);
                    json.attributeArray("frames", [&] { writeFrames(location, json); });
                });
        };
        const auto addMetadata = [&](const llvm::Value& value) {
            for (const std::string& metadata : notes_[&value].metadata)
                add("    " + metadata, IrLineKind::Metadata, notes_[&value].location);
        };

        const llvm::StringRef head = text_->slice(text_->startOf(function), text_->startOf(function.front()));
        add(head.substr(head.find("define ")).split('\n').first, IrLineKind::Plain);
        addMetadata(function);
        std::size_t end = 0;
        for (const llvm::BasicBlock& block : function) {
            ++blockIndex;
            const auto [label, predecessors] = text_->slice(end, text_->startOf(block)).trim().split(';');
            add(blockIndex == 0 ? "entry:" : label.trim().str() + "  ;" + predecessors.str(),
                IrLineKind::Label);
            for (const llvm::Instruction& instruction : block) {
                end = text_->endOf(instruction);
                add(text_->slice(text_->startOf(instruction), end), IrLineKind::Instruction,
                    notes_[&instruction].location);
                addMetadata(instruction);
            }
        }
        blockIndex = -1;
        add("}", IrLineKind::Plain);
    }

    void writeFrames(const llvm::DILocation* location, llvm::json::OStream& json) {
        for (; location; location = location->getInlinedAt())
            if (location->getLine() > 0) {
                json.value(files_.try_emplace(location->getFilename(), files_.size()).first->second);
                json.value(location->getLine());
            }
    }

    llvm::DenseMap<const llvm::Value*, Notes> notes_;
    llvm::DenseMap<const llvm::BasicBlock*, std::optional<std::uint64_t>> counts_;
    llvm::MapVector<llvm::StringRef, unsigned> files_;
    std::optional<ModuleText> text_;
};

} // namespace

Error writeUnitListing(const std::string& modulePath, llvm::raw_ostream& out) {
    llvm::LLVMContext context;
    llvm::SMDiagnostic diagnostic;
    const std::unique_ptr<llvm::Module> module = llvm::parseIRFile(modulePath, diagnostic, context);
    if (!module)
        return problem("the annotated IR cannot be read: " + diagnostic.getMessage());
    ListingWriter writer(*module);
    for (const llvm::Function& function : *module) {
        if (function.isDeclaration())
            continue;
        out << guidOf(function.getName()) << ' ';
        llvm::json::OStream json(out);
        json.object([&] { writer.write(function, json); });
        out << '\n';
    }
    return Error::success();
}

} // namespace pgolens
