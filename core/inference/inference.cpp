#include "core/inference/inference.hpp"

#include <algorithm>
#include <span>

#include "core/inference/length_trials.hpp"
#include "core/inference/range_choice.hpp"

namespace wgx {
namespace {

/// Searching stops after this much interpreting, with the best guesses so far.
constexpr i64 search_steps = 150'000'000;
constexpr double perfect = 160;

/// Changes a draft for as long as its trials get better. Holds references to both.
class Inference {
public:
    Inference(Trials& trials, const std::vector<Configuration>& candidates)
        : trials_(trials), candidates_(candidates), draft_(trials.first_draft()), nominal_(candidates.at(0)) {}

    Inferred run() {
        const std::optional<Extent> spread = spread_range(trials_, draft_, nominal_);
        if (spread) draft_.range = *spread;
        best_ = trials_.rate(draft_, nominal_);
        const bool guesses = !draft_.guesses().empty();
        for (int round = 0; guesses && round < 2 && best_.score < perfect; ++round) {
            if (!spread) search_smaller_range();
            search_sizes();
            search_data();
            search_knobs();
        }
        if (best_.has_faults && draft_.guesses_range()) search_one_group();
        if (best_.error) std::rethrow_exception(best_.error);
        if (draft_.guesses_range() && !spread)
            draft_.range = choose_range(trials_, draft_, nominal_, !best_.has_faults);
        draft_.lengths = find_lengths(trials_, draft_, nominal_);
        return {draft_.experiment(), draft_.guesses(), nominal_, best_.is_clean};
    }

private:
    bool is_searching() const { return best_.score < perfect && trials_.spent() < search_steps; }

    /// A change must earn its place, since the first guess has the better reason.
    bool adopt_if_better(const Draft& draft, const Configuration& configuration) {
        const Trials::Rating rating = trials_.rate(draft, configuration);
        if (rating.score <= best_.score + 1) return false;
        best_ = rating;
        draft_ = draft;
        nominal_ = configuration;
        return true;
    }

    void search_sizes() {
        if (!trials_.uses().sees_groups && !best_.error) return;
        for (std::size_t i = 1; i < candidates_.size() && is_searching() && (best_.has_faults || best_.is_too_large);
             ++i)
            adopt_if_better(draft_, candidates_[i]);
    }

    /// This goes before the knobs, as a guard that no longer followed the range would leave most groups idle.
    void search_smaller_range() {
        Draft smaller = draft_;
        const i64 fewest_items = draft_.range.items() / 4;
        const auto sides = std::span(smaller.range.sizes).first(smaller.range.dimensions);
        while (best_.is_too_large && draft_.guesses_range() && smaller.range.items() > fewest_items &&
               std::ranges::all_of(sides, [](i64 side) { return side % 2 == 0; })) {
            for (i64& side : sides) side /= 2;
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
            if (!best_.has_faults || !trials_.has_images()) break;
            Draft changed = draft_;
            changed.image_scale = scale;
            adopt_if_better(changed, nominal_);
        }
        for (const i64 limit : {4, 1}) {
            if (!is_searching() || !trials_.has_integer_indices()) return;
            Draft changed = draft_;
            changed.small_index_limit = limit;
            changed.index_limit = std::to_string(64 * limit);
            adopt_if_better(changed, nominal_);
        }
    }

    /// The last stage of a reduction is often written for a launch of one group.
    void search_one_group() {
        for (int axis = 0; trials_.uses().sees_groups && axis < draft_.range.dimensions && best_.has_faults; ++axis) {
            Draft changed = draft_;
            changed.one_group_axes |= 1U << axis;
            for (Draft::Knob& knob : changed.knobs)
                if (knob.guess.text.find("global") != std::string::npos && knob.use.role != ScalarRole::guard)
                    knob.guess.text = "1024";
            adopt_if_better(changed, nominal_);
        }
    }

    Trials& trials_;
    const std::vector<Configuration>& candidates_;
    Draft draft_;
    Configuration nominal_;
    Trials::Rating best_;
};

}  // namespace

Inferred infer(const Experiment& given, Materials& materials, const Signature& kernel, const KernelUses& uses,
               const std::vector<Configuration>& candidates, const std::optional<Device>& device,
               const Survey& survey) {
    Trials trials(given, materials, kernel, uses, device, survey);
    return Inference(trials, candidates).run();
}

}  // namespace wgx
