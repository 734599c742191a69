#include "views/triage/sheet/Excerpts.h"

#include "core/load/revision/UnitCommits.h"
#include "core/match/CodeFacts.h"
#include "core/support/Files.h"
#include "views/sources/Sources.h"
#include "views/text/Text.h"

#include <llvm/ADT/StringExtras.h>

#include <QDir>

namespace pgolens {
namespace {

/// Generated code has lines of megabytes.
constexpr std::size_t longestLine = 400;
constexpr qsizetype tabWidth = 4;

TextExcerpt extentOf(FunctionRef code, llvm::ArrayRef<Part> parts) {
    TextExcerpt excerpt;
    const auto* placed = llvm::find_if(parts, [](const Part& part) { return part.position.line != 0; });
    if (placed == parts.end())
        return excerpt;
    const Position& first = placed->position;
    excerpt.start = code && !code->scopes.empty()
                        ? startOf(code)
                        : Position{first.file, first.line - std::min(first.lineOffset, first.line - 1)};
    excerpt.lastLine = excerpt.start.line;
    for (const Part& part : parts)
        if (part.position.file == excerpt.start.file)
            excerpt.lastLine = std::max(excerpt.lastLine, part.position.line);
    return excerpt;
}

TextExcerpt extentOf(const Scope& callee, const Function& host) {
    return {.start = {callee.file, callee.line}, .lastLine = lastLineOf(callee, host), .isOfCallee = true};
}

/// A function that is only inlined has no unit of its own; most builds have one folder for all.
QString directoryOf(FunctionRef code, const Program& program) {
    if (code)
        return toQt(code.unit->directory);
    return program.units().empty() ? QString() : toQt(program.units().front()->directory);
}

QString withoutTabs(QString line) {
    for (qsizetype tab = 0; (tab = line.indexOf('\t', tab)) >= 0;)
        line.replace(tab, 1, QString(tabWidth - tab % tabWidth, ' '));
    return line;
}

void unindent(QStringList& lines) {
    qsizetype common = longestLine;
    for (const QString& line : lines)
        if (const auto* text = llvm::find_if(line, [](QChar letter) { return letter != ' '; });
            text != line.end() && *text != '#')
            common = std::min<qsizetype>(common, text - line.begin());
    for (QString& line : lines)
        if (QStringView(line).left(common).trimmed().isEmpty())
            line.remove(0, common);
}

std::optional<std::string> textAt(const QString& path) {
    const auto file = llvm::expectedToOptional(readFileCopy(path.toStdString()));
    return file ? std::optional((*file)->getBuffer().str()) : std::nullopt;
}

void takeLines(TextExcerpt& excerpt, const std::optional<std::string>& content, const Unit* unit) {
    if (!content || content->empty() || excerpt.start.line == 0)
        return;
    const std::string text = normalizeText(*content);
    std::uint32_t number = 0;
    for (const llvm::StringRef line : llvm::split(llvm::StringRef(text).drop_back(), '\n')) {
        if (++number > excerpt.lastLine)
            break;
        if (number >= excerpt.start.line)
            excerpt.lines << withoutTabs(toQt(line.take_front(longestLine)));
    }
    // A file that ends before the function does is not the one that was compiled.
    if (number < excerpt.lastLine)
        excerpt.lines.clear();
    unindent(excerpt.lines);
    if (!unit ||
        llvm::none_of(excerpt.lines, [](const QString& line) { return line.trimmed().startsWith('#'); }))
        return;
    excerpt.leftOut = findLeftOutLines(text, *unit, excerpt.start.file);
    std::erase_if(excerpt.leftOut, [&excerpt](const LeftOutLines& lines) {
        return lines.last < excerpt.start.line || lines.first > excerpt.lastLine;
    });
}

QString findTrainedSource(const Analysis& analysis, const Proposal& proposal, const QString& file,
                          const Sides<QStringList>& roots) {
    const QFileInfo today(
        findSource(file, directoryOf(proposal.after, *analysis.match().program), roots.today));
    const auto isOtherFile = [&today](const QString& path) {
        return !path.isEmpty() && QFileInfo(path).canonicalFilePath() != today.canonicalFilePath();
    };
    const QString directory = directoryOf(proposal.before, *analysis.baseline);
    if (QString recorded = findSource(file, directory, {}); isOtherFile(recorded))
        return recorded;
    // As a relative path, it is looked for under the root alone.
    const QString relative = "./" + QDir(directory).filePath(file);
    for (const QString& root : roots.trained)
        if (QString moved = findSource(relative, {}, {root}); isOtherFile(moved))
            return moved;
    return {};
}

} // namespace

Sides<TextExcerpt> readExcerpts(const Analysis& analysis, const Proposal& proposal,
                                const Comparison& comparison, const Sides<QStringList>& roots,
                                const InlinedChange* callee) {
    Sides<TextExcerpt> excerpts = {
        callee ? extentOf(*callee->trained, *proposal.before) : extentOf(proposal.before, comparison.before),
        callee ? extentOf(*callee->today, *proposal.after) : extentOf(proposal.after, comparison.after)};
    const Program& today = *analysis.match().program;
    const QString todaysFile =
        findSource(toQt(excerpts.today.start.file), directoryOf(proposal.after, today), roots.today);
    takeLines(excerpts.today, textAt(todaysFile), proposal.after.unit);
    if (!analysis.baseline || analysis.baseline->units().empty())
        return excerpts;
    const Name file = excerpts.trained.start.file;
    const Unit& unit = proposal.before ? *proposal.before.unit : *analysis.baseline->units().front();
    const QString checkout = todaysFile.isEmpty() ? directoryOf(proposal.after, today) : todaysFile;
    const std::optional<std::string> fromGit =
        sourceFromGit(unit, file.text(), checkout.toStdString(), Job());
    takeLines(excerpts.trained,
              fromGit ? fromGit : textAt(findTrainedSource(analysis, proposal, toQt(file), roots)),
              proposal.before.unit);
    return excerpts;
}

} // namespace pgolens
