#include "views/heatmap/SourceText.h"

#include "core/compare/Difference.h"
#include "core/diagram/Labels.h"
#include "core/diagram/Palette.h"
#include "core/support/Files.h"
#include "core/support/Format.h"
#include "views/background/Runner.h"
#include "views/sources/Sources.h"
#include "views/text/Text.h"

namespace pgolens {
namespace {

/// Debug information can name any line, and a scroll bar counts in `int`.
constexpr std::uint32_t lastLine = 50'000'000;

SourceText readSource(const SourceRequest& request, Name file) {
    // A function that is only inlined has no unit of its own; most builds have one folder for all.
    const Match& match = *request.profile->match();
    const FunctionRef code = match[request.function].code;
    const std::vector<std::shared_ptr<const Unit>>& units = match.program->units();
    const Name directory = code ? code.unit->directory : units.empty() ? Name() : units.front()->directory;
    SourceText text = {.path = findSource(toQt(file), toQt(directory), request.roots)};
    if (text.path.isEmpty())
        return {QObject::tr("%1 was not found, so only its counts are shown.").arg(toQt(file))};
    Expected<std::unique_ptr<llvm::MemoryBuffer>> buffer = readFile(text.path.toStdString());
    if (!buffer)
        return {toQt(llvm::toString(buffer.takeError()))};
    text.lines = toQt(normalizeText((*buffer)->getBuffer())).split('\n');
    text.lines.removeLast();
    bool inComment = false;
    for (const QString& line : text.lines) {
        text.inComment.push_back(inComment);
        inComment = endsInComment(line, languageOf(text.path), inComment);
    }
    return text;
}

const LineHeat* heatAt(const FileHeat& lines, std::uint32_t line) {
    const auto found = lines.find(line);
    return found == lines.end() ? nullptr : &found->second;
}

} // namespace

int HeatedSource::rowCount() const {
    const auto own = heat.files.find(file);
    const std::uint32_t last =
        own == heat.files.end() || own->second.empty() ? 0 : own->second.rbegin()->first;
    return std::max(int(text->lines.size()), int(std::min(last, lastLine)));
}

const LineHeat* HeatedSource::ownHeat(std::uint32_t line) const {
    const auto own = heat.files.find(file);
    return own == heat.files.end() ? nullptr : heatAt(own->second, line);
}

std::vector<std::uint32_t> HeatedSource::hottestLines() const {
    std::vector<std::pair<std::uint64_t, std::uint32_t>> ranked;
    if (const auto own = heat.files.find(file); own != heat.files.end())
        for (const auto& [line, lineHeat] : own->second)
            if (lineHeat.count > 0U)
                ranked.emplace_back(~*lineHeat.count, line);
    std::ranges::sort(ranked);
    const auto lines = llvm::make_second_range(ranked);
    return {lines.begin(), lines.end()};
}

void HeatedSource::addDifference(CodeRow& row) const {
    const LineHeat* here = heatAt(*others, row.number);
    const LineHeat* there = heatAt(*secondHeat, row.number);
    // A count that is lost on either side is not 0.
    if (!here || !here->count || (there && !there->count)) {
        row.heat.reset();
        return;
    }
    const Difference difference = {shareOf(*here->count, match->weights.total()),
                                   shareOf(there ? *there->count : 0, second->weights.total())};
    row.change = difference.level();
    row.description += '\n' + QObject::tr("Here and in the second profile: %1").arg(toQt(difference.text()));
}

CodeRow HeatedSource::rowAt(int index) const {
    CodeRow row = {.text = text->lines.value(index), .number = std::uint32_t(index) + 1};
    if (index < text->lines.size() && text->inComment[index])
        row.style = CodeRow::Style::InComment;
    const LineHeat* own = ownHeat(row.number);
    const LineHeat* line = own ? own : heatAt(*others, row.number);
    if (!line)
        return row;
    row.isForeign = own == nullptr;
    row.state = line->state;
    if (line->count) {
        row.count = toQt(markIfEstimated(profile->scale().shortText(*line->count), line->isEstimated));
        row.heat = heatOf(*line->count, heat.highest);
        row.description = toQt(formatCount(*line->count)) + ' ' + toQt(profile->scale().unit());
        if (line->isEstimated)
            row.description += QObject::tr(", estimated");
        if (const LineHeat* all = heatAt(*others, row.number); all && all->count > line->count)
            row.description += QObject::tr(" here; %1 in all functions that hold this line")
                                   .arg(toQt(formatCount(*all->count)));
    } else {
        row.count = isLoss(line->state) ? "?" : "";
        row.description = QObject::tr("No count");
    }
    row.description += '\n' + stateText(line->state);
    if (line->state != State::Matched && !line->cause.empty())
        row.description += ": " + toQt(line->cause);
    if (const FunctionMatch& owner = (*match)[line->function]; line->function != function)
        row.description += '\n' + QObject::tr("In %1").arg(displayName(owner.name, owner.guid, true));
    if (secondHeat)
        addDifference(row);
    return row;
}

HeatedSource loadSource(const SourceRequest& request) {
    const std::shared_ptr<const Match>& match = request.profile->match();
    const llvm::ArrayRef<std::uint64_t> contextWeights = request.profile->contextWeights();
    HeatedSource source = {match, request.function,
                           functionHeat(*match, *request.index, request.function, contextWeights)};
    source.profile = request.profile;
    source.second = request.second;
    source.file = request.file.empty() ? source.heat.excerpts.front().start.file : request.file;
    const HeatedSource* previous =
        request.previous && request.previous->file == source.file ? request.previous.get() : nullptr;
    if (source.file.empty()) {
        source.text = std::make_shared<SourceText>();
        source.others = std::make_shared<FileHeat>();
        return source;
    }
    // Units in different folders may spell different files alike.
    const auto directoryOf = [](const HeatedSource& of) {
        const FunctionRef code = (*of.match)[of.function].code;
        return code ? code.unit->directory : Name();
    };
    const bool isSameText = previous && directoryOf(*previous) == directoryOf(source);
    source.text = isSameText ? previous->text : shareLarge(readSource(request, source.file));
    source.others =
        isSameText && previous->profile == source.profile
            ? previous->others
            : shareLarge(fileHeat(*source.match, source.file, directoryOf(source), contextWeights));
    if (source.second)
        source.secondHeat = isSameText && previous->second == source.second
                                ? previous->secondHeat
                                : shareLarge(fileHeat(*source.second, source.file, directoryOf(source)));
    return source;
}

} // namespace pgolens
