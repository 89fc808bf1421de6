#include "core/experiment/experiment_file.hpp"

#include <filesystem>
#include <sstream>

#include <toml++/toml.h>

#include "core/base/files.hpp"
#include "core/base/text.hpp"
#include "core/experiment/arguments/spec_syntax.hpp"
#include "core/experiment/source/build_options.hpp"
#include "core/experiment/toml_lines.hpp"

namespace wgx {
namespace {
namespace fs = std::filesystem;

constexpr i64 max_experiment_bytes = 4 << 20;

/// Calls `visit(key, member)` for each setting, in the file's order. Tables come last, as TOML requires.
template <class E, class Visit>
void for_each_setting(E& experiment, Visit visit) {
    visit("title", experiment.title);
    visit("description", experiment.description);
    visit("source", experiment.source);
    visit("before", experiment.before);
    visit("after", experiment.after);
    visit("kernels", experiment.kernels);
    visit("global", experiment.global);
    visit("gpu_global", experiment.gpu_global);
    visit("other_globals", experiment.other_globals);
    visit("offset", experiment.offset);
    visit("current", experiment.current);
    visit("local", experiment.local);
    visit("pad", experiment.padding);
    visit("where", experiment.where);
    visit("defines", experiment.defines);
    visit("include", experiment.include_folders);
    visit("options", experiment.options);
    visit("reference", experiment.reference);
    visit("tolerance", experiment.tolerance);
    visit("timeout", experiment.timeout_seconds);
    visit("allow_races", experiment.allow_races);
    visit("budget", experiment.budget_seconds);
    visit("thorough", experiment.thorough);
    visit("cold_cache", experiment.cold_cache);
    visit("seed", experiment.seed);
    visit("parameters", experiment.parameters);
    visit("arguments", experiment.arguments);
    visit("compare", experiment.compare);
    visit("expected", experiment.expected);
}

std::string place_of(const toml::node& node) {
    return fmt::format("{}:{}: ", *node.source().path, node.source().begin.line);
}

[[noreturn]] void refuse(const toml::node& node, std::string_view problem) {
    throw InputError("{}{}", place_of(node), problem);
}

void read_setting(const toml::node& node, std::string& text) {
    if (const auto* const string = node.as_string()) {
        text = string->get();
    } else if (const auto* const integer = node.as_integer()) {
        text = std::to_string(integer->get());
    } else if (const auto* const real = node.as_floating_point()) {
        text = fmt::format("{}", real->get());
    } else {
        refuse(node, "expected a number, or text in quotes");
    }
}

template <class T>
    requires std::is_arithmetic_v<T>
void read_setting(const toml::node& node, T& number) {
    const bool fits = std::is_integral_v<T> ? node.is_integer() : node.is_number();
    const auto value = fits ? node.value<T>() : std::nullopt;
    if (!value) refuse(node, std::is_integral_v<T> ? "expected a whole number" : "expected a number");
    number = *value;
}

void read_setting(const toml::node& node, std::optional<double>& number) {
    read_setting(node, number.emplace());
}

void read_setting(const toml::node& node, bool& flag) {
    if (!node.is_boolean()) refuse(node, "expected true or false");
    flag = node.value_or(false);
}

void read_setting(const toml::node& node, Padding& padding) {
    const auto value = find_enum<Padding>(node.value_or(std::string_view{}));
    if (!value) refuse(node, R"(expected "auto", "always" or "never")");
    padding = *value;
}

template <class T>
void read_setting(const toml::node& node, std::vector<T>& list) {
    if (!node.is_array()) return read_setting(node, list.emplace_back());
    for (const toml::node& item : *node.as_array()) read_setting(item, list.emplace_back());
}

template <class T>
void read_setting(const toml::node& node, std::map<std::string, T>& entries, const std::string& prefix = "") {
    if (!node.is_table()) refuse(node, "expected a table, as in [arguments]");
    for (const auto& [key, value] : *node.as_table()) {
        const std::string name = prefix + std::string(key.str());
        if (value.is_table()) {
            read_setting(value, entries, name + ".");
        } else {
            read_setting(value, entries[name]);
        }
    }
}

struct KeyLines {
    std::string key;
    std::size_t first = 0;
};

/// `keys` is by the last line of each. Where a line has several, the innermost stands for it.
void note_places(const toml::table& table, const std::string& prefix, FileNotes& notes,
                 std::map<std::size_t, KeyLines>& keys) {
    for (const auto& [key, node] : table) {
        const std::string name = prefix + std::string(key.str());
        notes.places[name] = place_of(node);
        const toml::source_region& lines = node.source();
        keys[node.is_table() ? lines.begin.line : lines.end.line] = {name, lines.begin.line};
        if (node.is_table()) note_places(*node.as_table(), name + ".", notes, keys);
    }
}

FileNotes notes_of(const toml::table& table, std::vector<TomlLine> lines) {
    FileNotes notes;
    std::map<std::size_t, KeyLines> keys;
    note_places(table, "", notes, keys);
    // Comments that hang from a key stay under it, so that a line which was commented out stays in its table.
    for (const auto& [last, key] : keys) {
        std::size_t end = last;
        while (end < lines.size() && !lines[end].comment.empty() && trim(lines[end].code).empty()) ++end;
        const std::string next = end < lines.size() ? trim(lines[end].code) : "";
        if (!next.empty() && !next.starts_with('[')) continue;
        for (std::size_t i = last; i < end; ++i)
            notes.comments[key.key].below += std::exchange(lines[i].comment, "") + "\n";
    }
    for (std::size_t number = 1; number <= lines.size(); ++number) {
        const std::string& comment = lines[number - 1].comment;
        if (comment.empty()) continue;
        const auto next = keys.lower_bound(number);
        const KeyLines owner = next == keys.end() ? KeyLines{} : next->second;
        if (owner.first == number) {
            notes.comments[owner.key].beside = comment;
        } else {
            // A file's opening lines stay at its top, where `format` is written.
            notes.comments[next == keys.begin() && number < owner.first ? "format" : owner.key].above += comment + "\n";
        }
    }
    return notes;
}

/// The TOML library bounds the nesting of values, but recurses without a bound over the parts of a dotted key.
void require_short_keys(const std::vector<TomlLine>& lines, const std::string& path) {
    for (std::size_t i = 0; i < lines.size(); ++i)
        if (std::ranges::count(lines[i].code, '.') > max_nesting)
            throw InputError("{}:{}: a key nests deeper than the limit of {} levels", path, i + 1, max_nesting);
}

Experiment parse_experiment(const std::string& text, const std::string& path) {
    const std::vector<TomlLine> lines = toml_lines(text);
    require_short_keys(lines, path);
    toml::table table;
    try {
        table = toml::parse(text, path);
    } catch (const toml::parse_error& error) {
        throw InputError("{}:{}: {}", path, error.source().begin.line, error.description());
    }
    const toml::node* const format = table.get("format");
    if (format != nullptr && !format->is_integer()) refuse(*format, "expected a whole number, as in format = 1");
    if (format != nullptr && format->value_or(0) != experiment_format)
        refuse(*format, fmt::format("this version reads experiments of format {} only; a later one needs a later "
                                    "Work-Group Explorer",
                                    experiment_format));
    Experiment experiment;
    std::vector<std::string> keys{"format"};
    for_each_setting(experiment, [&](const char* key, auto& member) {
        keys.emplace_back(key);
        if (const toml::node* const node = table.get(key)) read_setting(*node, member);
    });
    for (const auto& [key, node] : table)
        if (std::ranges::find(keys, key.str()) == keys.end())
            refuse(node, fmt::format("unknown key '{}'; the keys are {}", key.str(), join(keys, ", ")));
    experiment.notes = notes_of(table, lines);
    if (experiment.source.empty()) throw InputError(R"({} names no kernel file; add source = "kernel.cl")", path);
    return experiment;
}

std::string toml_text(const std::string& text) {
    std::ostringstream out;
    out << toml::toml_formatter(toml::value<std::string>(text), toml::format_flags::allow_unicode_strings);
    return out.str();
}

std::string toml_text(i64 number) {
    return std::to_string(number);
}

std::string toml_text(std::optional<double> number) {
    return number ? number_text(*number) : "";
}

std::string toml_text(double number) {
    return number_text(number);
}

std::string toml_text(bool flag) {
    return flag ? "true" : "false";
}

std::string toml_text(Padding padding) {
    return toml_text(name_of(padding));
}

template <class T>
std::string toml_text(const std::vector<T>& list) {
    std::vector<std::string> items;
    items.reserve(list.size());
    for (const T& item : list) items.push_back(toml_text(item));
    return "[" + join(items, ", ") + "]";
}

/// Each line of a setting, after its whole key.
using SettingLines = std::vector<std::pair<std::string, std::string>>;

template <class T>
SettingLines lines_of(const std::string& key, const T& value) {
    const std::string text = toml_text(value);
    return text.empty() ? SettingLines{} : SettingLines{{key, fmt::format("{} = {}", key, text)}};
}

template <class T>
SettingLines lines_of(const std::string& key, const std::map<std::string, T>& entries) {
    SettingLines lines{{key, fmt::format("[{}]", key)}};
    for (const auto& [name, value] : entries)
        lines.emplace_back(fmt::format("{}.{}", key, name),
                           fmt::format("{} = {}", is_identifier(name) ? name : toml_text(name), toml_text(value)));
    return lines;
}

std::vector<SettingLines> settings_of(const Experiment& experiment) {
    std::vector<SettingLines> settings;
    for_each_setting(experiment,
                     [&](const char* key, const auto& member) { settings.push_back(lines_of(key, member)); });
    return settings;
}

/// The comments of keys that have gone are kept, at the end.
std::string with_comments(const SettingLines& lines, std::map<std::string, FileNotes::Comments> comments) {
    std::string text;
    for (const auto& [key, line] : lines) {
        const auto [above, beside, below] = comments[key];
        comments.erase(key);
        text += fmt::format("{}{}{}{}{}\n{}", line.starts_with('[') ? "\n" : "", above, line,
                            beside.empty() ? "" : "  ", beside, below);
    }
    if (!comments.empty()) text += "\n";
    for (const auto& [key, left] : comments)
        text += left.above + left.beside + (left.beside.empty() ? "" : "\n") + left.below;
    return text;
}

}  // namespace

bool is_experiment_file(const std::string& path) {
    return lower_case(path).ends_with(".toml");
}

Experiment load_experiment(const std::string& path) {
    if (!is_experiment_file(path)) return {.source = path};
    Experiment experiment = parse_experiment(read_text_file(path, max_experiment_bytes), path);
    experiment.folder = fs::path(path).parent_path().string();
    return experiment;
}

Experiment moved_to(Experiment experiment, const std::string& folder) {
    const auto rebase = [&](const std::string& path) {
        if (fs::path(path).is_absolute() && folder.empty()) return path;
        if (folder.empty()) return experiment.locate(path);
        return fs::proximate(fs::absolute(experiment.locate(path)), fs::absolute(folder)).string();
    };
    experiment.source = rebase(experiment.source);
    for (auto* const paths : {&experiment.before, &experiment.after, &experiment.include_folders})
        for (std::string& path : *paths) path = rebase(path);
    for (auto* const texts : {&experiment.arguments, &experiment.expected})
        for (auto& entry : *texts) entry.second = with_paths_mapped(entry.second, rebase);
    experiment.options = with_folders_mapped(experiment.options, rebase);
    experiment.folder = folder;
    return experiment;
}

void save_experiment(const Experiment& experiment, const std::string& path, Durability durability) {
    const auto settings = settings_of(moved_to(experiment, fs::absolute(path).parent_path().string()));
    const auto defaults = settings_of({});
    const auto& comments = experiment.notes.comments;
    SettingLines lines = lines_of("format", i64{experiment_format});
    for (std::size_t i = 0; i < settings.size(); ++i)
        if (settings[i] != defaults[i] || (!settings[i].empty() && comments.contains(settings[i][0].first)))
            lines.insert(lines.end(), settings[i].begin(), settings[i].end());
    write_file(path, with_comments(lines, comments), durability);
}

}  // namespace wgx
