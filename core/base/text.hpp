#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/checked.hpp"

namespace wgx {

std::string trim(std::string_view text);
std::string lower_case(std::string_view text);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

/// The trimmed pieces between separators, empty ones included.
std::vector<std::string> split(std::string_view text, char separator);

/// How deep anything that a user writes may nest. The readers recurse, and so need a bound.
inline constexpr int max_nesting = 200;

/// Splits at the commas outside brackets and quotes. Blank text has no pieces. Throws InputError past `max_nesting`.
std::vector<std::string> split_list(std::string_view text);

/// Throws InputError past `max_nesting`.
void require_shallow(int depth);

std::vector<std::string> split_words(std::string_view text);
std::string join(const std::vector<std::string>& pieces, std::string_view separator);

/// "a, b and c", with anything past `limit` pieces given as a count.
std::string prose_list(std::vector<std::string> pieces, std::size_t limit = 8);

/// Quoted, if a POSIX shell would otherwise make anything of it.
std::string shell_word(const std::string& text);

bool is_identifier_character(char c);
bool is_identifier(std::string_view text);
bool contains_word(std::string_view text, std::string_view word);

/// "1 group", "3 groups".
std::string counted(i64 count, std::string_view noun);

/// Three significant digits and a unit: "4.75 ms".
std::string format_duration(double nanoseconds);
/// "7%", "2.1x" or "40x".
std::string factor_text(double factor);
std::string format_bytes(i64 bytes);

/// The whole of `text` as a number, whatever the locale.
template <class T, class... Base>
std::optional<T> parse_number(std::string_view text, Base... base) {
    T value{};
    const char* const end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, value, base...);
    if (error != std::errc{} || stop != end) return std::nullopt;
    return value;
}

}  // namespace wgx
