#pragma once

#include <string>
#include <variant>
#include <vector>

#include "core/experiment/experiment.hpp"

namespace wgx {

/// What people read, and the plain value that a CSV file holds and a view sorts by. Blank means unknown.
struct Cell {
    std::string shown;
    std::variant<std::monostate, double, std::string> value;
};

Cell text_cell(const std::string& text);
Cell count_cell(std::optional<i64> count);
Cell time_cell(std::optional<double> nanoseconds);
Cell parameters_cell(const Parameters& parameters);

struct Column {
    /// The heading in a CSV file.
    std::string key;
    /// The heading on a screen. Empty for a column that only a CSV file has.
    std::string title;
    std::string meaning;
};

/// One definition of a table serves the window, the terminal and the CSV file.
struct Table {
    std::vector<Column> columns;
    std::vector<std::vector<Cell>> rows;

    /// Whether the column has a title, and anything in it.
    bool is_shown(std::size_t column) const;
};

/// One row as "title: value" lines, for a tooltip.
std::string describe_row(const Table& table, std::size_t row);

std::string to_csv(const Table& table);

/// Aligned columns for a terminal.
std::string to_text(const Table& table);

}  // namespace wgx
