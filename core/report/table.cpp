#include "core/report/table.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/base/text.hpp"
#include "core/report/json_files.hpp"

namespace wgx {
namespace {

std::string csv_field(const Cell& cell) {
    if (const auto* const number = std::get_if<double>(&cell.value)) return fmt::format("{:.15g}", *number);
    std::string text = std::holds_alternative<std::string>(cell.value) ? std::get<std::string>(cell.value) : "";
    // A spreadsheet would run text that starts like a formula.
    if (text.find_first_of("=+-@\t\r") == 0) text.insert(0, "'");
    return text.find_first_of(",;\"\r\n") == std::string::npos ? text : '"' + replace_all(text, "\"", "\"\"") + '"';
}

std::size_t screen_width(const std::string& text) {
    return std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
}

}  // namespace

Cell text_cell(const std::string& text) {
    return {text, text};
}

Cell count_cell(std::optional<i64> count) {
    return count ? Cell{std::to_string(*count), static_cast<double>(*count)} : Cell{};
}

Cell time_cell(std::optional<double> nanoseconds) {
    return nanoseconds ? Cell{format_duration(*nanoseconds), *nanoseconds} : Cell{};
}

Cell parameters_cell(const Parameters& parameters) {
    std::vector<std::string> pairs;
    for (const auto& [name, value] : parameters) pairs.push_back(fmt::format("{}={}", name, value));
    return text_cell(join(pairs, " "));
}

std::string describe_row(const Table& table, std::size_t row) {
    std::vector<std::string> lines;
    for (std::size_t column = 0; column < table.columns.size(); ++column)
        if (const std::string& shown = table.rows.at(row)[column].shown;
            !table.columns[column].title.empty() && !shown.empty())
            lines.push_back(table.columns[column].title + ": " + shown);
    return join(lines, "\n");
}

bool Table::is_shown(std::size_t column) const {
    return !columns[column].title.empty() &&
           std::ranges::any_of(rows, [&](const auto& row) { return !row[column].shown.empty(); });
}

std::string to_csv(const Table& table) {
    std::vector<std::string> fields;
    fields.reserve(table.columns.size());
    for (const Column& column : table.columns) fields.push_back(column.key);
    std::string csv = join(fields, ",") + "\n";
    for (const auto& row : table.rows) {
        std::ranges::transform(row, fields.begin(), csv_field);
        csv += join(fields, ",") + "\n";
    }
    return as_utf8(csv);
}

std::string to_text(const Table& table) {
    std::vector<std::string> lines(table.rows.size() + 1);
    for (std::size_t column = 0; column < table.columns.size(); ++column) {
        if (!table.is_shown(column)) continue;
        std::vector<std::string> texts{table.columns[column].title};
        bool numeric = false;
        for (const auto& row : table.rows) {
            texts.push_back(row[column].shown);
            numeric = numeric || std::holds_alternative<double>(row[column].value);
        }
        const std::size_t width = screen_width(std::ranges::max(texts, {}, screen_width));
        for (std::size_t i = 0; i < lines.size(); ++i) {
            const std::string gap(width - screen_width(texts[i]), ' ');
            lines[i] += "  " + (numeric ? gap + texts[i] : texts[i] + gap);
        }
    }
    for (std::string& line : lines) line.erase(line.find_last_not_of(' ') + 1);
    return join(lines, "\n") + "\n";
}

}  // namespace wgx
