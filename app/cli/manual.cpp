#include "app/cli/manual.hpp"

#include <map>

#include <fmt/format.h>

#include "core/base/text.hpp"
#include "core/occupancy/architecture.hpp"
#include "core/report/trace_report.hpp"

namespace wgx {
namespace {

/// The values of a flag that takes one of a few, with blanks between.
std::string choices_of(const FlagHelp& flag) {
    std::vector<std::string> designs;
    for (const Architecture& each : architectures()) designs.push_back(each.name);
    const std::map<std::string, std::string> choices{
        {"arch", join(designs, " ")},
        {"device", fmt::to_string(fmt::join(enum_names(DeviceType{}), " "))},
        {"pad", fmt::to_string(fmt::join(enum_names(Padding{}), " "))},
        {"view", fmt::to_string(fmt::join(enum_names(TraceFocus::View{}), " "))}};
    return choices.contains(flag.name) ? choices.at(flag.name) : "";
}

bool takes_path(const FlagHelp& flag) {
    return flag.value == "FILE" || flag.value == "DIR" || flag.value == "REPORT.json";
}

std::string roff_text(const std::string& text) {
    return "\\&" + replace_all(replace_all(text, "-", "\\-"), "'", "\\(aq");
}

std::string man_page(const std::vector<CommandHelp>& commands) {
    std::string page = R"(.TH WGX 1 "" "Work-Group Explorer )" WGX_VERSION R"("
.SH NAME
wgx \- find the work-group size that an OpenCL kernel should use, and why
.SH SYNOPSIS
.B wgx
.IR COMMAND " [" FLAG "...] [" FILE ...]
.SH DESCRIPTION
A FILE is OpenCL C or a *.wgx.toml experiment.
Whatever is not given is guessed from the source, so
.B wgx sweep kernel.cl
is enough to start with.
On a CPU device a kernel is native code with your rights; only
.B sweep
and
.B occupancy
launch one.
.SH COMMANDS
)";
    for (const CommandHelp& command : commands) {
        page += fmt::format(".SS wgx {} {}\n{}.\n", command.name, command.operands, roff_text(command.text));
        for (const FlagHelp& flag : command.flags)
            page += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}.\n",
                                roff_text((flag.letter.empty() ? "" : "-" + flag.letter + ", ") + "--" + flag.name),
                                roff_text(flag.value), roff_text(flag.text));
    }
    return page + R"(.SH EXIT STATUS
0 when done; 1 when nothing usable came of it; 2 for bad usage or input.
.B capture
gives its program's.
.SH SEE ALSO
.BR workgroup\-explorer (1),
and the manual in share/doc/workgroup\-explorer.
)";
}

std::string bash_completions(const std::vector<CommandHelp>& commands) {
    std::vector<std::string> names;
    std::string cases;
    for (const CommandHelp& command : commands) {
        names.push_back(command.name);
        std::vector<std::string> flags;
        for (const FlagHelp& flag : command.flags) {
            flags.push_back("--" + flag.name);
            if (const std::string choices = choices_of(flag); !choices.empty())
                cases += fmt::format("    '{} --{} '*) words='{}' ;;\n", command.name, flag.name, choices);
        }
        cases += fmt::format("    '{} '*' -'*) words='{}' ;;\n", command.name, join(flags, " "));
    }
    return fmt::format(R"(_wgx() {{
    local words=
    case "${{COMP_WORDS[1]}} $3 $2" in
{}    esac
    ((COMP_CWORD > 1)) || words='{} --help --version'
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}}
complete -o default -F _wgx wgx
)",
                       cases, join(names, " "));
}

std::string zsh_completions(const std::vector<CommandHelp>& commands) {
    std::string names;
    std::string cases;
    for (const CommandHelp& command : commands) {
        names += " " + shell_word(command.name + ":" + command.text);
        cases += fmt::format("{}) _arguments '*:file:_files'", command.name);
        for (const FlagHelp& flag : command.flags) {
            const std::string choices = choices_of(flag);
            const std::string values = takes_path(flag) ? "_files" : choices.empty() ? " " : "(" + choices + ")";
            cases += " \\\n    " + shell_word(fmt::format("*--{}[{}]{}", flag.name, flag.text,
                                                          flag.value.empty() ? "" : ":value:" + values));
        }
        cases += " ;;\n";
    }
    return fmt::format(R"(#compdef wgx
local -a subcommands=({})
if ((CURRENT == 2)); then
    _describe command subcommands
    return
fi
shift words
((CURRENT--))
case $words[1] in
{}esac
)",
                       trim(names), cases);
}

std::string fish_completions(const std::vector<CommandHelp>& commands) {
    std::string lines;
    for (const CommandHelp& command : commands) {
        lines += fmt::format("complete -c wgx -f -n __fish_use_subcommand -a {} -d {}\n", command.name,
                             shell_word(command.text));
        for (const FlagHelp& flag : command.flags)
            lines += fmt::format("complete -c wgx -n '__fish_seen_subcommand_from {}' -l {} -d {}{}\n", command.name,
                                 flag.name, shell_word(flag.text),
                                 flag.value.empty() ? ""
                                 : takes_path(flag) ? " -r"
                                                    : " -x -a " + shell_word(choices_of(flag)));
    }
    return lines;
}

}  // namespace

std::string manual_of(const std::vector<CommandHelp>& commands, ManualKind kind) {
    constexpr std::array writers{man_page, bash_completions, zsh_completions, fish_completions};
    return writers.at(static_cast<std::size_t>(kind))(commands);
}

}  // namespace wgx
