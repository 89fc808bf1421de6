#include "core/inference/inference.hpp"

#include <algorithm>
#include <climits>
#include <cmath>

#include "core/base/text.hpp"
#include "core/inference/length_guess.hpp"

namespace wgx {
namespace {

constexpr i64 trial_steps = 3'000'000;
constexpr i64 reach_steps = 60'000'000;
/// Searching stops after this much interpreting, with the best guesses so far.
constexpr i64 search_steps = 150'000'000;
constexpr double perfect = 160;

/// What fills a device without making the user wait.
struct Appetite {
    double steps;
    i64 items;
    i64 bytes;
    /// Half of what is allowed, so that larger groups fit too.
    i64 local_bytes = 24 << 10;
    i64 constant_bytes = 64 << 10;
    /// For a problem size that the user chose.
    i64 most_bytes = i64{4} << 30;
};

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

class Inference {
public:
    Inference(const Experiment& given, Materials& materials, const Signature& kernel, const KernelUses& uses,
              const std::vector<Configuration>& candidates, const std::optional<Device>& device, const Survey& survey)
        : given_(given),
          materials_(materials),
          kernel_(kernel),
          uses_(uses),
          candidates_(candidates),
          appetite_(appetite_of(device)),
          survey_(survey),
          draft_(given, kernel, uses),
          nominal_(candidates.at(0)) {
        for (const Argument& argument : kernel.arguments)
            if ((argument.kind == ArgumentKind::buffer || argument.kind == ArgumentKind::local) &&
                !draft_.is_given(argument.name))
                open_buffers_.push_back(&argument);
    }

    Inferred run() {
        const bool is_spread = uses_.range_steers_loop && draft_.guesses_range() && spread_shared_work();
        best_ = rate(draft_, nominal_);
        const bool guesses = !draft_.guesses().empty();
        for (int round = 0; guesses && round < 2 && best_.score < perfect; ++round) {
            if (!is_spread) search_smaller_range();
            search_sizes();
            search_data();
            search_knobs();
        }
        if (best_.has_faults && draft_.guesses_range()) search_one_group();
        if (best_.error) std::rethrow_exception(best_.error);
        if (draft_.guesses_range() && !is_spread) choose_range();
        if (!open_buffers_.empty()) fit_lengths();
        return {draft_.experiment(), draft_.guesses(), nominal_, best_.is_clean};
    }

private:
    struct Rating {
        double score = -1000;
        bool is_clean = false;
        bool has_faults = true;
        bool is_too_large = false;
        std::exception_ptr error;
    };

    struct Sample {
        Launch launch;
        Screened screened;
        std::map<std::string, i64> names;
    };

    Sample take_sample(const Draft& draft, const Configuration& configuration, bool for_reach) {
        const Experiment experiment = draft.experiment(for_reach);
        auto [launch, screened] = survey_(experiment, configuration, for_reach ? reach_steps : trial_steps);
        spent_ += screened.steps_per_item * screened.groups * (uses_.sees_groups ? launch.local.value().items() : 24) +
                  200'000;
        Sample sample{std::move(launch), std::move(screened)};
        Binder binder(experiment, materials_, kernel_, configuration);
        for (const std::string& name : names()) sample.names[name] = as_integer(binder.evaluate_here(name));
        return sample;
    }

    /// What a length may be written with. The kernel's own names read best, so they go first.
    std::vector<std::string> names() const {
        std::vector<std::string> all;
        for (const ScalarUse& use : uses_.scalars) {
            const Argument& argument = kernel_.arguments.at(use.argument);
            if (argument.is_integer() && use.role >= ScalarRole::stride) all.push_back(argument.name);
        }
        for (const auto& entry : nominal_.parameters) all.push_back(entry.first);
        for (const char* const range : {"global", "local", "groups"}) {
            if (!uses_.sees_groups && range != std::string_view("global")) continue;
            all.push_back(fmt::format("{}.size", range));
            for (int axis = 0; draft_.range.dimensions > 1 && axis < draft_.range.dimensions; ++axis)
                all.push_back(fmt::format("{}.{}", range, axis_names[axis]));
        }
        return all;
    }

    std::size_t place_of(const Argument* argument) const { return argument - kernel_.arguments.data(); }

    i64 reach_of(const Argument* buffer, const Sample& sample) const {
        return sample.screened.reached_bytes.at(place_of(buffer));
    }

    i64 open_bytes(const Sample& sample) const {
        i64 total = 0;
        for (const Argument* const buffer : open_buffers_) total += reach_of(buffer, sample);
        for (const BoundArgument& argument : sample.launch.arguments)
            if (argument.image && !draft_.is_given(argument.name)) total += argument.contents.bytes();
        return total;
    }

    /// The tightest memory limit over what the guessed buffers would need, were they to grow `doublings` times as they
    /// do from `sample` to `grown`.
    double headroom(const Sample& sample, const Sample& grown, double doublings) const {
        const auto projected = [&](i64 now, i64 later) {
            return static_cast<double>(now) * std::pow(std::max(1.0, ratio(later, now)), doublings);
        };
        // A large problem that was asked for needs large buffers. Guessing smaller would leave most work-items idle.
        constexpr double bytes_an_item = 256;
        const double asked_for = given_.global.empty()
                                     ? 0
                                     : std::min(bytes_an_item * static_cast<double>(sample.launch.global.items()),
                                                static_cast<double>(appetite_.most_bytes));
        double room = std::max(static_cast<double>(appetite_.bytes), asked_for) /
                      projected(open_bytes(sample), open_bytes(grown));
        for (const Argument* const buffer : open_buffers_) {
            const double bytes = projected(reach_of(buffer, sample), reach_of(buffer, grown));
            if (buffer->kind == ArgumentKind::local)
                room = std::min(room, static_cast<double>(appetite_.local_bytes) / bytes);
            if (buffer->in_constant_memory)
                room = std::min(room, static_cast<double>(appetite_.constant_bytes) / bytes);
        }
        return room;
    }

    /// A fault in a buffer that the user gave is the user's to hear of, and no guess should hide it.
    bool is_guesses_fault(const Finding& finding) const {
        if (finding.kind == "division-by-zero") return true;
        return is_fault(finding) && !(finding.kind == "out-of-bounds" && draft_.is_given(finding.buffer));
    }

    /// Doing work in every group counts for more than having no fault, or a size of 1 would cure every race.
    Rating rate(const Draft& draft, const Configuration& configuration) {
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
                return (uses_.buffers.at(place_of(buffer)).is_read || buffer->written) && reach_of(buffer, sample) == 0;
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

    bool is_searching() const { return best_.score < perfect && spent_ < search_steps; }

    /// A change must earn its place, since the first guess has the better reason.
    bool adopt_if_better(const Draft& draft, const Configuration& configuration) {
        const Rating rating = rate(draft, configuration);
        if (rating.score <= best_.score + 1) return false;
        best_ = rating;
        draft_ = draft;
        nominal_ = configuration;
        return true;
    }

    void search_sizes() {
        if (!uses_.sees_groups && !best_.error) return;
        for (std::size_t i = 1; i < candidates_.size() && is_searching() && (best_.has_faults || best_.is_too_large);
             ++i)
            adopt_if_better(draft_, candidates_[i]);
    }

    /// This goes before the knobs, as a guard that no longer followed the range would leave most groups idle.
    void search_smaller_range() {
        Draft smaller = draft_;
        const i64 fewest_items = draft_.range.items() / 4;
        while (best_.is_too_large && draft_.guesses_range() && smaller.range.items() > fewest_items &&
               std::ranges::all_of(smaller.range.list(), [](i64 side) { return side % 2 == 0; })) {
            for (int axis = 0; axis < smaller.range.dimensions; ++axis) smaller.range.sizes[axis] /= 2;
            adopt_if_better(smaller, nominal_);
        }
    }

    void search_knobs() {
        for (const std::string& value : draft_.alternatives())
            for (std::size_t i = 0; i < draft_.knobs.size() && is_searching(); ++i) {
                Draft changed = draft_;
                Draft::Knob& knob = changed.knobs[i];
                // A loop that never runs has no faults, and does no work either.
                const bool skips_work =
                    value == "0" && knob.use.role >= ScalarRole::loop_bound && knob.use.role != ScalarRole::guard;
                if (knob.use.role == ScalarRole::value || knob.guess.text == value || skips_work) continue;
                knob.guess = {value, "with it the kernel does the most work without a fault, in trial runs"};
                adopt_if_better(changed, nominal_);
            }
    }

    void search_data() {
        for (const i64 scale : {2, 4, 8}) {
            if (!best_.has_faults || !has_images()) break;
            Draft changed = draft_;
            changed.image_scale = scale;
            adopt_if_better(changed, nominal_);
        }
        for (const i64 limit : {4, 1}) {
            if (!is_searching() || !has_integer_indices()) return;
            Draft changed = draft_;
            changed.small_index_limit = limit;
            changed.index_limit = std::to_string(64 * limit);
            adopt_if_better(changed, nominal_);
        }
    }

    /// The last stage of a reduction is often written for a launch of one group.
    void search_one_group() {
        for (int axis = 0; uses_.sees_groups && axis < draft_.range.dimensions && best_.has_faults; ++axis) {
            Draft changed = draft_;
            changed.one_group_axes |= 1U << axis;
            for (Draft::Knob& knob : changed.knobs)
                if (knob.guess.text.find("global") != std::string::npos && knob.use.role != ScalarRole::guard)
                    knob.guess.text = "1024";
            adopt_if_better(changed, nominal_);
        }
    }

    static Draft doubled(Draft draft) {
        for (int axis = 0; axis < draft.range.dimensions; ++axis) draft.range.sizes[axis] *= 2;
        return draft;
    }

    /// Whether a wider launch takes a good part off each work-item's work, with no more memory and no idle group.
    bool shares_work(const Sample& narrow, const Sample& wide) const {
        constexpr double most_work_left = 0.7;
        constexpr double most_memory_growth = 1.5;
        return ratio(wide.screened.steps_per_item, narrow.screened.steps_per_item) <= most_work_left &&
               ratio(open_bytes(wide), open_bytes(narrow)) <= most_memory_growth &&
               wide.screened.groups_that_write == wide.screened.groups;
    }

    /// Where the work-items share out a fixed amount of work, more of them cost nothing and fill the device.
    /// Returns whether the range grew.
    bool spread_shared_work() {
        try {
            const Sample start = take_sample(draft_, nominal_, false);
            Sample wide = take_sample(doubled(draft_), nominal_, false);
            const i64 growth = wide.launch.global.items() / start.launch.global.items();
            if (growth <= 1 || (start.screened.finished && !shares_work(start, wide))) return false;
            std::vector drafts{draft_};
            for (i64 items = wide.launch.global.items(); items <= appetite_.items; items *= growth)
                drafts.push_back(doubled(drafts.back()));
            // From the widest down, as its trials are the shortest.
            for (wide = take_sample(drafts.back(), nominal_, false); drafts.size() > 1; drafts.pop_back()) {
                Sample narrow = take_sample(drafts[drafts.size() - 2], nominal_, false);
                if (!narrow.screened.finished) return false;
                if (shares_work(narrow, wide)) {
                    draft_ = drafts.back();
                    return true;
                }
                wide = std::move(narrow);
            }
            return false;
        } catch (const Error&) {
            // Rating the draft meets the same error, and reports it if no other guess does better.
            return false;
        }
    }

    /// With data of a fixed length, the problem is as large as that data.
    bool range_follows_data(const Sample& small, const Sample& large) {
        for (std::size_t i = 0; i < kernel_.arguments.size(); ++i) {
            const BoundArgument& argument = small.launch.arguments[i];
            const i64 reached = small.screened.reached_bytes.at(i);
            if (argument.kind != ArgumentKind::buffer || !draft_.is_given(argument.name) ||
                argument.contents.count != large.launch.arguments[i].contents.count ||
                large.screened.reached_bytes.at(i) < reached * 3 / 2 || reached == 0)
                continue;
            const double growth = std::log2(ratio(large.screened.reached_bytes[i], reached));
            const double factor = std::pow(ratio(argument.contents.bytes(), reached), 1 / std::round(growth));
            for (int axis = 0; axis < draft_.range.dimensions; ++axis)
                draft_.range.sizes[axis] =
                    std::max<i64>(1, static_cast<i64>(static_cast<double>(draft_.range[axis]) * factor + 1e-6));
            return true;
        }
        return false;
    }

    /// Two trial sizes show how work and memory grow, and the problem doubles for as long as both stay in bounds.
    void choose_range() {
        const Sample small = take_sample(draft_, nominal_, true);
        const Sample large = take_sample(doubled(draft_), nominal_, true);
        if (range_follows_data(small, large)) return;
        const double items_growth = ratio(large.launch.global.items(), small.launch.global.items());
        const bool adds_idle_groups = large.screened.groups_that_write < large.screened.groups &&
                                      large.screened.reached_bytes == small.screened.reached_bytes;
        if (items_growth <= 1 || adds_idle_groups) return;
        const double steps_growth =
            items_growth * std::max(1.0, ratio(large.screened.steps_per_item, small.screened.steps_per_item));
        auto items = static_cast<double>(small.launch.global.items());
        double steps = items * static_cast<double>(small.screened.steps_per_item);
        const i64 longest_side = has_images() ? 2048 / draft_.image_scale : INT_MAX;
        const Extent start = draft_.range;
        const auto traced_items = static_cast<double>(uses_.sees_groups ? nominal_.local.value().items() : 24);
        for (int doublings = 1; 2 * draft_.range[0] <= longest_side && headroom(small, large, doublings) >= 1;
             ++doublings) {
            items *= items_growth;
            steps *= steps_growth;
            if (items > static_cast<double>(appetite_.items) || steps > appetite_.steps ||
                4 * steps / items * traced_items > reach_steps)
                break;
            draft_ = doubled(draft_);
        }
        // Some kernels are sound only for a small problem, such as one that fits a table of their own.
        if (!best_.has_faults && draft_.range != start && rate(draft_, nominal_).has_faults) draft_.range = start;
    }

    /// Launches that differ from the real one, so that only an expression that follows the right names fits them all.
    std::vector<Sample> varied_problems() {
        std::vector<Draft> drafts(2, draft_);
        for (Draft& draft : drafts) draft.range = Draft(given_, kernel_, uses_).range;
        for (int axis = 0; axis < drafts[1].range.dimensions; ++axis) drafts[1].range.sizes[axis] *= 3 + 2 * axis;
        i64 step = 0;
        for (Draft::Knob& knob : drafts[1].knobs)
            if (const auto number = parse_number<i64>(knob.guess.text); number >= 16)
                knob.guess.text = std::to_string(number.value() + 16 * ++step);
        std::vector<Sample> samples;
        for (const Draft& draft : drafts) {
            try {
                if (Sample sample = take_sample(draft, nominal_, true); sample.screened.finished)
                    samples.push_back(std::move(sample));
            } catch (const Error&) {
                break;
            }
        }
        return samples;
    }

    /// The same problem at other local sizes and parameters, each with whether the kernel is sound there.
    std::vector<std::pair<Sample, bool>> varied_configurations() {
        std::vector<Configuration> others;
        const Extent local = nominal_.local.value();
        if (uses_.sees_groups && !kernel_.required_local) {
            const auto scaled = [&](std::array<double, 3> factors) {
                Extent size = local;
                for (int axis = 0; axis < size.dimensions; ++axis)
                    size.sizes[axis] =
                        std::max<i64>(1, static_cast<i64>(static_cast<double>(local[axis]) * factors[axis]));
                return Configuration{size, nominal_.parameters};
            };
            others = {scaled({0.25, 0.25, 0.5}), scaled({2, 0.5, 1})};
        }
        for (const auto& [name, values] : given_.parameters)
            for (const i64 value : {values.front(), values.back()})
                if (value != nominal_.parameters.at(name)) others.emplace_back(nominal_).parameters[name] = value;
        std::vector<std::pair<Sample, bool>> samples;
        for (const Configuration& other : others) {
            try {
                const bool is_sound =
                    !rate(draft_, other).has_faults && !(uses_.written_for && other.local != nominal_.local);
                samples.emplace_back(take_sample(draft_, other, true), is_sound);
            } catch (const Error&) {
                continue;
            }
        }
        return samples;
    }

    void fit_lengths() {
        const Sample real = take_sample(draft_, nominal_, true);
        const std::vector<Sample> problems = varied_problems();
        const auto configurations = varied_configurations();
        const LengthContext context{names(), draft_.fixes_groups(), has_integer_indices()};
        for (const Argument* const buffer : open_buffers_) {
            const auto needs = [&](const Sample& sample) {
                return LengthSample{sample.names, ceil_div(reach_of(buffer, sample), buffer->layout.size)};
            };
            std::vector<LengthSample> samples{needs(real)};
            for (const auto& [sample, is_sound] : configurations)
                if (is_sound || (buffer->kind == ArgumentKind::local && !uses_.written_for))
                    samples.push_back(needs(sample));
            const std::size_t essential = samples.size();
            for (const Sample& sample : problems) samples.push_back(needs(sample));
            draft_.lengths[buffer->name] =
                guess_length(*buffer, uses_.buffers.at(place_of(buffer)), samples, essential, context);
        }
    }

    bool has_images() const { return std::ranges::count(kernel_.arguments, ArgumentKind::image, &Argument::kind) > 0; }

    bool has_integer_indices() const {
        return std::ranges::any_of(uses_.buffers, [](const BufferUse& each) { return !each.data.empty(); });
    }

    const Experiment& given_;
    Materials& materials_;
    const Signature& kernel_;
    const KernelUses& uses_;
    const std::vector<Configuration>& candidates_;
    Appetite appetite_;
    const Survey& survey_;
    std::vector<const Argument*> open_buffers_;
    Draft draft_;
    Configuration nominal_;
    Rating best_;
    i64 spent_ = 0;
};

}  // namespace

Inferred infer(const Experiment& given, Materials& materials, const Signature& kernel, const KernelUses& uses,
               const std::vector<Configuration>& candidates, const std::optional<Device>& device,
               const Survey& survey) {
    return Inference(given, materials, kernel, uses, candidates, device, survey).run();
}

}  // namespace wgx
