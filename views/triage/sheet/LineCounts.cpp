#include "views/triage/sheet/LineCounts.h"

namespace pgolens {
namespace {

FileHeat countedLines(const Match& match, FunctionId function, Name file) {
    FileHeat lines = std::move(lineHeat(match, function)[file]);
    std::erase_if(lines, [](const auto& line) { return !line.second.count; });
    return lines;
}

} // namespace

LineCounts::LineCounts(const Analysis& analysis)
    : recoverer_(analysis.recoverer), given_(analysis.recovery->match), baseline_(analysis.baseline) {}

FileHeat LineCounts::trained(const Proposal& proposal, llvm::ArrayRef<Part> parts, Name file) const {
    if (!proposal.before || given_->traits().weighsAllocations)
        return {};
    if (given_->traits().countsBlocks) {
        FunctionMatch function = {.code = proposal.before};
        for (const Part& part : parts)
            if (!part.isCall)
                function.blockCounts.push_back(part.count);
        if (function.blockCounts.size() != proposal.before->blocks.size())
            return {};
        return countedLines({.kind = given_->kind, .functions = {std::make_shared<FunctionMatch>(function)}},
                            FunctionId(0), file);
    }
    std::call_once(isMatched_, [this] {
        MatchOptions options = given_->options;
        options.listsUnprofiled = false;
        Job job;
        trained_ = matchProfile(given_->profile, given_->kind, baseline_, options, job);
    });
    const auto same = std::ranges::find(trained_.functions, (*given_)[proposal.function].guid,
                                        [](const auto& function) { return function->guid; });
    return same == trained_.functions.end()
               ? FileHeat()
               : countedLines(trained_, FunctionId(same - trained_.functions.begin()), file);
}

FileHeat LineCounts::today(const Match& match, const Proposal& proposal, Name file) {
    const bool isHeldBack = !proposal.applied && proposal.confidence > 0;
    return isHeldBack || match.traits().weighsAllocations ? FileHeat()
                                                          : countedLines(match, proposal.function, file);
}

} // namespace pgolens
