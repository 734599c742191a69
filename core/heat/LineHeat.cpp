#include "core/heat/LineHeat.h"

#include "core/diagram/Labels.h"
#include "core/match/memory/SiteTraffic.h"
#include "core/support/Format.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Support/Path.h>

#include <set>

namespace pgolens {
namespace {

using Files = std::map<Name, FileHeat>;

constexpr std::size_t mostInlinees = 300;

/// A line shows the highest count of its parts, and a loss if any part has one.
void raise(Files& files, Name file, std::uint32_t line, const LineHeat& part) {
    if (line == 0)
        return;
    LineHeat& heat = files[file].try_emplace(line, part).first->second;
    if (part.count > heat.count) {
        heat.count = part.count;
        heat.isEstimated = part.isEstimated;
    }
    if (isLoss(part.state) && !isLoss(heat.state)) {
        heat.state = part.state;
        heat.cause = part.cause;
    }
}

void addBlocks(const FunctionMatch& function, FunctionId id, Files& files) {
    const Function& code = *function.code;
    for (const auto& [index, block] : llvm::enumerate(code.blocks)) {
        LineHeat heat = {std::nullopt, function.state, function.cause, id};
        if (!function.blockCounts.empty())
            heat.count = function.blockCounts[index];
        heat.isEstimated = isEstimated(function, BlockId(index));
        for (const Instruction& instruction : code.instructionsOf(block))
            for (const Location* frame : code.inlineStack(instruction.location))
                raise(files, code[frame->scope].file, frame->line, heat);
    }
}

/// A location's samples are listed in parts where they differ in state or cause.
void addSamples(const FunctionMatch& function, FunctionId id, Files& files) {
    std::map<std::pair<SampleLocation, std::uint32_t>, std::uint64_t> sums;
    for (const LineMatch& line : function.lines) {
        std::uint64_t& sum = sums[{line.recorded, line.position.line}];
        sum = llvm::SaturatingAdd(sum, line.count);
        raise(files, line.position.file, line.position.line,
              {sum, line.state, isLoss(line.state) ? function.cause : Name(), id});
    }
    for (const LineMatch& line : function.estimatedLines)
        raise(files, line.position.file, line.position.line, {line.count, line.state, Name(), id, true});
}

/// The count of an inlined call has the samples of its line on top of those of the callee's entry.
std::uint64_t runsOf(const SiteMatch& site) {
    if (!site.inlined)
        return site.count;
    std::uint64_t entries = 0;
    for (const Target& target : site.targets)
        entries = llvm::SaturatingAdd(entries, target.count);
    return entries;
}

/// Without the counts of a heap profile.
Files linesOf(const Match& match, FunctionId id) {
    const FunctionMatch& function = match[id];
    Files files;
    if (match.traits().countsBlocks && function.code)
        addBlocks(function, id, files);
    addSamples(function, id, files);
    for (const SiteMatch& site : function.sites) {
        LineHeat heat = {std::nullopt, site.state, site.cause, id};
        if (match.traits().isSampled)
            heat.count = runsOf(site);
        heat.isEstimated = site.site && isEstimated(function, (*function.code)[site.site].block);
        if (site.state != State::Unprofiled)
            raise(files, site.position.file, site.position.line, heat);
    }
    return files;
}

/// A line that several functions hold has the sum of their counts, and a loss if any of them has one.
void addUp(LineHeat& sum, const LineHeat& part) {
    if (part.count > sum.count)
        sum.function = part.function;
    if (part.count)
        sum.count = llvm::SaturatingAdd(sum.count.value_or(0), *part.count);
    sum.isEstimated |= part.isEstimated;
    if (isLoss(part.state) && !isLoss(sum.state)) {
        sum.state = part.state;
        sum.cause = part.cause;
    }
}

/// A context counts once for a line, however many of its frames are there.
void addContexts(const Match& match, llvm::ArrayRef<FunctionId> functions,
                 llvm::ArrayRef<std::uint64_t> contextWeights, Files& files) {
    forEachPassingContext(
        match, functions, contextWeights, [&](std::uint64_t weight, llvm::ArrayRef<PassedSite> sites) {
            std::set<const LineHeat*> seen;
            for (const PassedSite& passed : sites) {
                const Position& position = match[passed.function].sites[passed.site].position;
                if (position.line == 0)
                    continue;
                if (LineHeat& heat = files[position.file][position.line]; seen.insert(&heat).second)
                    heat.count = llvm::SaturatingAdd(heat.count.value_or(0), weight);
            }
        });
}

Files sumOfLines(const Match& match, llvm::ArrayRef<FunctionId> functions,
                 llvm::ArrayRef<std::uint64_t> contextWeights) {
    Files sum;
    for (const FunctionId function : functions)
        for (const auto& [file, lines] : linesOf(match, function))
            for (const auto& [line, part] : lines)
                if (const auto [entry, isNew] = sum[file].try_emplace(line, part); !isNew)
                    addUp(entry->second, part);
    if (match.traits().weighsAllocations)
        addContexts(match, functions, contextWeights, sum);
    return sum;
}

std::uint64_t highestOf(const FileHeat& lines) {
    std::uint64_t highest = 0;
    for (const auto& [line, heat] : lines)
        highest = std::max(highest, heat.count.value_or(0));
    return highest;
}

/// What the compiler had inlined when it loaded the profile.
std::vector<Excerpt> inlinedScopes(const FunctionMatch& function) {
    const Function& code = *function.code;
    std::vector<std::uint64_t> counts(code.scopes.size());
    for (const auto& [block, count] : llvm::zip(code.blocks, function.blockCounts))
        for (const Instruction& instruction : code.instructionsOf(block))
            for (const Location* frame : code.inlineStack(instruction.location))
                counts[frame->scope.index()] = std::max(counts[frame->scope.index()], count);
    std::vector<Excerpt> excerpts;
    for (const auto& [scope, count] :
         llvm::drop_begin(llvm::zip(code.scopes, counts), code.scopes.empty() ? 0 : 1))
        excerpts.push_back({scope.function, scope.function.guid(), {scope.file, scope.line}, count});
    return excerpts;
}

/// The function, then what the profiled binary had inlined into it at any depth.
std::vector<FunctionId> withProfiledInlinees(const Match& match, const FunctionIndex& index, FunctionId id) {
    llvm::SetVector<std::uint32_t> found;
    found.insert(id.index());
    std::vector<FunctionId> functions;
    for (std::size_t next = 0; next < found.size() && next <= mostInlinees; ++next)
        for (const SiteMatch& site : match[functions.emplace_back(found[next])].sites)
            for (const Target& target : site.targets)
                if (const FunctionId inlinee = site.inlined ? index.find(target.value) : FunctionId())
                    found.insert(inlinee.index());
    return functions;
}

std::string placeOf(const Match& match, SampleLocation location) {
    if (isSampleKind(match.kind) && match.profile->sample->isProbeBased)
        return "probe " + std::to_string(location.offset);
    // Offsets have 16 bits, so a line above the function's first has wrapped around.
    const bool isAbove = location.offset >= 0xc000 && location.offset <= 0xffff;
    const std::string line = isAbove ? "line -" + std::to_string(0x10000 - location.offset)
                                     : "line +" + std::to_string(location.offset);
    return location.discriminator == 0 ? line : line + "." + std::to_string(location.discriminator);
}

std::vector<StrayRecord> straysOf(const Match& match, const FunctionMatch& function) {
    std::vector<StrayRecord> strays;
    if (match.traits().countsBlocks && function.record && function.blockCounts.empty() &&
        function.weights.lost() > 0)
        strays.push_back(
            {formatAmount(recordsOf(*match.profile, match.kind).record(*function.record).counters.size(),
                          "counter"),
             function.weights.lost(),
             function.state,
             {},
             function.cause});
    std::map<SampleLocation, std::size_t> calls;
    for (const SiteMatch& site : function.sites) {
        if (site.site || (site.position.line != 0 && !isLoss(site.state)) || site.state == State::Unprofiled)
            continue;
        const SampleLocation location = {site.position.lineOffset, site.position.discriminator};
        const bool namesCallee = !site.targets.empty() && site.role != SiteRole::MemOp;
        calls.try_emplace(location, strays.size());
        strays.push_back(
            {match.traits().usesLocations ? placeOf(match, location) : "value site",
             std::max(site.weight, site.count), site.state,
             namesCallee ? shortLabel(site.targets.front().name, site.targets.front().value) : "",
             site.cause});
    }
    for (const LineMatch& line : function.lines)
        if (line.position.line == 0 && !calls.contains(line.recorded))
            strays.push_back(
                {placeOf(match, line.recorded),
                 line.count,
                 line.state,
                 {},
                 function.code ? Name("the function has no code at this place") : function.cause});
    std::erase_if(strays, [](const StrayRecord& stray) { return stray.count == 0; });
    std::ranges::sort(strays, [](const StrayRecord& left, const StrayRecord& right) {
        return std::tie(right.count, left.place, left.callee) <
               std::tie(left.count, right.place, right.callee);
    });
    return strays;
}

} // namespace

std::map<Name, FileHeat> lineHeat(const Match& match, FunctionId id,
                                  llvm::ArrayRef<std::uint64_t> contextWeights) {
    return sumOfLines(match, id, contextWeights);
}

FunctionHeat functionHeat(const Match& match, const FunctionIndex& index, FunctionId id,
                          llvm::ArrayRef<std::uint64_t> contextWeights) {
    const FunctionMatch& function = match[id];
    const std::vector<FunctionId> parts = withProfiledInlinees(match, index, id);
    FunctionHeat heat = {.files = sumOfLines(match, parts, contextWeights)};
    // Another instance of its template may be inlined into it.
    if (parts.size() > 1)
        for (const auto& [file, lines] : lineHeat(match, id, contextWeights))
            for (const auto& [line, own] : lines)
                heat.files[file][line] = own;
    for (const FunctionId part : parts)
        heat.excerpts.push_back(
            {match[part].name, match[part].guid, match[part].position, match[part].weights.total()});
    if (function.code && heat.excerpts.size() == 1)
        llvm::append_range(heat.excerpts, inlinedScopes(function));
    const auto inlinees = heat.excerpts.begin() + 1;
    heat.excerpts.erase(std::remove_if(inlinees, heat.excerpts.end(),
                                       [](const Excerpt& excerpt) { return excerpt.start.line == 0; }),
                        heat.excerpts.end());
    std::sort(heat.excerpts.begin() + 1, heat.excerpts.end(), [](const Excerpt& left, const Excerpt& right) {
        return std::tie(right.count, left.guid, left.start.file) <
               std::tie(left.count, right.guid, right.start.file);
    });
    heat.excerpts.resize(std::min(heat.excerpts.size(), mostInlinees + 1));
    for (const auto& [file, lines] : heat.files)
        heat.highest = std::max(heat.highest, highestOf(lines));
    heat.strays = straysOf(match, function);
    return heat;
}

FileHeat fileHeat(const Match& match, Name file, Name directory,
                  llvm::ArrayRef<std::uint64_t> contextWeights) {
    std::vector<FunctionId> functions;
    const bool isAnywhere = directory.empty() || llvm::sys::path::is_absolute(file.text());
    const auto isInFile = [&](const Scope& scope) { return scope.file == file; };
    for (const auto& [index, function] : llvm::enumerate(match.functions)) {
        if ((function->state == State::Unprofiled && function->repair.total() == 0) ||
            (function->position.file != file &&
             !(function->code && llvm::any_of(function->code->scopes, isInFile))))
            continue;
        if (!isAnywhere && function->code && function->code.unit->directory != directory)
            continue;
        functions.emplace_back(index);
    }
    return std::move(sumOfLines(match, functions, contextWeights)[file]);
}

} // namespace pgolens
