#include "core/impact/Assembly.h"
#include "core/impact/ObjectCode.h"
#include "core/support/Demangle.h"
#include "core/support/Format.h"
#include "core/support/Json.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/DebugInfo/DWARF/DWARFContext.h>
#include <llvm/MC/MCAsmInfo.h>
#include <llvm/MC/MCContext.h>
#include <llvm/MC/MCDisassembler/MCDisassembler.h>
#include <llvm/MC/MCInst.h>
#include <llvm/MC/MCInstPrinter.h>
#include <llvm/MC/MCInstrAnalysis.h>
#include <llvm/MC/MCInstrInfo.h>
#include <llvm/MC/MCRegisterInfo.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/MCTargetOptions.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Object/ELFObjectFile.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/TargetSelect.h>

#include <set>

namespace pgolens {
namespace {

namespace json = llvm::json;
namespace object = llvm::object;
using llvm::StringRef;

/// Has the reader of debug information use the addresses of `ObjectCode`. It would otherwise take the inlined
/// calls of one section for those of another.
class SectionAddresses final : public llvm::LoadedObjectInfoHelper<SectionAddresses> {
public:
    explicit SectionAddresses(const ObjectCode& code) : code_(code) {}
    std::uint64_t getSectionLoadAddress(const object::SectionRef& section) const override {
        return code_.addressOf(section);
    }

private:
    const ObjectCode& code_;
};

struct MachineInstruction {
    std::uint64_t address = 0;
    std::uint64_t section = 0;
    std::string mnemonic;
    std::string operands;
    /// Whether its last operand is where it jumps to or what it calls.
    bool isDirectBranch = false;
    /// The address of that, if it is in this object.
    std::optional<std::uint64_t> target;
    /// The symbol that the link will put into it.
    Name symbol;
};

/// LLVM's description of the object's processor.
class Decoder {
public:
    Error setUp(const object::ObjectFile& file) {
        llvm::InitializeAllTargetInfos();
        llvm::InitializeAllTargetMCs();
        llvm::InitializeAllDisassemblers();
        const llvm::Triple triple = file.makeTriple();
        std::string unknown;
        const llvm::Target* target = llvm::TargetRegistry::lookupTarget(triple, unknown);
        if (!target)
            return problem(unknown);
        Expected<llvm::SubtargetFeatures> features = file.getFeatures();
        if (!features)
            return features.takeError();
        // Its object files do not say which extensions they use.
        if (triple.isAArch64())
            features->AddFeature("+all");
        registers_.reset(target->createMCRegInfo(triple));
        syntax_.reset(target->createMCAsmInfo(*registers_, triple, options_));
        subtarget_.reset(
            target->createMCSubtargetInfo(triple, file.tryGetCPUName().value_or(""), features->getString()));
        instructions_.reset(target->createMCInstrInfo());
        context_ =
            std::make_unique<llvm::MCContext>(triple, syntax_.get(), registers_.get(), subtarget_.get());
        disassembler_.reset(target->createMCDisassembler(*subtarget_, *context_));
        analysis_.reset(target->createMCInstrAnalysis(instructions_.get()));
        printer_.reset(target->createMCInstPrinter(triple, syntax_->getAssemblerDialect(), *syntax_,
                                                   *instructions_, *registers_));
        if (!disassembler_ || !analysis_ || !printer_)
            return problem("LLVM cannot disassemble code for " + triple.getArchName());
        return Error::success();
    }

    /// Takes the first instruction off `bytes`.
    MachineInstruction decode(llvm::ArrayRef<std::uint8_t>& bytes, std::uint64_t address) const {
        MachineInstruction result = {address};
        llvm::MCInst instruction;
        std::uint64_t size = 0;
        const bool isValid = disassembler_->getInstruction(instruction, size, bytes, address,
                                                           llvm::nulls()) != llvm::MCDisassembler::Fail;
        const llvm::ArrayRef<std::uint8_t> own = bytes.take_front(std::max<std::uint64_t>(size, 1));
        bytes = bytes.drop_front(own.size());
        if (!isValid)
            return {.address = address, .mnemonic = ".data", .operands = "0x" + llvm::toHex(own, true)};
        std::string text;
        llvm::raw_string_ostream out(text);
        printer_->printInst(&instruction, address, "", *subtarget_, out);
        const auto [mnemonic, operands] = llvm::getToken(text);
        result.mnemonic = mnemonic.str();
        result.operands = operands.trim().str();
        std::ranges::replace(result.operands, '\t', ' ');
        std::uint64_t target = 0;
        result.isDirectBranch = (analysis_->isBranch(instruction) || analysis_->isCall(instruction)) &&
                                analysis_->evaluateBranch(instruction, address, size, target);
        if (result.isDirectBranch)
            result.target = target;
        return result;
    }

private:
    llvm::MCTargetOptions options_;
    std::unique_ptr<llvm::MCRegisterInfo> registers_;
    std::unique_ptr<llvm::MCAsmInfo> syntax_;
    std::unique_ptr<llvm::MCSubtargetInfo> subtarget_;
    std::unique_ptr<llvm::MCInstrInfo> instructions_;
    std::unique_ptr<llvm::MCContext> context_;
    std::unique_ptr<llvm::MCDisassembler> disassembler_;
    std::unique_ptr<llvm::MCInstrAnalysis> analysis_;
    std::unique_ptr<llvm::MCInstPrinter> printer_;
};

class Lister {
public:
    Lister(const ObjectCode& code, const Decoder& decoder)
        : code_(code), decoder_(decoder), addresses_(code),
          lines_(llvm::DWARFContext::create(code.file(), llvm::DWARFContext::ProcessDebugRelocations::Process,
                                            &addresses_)) {}

    Error add(const CodePart& part) {
        Expected<StringRef> contents = part.section.getContents();
        if (!contents)
            return contents.takeError();
        const std::map<std::uint64_t, object::RelocationRef> relocations = relocationsOf(part.section);
        llvm::ArrayRef<std::uint8_t> bytes = llvm::arrayRefFromStringRef(
            contents->substr(part.address - code_.addressOf(part.section), part.size));
        const std::uint64_t end = part.address + bytes.size();
        labels_[part.address] =
            part.symbol == part.function ? foldedName(part.symbol.text()) : nameOfPart(part);
        while (!bytes.empty()) {
            MachineInstruction& instruction =
                instructions_.emplace_back(decoder_.decode(bytes, end - bytes.size()));
            instruction.section = part.section.getIndex();
            if (const auto found = relocations.lower_bound(instruction.address);
                found != relocations.end() && found->first < end - bytes.size())
                relocate(instruction, found->second, end - bytes.size() - found->first);
        }
        return Error::success();
    }

    json::Array list() {
        std::set<std::uint64_t> targets;
        for (const MachineInstruction& instruction : instructions_)
            if (instruction.target)
                targets.insert(*instruction.target);
        std::size_t number = 0;
        for (const MachineInstruction& instruction : instructions_)
            if (targets.contains(instruction.address) && !labels_.contains(instruction.address))
                labels_[instruction.address] = ".L" + std::to_string(++number);

        json::Array listed;
        for (const MachineInstruction& instruction : instructions_) {
            if (const auto label = labels_.find(instruction.address); label != labels_.end())
                listed.push_back(json::Object{
                    {"text", printable(label->second) + ':'}, {"label", true}, {"frames", json::Array()}});
            listed.push_back(json::Object{{"text", printable(textOf(instruction))},
                                          {"label", false},
                                          {"frames", framesOf(instruction)}});
        }
        return listed;
    }

private:
    static std::string nameOfPart(const CodePart& part) {
        return foldedName(part.function.text()) +
               part.symbol.text().substr(part.function.text().size()).str();
    }

    /// By the address that each one changes.
    std::map<std::uint64_t, object::RelocationRef> relocationsOf(const object::SectionRef& section) const {
        std::map<std::uint64_t, object::RelocationRef> found;
        for (const object::SectionRef& other : code_.file().sections())
            if (const auto changed = llvm::expectedToOptional(other.getRelocatedSection());
                changed && *changed != code_.file().section_end() && **changed == section)
                for (const object::RelocationRef& relocation : other.relocations())
                    found.emplace(code_.addressOf(section) + relocation.getOffset(), relocation);
        return found;
    }

    /// `toEnd` is the distance from the relocation to the instruction's end.
    void relocate(MachineInstruction& instruction, const object::RelocationRef& relocation,
                  std::uint64_t toEnd) const {
        const object::ObjectFile& file = code_.file();
        instruction.target.reset();
        const object::symbol_iterator symbol = relocation.getSymbol();
        if (symbol == file.symbol_end())
            return;
        instruction.symbol = code_.nameOf(*symbol);
        // A branch to local code in another section names only that section, and an offset.
        const auto section = llvm::expectedToOptional(symbol->getSection());
        if (!instruction.isDirectBranch || !file.isELF() || !section || *section == file.section_end())
            return;
        const auto addend = llvm::expectedToOptional(object::ELFRelocationRef(relocation).getAddend());
        const std::optional<std::uint64_t> offset = llvm::expectedToOptional(symbol->getAddress());
        // On x86 a branch counts from its end, for which the addend makes up.
        if (addend && offset)
            instruction.target =
                code_.addressOf(**section) + *offset + *addend + (file.makeTriple().isX86() ? toEnd : 0);
    }

    /// Empty if nothing is known to be there.
    std::string nameAt(std::uint64_t address) const {
        if (const auto label = labels_.find(address); label != labels_.end())
            return label->second;
        const auto part = std::ranges::lower_bound(code_.parts(), address, {}, &CodePart::address);
        return part != code_.parts().end() && part->address == address ? nameOfPart(*part) : std::string();
    }

    std::string textOf(const MachineInstruction& instruction) const {
        std::string name = instruction.target ? nameAt(*instruction.target) : std::string();
        if (name.empty())
            name = foldedName(instruction.symbol.text());
        std::string operands = instruction.operands;
        if (instruction.isDirectBranch && !name.empty())
            operands = operands.substr(0, operands.rfind(' ') + 1) + name;
        else if (!name.empty())
            operands += "  ; " + name;
        return StringRef(llvm::formatv("  {0,-7} {1}", instruction.mnemonic, operands).str()).rtrim().str();
    }

    json::Array framesOf(const MachineInstruction& instruction) const {
        using Wanted = llvm::DILineInfoSpecifier;
        const llvm::DIInliningInfo stack = lines_->getInliningInfoForAddress(
            {instruction.address, instruction.section},
            {Wanted::FileLineInfoKind::AbsoluteFilePath, Wanted::FunctionNameKind::None});
        json::Array frames;
        for (unsigned index = 0; index < stack.getNumberOfFrames(); ++index)
            if (const llvm::DILineInfo& frame = stack.getFrame(index); frame.Line != 0)
                frames.push_back(json::Object{
                    {"file", escapeBytes(frame.FileName)}, {"line", frame.Line}, {"column", frame.Column}});
        return frames;
    }

    const ObjectCode& code_;
    const Decoder& decoder_;
    SectionAddresses addresses_;
    std::unique_ptr<llvm::DWARFContext> lines_;
    std::vector<MachineInstruction> instructions_;
    std::map<std::uint64_t, std::string> labels_;
};

} // namespace

Expected<json::Array> disassemble(StringRef object, Name function) {
    Expected<ObjectCode> code = ObjectCode::read(object);
    if (!code)
        return code.takeError();
    Decoder decoder;
    if (Error error = decoder.setUp(code->file()))
        return error;
    std::vector<CodePart> parts = code->parts();
    std::erase_if(parts, [function](const CodePart& part) { return part.function != function; });
    std::ranges::stable_partition(parts, [](const CodePart& part) { return part.symbol == part.function; });
    Lister lister(*code, decoder);
    for (const CodePart& part : parts)
        if (Error error = lister.add(part))
            return error;
    return lister.list();
}

} // namespace pgolens
