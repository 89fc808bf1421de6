#include "app/cli/report_text.hpp"

#include <algorithm>

#include "core/base/text.hpp"
#include "core/experiment/source/build_log.hpp"
#include "core/report/contrast.hpp"
#include "core/report/occupancy_text.hpp"
#include "core/report/results_table.hpp"

namespace wgx {
namespace {

std::string findings_text(const std::vector<Finding>& findings) {
    std::string text;
    bool has_heading = false;
    for (const Finding& finding : findings) {
        if (!finding.modelled_for.empty() && !std::exchange(has_heading, true))
            text += "  " + model_heading(finding) + "\n";
        text += fmt::format("  [{}] {}\n", finding.kind, to_string(finding));
        if (!finding.remedy.empty())
            text += fmt::format("      {}{}\n", finding.remedy, finding.gain ? " (" + gain_text(finding) + ")" : "");
    }
    return text;
}

Table arguments_table(const std::vector<ArgumentSetup>& arguments) {
    Table table{{{"", "Argument"}, {"", "Type"}, {"", "Bytes"}, {"", "Spec"}, {"", "Guessed, because"}}, {}};
    for (const ArgumentSetup& argument : arguments) {
        std::vector<ArgumentSetup> rows = argument.members;
        rows.insert(rows.begin(), argument);
        for (const ArgumentSetup& row : rows)
            table.rows.push_back({text_cell(row.name), text_cell(row.type),
                                  row.size > 0 ? count_cell(row.size) : Cell{}, text_cell(row.spec),
                                  text_cell(row.guess)});
    }
    return table;
}

std::string guesses_text(const KernelResults& kernel) {
    std::string text =
        kernel.global_guess.empty()
            ? ""
            : fmt::format("  The problem size is a guess: {}. Set it with --global.\n", kernel.global_guess);
    if (std::ranges::any_of(kernel.arguments, [](const ArgumentSetup& each) { return !each.guess.empty(); }))
        text += to_text(arguments_table(kernel.arguments)) + "  Set any of these with --arg NAME=SPEC.\n\n";
    return text;
}

std::string kernel_text(const KernelResults& kernel, const Report& report) {
    Table table = results_table({&kernel, 1});
    table.columns[0].title.clear();
    // The exports keep them all.
    if (constexpr i64 most_unreached_shown = 20; kernel.unreached > most_unreached_shown) {
        const auto rows = std::exchange(table.rows, {});
        for (std::size_t i = 0; i < rows.size(); ++i)
            if (kernel.results[i].status != Status::skipped || kernel.results[i].predicted)
                table.rows.push_back(rows[i]);
    }
    std::string previous;
    for (auto& row : table.rows) {
        std::string& note = row.back().shown;
        if (std::exchange(previous, note) == note && note.size() > 40) note = "as above";
    }
    std::string text = fmt::format("{} on {}, problem size {}\n{}{}", label_of(report, kernel, false),
                                   report.device.name, to_string(kernel.global), guesses_text(kernel), to_text(table));
    if (const std::string method = method_of(kernel); !method.empty()) text += "  " + method + "\n";
    text += findings_text(kernel.findings);
    if (!kernel.printed.empty())
        text += "  One launch printed:\n  | " + replace_all(trim(kernel.printed), "\n", "\n  | ") + "\n";
    return text;
}

}  // namespace

std::string report_text(const Report& report) {
    std::string text;
    for (const KernelResults& kernel : report.kernels) text += kernel_text(kernel, report) + "\n";
    for (const Report& other : report.other_devices)
        for (const KernelResults& kernel : other.kernels) text += kernel_text(kernel, other) + "\n";
    for (const KernelResults& kernel : report.kernels)
        for (const Contrast& contrast : kernel.contrasts)
            text += fmt::format("{} is {}.\n", label_of(report, kernel), to_string(contrast));
    return text + report.verdict + "\n";
}

std::string report_text(const OccupancyReport& report) {
    std::string text = report.kernel.empty() ? "" : to_text(occupancy_table(report)) + "\n";
    text += headline_of(report) + "\n";
    for (const auto& lines : {details_of(report), local_memory_advice(report)})
        for (const std::string& line : lines) text += "  " + line + "\n";
    return text;
}

std::string report_text(const TraceReport& report) {
    std::vector<std::string> texts;
    for (const Trace& trace : report.traces) {
        const std::string accesses =
            trace.sites.empty() ? "  No access to global or local memory was reached.\n"
                                : to_text(sites_table({&trace})) + "  " + explain(trace, trace.sites[0]) + "\n";
        texts.push_back(fmt::format("{}, global size {}\n  {}\n{}{}", title_of(trace), to_string(trace.global),
                                    method_of(trace), accesses, findings_text(trace.findings)));
    }
    return join(texts, "\n");
}

std::string report_text(const DevicesReport& report) {
    std::string text;
    for (const Device& device : report.devices) {
        const bool is_default = &device == &choose_device(report.devices, "");
        text += fmt::format("{}  {} ({}{})\n", device.index, device.name, name_of(device.type),
                            is_default ? ", the default" : "");
        for (const DeviceFact& fact : describe(device)) text += fmt::format("   {:<20}{}\n", fact.label, fact.value);
    }
    return text;
}

std::string report_text(const CaptureReport& report) {
    std::string text = report.problem.empty() ? "" : report.problem + "\n";
    if (report.kernels.empty() && report.problem.empty()) return "The program launched no kernel.\n";
    for (const CapturedKernel& kernel : report.kernels) {
        text += fmt::format("{}\n  {}\n", kernel.name, use_of(kernel));
        if (!kernel.experiment.empty()) text += fmt::format("  wgx sweep {}\n", shell_word(kernel.experiment));
        if (!kernel.problem.empty()) text += fmt::format("  Not saved: {}.\n", kernel.problem);
    }
    return text;
}

std::string report_text(const InspectReport& report) {
    std::string text;
    for (const InspectedKernel& kernel : report.kernels) {
        text += fmt::format("{} (line {}){}\n", kernel.name, kernel.line,
                            kernel.required_local ? ", requires local size " + to_string(*kernel.required_local) : "");
        if (!kernel.global_guess.empty())
            text += fmt::format("  Problem size {}, guessed: {}.\n", kernel.global, kernel.global_guess);
        text += to_text(arguments_table(kernel.arguments)) + "\n";
    }
    return text;
}

}  // namespace wgx
