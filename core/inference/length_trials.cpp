#include "core/inference/length_trials.hpp"

#include <algorithm>

#include "core/base/text.hpp"
#include "core/inference/length_guess.hpp"

namespace wgx {
namespace {

using Sample = Trials::Sample;

/// Launches that differ from the real one, so that only an expression that follows the right names fits them all.
std::vector<Sample> varied_problems(Trials& trials, const Draft& draft, const Configuration& nominal) {
    std::vector<Draft> drafts(2, draft);
    for (Draft& each : drafts) each.range = trials.first_draft().range;
    for (int axis = 0; axis < drafts[1].range.dimensions; ++axis) drafts[1].range.sizes[axis] *= 3 + 2 * axis;
    i64 step = 0;
    for (Draft::Knob& knob : drafts[1].knobs)
        if (const auto number = parse_number<i64>(knob.guess.text); number >= 16)
            knob.guess.text = std::to_string(number.value() + 16 * ++step);
    std::vector<Sample> samples;
    for (const Draft& each : drafts) {
        try {
            if (Sample sample = trials.take_sample(each, nominal, true); sample.screened.finished)
                samples.push_back(std::move(sample));
        } catch (const Error&) {
            break;
        }
    }
    return samples;
}

/// The same problem at other local sizes and parameters, each with whether the kernel is sound there.
std::vector<std::pair<Sample, bool>> varied_configurations(Trials& trials, const Draft& draft,
                                                           const Configuration& nominal) {
    std::vector<Configuration> others;
    const Extent local = nominal.local.value();
    if (trials.uses().sees_groups && !trials.kernel().required_local) {
        const auto scaled = [&](std::array<double, 3> factors) {
            Extent size = local;
            for (int axis = 0; axis < size.dimensions; ++axis)
                size.sizes[axis] = std::max<i64>(1, static_cast<i64>(static_cast<double>(local[axis]) * factors[axis]));
            return Configuration{size, nominal.parameters};
        };
        others = {scaled({0.25, 0.25, 0.5}), scaled({2, 0.5, 1})};
    }
    for (const auto& [name, values] : trials.given().parameters)
        for (const i64 value : {values.front(), values.back()})
            if (value != nominal.parameters.at(name)) others.emplace_back(nominal).parameters[name] = value;
    std::vector<std::pair<Sample, bool>> samples;
    for (const Configuration& other : others) {
        try {
            const bool is_sound =
                !trials.rate(draft, other).has_faults && !(trials.uses().written_for && other.local != nominal.local);
            samples.emplace_back(trials.take_sample(draft, other, true), is_sound);
        } catch (const Error&) {
            continue;
        }
    }
    return samples;
}

}  // namespace

std::map<std::string, Guess> find_lengths(Trials& trials, const Draft& draft, const Configuration& nominal) {
    if (trials.open_buffers().empty()) return {};
    const Sample real = trials.take_sample(draft, nominal, true);
    const std::vector<Sample> problems = varied_problems(trials, draft, nominal);
    const auto configurations = varied_configurations(trials, draft, nominal);
    const LengthContext context{trials.names(nominal), draft.fixes_groups(), trials.has_integer_indices()};
    std::map<std::string, Guess> lengths;
    for (const Argument* const buffer : trials.open_buffers()) {
        const auto needs = [&](const Sample& sample) {
            return LengthSample{sample.names, ceil_div(trials.reach_of(buffer, sample), buffer->layout.size)};
        };
        std::vector<LengthSample> samples{needs(real)};
        for (const auto& [sample, is_sound] : configurations)
            if (is_sound || (buffer->kind == ArgumentKind::local && !trials.uses().written_for))
                samples.push_back(needs(sample));
        const std::size_t essential = samples.size();
        for (const Sample& sample : problems) samples.push_back(needs(sample));
        lengths[buffer->name] = guess_length(*buffer, trials.use_of(buffer), samples, essential, context);
    }
    return lengths;
}

}  // namespace wgx
