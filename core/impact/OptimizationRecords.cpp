#include "core/impact/OptimizationRecords.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Remarks/Remark.h>
#include <llvm/Remarks/RemarkParser.h>

namespace pgolens {
namespace {

namespace remarks = llvm::remarks;
using llvm::StringRef;
using remarks::Remark;

const remarks::Argument* argumentOf(const Remark& remark, StringRef key) {
    const auto* found = std::ranges::find(remark.Args, key, &remarks::Argument::Key);
    return found == remark.Args.end() ? nullptr : found;
}

/// The parser takes off a value's outer quotes, but leaves YAML's doubled ones inside.
std::string textOf(llvm::ArrayRef<remarks::Argument> arguments) {
    std::string text;
    for (const remarks::Argument& argument : arguments)
        for (StringRef rest = argument.Val; !rest.empty();
             rest = rest.drop_front(rest.starts_with("''") ? 2 : 1))
            text += rest.front();
    return text;
}

std::optional<OptimizationKind> kindOf(const Remark& remark) {
    if (remark.PassName.ends_with("inline"))
        return OptimizationKind::Inline;
    if (remark.PassName == "pgo-icall-prom")
        return OptimizationKind::Promote;
    if (remark.PassName.starts_with("loop-unroll"))
        return OptimizationKind::Unroll;
    if (remark.PassName != "loop-vectorize")
        return std::nullopt;
    if (!remark.RemarkName.starts_with("Interleav"))
        return OptimizationKind::Vectorize;
    // Interleaving scalar iterations unrolls a loop. Where the vectoriser declines that, the unroller has yet
    // to run.
    return remark.RemarkType == remarks::Type::Passed ? std::optional(OptimizationKind::Unroll)
                                                      : std::nullopt;
}

/// "'f' not inlined into 'g' because it is too costly at callsite g:1:2;" without the names and the place.
std::string reasonForInlining(const Remark& remark, bool isMade) {
    const remarks::Argument* caller = argumentOf(remark, "Caller");
    if (!caller)
        return textOf(remark.Args);
    const std::string rest = textOf(llvm::ArrayRef(caller + 1, remark.Args.end()));
    return (isMade ? "inlined" : "not inlined") +
           StringRef(rest).ltrim('\'').split(" at callsite ").first.str();
}

OptimizationRecord recordOf(const Remark& remark, OptimizationKind kind) {
    OptimizationRecord record = {.kind = kind,
                                 .isMade = remark.RemarkType == remarks::Type::Passed,
                                 .function = Name(remark.FunctionName),
                                 .count = remark.Hotness};
    if (remark.Loc)
        record.position = {.file = Name(remark.Loc->SourceFilePath),
                           .line = remark.Loc->SourceLine,
                           .column = remark.Loc->SourceColumn};
    for (const StringRef key : {"Callee", "DirectCallee", "TargetFunction"})
        if (const remarks::Argument* callee = argumentOf(remark, key))
            record.callee = Name(callee->Val);
    record.reason = kind == OptimizationKind::Inline ? reasonForInlining(remark, record.isMade)
                                                     : StringRef(textOf(remark.Args)).trim().str();
    // The sample loader inlines before it gives the code its counts.
    if (remark.PassName.ends_with("sample-profile-inline"))
        record.count.reset();
    // The hotness of a promotion is that of the indirect call which remains.
    if (const remarks::Argument* count =
            kind == OptimizationKind::Promote ? argumentOf(remark, "Count") : nullptr)
        if (std::uint64_t value = 0; !count->Val.getAsInteger(10, value))
            record.count = value;
    return record;
}

} // namespace

Expected<std::vector<OptimizationRecord>> readOptimizationRecords(StringRef yaml) {
    std::vector<OptimizationRecord> records;
    // The parser takes an empty file for a malformed record.
    if (yaml.empty())
        return records;
    Expected<std::unique_ptr<remarks::RemarkParser>> parser =
        remarks::createRemarkParser(remarks::Format::YAML, yaml);
    if (!parser)
        return parser.takeError();
    // The vectoriser names each obstacle at its own line, and then gives up on the loop without a reason.
    std::string obstacle;
    while (true) {
        Expected<std::unique_ptr<Remark>> next = (*parser)->next();
        if (!next) {
            if (Error error = llvm::handleErrors(next.takeError(), [](const remarks::EndOfFileError&) {}))
                return error;
            return records;
        }
        const Remark& remark = **next;
        const std::optional<OptimizationKind> kind = kindOf(remark);
        // No profile can make the compiler inline a function without a definition.
        if (!kind || remark.RemarkName == "NoDefinition")
            continue;
        if (remark.RemarkType != remarks::Type::Passed && remark.RemarkType != remarks::Type::Missed) {
            if (kind == OptimizationKind::Vectorize && obstacle.empty())
                obstacle = textOf(remark.Args);
            continue;
        }
        OptimizationRecord& record = records.emplace_back(recordOf(remark, *kind));
        if (remark.RemarkName == "MissedDetails" && !obstacle.empty())
            record.reason = obstacle;
        obstacle.clear();
    }
}

} // namespace pgolens
