#pragma once

#include <llvm/Support/raw_ostream.h>

#include <string>
#include <variant>
#include <vector>

namespace pgolens {

/// Plain text in a structure that suits a terminal and Markdown alike. The writers do all escaping.
struct Document {
    struct Title {
        std::string text;
    };
    struct Heading {
        std::string text;
    };
    struct Paragraph {
        std::string text;
    };
    /// One entry of a list, with a remark below it.
    struct Item {
        std::string text;
        std::string remark;
    };
    struct Column {
        std::string title;
        bool isNumber = false;
    };
    struct Row {
        std::vector<std::string> cells;
        /// Too long for a cell on a terminal, where it goes below the row.
        std::string remark;
    };
    struct Table {
        std::vector<Column> columns;
        /// The title of the rows' remarks; empty if they have none.
        std::string remarkTitle;
        std::vector<Row> rows;
    };

    std::vector<std::variant<Title, Heading, Paragraph, Item, Table>> parts;

    template <typename Part>
    void add(Part part) {
        parts.emplace_back(std::move(part));
    }
};

void writeText(const Document& document, llvm::raw_ostream& out);
void writeMarkdown(const Document& document, llvm::raw_ostream& out);

} // namespace pgolens
