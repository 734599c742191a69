#include "core/report/Document.h"

#include "core/support/Format.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Unicode.h>

namespace pgolens {
namespace {

constexpr std::size_t pageWidth = 100;
constexpr std::size_t margin = 2;

std::size_t widthOf(llvm::StringRef text) {
    const int width = llvm::sys::unicode::columnWidthUTF8(text);
    return width < 0 ? text.size() : width;
}

class TextWriter {
public:
    explicit TextWriter(llvm::raw_ostream& out) : out_(out) {}

    void operator()(const Document::Title& title) {
        const std::string text = printable(title.text);
        startPart();
        out_ << text << '\n' << std::string(std::min(widthOf(text), pageWidth), '=') << '\n';
        needsGap_ = false;
        indent_ = 0;
    }
    void operator()(const Document::Heading& heading) {
        startPart();
        out_ << printable(heading.text) << '\n';
        needsGap_ = false;
        indent_ = margin;
    }
    void operator()(const Document::Paragraph& paragraph) {
        startPart();
        writeWrapped(paragraph.text, indent_);
    }
    void operator()(const Document::Item& item) {
        out_.indent(margin) << "- ";
        writeWrapped(item.text, 2 * margin, true);
        writeWrapped(item.remark, 2 * margin);
        needsGap_ = true;
    }
    void operator()(const Document::Table& table) {
        startPart();
        std::vector<std::string> titles;
        std::vector<std::size_t> widths;
        for (const auto [index, column] : llvm::enumerate(table.columns)) {
            titles.push_back(column.title);
            widths.push_back(widthOf(column.title));
            for (const Document::Row& row : table.rows)
                widths.back() = std::max(widths.back(), widthOf(printable(row.cells[index])));
        }
        writeRow(table, widths, titles);
        for (const Document::Row& row : table.rows)
            writeWrapped(row.remark, writeRow(table, widths, row.cells) + margin);
    }

private:
    void startPart() {
        if (needsGap_)
            out_ << '\n';
        needsGap_ = true;
    }

    /// Returns where the first cell of text starts.
    std::size_t writeRow(const Document::Table& table, llvm::ArrayRef<std::size_t> widths,
                         llvm::ArrayRef<std::string> cells) {
        std::string line;
        std::size_t textStart = 0;
        for (const auto [column, width, cell] : llvm::zip(table.columns, widths, cells)) {
            line.append(margin, ' ');
            if (textStart == 0 && !column.isNumber)
                textStart = widthOf(line);
            const std::string text = printable(cell);
            const std::string padding(width - widthOf(text), ' ');
            line += column.isNumber ? padding + text : text + padding;
        }
        out_ << llvm::StringRef(line).rtrim() << '\n';
        return textStart;
    }

    void writeWrapped(llvm::StringRef text, std::size_t indent, bool isIndented = false) {
        if (text.empty())
            return;
        out_.indent(isIndented ? 0 : indent);
        const std::string clean = printable(text);
        std::size_t column = indent;
        for (const llvm::StringRef word : llvm::split(clean, ' ')) {
            if (column > indent && column + 1 + widthOf(word) > pageWidth) {
                (out_ << '\n').indent(indent);
                column = indent;
            } else if (column > indent) {
                out_ << ' ';
                ++column;
            }
            out_ << word;
            column += widthOf(word);
        }
        out_ << '\n';
    }

    llvm::raw_ostream& out_;
    bool needsGap_ = false;
    std::size_t indent_ = 0;
};

class MarkdownWriter {
public:
    explicit MarkdownWriter(llvm::raw_ostream& out) : out_(out) {}

    void operator()(const Document::Title& title) { out_ << "## " << markdownText(title.text) << "\n\n"; }
    void operator()(const Document::Heading& heading) {
        out_ << "### " << markdownText(heading.text) << "\n\n";
    }
    void operator()(const Document::Paragraph& paragraph) { out_ << markdownText(paragraph.text) << "\n\n"; }
    void operator()(const Document::Item& item) {
        out_ << "- " << markdownText(item.text) << "\n\n";
        if (!item.remark.empty())
            out_ << "  " << markdownText(item.remark) << "\n\n";
    }
    void operator()(const Document::Table& table) {
        std::vector<Document::Column> columns = table.columns;
        if (!table.remarkTitle.empty())
            columns.push_back({table.remarkTitle});
        for (const Document::Column& column : columns)
            writeCell(column.title);
        out_ << "|\n";
        for (const Document::Column& column : columns)
            out_ << (column.isNumber ? "|--:" : "|---");
        out_ << "|\n";
        for (const Document::Row& row : table.rows) {
            for (const std::string& cell : row.cells)
                writeCell(cell);
            if (!table.remarkTitle.empty())
                writeCell(row.remark);
            out_ << "|\n";
        }
        out_ << '\n';
    }

private:
    void writeCell(llvm::StringRef text) { out_ << "| " << markdownText(text) << ' '; }

    llvm::raw_ostream& out_;
};

} // namespace

void writeText(const Document& document, llvm::raw_ostream& out) {
    TextWriter writer(out);
    for (const auto& part : document.parts)
        std::visit(writer, part);
}

void writeMarkdown(const Document& document, llvm::raw_ostream& out) {
    MarkdownWriter writer(out);
    for (const auto& part : document.parts)
        std::visit(writer, part);
}

} // namespace pgolens
