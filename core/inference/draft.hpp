#pragma once

#include "core/experiment/arguments/uses.hpp"
#include "core/experiment/experiment.hpp"

namespace wgx {

/// A guess as an expression or a spec, and why it was made.
struct Guess {
    std::string text;
    std::string reason;
};

/// The key of the guess at the problem size. No argument can have this name, as it is a keyword.
inline constexpr const char* range_key = "global";

/// The guesses for one kernel while they are being tried out.
class Draft {
public:
    /// Starts from what the kernel's code suggests, wherever `given` is silent. Holds references to all three.
    Draft(const Experiment& given, const Signature& kernel, const KernelUses& uses);

    /// An integer whose value is being guessed.
    struct Knob {
        /// Such as "n" or "settings.count".
        std::string name;
        ScalarUse use;
        Guess guess;
    };

    std::vector<Knob> knobs;
    /// Work-items along each axis, or groups along an axis where a group does one task. Unused if the user gave a size.
    Extent range;
    /// A bit for each axis along which the range is a single group.
    unsigned one_group_axes = 0;
    /// What indices in the data stay below.
    std::string index_limit = "global.size";
    i64 small_index_limit = 16;
    /// Pixels for each work-item, along each axis.
    i64 image_scale = 1;
    /// By argument: its length.
    std::map<std::string, Guess> lengths;

    bool guesses_range() const;
    /// Whether the number of groups along some axis stays the same at every local size.
    bool fixes_groups() const { return (uses_->task_axes | one_group_axes) != 0; }
    bool is_given(const std::string& name) const {
        return find_text(given_->arguments, kernel_->name, name) != nullptr;
    }
    /// Values worth trying for a knob, the likeliest first.
    std::vector<std::string> alternatives() const;

    /// The user's experiment with every gap filled. A buffer with no length yet is as good as endless.
    /// With `worst_indices`, every index in the data is the largest, so that a sample shows the furthest reach.
    Experiment experiment(bool worst_indices = false) const;

    /// By argument, member or "global": what was guessed, and why.
    std::map<std::string, Guess> guesses() const;

private:
    std::string side_from(ScalarRole role, int axis) const;
    std::string side_allowed_by(const ScalarUse& limit) const;
    bool is_set_apart_from_range(const ScalarUse& use) const;
    std::string text_of(const Factor& factor) const;
    std::string extent_of(const ScalarUse& use) const;
    Guess first_guess(const ScalarUse& use, const std::string& name, Scalar scalar) const;
    std::string name_of_scalar(const ScalarUse& use) const;
    Guess guess_range() const;
    Guess guess_part(std::size_t argument, const Member& member, i64 component) const;
    Guess guess_member(std::size_t argument, const Member& member) const;
    Guess guess_value(std::size_t argument) const;
    Guess guess_data(const DataUse& use, Scalar scalar, bool worst_indices) const;
    Guess guess_buffer(std::size_t argument, bool worst_indices) const;
    Guess guess_image(std::size_t argument) const;
    Guess guess_argument(std::size_t argument, bool worst_indices) const;

    const Experiment* given_;
    const Signature* kernel_;
    const KernelUses* uses_;
    /// By axis: how far the user's scalars say that the work goes, if they do.
    std::vector<std::string> sides_from_scalars_;
};

/// The dimensions that the experiment's sizes have, or else `otherwise`.
int dimensions_of(const Experiment& experiment, int otherwise);

}  // namespace wgx
