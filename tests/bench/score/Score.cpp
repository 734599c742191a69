#include "score/Score.h"

#include "core/support/Files.h"
#include "core/support/Format.h"
#include "core/support/Json.h"
#include "score/Disagreement.h"
#include "score/InstructionCount.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <cmath>
#include <filesystem>
#include <numeric>

namespace pgolens::bench {
namespace {

/// One way to get a profile for the new revision.
struct Candidate {
    std::string label;
    /// One for each training.
    Words profiles;
    Words flags;
    std::vector<InstructionCount> counts;
};

double meanOf(llvm::ArrayRef<double> values) {
    return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double standardDeviationOf(llvm::ArrayRef<double> values) {
    double squares = 0;
    for (const double value : values)
        squares += std::pow(value - meanOf(values), 2);
    return std::sqrt(squares / static_cast<double>(values.size() - 1));
}

double meanInstructions(const Candidate& candidate) {
    return meanOf(
        llvm::to_vector_of<double>(llvm::map_range(candidate.counts, std::mem_fn(&InstructionCount::total))));
}

void printRow(const Recipe& recipe, const Candidate& candidate, double unprofiled, double gain,
              llvm::raw_ostream& out) {
    std::vector<double> shares;
    for (const InstructionCount& count : candidate.counts)
        shares.push_back((unprofiled - static_cast<double>(count.total)) / gain);
    out << llvm::formatv("| {0} | {1} | {2} | {3:F3} |", recipe.name, candidate.label,
                         formatCount(std::llround(meanInstructions(candidate))), meanOf(shares));
    if (shares.size() > 1)
        out << llvm::formatv(" {0:F3} ({1:@[F3]})", standardDeviationOf(shares),
                             llvm::make_range(shares.begin(), shares.end()));
    out << " |\n";
}

/// Names the functions that run more instructions than in the fresh build, and those that run fewer.
void printCostlyFunctions(const Candidate& candidate, const Candidate& fresh, double gain, std::size_t top,
                          llvm::raw_ostream& out) {
    std::map<std::string, double> excess;
    for (const auto& [side, sign] : {std::pair(&candidate, 1.0), {&fresh, -1.0}})
        for (const InstructionCount& run : side->counts)
            for (const auto& [function, count] : run.byFunction)
                excess[function] +=
                    sign * static_cast<double>(count) / static_cast<double>(side->counts.size());
    std::vector<std::pair<std::string, double>> ranked(excess.begin(), excess.end());
    std::erase_if(ranked, [](const auto& entry) { return std::abs(entry.second) < 1; });
    std::ranges::stable_sort(ranked, std::greater(),
                             [](const auto& entry) { return std::abs(entry.second); });
    ranked.resize(std::min(ranked.size(), top));
    std::ranges::stable_sort(ranked, std::greater(), [](const auto& entry) { return entry.second; });
    if (!ranked.empty())
        out << "\nWhat each function costs the " << candidate.label << " build, as a share of the gain:\n";
    for (const auto& [function, instructions] : ranked)
        out << llvm::formatv("{0,8:F3}  {1}\n", instructions / gain, printable(function));
}

class Scorer {
public:
    Scorer(const ScoreSettings& settings, llvm::raw_ostream& out)
        : settings_(settings), out_(out), work_(settings.workFolder),
          old_(work_, settings.oldDatabase, settings.build),
          new_(work_, settings.newDatabase, settings.build) {
        ::setenv("XDG_CACHE_HOME", work_.file("cache").c_str(), /*replace=*/1);
        if (std::ranges::find_first_of(old_.sourceNames(), new_.sourceNames()) == old_.sourceNames().end())
            throw std::runtime_error(
                "no source has the same name in both databases, relative to its command's "
                "folder; lay both checkouts out alike");
    }

    void score(const Recipe& recipe) {
        work_.link(recipe.name + "/old.json", old_.database(recipe.flags));
        work_.link(recipe.name + "/new.json", new_.database(recipe.flags));
        std::vector<Candidate> candidates = candidatesOf(recipe);
        if (settings_.isQuick)
            printQuickMeasure(recipe, candidates);
        else
            printShares(recipe, candidates);
        if (!settings_.pgolens.empty())
            printEstimatedShare(recipe, candidates[1].profiles.front());
        out_ << '\n';
        out_.flush();
    }

private:
    /// The fresh profile comes first, then the stale one. The last is the one to look into.
    std::vector<Candidate> candidatesOf(const Recipe& recipe) const {
        const auto candidate = [&](const std::string& label, llvm::function_ref<std::string(unsigned)> make) {
            Candidate result = {label};
            for (unsigned round = 0; round < (recipe.isSampled ? settings_.trainings : 1); ++round) {
                result.profiles.push_back(make(round));
                work_.link(recipe.name + "/" + label + std::to_string(round + 1), result.profiles.back());
            }
            return result;
        };
        const auto trained = [&](const std::string& label, const Checkout& checkout,
                                 const Workload& workload) {
            return candidate(label, [&](unsigned round) {
                return train(work_, checkout, recipe, workload, round, settings_.period);
            });
        };
        std::vector<Candidate> candidates = {trained("fresh", new_, settings_.workload),
                                             trained("stale", old_, settings_.workload)};
        const Words stale = candidates.back().profiles;
        if (!recipe.salvageFlags.empty() && !settings_.isQuick)
            candidates.push_back({"salvaged", stale, recipe.salvageFlags});
        std::string topUp;
        if (settings_.shortRun && !recipe.isSampled)
            topUp = trained("short", new_, {*settings_.shortRun, settings_.workload.folder}).profiles.front();
        if (!settings_.pgolens.empty()) {
            candidates.push_back(
                candidate("repaired", [&](unsigned round) { return repair(recipe, stale[round], {}); }));
            if (!topUp.empty())
                candidates.push_back(candidate("topped-up", [&](unsigned round) {
                    return repair(recipe, stale[round], {"--top-up", topUp});
                }));
        }
        for (const std::string& profile : settings_.otherProfiles)
            candidates.push_back({profile, {keepProfile(profile)}});
        return candidates;
    }

    /// A copy whose path tells its content, since builds are kept by their flags.
    std::string keepProfile(const std::string& path) const {
        const auto copy = [&](const std::string& folder) {
            std::filesystem::copy_file(path, joinPath(folder, "profile"));
        };
        return joinPath(work_.keep("profile", {digestOfFile(path)}, copy), "profile");
    }

    /// What pgolens is given as a revision's code.
    std::string codeOf(const Checkout& checkout, const Recipe& recipe) const {
        std::string database = checkout.database(recipe.flags);
        if (settings_.snapshotsBy.empty())
            return database;
        const auto save = [&](const std::string& folder) {
            runProgram({settings_.snapshotsBy, "snapshot", database, "--kind", recipe.profileKind, "-o",
                        joinPath(folder, "code.pgosnap")});
        };
        const std::string folder =
            work_.keep("snapshot", {database, recipe.profileKind, digestOfFile(settings_.snapshotsBy)}, save);
        const std::string snapshot = joinPath(folder, "code.pgosnap");
        work_.link(recipe.name + (&checkout == &old_ ? "/old.pgosnap" : "/new.pgosnap"), snapshot);
        return snapshot;
    }

    Words commandOf(const std::string& subcommand, const Recipe& recipe, const std::string& stale) const {
        return {settings_.pgolens, subcommand,          codeOf(new_, recipe), "-p", stale,
                "--baseline",      codeOf(old_, recipe)};
    }

    std::string repair(const Recipe& recipe, const std::string& stale, const Words& options) const {
        const TemporaryFolder scratch = orThrow(TemporaryFolder::create());
        runProgram(commandOf("repair", recipe, stale) + options + Words{"-o", scratch.file("repaired")});
        return keepProfile(scratch.file("repaired"));
    }

    void printEstimatedShare(const Recipe& recipe, const std::string& stale) const {
        const llvm::json::Value report =
            orThrow(parseJson(runProgram(commandOf("report", recipe, stale) + Words{"--format", "json"})));
        const llvm::json::Object* weights = report.getAsObject()->getObject("repair");
        if (!weights)
            return;
        const double measured = weights->getNumber("measured").value_or(0);
        const double estimated = weights->getNumber("estimated").value_or(0);
        out_ << "\nEstimated share of the repaired profile: "
             << formatPercent(estimated / std::max(measured + estimated, 1.0)) << '\n';
    }

    void printQuickMeasure(const Recipe& recipe, llvm::ArrayRef<Candidate> candidates) const {
        // Further fresh trainings show how much of the disagreement is chance.
        std::vector<NamedProfile> profiles;
        for (const Candidate& candidate : candidates)
            for (const auto [round, path] : llvm::enumerate(llvm::reverse(candidate.profiles))) {
                const std::size_t number = candidate.profiles.size() - round;
                if (&candidate != &candidates.front() || number > 1)
                    profiles.push_back(
                        {recipe.name + ", " + candidate.label +
                             (candidate.profiles.size() > 1 ? " " + std::to_string(number) : ""),
                         path});
            }
        Job job(settings_.build.jobs);
        printDisagreements({new_.database(recipe.flags)}, candidates.front().profiles.front(), profiles,
                           settings_.top, job, out_);
    }

    void printShares(const Recipe& recipe, std::vector<Candidate>& candidates) const {
        const InstructionCount none = countInstructions(work_, new_.build({}), settings_.workload);
        if (none.answer.empty())
            throw std::runtime_error("the program prints nothing by which to check its builds");
        for (Candidate& candidate : candidates)
            for (const auto [round, profile] : llvm::enumerate(candidate.profiles)) {
                const std::string program =
                    new_.build(recipe.flags + Words{recipe.useFlag + profile} + candidate.flags);
                candidate.counts.push_back(countInstructions(work_, program, settings_.workload));
                if (candidate.counts.back().answer != none.answer)
                    throw std::runtime_error("the " + candidate.label + " build, " + program +
                                             ", prints another answer than the one without a profile");
                if (!llvm::is_contained(settings_.otherProfiles, candidate.label))
                    work_.link(recipe.name + "/" + candidate.label + std::to_string(round + 1) + ".exe",
                               program);
            }
        const auto unprofiled = static_cast<double>(none.total);
        const double gain = unprofiled - meanInstructions(candidates.front());
        out_ << llvm::formatv(
            "Without a profile the run takes {0} instructions. A fresh one ({1}) saves {2:P1}.\n",
            formatCount(none.total), recipe.name, gain / unprofiled);
        if (gain <= 0) {
            out_ << "So there is no gain to share.\n";
            return;
        }
        out_ << "\n| Kind | Profile | Instructions | Share of the gain | Standard deviation (trainings) |\n"
                "|---|---|---|---|---|\n";
        for (const Candidate& candidate : candidates)
            printRow(recipe, candidate, unprofiled, gain, out_);
        for (const Candidate& candidate : candidates)
            if (candidate.label == "repaired" || &candidate == &candidates.back())
                printCostlyFunctions(candidate, candidates.front(), gain, settings_.top, out_);
    }

    const ScoreSettings& settings_;
    llvm::raw_ostream& out_;
    WorkFolder work_;
    Checkout old_;
    Checkout new_;
};

} // namespace

void score(const ScoreSettings& settings, llvm::raw_ostream& out) {
    Scorer scorer(settings, out);
    for (const Recipe& recipe : recipes())
        if (settings.kinds.empty() || llvm::is_contained(settings.kinds, recipe.name))
            scorer.score(recipe);
}

} // namespace pgolens::bench
