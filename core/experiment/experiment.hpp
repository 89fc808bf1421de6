#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/base/checked.hpp"
#include "core/base/fields.hpp"

namespace wgx {

/// Keyed by an argument's name, or by "KERNEL.NAME" for one kernel alone.
using ArgumentTexts = std::map<std::string, std::string>;

/// One value for each tunable parameter.
using Parameters = std::map<std::string, i64>;

/// Whether the global size may be rounded up to a multiple of the local size.
enum class Padding : std::uint8_t { automatic, always, never };

constexpr auto enum_names(Padding /*tag*/) {
    return std::array{"auto", "always", "never"};
}

/// What an experiment's file holds besides its settings, by key, such as "arguments.n".
struct FileNotes {
    struct Comments {
        /// Whole lines.
        std::string above;
        std::string beside;
        std::string below;
    };

    /// Such as "saxpy.wgx.toml:7: ", for a mistake that shows only once the kernel is read.
    std::map<std::string, std::string> places;
    /// Those after the last key are under the empty one.
    std::map<std::string, Comments> comments;

    std::string place_of(const std::string& key) const { return places.contains(key) ? places.at(key) : ""; }
    /// They are no part of what an experiment means.
    bool operator==(const FileNotes& /*other*/) const { return true; }
};

/// What to run, as the user wrote it. Nothing here has been checked against a kernel yet.
struct Experiment {
    /// Where relative paths start, and the current folder if empty.
    std::string folder;
    std::string source;
    /// Further source files, joined on before and after `source`.
    std::vector<std::string> before;
    std::vector<std::string> after;
    /// Empty for all of the file's kernels.
    std::vector<std::string> kernels;
    std::string title;
    std::string description;
    /// Text that stands in for a file's own, by its path. It is never saved.
    std::map<std::string, std::string> edits;

    /// "318x319", or an expression an axis with commas between.
    std::string global;
    /// Takes its place on a device that is not a CPU.
    std::string gpu_global;
    /// Further problem sizes, to see whether the winner holds. "*4" and "/4" scale each axis.
    std::vector<std::string> other_globals;
    /// The global offset, an axis at a time. Empty for none.
    std::vector<i64> offset;
    /// The size that the user's program uses now, or "driver". The verdict compares with it.
    std::string current;
    /// Sizes, and "driver" for the driver's own choice. Empty for the default set.
    std::vector<std::string> local;
    Padding padding = Padding::automatic;
    std::map<std::string, std::vector<i64>> parameters;
    std::vector<std::string> where;

    ArgumentTexts arguments;
    i64 seed = 1;

    /// "NAME" or "NAME=TEXT", where braces hold expressions.
    std::vector<std::string> defines;
    std::vector<std::string> include_folders;
    std::string options;

    std::string reference;
    ArgumentTexts compare;
    ArgumentTexts expected;
    /// Relative, for floating-point outputs. Each type has its own default.
    std::optional<double> tolerance;
    double timeout_seconds = 10;
    /// Lets a size run, and win, although the analyzer sees a race in it.
    bool allow_races = false;

    /// For the whole sweep. Without it, each kernel has a generous one.
    std::optional<double> budget_seconds;
    /// Launches every size in full and often enough for an interval, and spends far longer on a close result.
    bool thorough = false;
    /// Empties the device's caches before each launch.
    bool cold_cache = false;

    FileNotes notes;

    WGX_FIELDS(folder, source, before, after, kernels, title, description, global, gpu_global, other_globals, offset,
               current, local, padding, parameters, where, arguments, seed, defines, include_folders, options,
               reference, compare, expected, tolerance, timeout_seconds, allow_races, budget_seconds, thorough,
               cold_cache)
    bool operator==(const Experiment&) const = default;

    /// `path` as seen from the current folder.
    std::string locate(const std::string& path) const;
};

/// With `gpu_global` put in place or dropped.
Experiment suited_to(Experiment experiment, bool is_gpu);

/// The files that its specs name.
std::vector<std::string> data_files_of(const Experiment& experiment);

/// The kernel's own entry for `name`, or else the shared one.
const std::string* find_text(const ArgumentTexts& texts, const std::string& kernel, const std::string& name);

/// Sets `key`, and drops the single-kernel entries that would hide it.
void override_text(ArgumentTexts& texts, const std::string& key, const std::string& text);

/// Splits "NAME=TEXT" at its first equals sign. `shape` shows the form in the error.
std::pair<std::string, std::string> split_assignment(std::string_view text, std::string_view shape);

/// Adds a parameter written as "NAME=1,2,4".
void add_parameter(Experiment& experiment, std::string_view text);

/// Throws InputError for a setting that is wrong whatever the kernel.
void validate(const Experiment& experiment);

}  // namespace wgx
