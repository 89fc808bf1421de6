#include "core/experiment/source/source.hpp"

#include <algorithm>
#include <filesystem>

#include "core/base/files.hpp"
#include "core/base/text.hpp"
#include "core/experiment/arguments/blobs.hpp"
#include "core/experiment/source/build_options.hpp"
#include "core/experiment/source/source_lines.hpp"

namespace wgx {
namespace {

namespace fs = std::filesystem;

std::string leading_name(const std::string& text) {
    return {text.begin(), std::ranges::find_if_not(text, is_identifier_character)};
}

/// Knows which guarded headers the compiler is sure to have seen. Pasting those again would make a set of headers that
/// include each other grow exponentially.
class SeenHeaders {
public:
    void add(const std::string& guard) { branches_.back().insert(guard); }

    bool has(const std::string& guard) const {
        return std::ranges::any_of(branches_, [&](const auto& guards) { return guards.contains(guard); });
    }

    void follow(const SourceLine& line) {
        if (line.opens_branch()) branches_.emplace_back();
        if (line.switches_branch()) branches_.back().clear();
        if (line.closes_branch() && branches_.size() > 1) branches_.pop_back();
        if (line.directive == "undef")
            for (auto& guards : branches_) guards.erase(line.operand);
    }

private:
    /// For each conditional branch that is open, the guards that were defined in it.
    std::vector<std::set<std::string>> branches_{1};
};

class Assembler {
public:
    Assembler(Source& source, std::vector<std::string> folders, const std::map<std::string, std::string>& edits)
        : source_(source), folders_(std::move(folders)), edits_(edits) {
        for (const std::string& define : source.defines) definers_[leading_name(define)].insert("");
    }

    void append_file(const std::string& path) {
        const File& file = read(path);
        // If something else may define a guard, it is no longer known what pasting the file brings in.
        const bool is_guarded =
            !file.guard.empty() && definers_[file.guard].size() == definers_[file.guard].count(path);
        if (is_guarded && seen_.has(file.guard)) return;
        // A file may include itself once, with other macros. The compiler sees this line only if it would go on.
        if (std::ranges::count(open_files_, path) == 2) {
            source_.text += "#error a file may include itself only one level deep\n";
            return;
        }
        if (open_files_.size() == max_nesting)
            throw InputError("{} is included deeper than the limit of {} levels", path, max_nesting);
        if (is_guarded) seen_.add(file.guard);
        open_files_.push_back(path);
        if (!file.once.empty()) source_.text += fmt::format("#ifndef {}\n", file.once);
        append_lines(path, file, is_guarded && file.guard != file.once);
        source_.text += file.once.empty() ? "\n" : "\n#endif\n";
        open_files_.pop_back();
        if (std::ssize(source_.text) > max_source_bytes)
            throw InputError("{} and its headers come to more than the limit of {}",
                             open_files_.empty() ? path : open_files_[0], format_bytes(max_source_bytes));
    }

private:
    struct File {
        std::vector<SourceLine> lines;
        /// The macro that stands in for its `#pragma once`, if it has one.
        std::string once;
        /// The macro that is sure to empty it from its first inclusion on, if there is one.
        std::string guard;
    };

    static bool is_pragma_once(const SourceLine& line) { return line.directive == "pragma" && line.operand == "once"; }

    const File& read(const std::string& path) {
        const auto [entry, is_new] = files_.try_emplace(path);
        File& file = entry->second;
        if (!is_new) return file;
        const std::string bytes = edits_.contains(path) ? edits_.at(path) : read_text_file(path, max_source_bytes);
        file.lines = read_lines(source_.files[path] = replace_all(replace_all(bytes, "\r\n", "\n"), "\r", "\n"));
        const auto pragma = std::ranges::find_if(file.lines, is_pragma_once);
        if (pragma != file.lines.end())
            file.once = fmt::format("WGX_ONCE_{}", hash_bytes(fs::weakly_canonical(path).string()));
        const bool is_always_once =
            !file.once.empty() && std::none_of(file.lines.begin(), pragma, std::mem_fn(&SourceLine::opens_branch));
        file.guard = is_always_once ? file.once : include_guard_of(file.lines);
        return file;
    }

    void mark_line(const std::string& path, int line) {
        source_.text +=
            fmt::format("#line {} \"{}\"\n", line,
                        replace_all(replace_all(replace_all(path, "\\", "\\\\"), "\"", "\\\""), "\n", "\\n"));
    }

    /// An include guard is no branch, as its contents are in either way once it has been passed.
    void append_lines(const std::string& path, const File& file, bool has_include_guard) {
        mark_line(path, 1);
        bool lines_added = false;
        bool line_mark_due = false;
        int number = 0;
        int depth = 0;
        for (const SourceLine& line : file.lines) {
            ++number;
            depth -= line.closes_branch() ? 1 : 0;
            if (depth > 0 || !has_include_guard) seen_.follow(line);
            if (line.directive == "define") definers_[leading_name(line.operand)].insert(path);
            depth += line.opens_branch() ? 1 : 0;
            if (replace_directive(path, line, number)) {
                lines_added = true;
                continue;
            }
            source_.text.append(line.text) += '\n';
            // A #line inside a skipped branch is ignored, so each branch's end restates it.
            line_mark_due = line_mark_due || (lines_added && (line.switches_branch() || line.closes_branch()));
            if (line_mark_due && !line.ends_in_comment && !line.is_continued) {
                mark_line(path, number + 1);
                line_mark_due = false;
            }
        }
    }

    /// False if the line is to stay as it is.
    bool replace_directive(const std::string& path, const SourceLine& line, int number) {
        const auto header = line.directive == "include" ? find_header(path, line.operand) : std::nullopt;
        if (header || is_pragma_once(line)) {
            if (line.starts_in_comment) source_.text += "*/\n";
            if (header) append_file(*header);
            if (!header) source_.text += fmt::format("#define {}\n", files_.at(path).once);
            mark_line(path, line.ends_in_comment ? number : number + 1);
            if (line.ends_in_comment) source_.text += "/*\n";
            return true;
        }
        if (line.directive != "include" || !line.operand.ends_with('"') || line.starts_in_comment ||
            line.ends_in_comment)
            return false;
        // The compiler would stop at the first, but goes on past an #error, so all are listed together.
        source_.text += fmt::format("#error the header {} was not found; add its folder with -I\n", line.operand);
        return true;
    }

    /// A header that is not found is no error yet: it may be in a skipped branch, or the compiler's own.
    std::optional<std::string> find_header(const std::string& includer, const std::string& operand) {
        if (operand.size() < 3 || (operand[0] != '"' && operand[0] != '<')) return std::nullopt;
        const std::string name = replace_all(operand.substr(1, operand.find_first_of("\">", 1) - 1), "\\", "/");
        std::vector<std::string> folders = folders_;
        folders.insert(folders.begin(), fs::path(includer).parent_path().string());
        for (const std::string& folder : folders) {
            const fs::path candidate = fs::path(folder) / name;
            std::error_code absent;
            if (!fs::is_regular_file(candidate, absent)) continue;
            source_.header_folders.insert(folder);
            // Past a link to a folder, ".." is not the folder that the link is in.
            const fs::path tidy = candidate.lexically_normal();
            return (fs::equivalent(candidate, tidy, absent) ? tidy : fs::canonical(candidate)).string();
        }
        return std::nullopt;
    }

    Source& source_;
    std::vector<std::string> folders_;
    const std::map<std::string, std::string>& edits_;
    std::map<std::string, File> files_;
    std::vector<std::string> open_files_;
    SeenHeaders seen_;
    /// For each macro, the files so far that may define it.
    std::map<std::string, std::set<std::string>> definers_;
};

}  // namespace

Source load_source(const Experiment& experiment) {
    const BuildOptions options = parse_build_options(experiment.options);
    if (!options.refused.empty())
        blaming("options", "options", [&] {
            throw InputError(
                "{:.100} is not passed on, as it could make a compiler load or write a file; use -cl-*, -D, -I, -W* "
                "and the like",
                options.refused[0]);
        });
    Source source{.defines = experiment.defines, .options = join(options.harmless, " ")};
    source.defines.insert(source.defines.end(), options.defines.begin(), options.defines.end());
    std::vector<std::string> folders = experiment.include_folders;
    folders.insert(folders.end(), options.include_folders.begin(), options.include_folders.end());
    for (std::string& folder : folders) {
        folder = experiment.locate(folder);
        blaming("include", "include folder", [&] {
            if (std::error_code absent; !fs::is_directory(folder, absent))
                throw InputError("there is no folder {}", folder);
        });
    }
    folders.push_back(fs::path(experiment.locate(experiment.source)).parent_path().string());

    Assembler assembler(source, folders, experiment.edits);
    for (const std::string& path : experiment.before) assembler.append_file(experiment.locate(path));
    assembler.append_file(experiment.locate(experiment.source));
    for (const std::string& path : experiment.after) assembler.append_file(experiment.locate(path));
    return source;
}

}  // namespace wgx
