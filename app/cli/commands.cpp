#include "app/cli/commands.hpp"

#include <algorithm>
#include <set>
#include <unistd.h>

#include "app/cli/flags.hpp"
#include "app/cli/report_text.hpp"
#include "app/cli/terminal.hpp"
#include "app/engine/engine.hpp"
#include "core/base/files.hpp"
#include "core/base/text.hpp"
#include "core/experiment/experiment_file.hpp"
#include "core/experiment/source/build_log.hpp"
#include "core/report/contrast.hpp"

namespace wgx {
namespace {

constexpr int done = 0, nothing_usable = 1, bad_input = 2;

void print_error(const std::string& message) {
    fmt::print(stderr, "wgx: {}\n", printable(message));
}

/// Unbuffered, so that a full disk behind a redirection is noticed.
void write_output(const std::string& path, std::string_view bytes) {
    if (path != "-") return write_file(path, bytes);
    if (!write_all(STDOUT_FILENO, bytes)) throw InputError("cannot write to standard output: {}", last_system_error());
}

/// Every file that the command would read.
std::vector<std::string> input_files(const Options& options) {
    std::vector<std::string> paths = options.files;
    if (options.command == "show" || std::ranges::any_of(options.files, is_report_file)) return paths;
    for (const Experiment& experiment : experiments_from(options)) {
        for (const auto& entry : load_source(experiment).files) paths.push_back(entry.first);
        std::ranges::copy(data_files_of(experiment), std::back_inserter(paths));
    }
    return paths;
}

/// Refuses before the work, not after it, what would lose its results or overwrite its input.
void require_good_outputs(const Options& options) {
    namespace fs = std::filesystem;
    const std::vector<std::string> inputs = options.exports.empty() ? options.files : input_files(options);
    std::set<fs::path> taken;
    for (const auto& [format, path] : options.exports) {
        std::error_code absent;
        if (path != "-") require_writable(path);
        if (!taken.insert(fs::absolute(path).lexically_normal()).second)
            throw InputError("two exports go to {}; give each its own name", path == "-" ? "standard output" : path);
        for (const std::string& input : inputs)
            if (fs::equivalent(path, input, absent))
                throw InputError("--{} would overwrite the input {}; give another name", name_of(format), input);
    }
    if (!options.save_path.empty() && (!is_experiment_file(options.save_path) || options.files.size() != 1))
        throw InputError("--save takes one input file, and a name that ends in .wgx.toml");
    if (!options.save_path.empty()) require_writable(options.save_path);
}

/// Prints the report unless an export takes standard output, and writes each export even if another fails.
template <class AnyReport>
int deliver(const AnyReport& report, const Options& options, int status) {
    const auto attempt = [&](const std::string& path, const std::function<std::string()>& make_bytes) {
        try {
            write_output(path, make_bytes());
        } catch (const Error& error) {
            print_error(error.what());
            status = std::max(status, dynamic_cast<const InputError*>(&error) != nullptr ? bad_input : nothing_usable);
        }
    };
    // Files go first, since a reader such as `head` ends the program by closing standard output.
    std::function<std::string()> printed = [&] { return printable(report_text(report)); };
    for (const auto& entry : options.exports) {
        const auto exported = [&] {
            if constexpr (requires { export_bytes(report, ExportFormat{}); }) {
                return export_bytes(report, entry.first);
            } else {
                return to_json_text(report);
            }
        };
        if (entry.second == "-") printed = exported;
        if (entry.second != "-") attempt(entry.second, exported);
    }
    attempt("-", printed);
    return status;
}

int list_devices(const Options& options) {
    const DevicesReport report{.devices = Engine().devices(options.via)};
    if (report.devices.empty()) print_error(no_device_advice);
    return deliver(report, options, report.devices.empty() ? nothing_usable : done);
}

/// Nothing if none is named and there is none.
std::optional<Device> device_of(const Options& options, Engine& engine) {
    const Target target = targets_from(options)[0];
    const std::vector<Device> devices = engine.devices(target.launcher);
    return devices.empty() && options.devices.empty() ? std::nullopt
                                                      : std::optional(choose_device(devices, target.device));
}

/// The listing goes to standard error, and the status is the program's, so that a script sees only the program.
int capture_program(const Options& options) {
    Engine engine;
    const CaptureReport report = capture(options.capture, engine, stop_on_interrupt());
    fmt::print(stderr, "{}", printable(report_text(report)));
    for (const auto& entry : options.exports) write_output(entry.second, to_json_text(report));
    return report.exit_status;
}

int inspect(const Options& options) {
    const Experiment experiment = experiments_from(options).at(0);
    Engine engine;
    // Guesses are sized for the device that a sweep would use, if there is one.
    const Inspection inspection = engine.inspect(experiment, device_of(options, engine));
    if (!inspection.errors.empty()) throw BuildError(inspection.errors);
    if (inspection.problem) print_error(inspection.problem->message);
    return deliver(InspectReport{.kernels = inspection.kernels}, options, inspection.problem ? bad_input : done);
}

Report run_sweep(const Options& options) {
    const std::vector<Experiment> experiments = experiments_from(options);
    const std::stop_token stop = stop_on_interrupt();
    ProgressLine line;
    bool is_saved = options.save_path.empty();
    const SweepListener show = [&](const Report&, const Progress& progress) {
        // Progress means that the set-up was accepted, so a mistyped flag cannot replace a good file.
        if (!std::exchange(is_saved, true)) save_experiment(experiments.at(0), options.save_path);
        line.show(progress);
    };
    Engine engine;
    const std::vector<Target> targets = targets_from(options);
    const std::optional<Report> earlier =
        options.resume_path.empty() ? std::nullopt : std::optional(load_report(options.resume_path));
    Report report = engine.sweep_each(experiments, targets, show, stop, earlier ? &*earlier : nullptr);
    if (earlier && !report.is_resumed)
        print_error(options.resume_path +
                    " is not an unfinished sweep of the same source, set-up and device, so all was swept afresh");
    return options.measure_residency && !report.kernels.empty()
               ? engine.with_residency(std::move(report), targets[0], show, stop)
               : report;
}

bool is_like_for_like(const Contrast& contrast) {
    return contrast.is_same_kernel && contrast.same_problem;
}

/// A kernel that had a winner in the baseline and now has none has got worse too.
bool has_regressed(const Report& report, const std::vector<Report>& baselines, double margin_percent) {
    bool regressed = false;
    for (const KernelResults& kernel : report.kernels) {
        const auto had_winner = [&](const Report& baseline) {
            return std::ranges::any_of(
                baseline.kernels, [&](const KernelResults& each) { return each.name == kernel.name && each.best; });
        };
        if (!kernel.best && !kernel.is_other_global && std::ranges::any_of(baselines, had_winner)) {
            print_error(label_of(report, kernel) + " had a winner in the baseline, and now has none");
            regressed = true;
        }
        for (const Contrast& contrast : kernel.contrasts) {
            if (!is_like_for_like(contrast) || !is_regression(contrast, margin_percent / 100)) continue;
            print_error(fmt::format("{} is slower than {} by more than the noise and {:g}%", label_of(report, kernel),
                                    contrast.baseline, margin_percent));
            regressed = true;
        }
    }
    return regressed;
}

int sweep_or_show(const Options& options) {
    std::vector<Report> baselines;
    for (const std::string& path : options.baselines) baselines.push_back(load_baseline(path));
    const bool shows = options.command == "show";
    Report report = shows ? load_report(options.files.at(0)) : run_sweep(options);
    for (const Finding& error : report.errors) print_error(to_string(error));
    for (KernelResults& kernel : report.kernels)
        if (!baselines.empty()) kernel.contrasts.clear();
    for (std::size_t i = 0; i < baselines.size(); ++i) add_contrasts(report, baselines[i], options.baselines[i]);
    const bool is_cut_off = std::ranges::count(report.errors, "connection", &Finding::kind) > 0;
    if (is_cut_off && !shows)
        print_error("to carry on, give the same command with --resume and the report that --json saved");
    const bool is_usable = shows || (fastest_kernel(report) != nullptr && !is_cut_off &&
                                     std::ranges::count(report.errors, "device", &Finding::kind) == 0);
    const int status = deliver(report, options, is_usable ? done : nothing_usable);
    if (baselines.empty()) return status;
    if (has_regressed(report, baselines, options.margin_percent)) return std::max(status, nothing_usable);
    if (is_usable && std::ranges::none_of(report.kernels, [](const KernelResults& each) {
            return std::ranges::any_of(each.contrasts, is_like_for_like);
        }))
        throw InputError(
            "no baseline has one of these kernels at the same global size and cache mode, so none could be held to it");
    return status;
}

/// The device that the user names; or else, if no architecture is named either, the first GPU if there is one.
std::optional<Device> device_to_model(const Options& options, Engine& engine) {
    if (options.devices.empty() && !options.architecture.empty()) return std::nullopt;
    const std::optional<Device> device = device_of(options, engine);
    return options.devices.empty() && device && device->type == DeviceType::cpu ? std::nullopt : device;
}

Architecture architecture_to_model(const Options& options, const std::optional<Device>& device) {
    if (!options.architecture.empty()) return find_architecture(options.architecture);
    return device ? architecture_of(*device) : find_architecture(default_architecture);
}

int trace(const Options& options) {
    const Experiment experiment = experiments_from(options).at(0);
    Engine engine;
    const std::optional<Device> device = device_to_model(options, engine);
    TraceOptions wanted{
        .architecture = architecture_to_model(options, device),
        .all_groups = options.groups == "all",
        .record = options.exports.contains(ExportFormat::png) || options.exports.contains(ExportFormat::svg)};
    for (const std::string& text : split_list(wanted.all_groups ? "" : options.groups)) {
        const auto group = parse_number<i64>(text);
        if (!group) throw InputError("--groups takes 'all' or numbers such as 0,5,9, and '{}' is neither", text);
        wanted.groups.push_back(*group);
    }
    const TraceReport report{engine.trace(experiment, device, wanted), options.focus};
    const bool usable =
        std::ranges::any_of(report.traces, [](const Trace& each) { return each.complete || !each.sites.empty(); });
    return deliver(report, options, usable ? done : nothing_usable);
}

int occupancy(const Options& options) {
    OccupancyQuestion question = options.occupancy;
    const ExperimentFlags& flags = options.flags;
    if (flags.local.size() == 1 && looks_like_extent(flags.local[0])) question.local = parse_extent(flags.local[0]);
    if (options.files.empty()) {
        if (!question.local) throw InputError("give one local size, as in --local 256, or a file");
        if (flags.global) question.global = parse_extent(*flags.global);
        Engine engine;
        const std::optional<Device> device = device_to_model(options, engine);
        question.architecture = architecture_to_model(options, device);
        return deliver(answer(question, device ? &*device : nullptr), options, done);
    }
    if (!options.architecture.empty()) find_architecture(options.architecture);
    const Report report = is_report_file(options.files[0]) ? load_report(options.files[0]) : run_sweep(options);
    if (report.kernels.empty()) throw Error(report.verdict);
    const auto named = flags.kernels.empty()
                           ? report.kernels.end()
                           : std::ranges::find(report.kernels, flags.kernels[0], &KernelResults::name);
    if (!flags.kernels.empty() && named == report.kernels.end())
        throw InputError("the report has no kernel '{}'", flags.kernels[0]);
    const KernelResults* const kernel = named != report.kernels.end() ? &*named : fastest_kernel(report);
    question.architecture = architecture_to_model(options, report.device);
    return deliver(answer(question, &report.device, kernel != nullptr ? kernel : report.kernels.data()), options, done);
}

int run(const Options& options) {
    require_good_outputs(options);
    if (options.command == "devices") return list_devices(options);
    if (options.command == "capture") return capture_program(options);
    if (options.command == "inspect") return inspect(options);
    if (options.command == "trace") return trace(options);
    if (options.command == "occupancy") return occupancy(options);
    return sweep_or_show(options);
}

}  // namespace

int run_command_line(int argc, const char* const* argv) {
    try {
        const auto parsed = parse_options(argc, argv);
        return std::holds_alternative<int>(parsed) ? std::get<int>(parsed) : run(std::get<Options>(parsed));
    } catch (const InputError& error) {
        print_error(error.what());
        return bad_input;
    } catch (const BuildError& error) {
        for (const Finding& finding : error.findings) print_error(to_string(finding));
    } catch (const std::exception& error) {
        print_error(error.what());
    }
    return nothing_usable;
}

}  // namespace wgx
