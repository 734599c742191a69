#include "score/Disagreement.h"

#include "core/load/CodeLoader.h"
#include "core/load/ProfileFiles.h"
#include "core/match/sample/SampleFlow.h"
#include "core/support/Demangle.h"
#include "core/support/Format.h"
#include "score/WorkFolder.h"

#include <llvm/Support/FormatVariadic.h>

#include <cmath>
#include <map>
#include <numeric>

namespace pgolens::bench {
namespace {

struct Counts {
    FunctionRef code;
    std::vector<std::uint64_t> blocks;
    std::vector<std::uint64_t> edges;
    std::vector<std::uint64_t> selects;
};

/// The copies of an inline function are one, if their control flow is.
using FunctionKey = std::tuple<Name, std::uint64_t, std::size_t, std::size_t>;

/// What the compiler reads from a profile.
struct Reading {
    std::map<FunctionKey, Counts> functions;
    std::uint64_t hotCount = 0;
};

/// Samples give no edges, so LLVM infers them for each copy of the function.
void addInferredCounts(const SampleFlow& flow, const FunctionMatch& function, Counts& counts) {
    for (const std::vector<std::uint64_t>& copy : flow.edgeCountsOf(function))
        std::ranges::transform(counts.edges, copy, counts.edges.begin(), std::plus());
    std::vector<std::uint64_t> inflow(counts.blocks.size());
    for (const auto [edge, count] : llvm::zip(function.code->edges, counts.edges))
        if (edge.to)
            inflow[edge.to.index()] += count;
    for (const auto [block, inferred] : llvm::zip(counts.blocks, inflow))
        block = std::max(block, inferred);
}

Reading readingOf(const Match& match) {
    const auto isRead = [](const FunctionMatch& function) {
        return function.code && !function.blockCounts.empty();
    };
    std::optional<SampleFlow> flow;
    if (match.profile->sample)
        flow.emplace(match, isRead);
    Reading reading = {.hotCount = std::max<std::uint64_t>(hotThreshold(*match.profile, match.kind), 1)};
    for (const std::shared_ptr<const FunctionMatch>& function : match.functions) {
        if (!isRead(*function))
            continue;
        const Function& code = *function->code;
        Counts counts = {function->code, function->blockCounts, function->edgeCounts, function->selectCounts};
        counts.edges.resize(code.edges.size());
        if (flow)
            addInferredCounts(*flow, *function, counts);
        reading.functions.try_emplace({code.key, code.hash, code.blocks.size(), code.edges.size()},
                                      std::move(counts));
    }
    return reading;
}

/// The place of an instruction. One that the optimiser made has no line, and takes that of an earlier one.
std::string describePlace(const Function& code, std::uint32_t instruction) {
    for (const Instruction& earlier :
         llvm::reverse(llvm::ArrayRef(code.instructions).take_front(instruction + 1))) {
        if (!earlier.location || code[earlier.location].line == 0)
            continue;
        const Location& place = code[earlier.location];
        return llvm::formatv("{0}{1}:{2}:{3}", &earlier == &code.instructions[instruction] ? "" : "after ",
                             code[place.scope].file.text(), place.line, place.column);
    }
    return "no line";
}

double sumOf(llvm::ArrayRef<double> values) {
    return std::accumulate(values.begin(), values.end(), 0.0);
}

class Judge {
public:
    Judge(const Match& given, const Match& fresh) : given_(readingOf(given)), fresh_(readingOf(fresh)) {}

    Disagreement judge() && {
        for (const auto& [key, fresh] : fresh_.functions) {
            const auto found = given_.functions.find(key);
            const Counts* given = found == given_.functions.end() ? nullptr : &found->second;
            addBranches(fresh, given);
            addMissedHeat(fresh, given);
        }
        addFalseHeat();
        const auto rank = [](std::vector<Disagreement::Item>& items, double whole) {
            std::ranges::stable_sort(items, std::greater(), &Disagreement::Item::share);
            double sum = 0;
            for (Disagreement::Item& item : items)
                sum += item.share /= whole;
            return sum;
        };
        result_.branches = rank(result_.byBranch, executions_);
        rank(result_.branchesByFunction, executions_);
        result_.hotMissed = rank(result_.heatByFunction, instructions_);
        result_.hotMadeCold /= std::max(instructions_, 1.0);
        return std::move(result_);
    }

private:
    void addBranches(const Counts& fresh, const Counts* given) {
        const Function& code = *fresh.code;
        double misled = 0;
        for (const auto [index, block] : llvm::enumerate(code.blocks)) {
            if (block.edges.size() < 2)
                continue;
            const auto waysOf = [&span = block.edges](const Counts& counts) {
                return std::vector<double>(counts.edges.begin() + span.begin,
                                           counts.edges.begin() + span.end);
            };
            std::vector<double> guess;
            for (const Edge& edge : code.edgesOf(block))
                guess.push_back(edge.probability);
            misled += addBranch(code, "block " + std::to_string(index), block.instructions.end - 1,
                                waysOf(fresh), given ? waysOf(*given) : std::vector<double>(), guess);
        }
        for (std::size_t index = 0; index < fresh.selects.size(); ++index) {
            const Select& select = code.selects[index];
            const auto waysOf = [&](const Counts* counts) -> std::vector<double> {
                if (!counts || index >= counts->selects.size())
                    return {};
                const auto taken = static_cast<double>(counts->selects[index]);
                return {taken, std::fdim(static_cast<double>(counts->blocks[select.block.index()]), taken)};
            };
            misled += addBranch(code, "select " + std::to_string(index), select.instruction, waysOf(&fresh),
                                waysOf(given), {0.5, 0.5});
        }
        if (misled > 0)
            result_.branchesByFunction.push_back(
                {nameOf(code) + (given ? "" : ", without a record"), misled});
    }

    /// Returns how many executions would have to go another way.
    double addBranch(const Function& code, const std::string& label, std::uint32_t instruction,
                     llvm::ArrayRef<double> fresh, llvm::ArrayRef<double> given,
                     llvm::ArrayRef<double> guess) {
        const double executions = sumOf(fresh);
        if (executions == 0)
            return 0;
        executions_ += executions;
        const double givenExecutions = sumOf(given);
        const auto givenShare = [&](std::size_t way) {
            return givenExecutions > 0 ? given[way] / givenExecutions : guess[way];
        };
        const auto shortfall = [&](std::size_t way) {
            return std::fdim(fresh[way] / executions, givenShare(way)) * executions;
        };
        double misled = 0;
        std::size_t worst = 0;
        for (std::size_t way = 0; way < fresh.size(); ++way) {
            misled += shortfall(way);
            worst = shortfall(way) > shortfall(worst) ? way : worst;
        }
        if (misled > 0)
            result_.byBranch.push_back(
                {llvm::formatv("{0}, {1} of {2}: way {3} of {4} takes {5} of {6}, but gets {7} {8}",
                               describePlace(code, instruction), label, nameOf(code), worst, fresh.size(),
                               formatPercent(fresh[worst] / executions), formatShortCount(executions),
                               formatPercent(givenShare(worst)),
                               givenExecutions > 0 ? "of " + formatShortCount(givenExecutions)
                                                   : "by the compiler's guess"),
                 misled});
        return misled;
    }

    void addMissedHeat(const Counts& fresh, const Counts* given) {
        double missed = 0;
        double madeCold = 0;
        std::size_t hottest = 0;
        double hottestWeight = 0;
        for (const auto [index, count] : llvm::enumerate(fresh.blocks)) {
            const double weight = weightOf(fresh, index);
            instructions_ += weight;
            if (count < fresh_.hotCount || (given && given->blocks[index] >= given_.hotCount))
                continue;
            missed += weight;
            if (given && given->blocks[index] == 0)
                madeCold += weight;
            if (weight > hottestWeight)
                std::tie(hottest, hottestWeight) = std::pair(index, weight);
        }
        if (missed == 0)
            return;
        const Function& code = *fresh.code;
        result_.hotMadeCold += madeCold;
        result_.heatByFunction.push_back(
            {llvm::formatv("{0}: block {1} at {2} counts {3}, but gets {4}", nameOf(code), hottest,
                           describePlace(code, code.blocks[hottest].instructions.end - 1),
                           formatShortCount(fresh.blocks[hottest]),
                           given ? formatShortCount(given->blocks[hottest]) : "no record"),
             missed});
    }

    void addFalseHeat() {
        double total = 0;
        for (const auto& [key, given] : given_.functions) {
            const auto fresh = fresh_.functions.find(key);
            for (const auto [index, count] : llvm::enumerate(given.blocks)) {
                total += weightOf(given, index);
                if (count >= given_.hotCount &&
                    (fresh == fresh_.functions.end() || fresh->second.blocks[index] < fresh_.hotCount))
                    result_.falselyHot += weightOf(given, index);
            }
        }
        result_.falselyHot /= std::max(total, 1.0);
    }

    static double weightOf(const Counts& counts, std::size_t block) {
        return static_cast<double>(counts.blocks[block]) * counts.code->blocks[block].instructions.size();
    }

    static std::string nameOf(const Function& code) {
        return foldedName(code.name.text().split(".__uniq.").first);
    }

    Reading given_;
    Reading fresh_;
    Disagreement result_;
    double executions_ = 0;
    double instructions_ = 0;
};

void printItems(llvm::StringRef title, llvm::ArrayRef<Disagreement::Item> items, llvm::raw_ostream& out) {
    if (!items.empty())
        out << '\n' << title << ":\n";
    for (const Disagreement::Item& item : items)
        out << llvm::formatv("{0,8:P2}  {1}\n", item.share, printable(item.description));
}

} // namespace

Disagreement disagreementOf(const Match& given, const Match& fresh) {
    return Judge(given, fresh).judge();
}

void printDisagreements(llvm::ArrayRef<std::string> code, const std::string& fresh,
                        llvm::ArrayRef<NamedProfile> profiles, std::size_t top, Job& job,
                        llvm::raw_ostream& out) {
    const std::shared_ptr<const Profile> truth = orThrow(loadProfile(fresh, {}, job));
    const ProfileKind kind = truth->kinds().front();
    const std::shared_ptr<const Program> program =
        orThrow(loadProgram(orThrow(listCode(code, {})), stageFor(*truth, kind), {}, job));
    if (!program->failedUnits().empty())
        throw std::runtime_error(program->failedUnits().front().error);
    const Match freshMatch = matchProfile(truth, kind, program, {}, job);

    out << "| Profile | Branches misled | Hot code missed | Hot code made cold | Falsely hot |\n"
           "|---|---|---|---|---|\n";
    Disagreement last;
    for (const NamedProfile& profile : profiles) {
        const auto given = orThrow(loadProfile(profile.path, {.kind = kind}, job));
        last = disagreementOf(matchProfile(given, kind, program, {}, job), freshMatch);
        out << llvm::formatv("| {0} | {1:P2} | {2:P2} | {3:P2} | {4:P2} |\n", profile.label, last.branches,
                             last.hotMissed, last.hotMadeCold, last.falselyHot);
    }
    printItems("Functions by branches misled", llvm::ArrayRef(last.branchesByFunction).take_front(top), out);
    printItems("Branches misled", llvm::ArrayRef(last.byBranch).take_front(top), out);
    printItems("Functions by hot code missed", llvm::ArrayRef(last.heatByFunction).take_front(top), out);
}

} // namespace pgolens::bench
