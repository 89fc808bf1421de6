#include "core/inference/trials.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/text.hpp"

namespace wgx {
namespace {

constexpr i64 trial_steps = 3'000'000;

Appetite appetite_of(const std::optional<Device>& device) {
    if (!device) return {1e8, 1 << 20, 256 << 20};
    const auto units = static_cast<double>(device->compute_units);
    const i64 bytes = std::min(device->max_buffer_bytes, device->global_memory_bytes / 8);
    Appetite appetite =
        device->type == DeviceType::cpu
            ? Appetite{1.5e7 * units, 1 << 20, std::min<i64>(bytes, 64 << 20)}
            : Appetite{5e7 * units, device->compute_units >= 32 ? 1 << 24 : 1 << 22, std::min<i64>(bytes, 256 << 20)};
    appetite.most_bytes = device->global_memory_bytes;
    return appetite;
}

}  // namespace

Trials::Trials(const Experiment& given, Materials& materials, const Signature& kernel, const KernelUses& uses,
               const std::optional<Device>& device, const Survey& survey)
    : given_(given),
      materials_(materials),
      kernel_(kernel),
      uses_(uses),
      appetite_(appetite_of(device)),
      survey_(survey),
      first_draft_(given, kernel, uses) {
    for (const Argument& argument : kernel.arguments)
        if ((argument.kind == ArgumentKind::buffer || argument.kind == ArgumentKind::local) &&
            !first_draft_.is_given(argument.name))
            open_buffers_.push_back(&argument);
}

Trials::Sample Trials::take_sample(const Draft& draft, const Configuration& configuration, bool for_reach) {
    const Experiment experiment = draft.experiment(for_reach);
    auto [launch, screened] = survey_(experiment, configuration, for_reach ? reach_steps : trial_steps);
    spent_ += screened.steps_per_item * screened.groups * traced_items(launch.local) + 200'000;
    Sample sample{std::move(launch), std::move(screened)};
    Binder binder(experiment, materials_, kernel_, configuration);
    for (const std::string& name : names(configuration)) sample.names[name] = as_integer(binder.evaluate_here(name));
    return sample;
}

/// The kernel's own names read best, so they go first.
std::vector<std::string> Trials::names(const Configuration& configuration) const {
    std::vector<std::string> all;
    for (const ScalarUse& use : uses_.scalars) {
        const Argument& argument = kernel_.arguments.at(use.argument);
        if (argument.is_integer() && use.role >= ScalarRole::stride) all.push_back(argument.name);
    }
    for (const auto& entry : configuration.parameters) all.push_back(entry.first);
    for (const char* const range : {"global", "local", "groups"}) {
        if (!uses_.sees_groups && range != std::string_view("global")) continue;
        all.push_back(fmt::format("{}.size", range));
        for (int axis = 0; first_draft_.range.dimensions > 1 && axis < first_draft_.range.dimensions; ++axis)
            all.push_back(fmt::format("{}.{}", range, axis_names[axis]));
    }
    return all;
}

i64 Trials::open_bytes(const Sample& sample) const {
    i64 total = 0;
    for (const Argument* const buffer : open_buffers_) total += reach_of(buffer, sample);
    for (const BoundArgument& argument : sample.launch.arguments)
        if (argument.image && !first_draft_.is_given(argument.name)) total += argument.contents.bytes();
    return total;
}

double Trials::headroom(const Sample& sample, const Sample& grown, double doublings) const {
    const auto projected = [&](i64 now, i64 later) {
        return static_cast<double>(now) * std::pow(std::max(1.0, ratio(later, now)), doublings);
    };
    // A large problem that was asked for needs large buffers. Guessing smaller would leave most work-items idle.
    constexpr double bytes_an_item = 256;
    const double asked_for = given_.global.empty()
                                 ? 0
                                 : std::min(bytes_an_item * static_cast<double>(sample.launch.global.items()),
                                            static_cast<double>(appetite_.most_bytes));
    double room =
        std::max(static_cast<double>(appetite_.bytes), asked_for) / projected(open_bytes(sample), open_bytes(grown));
    for (const Argument* const buffer : open_buffers_) {
        const double bytes = projected(reach_of(buffer, sample), reach_of(buffer, grown));
        if (buffer->kind == ArgumentKind::local)
            room = std::min(room, static_cast<double>(appetite_.local_bytes) / bytes);
        if (buffer->in_constant_memory) room = std::min(room, static_cast<double>(appetite_.constant_bytes) / bytes);
    }
    return room;
}

/// A fault in a buffer that the user gave is the user's to hear of, and no guess should hide it.
bool Trials::is_guesses_fault(const Finding& finding) const {
    if (finding.kind == "division-by-zero") return true;
    return is_fault(finding) && !(finding.kind == "out-of-bounds" && first_draft_.is_given(finding.buffer));
}

/// Doing work in every group counts for more than having no fault, or a size of 1 would cure every race.
Trials::Rating Trials::rate(const Draft& draft, const Configuration& configuration) {
    try {
        const Sample sample = take_sample(draft, configuration, false);
        const Screened& screened = sample.screened;
        const i64 faults =
            std::ranges::count_if(screened.findings, [&](const Finding& each) { return is_guesses_fault(each); });
        double score =
            (screened.groups_that_write > 0 ? 100 : 0) + 60 * ratio(screened.groups_that_write, screened.groups);
        if (faults > 0) score -= 35 + static_cast<double>(std::min<i64>(faults, 8));
        if (!screened.finished) score -= 20;
        const auto is_missed = [&](const Argument* buffer) {
            return (use_of(buffer).is_read || buffer->written) && reach_of(buffer, sample) == 0;
        };
        score -= 20 * ratio(std::ranges::count_if(open_buffers_, is_missed), std::ssize(open_buffers_));
        const bool is_too_large = headroom(sample, sample, 0) < 1;
        if (is_too_large) score -= 70;
        if (std::ranges::count(screened.findings, "same-value-stores", &Finding::kind) > 0) score -= 2;
        return {score, screened.findings.empty(), faults > 0, is_too_large};
    } catch (const Error&) {
        return {.error = std::current_exception()};
    }
}

}  // namespace wgx
