#include "app/cli/FormatOptions.h"

namespace pgolens {

void declareFormatOptions(CLI::App& command, ReportOptions& options) {
    static const std::map<std::string, ReportFormat> formats = {{"text", ReportFormat::Text},
                                                                {"json", ReportFormat::Json},
                                                                {"csv", ReportFormat::Csv},
                                                                {"markdown", ReportFormat::Markdown}};
    command
        .add_option_function<std::string>(
            "--format", [&options](const std::string& name) { options.format = formats.at(name); },
            "text (the default), json, csv or markdown")
        ->type_name("FORMAT")
        ->check(CLI::IsMember(formats).description(""));
    command.add_option("--top", options.top, "Rows of each list (by default 10, and all in JSON and CSV)")
        ->type_name("N")
        ->check(CLI::Range(0, std::numeric_limits<int>::max()).description(""));
}

std::optional<std::size_t> rowLimit(const ReportOptions& options) {
    constexpr std::size_t rowsForPeople = 10;
    const bool isForPeople = options.format == ReportFormat::Text || options.format == ReportFormat::Markdown;
    return !options.top && isForPeople ? rowsForPeople : options.top;
}

} // namespace pgolens
