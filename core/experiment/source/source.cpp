#include "core/experiment/source/source.hpp"

#include <algorithm>
#include <filesystem>

#include "core/base/files.hpp"
#include "core/base/text.hpp"
#include "core/experiment/arguments/blobs.hpp"

namespace wgx {
namespace {
namespace fs = std::filesystem;

/// `line` without its comments. `in_comment` carries a block comment from one line to the next.
std::string code_of(std::string_view line, bool& in_comment) {
    std::string code;
    char quote = 0;
    for (std::size_t i = 0; i < line.size(); ++i) {
        const std::string_view pair = line.substr(i, 2);
        if (quote == 0 && pair == (in_comment ? "*/" : "/*")) {
            in_comment = !in_comment;
            ++i;
        } else if (!in_comment) {
            if (quote == 0 && pair == "//") break;
            if (quote == 0 && (line[i] == '"' || line[i] == '\'')) {
                quote = line[i];
            } else if (line[i] == quote && line[i - 1] != '\\') {
                quote = 0;
            }
            code += line[i];
        }
    }
    return trim(code);
}

class Assembler {
public:
    Assembler(Source& source, std::vector<std::string> folders, const std::map<std::string, std::string>& edits)
        : source_(source), folders_(std::move(folders)), edits_(edits) {}

    void append_file(const std::string& path) {
        // A header that includes itself, however indirectly, is emptied by its guard the second time.
        if (std::ranges::find(open_files_, path) != open_files_.end()) return;
        if (!source_.files.contains(path))
            source_.files[path] = replace_all(
                replace_all(edits_.contains(path) ? edits_.at(path) : read_text_file(path, max_source_bytes), "\r\n",
                            "\n"),
                "\r", "\n");
        open_files_.push_back(path);
        append_lines(path, source_.files[path]);
        open_files_.pop_back();
        if (std::ssize(source_.text) > max_source_bytes)
            throw InputError("{} and its headers come to more than the limit of {}", path,
                             format_bytes(max_source_bytes));
    }

private:
    void mark_line(const std::string& path, int line) {
        source_.text +=
            fmt::format("#line {} \"{}\"\n", line, replace_all(replace_all(path, "\\", "\\\\"), "\"", "\\\""));
    }

    void append_lines(const std::string& path, std::string_view text) {
        mark_line(path, 1);
        bool in_comment = false;
        bool lines_added = false;
        bool line_mark_due = false;
        bool once = false;
        for (int number = 1; !text.empty(); ++number) {
            const std::string_view line = text.substr(0, text.find('\n'));
            text.remove_prefix(std::min(text.size(), line.size() + 1));
            const bool was_in_comment = in_comment;
            const std::string code = code_of(line, in_comment);
            const std::string directive = code.starts_with('#') ? trim(code.substr(1)) : "";
            const auto header =
                directive.starts_with("include") ? find_header(path, trim(directive.substr(7))) : std::nullopt;
            const bool says_once = !once && split_words(directive) == std::vector<std::string>{"pragma", "once"};
            if (header || says_once) {
                if (was_in_comment) source_.text += "*/\n";
                if (header) append_file(*header);
                if (says_once)
                    source_.text += fmt::format("#ifndef WGX_ONCE_{0}\n#define WGX_ONCE_{0}\n",
                                                hash_bytes(fs::canonical(path).string()));
                once = once || says_once;
                lines_added = true;
                mark_line(path, in_comment ? number : number + 1);
                if (in_comment) source_.text += "/*\n";
                continue;
            }
            if (directive.starts_with("include") && directive.ends_with('"') && !was_in_comment && !in_comment) {
                // The compiler would stop at the first, but goes on past an #error, so all are listed together.
                source_.text += fmt::format("#error the header {} was not found; add its folder with -I\n",
                                            trim(directive.substr(7)));
                continue;
            }
            source_.text.append(line) += '\n';
            // A #line inside a skipped branch is ignored, so each branch's end restates it.
            line_mark_due =
                line_mark_due || (lines_added && (directive.starts_with("el") || directive.starts_with("endif")));
            if (line_mark_due && !in_comment && !code.ends_with('\\')) {
                mark_line(path, number + 1);
                line_mark_due = false;
            }
        }
        source_.text += once ? "\n#endif\n" : "\n";
    }

    /// A header that is not found is no error yet: it may be in a skipped branch, or the compiler's own.
    std::optional<std::string> find_header(const std::string& includer, const std::string& operand) {
        if (operand.size() < 3 || (operand[0] != '"' && operand[0] != '<')) return std::nullopt;
        const std::string name = replace_all(operand.substr(1, operand.find_first_of("\">", 1) - 1), "\\", "/");
        std::vector<std::string> folders = folders_;
        folders.insert(folders.begin(), fs::path(includer).parent_path().string());
        for (const std::string& folder : folders) {
            const fs::path candidate = (fs::path(folder) / name).lexically_normal();
            if (std::error_code absent; !fs::is_regular_file(candidate, absent)) continue;
            source_.header_folders.insert(folder);
            return candidate.string();
        }
        return std::nullopt;
    }

    Source& source_;
    std::vector<std::string> folders_;
    const std::map<std::string, std::string>& edits_;
    std::vector<std::string> open_files_;
};

}  // namespace

Source load_source(const Experiment& experiment) {
    Source source{.defines = experiment.defines};
    std::vector<std::string> folders = experiment.include_folders;
    std::vector<std::string> options;
    const std::vector<std::string> words = split_words(experiment.options);
    for (std::size_t i = 0; i < words.size(); ++i) {
        const std::string& word = words[i];
        if (!word.starts_with("-D") && !word.starts_with("-I")) {
            options.push_back(word);
        } else if (word.size() > 2 || i + 1 < words.size()) {
            (word[1] == 'D' ? source.defines : folders).push_back(word.size() > 2 ? word.substr(2) : words[++i]);
        }
    }
    source.options = join(options, " ");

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
