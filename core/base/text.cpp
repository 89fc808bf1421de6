#include "core/base/text.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include <fmt/format.h>

namespace wgx {
namespace {

constexpr std::string_view blanks = " \t\r\n";

}  // namespace

std::string trim(std::string_view text) {
    const auto first = text.find_first_not_of(blanks);
    if (first == std::string_view::npos) return {};
    return std::string(text.substr(first, text.find_last_not_of(blanks) - first + 1));
}

std::string lower_case(std::string_view text) {
    std::string lowered(text);
    for (char& c : lowered)
        if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
    return lowered;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
    std::string result;
    for (auto at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
        result.append(text.substr(0, at)).append(to);
        text.remove_prefix(at + from.size());
    }
    return result.append(text);
}

std::vector<std::string> split(std::string_view text, char separator) {
    std::vector<std::string> pieces;
    for (auto at = text.find(separator); at != std::string_view::npos; at = text.find(separator)) {
        pieces.push_back(trim(text.substr(0, at)));
        text.remove_prefix(at + 1);
    }
    pieces.push_back(trim(text));
    return pieces;
}

void require_shallow(int depth) {
    if (depth > max_nesting) throw InputError("it nests deeper than the limit of {} levels", max_nesting);
}

std::vector<std::string> split_list(std::string_view text) {
    if (trim(text).empty()) return {};
    std::vector<std::string> pieces;
    int depth = 0;
    bool quoted = false;
    std::size_t start = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const char c = text[i];
        if (c == '"') quoted = !quoted;
        if (quoted) continue;
        if (c == '(' || c == '{') require_shallow(++depth);
        if (c == ')' || c == '}') --depth;
        if (c == ',' && depth == 0) {
            pieces.push_back(trim(text.substr(start, i - start)));
            start = i + 1;
        }
    }
    pieces.push_back(trim(text.substr(start)));
    return pieces;
}

std::vector<std::string> split_words(std::string_view text) {
    std::vector<std::string> words;
    for (auto start = text.find_first_not_of(blanks); start != std::string_view::npos;) {
        const auto end = text.find_first_of(blanks, start);
        words.emplace_back(text.substr(start, end - start));
        start = text.find_first_not_of(blanks, end);
    }
    return words;
}

std::string join(const std::vector<std::string>& pieces, std::string_view separator) {
    return fmt::to_string(fmt::join(pieces, separator));
}

std::string prose_list(std::vector<std::string> pieces, std::size_t limit) {
    if (pieces.size() > limit + 1) {
        const std::size_t more = pieces.size() - limit;
        pieces.resize(limit);
        pieces.push_back(fmt::format("{} more", more));
    }
    if (pieces.size() < 2) return join(pieces, "");
    const std::string last = pieces.back();
    pieces.pop_back();
    return join(pieces, ", ") + " and " + last;
}

std::string shell_word(const std::string& text) {
    const auto is_plain = [](char c) {
        return is_identifier_character(c) || std::string_view("-./,=:+").find(c) != std::string_view::npos;
    };
    return !text.empty() && std::ranges::all_of(text, is_plain) ? text : "'" + replace_all(text, "'", R"('\'')") + "'";
}

std::string factor_text(double factor) {
    return factor < 1.1 ? fmt::format("{:.0f}%", 100 * (factor - 1))
                        : fmt::format("{:.{}f}x", factor, factor < 10 ? 1 : 0);
}

bool is_identifier_character(char c) {
    return c == '_' || std::isalnum(static_cast<unsigned char>(c)) != 0;
}

bool is_identifier(std::string_view text) {
    return !text.empty() && std::isdigit(static_cast<unsigned char>(text[0])) == 0 &&
           std::ranges::all_of(text, is_identifier_character);
}

bool contains_word(std::string_view text, std::string_view word) {
    for (auto at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
        const std::size_t end = at + word.size();
        if ((at == 0 || !is_identifier_character(text[at - 1])) &&
            (end == text.size() || !is_identifier_character(text[end])))
            return true;
    }
    return false;
}

std::string counted(i64 count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string format_duration(double nanoseconds) {
    constexpr std::array units{"ns", "µs", "ms", "s"};
    std::size_t unit = 0;
    double value = nanoseconds;
    for (; value >= 999.5 && unit + 1 < units.size(); ++unit) value /= 1000;
    if (value >= 99.95) return fmt::format("{:.0f} {}", value, units[unit]);
    return fmt::format("{:.{}f} {}", value, value >= 9.995 ? 1 : 2, units[unit]);
}

std::string format_bytes(i64 bytes) {
    if (bytes < 1024) return counted(bytes, "byte");
    constexpr std::array units{"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    std::size_t unit = 0;
    double value = ratio(bytes, 1024);
    for (; value >= 1024; ++unit) value /= 1024;
    return fmt::format("{:.4g} {}", value, units.at(unit));
}

}  // namespace wgx
