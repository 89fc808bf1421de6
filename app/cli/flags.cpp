#include "app/cli/flags.hpp"

#include <filesystem>

#include <CLI/CLI.hpp>

#include "app/cli/manual.hpp"
#include "core/base/text.hpp"

namespace wgx {
namespace {

template <class T>
CLI::Option* add_flag_with(CLI::App& command, const char* name, T& target, const char* shape, const char* help) {
    return command.add_option(name, target, help)->option_text(shape)->allow_extra_args(false);
}

void add_via_flag(CLI::App& command, Options& options) {
    add_flag_with(command, "--via", options.via, "LAUNCHER",
                  "Use another machine's devices, through such as 'ssh HOST'");
}

void add_capture_flags(CLI::App& command, CaptureOptions& capture) {
    add_flag_with(command, "--out", capture.folder, "DIR", "Where to save KERNEL.wgx.toml and its data")->required();
    add_flag_with(command, "--kernel", capture.kernels, "NAME", "Save only these (default: all)")->delimiter(',');
    add_flag_with(command, "--launch", capture.launch, "N", "Save each kernel's Nth launch (default: 1)")
        ->check(CLI::PositiveNumber);
    add_flag_with(command, "--max-mib", capture.most_mebibytes, "N", "The cap on the data saved (default: 4096)")
        ->check(CLI::NonNegativeNumber);
    command.add_option("PROGRAM", capture.command, "After --: the program and its arguments")->required();
}

void add_experiment_flags(CLI::App& command, Options& options) {
    ExperimentFlags& flags = options.flags;
    add_flag_with(command, "--device", options.devices, "INDEX|TEXT",
                  "From 'wgx devices'; repeat to sweep several (default: the first GPU)");
    add_via_flag(command, options);
    add_flag_with(command, "--kernel", flags.kernels, "NAME", "Repeat to compare (default: all in the file)");
    add_flag_with(command, "--global", flags.global, "SIZE", "The problem size, such as 4096 or 318x319");
    add_flag_with(command, "--local", flags.local, "SIZE,...",
                  "Such as 32x8,16x16,driver (default: a well-chosen set)");
    add_flag_with(command, "--offset", flags.offset, "X,Y,Z", "The global offset")->delimiter(',');
    add_flag_with(command, "--pad", flags.padding, "WHEN", "Round the global size up: auto, always or never");
    add_flag_with(command, "--arg", flags.arguments, "NAME=SPEC",
                  "Such as n=4096, in=random(n) or tile=local(local.size)");
    add_flag_with(command, "-D,--define", flags.defines, "NAME[=TEXT]",
                  "A macro; braces hold an expression: 'TILE={local.x}'");
    add_flag_with(command, "-I,--include", flags.include_folders, "DIR", "Search here for headers");
    add_flag_with(command, "--before", flags.before, "FILE", "Source to put before the kernel's file");
    add_flag_with(command, "--after", flags.after, "FILE", "Source to put after it");
    add_flag_with(command, "--options", flags.options, "TEXT", "Build options, as in --options=-cl-fast-relaxed-math");
    add_flag_with(command, "--param", flags.parameters, "NAME=1,2,4", "A further tunable, for macros and expressions");
    add_flag_with(command, "--where", flags.where, "CONDITION", "Keep only these configurations: 'local.x==local.y'");
    add_flag_with(command, "--seed", flags.seed, "N", "For random data (default: 1)");
}

void add_sweep_flags(CLI::App& command, Options& options) {
    ExperimentFlags& flags = options.flags;
    add_flag_with(command, "--other-global", flags.other_globals, "SIZE|*N|/N",
                  "Sweep this problem size too, to see if the winner holds");
    add_flag_with(command, "--current", flags.current, "SIZE|driver", "What your program uses now, to compare with");
    add_flag_with(command, "--resume", options.resume_path, "REPORT.json", "Keep what this interrupted sweep finished");
    add_flag_with(command, "--reference", flags.reference, "SIZE", "The local size whose output is right");
    add_flag_with(command, "--expect", flags.expected, "BUFFER=SPEC", "The right output, such as out=file(out.npy)");
    add_flag_with(command, "--compare", flags.compare, "BUFFER=HOW", "elements, sum, min, max, sorted or ignore");
    add_flag_with(command, "--tolerance", flags.tolerance, "FRACTION", "For floats (default: 1e-4; 1e-9 for double)");
    add_flag_with(command, "--timeout", flags.timeout_seconds, "SECONDS", "For one launch (default: 10)");
    add_flag_with(command, "--budget", flags.budget_seconds, "SECONDS", "For the whole sweep (default: 120 a kernel)");
    command.add_flag("--thorough", flags.thorough, "Time every size in full, and close results for longer");
    command.add_flag("--cold-cache", flags.cold_cache, "Empty the device's caches before each launch");
    add_flag_with(command, "--save", options.save_path, "FILE", "Save the set-up as a *.wgx.toml experiment");
    command.add_flag("--allow-races", flags.allow_races, "Run sizes in which the analyzer sees a race");
    command.add_flag("--residency", options.measure_residency, "After timing, count the groups really alive at once");
}

void add_architecture_flag(CLI::App& command, Options& options) {
    add_flag_with(command, "--arch", options.architecture, "NAME",
                  "Such as sm_90, gfx1100, xe-hpg or cpu (default: the device's)");
}

void add_occupancy_flags(CLI::App& command, Options& options) {
    OccupancyQuestion& question = options.occupancy;
    add_architecture_flag(command, options);
    add_flag_with(command, "--registers", question.registers, "N",
                  "For each work-item (default: the build's, or unknown)");
    add_flag_with(command, "--local-memory", question.local_memory_bytes, "BYTES",
                  "For each group (default: the kernel's, or 0)");
    add_flag_with(command, "--local-memory-per-item", question.local_bytes_per_item, "BYTES",
                  "More, for each work-item");
    add_flag_with(command, "--units", question.units, "N", "Compute units, to show how the launch fills them");
}

void add_trace_flags(CLI::App& command, Options& options) {
    TraceFocus& focus = options.focus;
    add_architecture_flag(command, options);
    add_flag_with(command, "--groups", options.groups, "all|N,N,...",
                  "The work-groups to trace (default: corners, edges and the middle)");
    command
        .add_option_function<std::string>(
            "--view", [&focus](const std::string& name) { focus.view = parse_enum<TraceFocus::View>(name); },
            "The picture: map, lanes or banks")
        ->option_text("NAME");
    add_flag_with(command, "--buffer", focus.buffer, "NAME", "The buffer in the picture (default: the worst)");
    add_flag_with(command, "--warp", focus.warp, "N", "The warp in the picture; -1 for the whole group");
    add_flag_with(command, "--step", focus.step, "N", "The last operation in the picture, from 0");
    add_flag_with(command, "--row-bytes", focus.row_bytes, "N",
                  "A row of the map; 0 for a cache line, -1 for the matrix's pitch");
    command.add_flag("--four-items", focus.four_items, "Draw only four work-items");
}

/// Offers the formats up to `last`.
void add_export_flags(CLI::App& command, Options& options, ExportFormat last = ExportFormat::svg) {
    constexpr std::array helps{"Write the report; - is standard output",
                               "Write the table",
                               "Write the picture",
                               "Write the picture, as vectors",
                               "Write the results as T4 JSON",
                               "Write C that launches the winner",
                               "The same in C++, with CLHPP",
                               "The same with PyOpenCL"};
    for (std::size_t i = 0; i <= static_cast<std::size_t>(last); ++i) {
        const auto format = static_cast<ExportFormat>(i);
        command
            .add_option_function<std::string>(
                "--" + name_of(format),
                [&options, format](const std::string& path) {
                    // Replacing the file that standard output goes to would lose what it holds.
                    std::error_code absent;
                    options.exports[format] = std::filesystem::equivalent(path, "/dev/stdout", absent) ? "-" : path;
                },
                helps[i])
            ->option_text("FILE");
    }
}

void add_report_flags(CLI::App& command, Options& options) {
    add_flag_with(command, "--baseline", options.baselines, "REPORT.json",
                  "Compare with a saved report, and fail if slower");
    add_flag_with(command, "--margin", options.margin_percent, "PERCENT",
                  "The slowdown to allow, beyond the noise (default: 5)")
        ->check(CLI::NonNegativeNumber);
    add_export_flags(command, options, ExportFormat::host_python);
}

std::vector<CommandHelp> help_of(const CLI::App& app) {
    std::vector<CommandHelp> commands;
    for (const CLI::App* const command : app.get_subcommands({})) {
        CommandHelp& help = commands.emplace_back(CommandHelp{command->get_name(), command->get_description()});
        for (const CLI::Option* const option : command->get_options()) {
            if (option->get_positional()) {
                const std::string operand = option->get_name() + (option->get_expected_max() > 1 ? "..." : "");
                help.operands = option->get_required() ? operand : "[" + operand + "]";
            } else {
                help.flags.push_back({option->get_lnames().at(0), join(option->get_snames(), ""),
                                      option->get_option_text(), option->get_description()});
            }
        }
    }
    return commands;
}

}  // namespace

std::variant<Options, int> parse_options(int argc, const char* const* argv) {
    Options options;
    CLI::App app("Finds the work-group size that an OpenCL kernel should use, and why.", "wgx");
    app.set_version_flag("--version", WGX_VERSION);
    app.require_subcommand(1);

    CLI::App& devices = *app.add_subcommand("devices", "List the OpenCL devices and their limits");
    add_via_flag(devices, options);
    add_export_flags(devices, options, ExportFormat::json);

    CLI::App& capture = *app.add_subcommand("capture", "Run a program, and save its kernels' launches as experiments");
    add_capture_flags(capture, options.capture);
    add_export_flags(capture, options, ExportFormat::json);

    CLI::App& inspect = *app.add_subcommand("inspect", "List a file's kernels and their arguments");
    inspect.add_option("FILE", options.files, "A .cl file or a *.wgx.toml experiment")->required()->expected(1);
    add_experiment_flags(inspect, options);
    add_export_flags(inspect, options, ExportFormat::json);

    CLI::App& sweep = *app.add_subcommand("sweep", "Time and check kernels at many local sizes");
    sweep.add_option("FILE", options.files, ".cl files or *.wgx.toml experiments")->required();
    add_experiment_flags(sweep, options);
    add_sweep_flags(sweep, options);
    add_report_flags(sweep, options);

    CLI::App& trace =
        *app.add_subcommand("trace", "Model a kernel's memory accesses, and look for faults; needs no device");
    trace.add_option("FILE", options.files, "A .cl file or a *.wgx.toml experiment")->required()->expected(1);
    add_experiment_flags(trace, options);
    add_trace_flags(trace, options);
    add_export_flags(trace, options);

    CLI::App& occupancy =
        *app.add_subcommand("occupancy", "Model occupancy and local memory, from figures or for a kernel");
    occupancy.add_option("FILE", options.files, "A kernel or experiment to sweep first, or a saved report")
        ->expected(0, 1);
    add_occupancy_flags(occupancy, options);
    add_experiment_flags(occupancy, options);
    add_sweep_flags(occupancy, options);
    add_export_flags(occupancy, options);

    CLI::App& show = *app.add_subcommand("show", "Print or export a saved report again");
    show.add_option("REPORT", options.files, "A report saved with --json")->required()->expected(1);
    add_report_flags(show, options);

    CLI::App& generate = *app.add_subcommand("generate", "Print the man page, or completions for a shell");
    std::string document;
    generate.add_option("KIND", document, "man, bash, zsh or fish")->required();

    // What follows the two dashes is the captured program's own, word for word.
    const auto* const end = argc > 1 && argv[1] == std::string_view("capture")
                                ? std::find(argv, argv + argc, std::string_view("--"))
                                : argv + argc;
    if (end != argv + argc) options.capture.command.assign(end + 1, argv + argc);
    if (!options.capture.command.empty()) capture.remove_option(capture.get_option("PROGRAM"));
    try {
        app.parse(static_cast<int>(end - argv), argv);
    } catch (const CLI::ParseError& error) {
        if (app.get_subcommands().empty() && error.get_exit_code() != 0) {
            std::cerr << "wgx: give one of the subcommands below\n\n" << app.help();
            return 2;
        }
        return app.exit(error) == 0 ? 0 : 2;
    }
    if (generate.parsed()) {
        std::cout << manual_of(help_of(app), parse_enum<ManualKind>(document));
        return 0;
    }
    options.command = app.get_subcommands().at(0)->get_name();
    return options;
}

}  // namespace wgx
