#include "core/project/ProjectFile.h"

#include "core/load/revision/Revision.h"
#include "core/program/Overlay.h"
#include "core/project/ProjectFields.h"
#include "core/support/Files.h"
#include "core/support/Format.h"
#include "core/support/Json.h"
#include "core/support/WrappedFiles.h"

#include <llvm/ADT/StringExtras.h>

#include <filesystem>

namespace pgolens {
namespace {

namespace json = llvm::json;
using Path = std::filesystem::path;

constexpr llvm::StringLiteral versionKey = "pgolens";
constexpr std::int64_t formatVersion = 1;
constexpr std::array verdicts = {Verdict::Open, Verdict::Accepted, Verdict::Rejected, Verdict::Ignored};

template <typename Options, typename Fields>
void visitCargoOptions(Options& cargo, Fields& fields) {
    fields.field("cargo_profile", cargo.profile);
    fields.field("target", cargo.target);
    fields.field("features", cargo.features);
    fields.field("all_features", cargo.allFeatures);
    fields.field("no_default_features", cargo.noDefaultFeatures);
    fields.field("bins", cargo.binaries);
    fields.field("packages", cargo.packages);
    fields.field("workspace", cargo.wholeWorkspace);
}

/// Each input by its key in the file, for reading and for writing.
template <typename InputsType, typename Fields>
void visitInputs(InputsType& inputs, Fields& fields) {
    fields.field("code", inputs.code);
    fields.field("profiles", inputs.profiles);
    fields.field("baselines", inputs.baselines);
    fields.field("opt_level", inputs.codeOptions.optLevel);
    fields.field("as_is", inputs.codeOptions.asIs);
    fields.field("mllvm", inputs.codeOptions.llvmOptions);
    fields.field("clang", inputs.codeOptions.clang);
    fields.field("include", inputs.codeOptions.include);
    fields.field("exclude", inputs.codeOptions.exclude);
    fields.field("only_with", inputs.codeOptions.onlyWith);
    fields.field("configure", inputs.codeOptions.configure);
    fields.field("cache", inputs.codeOptions.useCache);
    // Releases that do not know these fields refuse them, so a project without Cargo does not get them.
    if (std::is_same_v<Fields, FieldReader> || inputs.codeOptions.cargo != CargoOptions())
        visitCargoOptions(inputs.codeOptions.cargo, fields);
    fields.field("kind", inputs.profileOptions.kind);
    fields.field("binary", inputs.profileOptions.binary);
    fields.field("remap", inputs.profileOptions.remapFile);
    fields.number("cold_lifetime", inputs.matchOptions.coldLifetime, unbounded);
    fields.number("cold_density", inputs.matchOptions.coldDensity, unbounded);
    fields.number("hot_density", inputs.matchOptions.hotDensity, unbounded);
    fields.number("misexpect_tolerance", inputs.matchOptions.misexpectTolerance, 100);
}

void changePaths(Inputs& inputs, llvm::function_ref<std::string(const std::string&)> change) {
    for (std::vector<std::string>* paths : {&inputs.code, &inputs.profiles, &inputs.baselines})
        for (std::string& path : *paths)
            path = revisionIn(path) ? path : change(path);
    for (std::string* path : {&inputs.profileOptions.binary, &inputs.profileOptions.remapFile})
        if (!path->empty())
            *path = change(*path);
    // A bare name is looked up in PATH, so a path has to keep a slash.
    if (std::string& clang = inputs.codeOptions.clang; llvm::is_contained(clang, '/')) {
        clang = change(clang);
        clang.insert(0, llvm::is_contained(clang, '/') ? "" : "./");
    }
}

/// Without links, since ".." leaves the folder that a link leads to.
Path realFolderOf(const Path& file) {
    return withoutLinks(file.parent_path().string());
}

std::string relativePath(const Path& input, const Path& project) {
    // Links below the project's folder, such as a build system's, stay as they are.
    const Path below = input.lexically_relative(project.parent_path());
    if (!llvm::is_contained(below, Path("..")))
        return below;
    return (realFolderOf(input) / input.filename()).lexically_relative(realFolderOf(project));
}

Error readInputs(json::Value& value, Inputs& inputs) {
    FieldReader fields(value, "in 'inputs'");
    visitInputs(inputs, fields);
    fields.require(llvm::is_contained({"0", "1", "2", "3", "s", "z"}, inputs.codeOptions.optLevel),
                   "opt_level", "0, 1, 2, 3, s or z");
    return fields.finish();
}

Error readDecision(json::Value& value, std::size_t number, Decisions& decisions) {
    FieldReader fields(value, "in decision " + std::to_string(number));
    std::optional<ProfileKind> kind;
    std::string record;
    std::string verdict = verdictName(Verdict::Open).str();
    Decision decision;
    fields.field("kind", kind);
    fields.field("record", record);
    fields.field("verdict", verdict);
    fields.field("function", decision.function);
    fields.field("pins", decision.pins);
    const auto* named = llvm::find_if(verdicts, [&](Verdict known) { return verdictName(known) == verdict; });
    fields.require(kind.has_value(), "kind", "given");
    fields.require(named != verdicts.end(), "verdict", "open, accepted, rejected or ignored");
    fields.require(!record.empty(), "record", "given");
    if (Error error = fields.finish())
        return error;
    decision.verdict = *named;
    if (!decisions.repairs.emplace(DecisionKey{*kind, record}, std::move(decision)).second)
        return problem("there are two decisions on " + printable(record));
    return Error::success();
}

Expected<Project> readContent(json::Value& root) {
    FieldReader fields(root, "at the top");
    fields.take(versionKey);
    json::Value inputs = fields.take("inputs").value_or(json::Object());
    json::Value repairs = fields.take("decisions").value_or(json::Array());
    std::vector<std::string> keptApart;
    fields.require(repairs.getAsArray() != nullptr, "decisions", "a list");
    fields.field("kept_apart", keptApart);
    if (Error error = fields.finish())
        return error;

    Project project;
    project.decisions.keptApart = {keptApart.begin(), keptApart.end()};
    if (Error error = readInputs(inputs, project.inputs))
        return error;
    for (const auto [index, repair] : llvm::enumerate(*repairs.getAsArray()))
        if (Error error = readDecision(repair, index + 1, project.decisions))
            return error;
    return project;
}

void writeContent(FieldWriter& fields, const Inputs& inputs, const Decisions& decisions) {
    fields.json.attribute(versionKey, formatVersion);
    fields.json.attributeObject("inputs", [&] { visitInputs(inputs, fields); });
    fields.json.attributeArray("decisions", [&] {
        for (const auto& [key, decision] : decisions.repairs) {
            fields.json.objectBegin();
            fields.field("kind", std::optional(key.kind));
            fields.field("record", key.record);
            fields.json.attribute("verdict", verdictName(decision.verdict));
            fields.field("function", decision.function);
            fields.field("pins", decision.pins);
            fields.json.objectEnd();
        }
    });
    fields.field("kept_apart", std::vector(decisions.keptApart.begin(), decisions.keptApart.end()));
}

} // namespace

llvm::StringRef verdictName(Verdict verdict) {
    constexpr std::array<llvm::StringRef, verdicts.size()> names = {"open", "accepted", "rejected",
                                                                    "ignored"};
    return names[static_cast<std::size_t>(verdict)];
}

bool areSavedAlike(const Inputs& one, const Inputs& other) {
    const auto textOf = [](const Inputs& inputs) {
        std::string text;
        llvm::raw_string_ostream out(text);
        FieldWriter fields(out);
        fields.json.object([&] { visitInputs(inputs, fields); });
        return text;
    };
    return textOf(one) == textOf(other);
}

Decisions mergeDecisions(const Decisions& base, const Decisions& ours, Decisions theirs) {
    for (const auto& [key, decision] : ours.repairs)
        if (const auto old = base.repairs.find(key); old == base.repairs.end() || old->second != decision)
            theirs.repairs[key] = decision;
    for (const DecisionKey& key : llvm::make_first_range(base.repairs))
        if (!ours.repairs.contains(key))
            theirs.repairs.erase(key);
    std::ranges::set_difference(ours.keptApart, base.keptApart,
                                std::inserter(theirs.keptApart, theirs.keptApart.end()));
    for (const std::string& symbol : base.keptApart)
        if (!ours.keptApart.contains(symbol))
            theirs.keptApart.erase(symbol);
    return theirs;
}

bool looksLikeProject(llvm::StringRef head) {
    head.consume_front("\xEF\xBB\xBF");
    return head.ltrim().starts_with("{") && head.contains(("\"" + versionKey + "\"").str());
}

Expected<Project> readProject(const std::string& path) {
    Expected<std::unique_ptr<llvm::MemoryBuffer>> file = readFile(path);
    if (!file)
        return file.takeError();
    if (Error error = checkIsNotWrapped((*file)->getBuffer(), path))
        return error;
    if (!looksLikeProject((*file)->getBuffer()))
        return fileProblem(path, "this is not a pgolens project");
    const auto damaged = [&path](Error error) {
        return fileProblem(path, "the project is damaged: " + llvm::toString(std::move(error)));
    };
    Expected<json::Value> root = parseJson(normalizeText((*file)->getBuffer()));
    if (!root)
        return damaged(root.takeError());
    const std::int64_t version = root->getAsObject()->getInteger(versionKey).value_or(0);
    if (version < 1)
        return damaged(problem("'" + versionKey + "' must be the version of its format"));
    if (version > formatVersion)
        return fileProblem(path,
                           "this project has format version " + llvm::Twine(version) +
                               ", and this pgolens reads up to version " + llvm::Twine(formatVersion) +
                               "; use a newer pgolens",
                           "format-version");
    Expected<Project> project = readContent(*root);
    if (!project)
        return damaged(project.takeError());
    const Path folder = realFolderOf(absolutePath(path));
    changePaths(project->inputs,
                [&folder](const std::string& input) { return (folder / input).lexically_normal().string(); });
    return project;
}

Error writeProject(const Project& project, const std::string& path) {
    Inputs inputs = project.inputs;
    changePaths(inputs, [file = absolutePath(path)](const std::string& input) {
        return relativePath(absolutePath(input), file);
    });
    return writeFile(path, [&](llvm::raw_ostream& out) -> Error {
        FieldWriter fields(out);
        fields.json.object([&] { writeContent(fields, inputs, project.decisions); });
        out << '\n';
        if (fields.refused.empty())
            return Error::success();
        return fileProblem(path, "cannot save '" + printable(fields.refused) + "', which is not valid UTF-8");
    });
}

} // namespace pgolens
