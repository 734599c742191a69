#include "views/overview/NextCommand.h"

#include "core/load/revision/Revision.h"
#include "core/report/Figures.h"
#include "core/support/Format.h"
#include "core/support/ShellWords.h"
#include "views/text/Text.h"

#include <QDir>

namespace pgolens {
namespace {

std::string shortPath(const std::string& path) {
    const QString relative = QDir::current().relativeFilePath(toQt(path));
    if (relative.isEmpty() || relative.startsWith("..") || relative.startsWith('-'))
        return path;
    return relative.toStdString();
}

class Words {
public:
    explicit Words(const char* subcommand) : words_{"pgolens", subcommand} {}

    /// An empty value adds nothing.
    void addEach(const char* option, llvm::ArrayRef<std::string> values) {
        for (const std::string& value : values)
            if (!value.empty())
                words_.insert(words_.end(), {option, value});
    }
    void addPaths(const char* option, llvm::ArrayRef<std::string> paths) {
        for (const std::string& path : paths)
            addEach(option, path.empty() || revisionIn(path) ? path : shortPath(path));
    }
    void addCode(const Inputs& inputs) {
        llvm::append_range(words_, llvm::map_range(inputs.code, shortPath));
        const CodeOptions& options = inputs.codeOptions;
        if (options.optLevel != CodeOptions().optLevel)
            addEach("-O", options.optLevel);
        if (options.asIs)
            words_.emplace_back("--as-is");
        for (const std::string& option : options.llvmOptions)
            words_.push_back("--mllvm=" + option);
        addEach("--clang", options.clang);
        addEach("--include", options.include);
        addEach("--exclude", options.exclude);
        if (!options.onlyWith.empty())
            words_.push_back("--only-with=" + options.onlyWith);
        addCargo(options.cargo);
    }
    void addCargo(const CargoOptions& cargo) {
        if (cargo.profile != CargoOptions().profile)
            addEach("--cargo-profile", cargo.profile);
        addEach("--target", cargo.target);
        addEach("--features", cargo.features);
        addEach("--bin", cargo.binaries);
        addEach("--package", cargo.packages);
        llvm::append_range(words_, cargo.switches());
    }
    QString text() const { return toQt(shellWords(words_)); }

private:
    std::vector<std::string> words_;
};

} // namespace

NextCommand nextCommand(const Match& match, const Inputs& inputs, const QString& decisionsFile) {
    if (!isCompared(match) || inputs.code.empty())
        return {};
    const Weights& weights = match.weights;
    if (weights[State::Recovered] == 0 && weights[State::Suspect] == 0) {
        constexpr double healthyLoss = 0.03;
        if (!inputs.baselines.empty() || shareOf(weights.lost(), weights.total()) > healthyLoss)
            return {};
        Words words("snapshot");
        words.addCode(inputs);
        words.addEach("-o", {"trained.pgosnap"});
        return {QObject::tr("Save a baseline…"), words.text(), "export snapshot"};
    }
    Words words("repair");
    words.addCode(inputs);
    words.addPaths("-p", match.profile->path);
    words.addPaths("--baseline", inputs.baselines);
    words.addEach("--configure", inputs.codeOptions.configure);
    words.addPaths("--binary", inputs.profileOptions.binary);
    words.addPaths("--remap", inputs.profileOptions.remapFile);
    words.addPaths("--decisions", decisionsFile.toStdString());
    if (const double least = inputs.recoveryOptions.minConfidence; least != RecoveryOptions().minConfidence)
        words.addEach("--min-confidence", QString::number(least).toStdString());
    words.addEach("-o", {"repaired." + match.traits().extension.str()});
    return {QObject::tr("Save the repaired profile…"), words.text(), "export repaired"};
}

} // namespace pgolens
