#include "core/fold/GroupDescriber.h"

#include "core/fold/InstructionProfiles.h"
#include "core/fold/Twins.h"
#include "core/support/Demangle.h"
#include "core/support/Format.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>

namespace pgolens {
namespace {

/// From this `distance` up, members behave very differently.
constexpr double alarmingDistance = 0.5;
/// A switch can have thousands of cases.
constexpr std::size_t maxTextLength = 200;

/// Two members that send one instruction different ways.
struct Disagreement {
    double distance = 0;
    std::size_t busiest = 0;
    std::size_t other = 0;
    /// Of the other member's executions, those that go against the busiest.
    double executions = 0;
    const llvm::Instruction* instruction = nullptr;
};

/// The busiest member decides the sum, so the others are held against it.
Disagreement disagreementAt(std::size_t place, llvm::ArrayRef<FunctionProfile> profiles) {
    const auto executions = [place](const FunctionProfile& each) {
        return executionsOf(each.at(place).absolute);
    };
    const FunctionProfile* busiest = std::ranges::max_element(profiles, {}, executions);
    Disagreement worst;
    for (const auto& [index, profile] : llvm::enumerate(profiles)) {
        const double apart = distance(busiest->at(place).absolute, profile.at(place).absolute);
        if (apart > worst.distance)
            worst = {apart, static_cast<std::size_t>(busiest - profiles.begin()), index,
                     apart * executions(profile)};
    }
    return worst;
}

std::string warningFor(const FoldGroup& group, const Disagreement& disagreement) {
    std::string where = std::string("one ") + disagreement.instruction->getOpcodeName() + " instruction";
    if (const llvm::DILocation* location = disagreement.instruction->getDebugLoc())
        where = location->getFilename().str() + ":" + std::to_string(location->getLine());
    const std::string& busiest = group.members[disagreement.busiest].symbol;
    const std::string& other = group.members[disagreement.other].symbol;
    // Twins are often instances of one template, which only their full names tell apart.
    const auto nameOf = foldedName(busiest) == foldedName(other) ? demangle : foldedName;
    return nameOf(busiest) + " and " + nameOf(other) + " behave very differently: at " + where +
           " they disagree " + formatPercent(disagreement.distance) +
           " of the time. The shared code is tuned for the first, which runs there more often.";
}

} // namespace

GroupDescriber::GroupDescriber(const llvm::Module& module)
    : slots_(&module, /*ShouldInitializeAllMetadata=*/false) {
    for (const llvm::GlobalObject& object : module.global_objects()) {
        const std::string symbol = object.getName().str();
        names_[guidOf(symbol)] = symbol;
        if (object.hasLocalLinkage())
            names_[guidOf(llvm::GlobalValue::getGlobalIdentifier(symbol, object.getLinkage(),
                                                                 module.getSourceFileName()))] = symbol;
    }
}

void GroupDescriber::describe(FoldGroup& group, llvm::Function& body,
                              llvm::ArrayRef<FunctionProfile> profiles, bool withInstructions) {
    Disagreement costliest;
    for (const auto& [index, instruction] : llvm::enumerate(instructionsInOrder(body))) {
        const std::size_t place = index;
        if (llvm::none_of(profiles,
                          [place](const FunctionProfile& each) { return each.sites.contains(place); }))
            continue;
        Disagreement disagreement = disagreementAt(place, profiles);
        disagreement.instruction = instruction;
        const bool differs = disagreement.distance >= alarmingDistance;
        if (differs && disagreement.executions > costliest.executions)
            costliest = disagreement;
        if (!withInstructions)
            continue;

        FoldedInstruction folded{
            .text = textOf(*instruction), .after = readProfile(*instruction), .differs = differs};
        if (const llvm::DILocation* location = instruction->getDebugLoc()) {
            folded.file = location->getFilename();
            folded.line = location->getLine();
        }
        nameTargets(group, folded.after);
        for (const FunctionProfile& profile : profiles)
            nameTargets(group, folded.before.emplace_back(profile.at(place).given));
        group.instructions.push_back(std::move(folded));
    }
    if (costliest.instruction)
        group.warning = warningFor(group, costliest);
}

std::string GroupDescriber::textOf(const llvm::Instruction& instruction) {
    std::string printed;
    llvm::raw_string_ostream stream(printed);
    instruction.print(stream, slots_);
    llvm::SmallVector<llvm::StringRef> words;
    llvm::SplitString(llvm::StringRef(printed).split(", !").first, words);
    const std::string text = llvm::join(words, " ");
    return text.size() <= maxTextLength ? text : text.substr(0, maxTextLength) + "…";
}

void GroupDescriber::nameTargets(FoldGroup& group, const InstructionProfile& profile) const {
    if (profile.valueKind == ValueKind::MemOpSize)
        return;
    for (const ValueCount& target : profile.values)
        if (const auto found = names_.find(target.value); found != names_.end())
            group.targetNames.insert(*found);
}

} // namespace pgolens
