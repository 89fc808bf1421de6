#include "core/sweep/residency.hpp"

#include <algorithm>
#include <cstring>

#include "core/base/text.hpp"
#include "core/experiment/source/build_log.hpp"

namespace wgx {
namespace {

constexpr const char* wrapper_name = "wgx_residency";
constexpr const char* counters_name = "wgx_counters";

// The counters are: alive now, most alive, started, and whether any group has been let go.
// A short kernel's first groups end before the last have started, so each is held until no more arrive.
// That wait is bounded, as the count of started groups cannot rise for ever.
constexpr const char* wrapper_form = R"(
#line 1 "residency wrapper"
__kernel {attribute} void {wrapper}({parameters}volatile __global unsigned* wgx_counters, unsigned wgx_patience) {{
    if ((get_local_id(0) | get_local_id(1) | get_local_id(2)) == 0) {{
        atomic_max(wgx_counters + 1, atomic_inc(wgx_counters) + 1);
        unsigned wgx_started = atomic_inc(wgx_counters + 2);
        for (unsigned wgx_quiet = 0; wgx_quiet < wgx_patience && wgx_counters[3] == 0; ++wgx_quiet)
            if (wgx_counters[2] != wgx_started) {{
                wgx_started = wgx_counters[2];
                wgx_quiet = 0;
            }}
        wgx_counters[3] = 1;
    }}
    barrier(CLK_GLOBAL_MEM_FENCE);
    {kernel}({arguments});
    barrier(CLK_GLOBAL_MEM_FENCE);
    if ((get_local_id(0) | get_local_id(1) | get_local_id(2)) == 0) atomic_dec(wgx_counters);
}}
)";

std::string qualifier_of(const Argument& argument) {
    if (argument.kind == ArgumentKind::image) return argument.written ? "__write_only" : "__read_only";
    if (argument.kind == ArgumentKind::buffer) return argument.in_constant_memory ? "__constant" : "__global";
    return argument.kind == ArgumentKind::local ? "__local" : "";
}

std::string wrapper_source(const Signature& kernel) {
    std::string parameters;
    std::vector<std::string> arguments;
    for (const Argument& argument : kernel.arguments) {
        arguments.push_back(fmt::format("wgx_argument{}", arguments.size()));
        parameters += fmt::format("{} {} {}, ", qualifier_of(argument), argument.type, arguments.back());
    }
    const std::string attribute = kernel.required_local
                                      ? fmt::format("__attribute__((reqd_work_group_size({})))",
                                                    replace_all(to_string(*kernel.required_local), "x", ", "))
                                      : "";
    return fmt::format(fmt::runtime(wrapper_form), fmt::arg("attribute", attribute), fmt::arg("wrapper", wrapper_name),
                       fmt::arg("parameters", parameters), fmt::arg("kernel", kernel.name),
                       fmt::arg("arguments", join(arguments, ", ")));
}

Residency count_live_groups(const KernelSetup& setup, const Result& result, Bench& bench) {
    const Device& device = bench.device.value();
    Launch launch = setup.launch(result.configuration(), bench);
    launch.global = result.global;
    launch.program.appendix = wrapper_source(setup.signature_in(launch.program, bench));
    launch.kernel = wrapper_name;
    const Built& built = bench.build(launch.program);
    if (!built.succeeded)
        throw Error("the counting wrapper does not build: " + to_string(build_errors(built.log).at(0)));

    launch.arguments.push_back({.name = counters_name,
                                .kind = ArgumentKind::buffer,
                                .contents = {Layout::of(Scalar::uint32), 4},
                                .written = true});
    launch.arguments.push_back({.name = "wgx_patience", .value = Bytes(sizeof(std::uint32_t))});
    const auto peak_per_unit = [&](std::uint32_t patience) {
        std::memcpy(launch.arguments.back().value.data(), &patience, sizeof patience);
        const std::string counters =
            bench.worker.ask(ReadBack{launch, counters_name}, 2 * setup.experiment.timeout_seconds).bytes;
        std::array<std::uint32_t, 4> values{};
        std::memcpy(values.data(), counters.data(), std::min(counters.size(), sizeof values));
        return ratio(values[1], units_of(device));
    };
    // A CPU polls far faster, and has to wait for its other threads to wake.
    const std::uint32_t patience = device.type == DeviceType::cpu ? 20'000'000 : 2000;
    return {peak_per_unit(patience), peak_per_unit(0), built.limits.at(wrapper_name).registers};
}

}  // namespace

void measure_residency(const KernelSetup& setup, Bench& bench, KernelResults& results,
                       const ProgressListener& listener) {
    const std::string failure_kind = "residency-unknown";
    std::erase_if(results.findings, [&](const Finding& finding) { return finding.kind == failure_kind; });
    i64 done = 0;
    for (Result& result : results.results) {
        ++done;
        if (result.status != Status::ok || result.predicted) continue;
        listener({"Counting groups at " + to_string(result.configuration()), ratio(done, std::ssize(results.results))});
        try {
            result.residency = count_live_groups(setup, result, bench);
            if (results.is_best(result)) results.best = result;
        } catch (const Error& error) {
            if (std::ranges::count(results.findings, failure_kind, &Finding::kind) == 0)
                results.findings.push_back(
                    {failure_kind, fmt::format("Residency could not be measured at {}: {}.",
                                               to_string(result.configuration()), error.what())});
        }
    }
}

}  // namespace wgx
