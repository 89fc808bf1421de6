#pragma once

#include "core/experiment/binder.hpp"
#include "core/inference/draft.hpp"
#include "core/protocol/analyzer_messages.hpp"

namespace wgx {

/// Binds an experiment in a configuration, and has the analyzer survey the launch within `steps`. Throws Error.
using Survey = std::function<std::pair<Launch, Screened>(const Experiment&, const Configuration&, i64 steps)>;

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

/// Runs drafts of one kernel in the analyzer, and says how they did. Holds references to all but the device.
class Trials {
public:
    /// The budget of a run that is to show how far the buffers are reached.
    static constexpr i64 reach_steps = 60'000'000;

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

    Trials(const Experiment& given, Materials& materials, const Signature& kernel, const KernelUses& uses,
           const std::optional<Device>& device, const Survey& survey);

    /// Throws Error.
    Sample take_sample(const Draft& draft, const Configuration& configuration, bool for_reach);
    Rating rate(const Draft& draft, const Configuration& configuration);
    /// The steps that have been interpreted so far.
    i64 spent() const { return spent_; }
    /// How many work-items the analyzer runs of a group of this size.
    i64 traced_items(const std::optional<Extent>& local) const {
        return uses_.sees_groups ? local.value().items() : 24;
    }

    /// What a length may be written with.
    std::vector<std::string> names(const Configuration& configuration) const;
    /// The buffers whose lengths are to be guessed.
    const std::vector<const Argument*>& open_buffers() const { return open_buffers_; }
    const BufferUse& use_of(const Argument* buffer) const { return uses_.buffers.at(place_of(buffer)); }
    i64 reach_of(const Argument* buffer, const Sample& sample) const {
        return sample.screened.reached_bytes.at(place_of(buffer));
    }
    i64 open_bytes(const Sample& sample) const;
    /// The tightest memory limit over what the guessed buffers would need, were they to grow `doublings` times as they
    /// do from `sample` to `grown`.
    double headroom(const Sample& sample, const Sample& grown, double doublings) const;

    const Experiment& given() const { return given_; }
    const Signature& kernel() const { return kernel_; }
    const KernelUses& uses() const { return uses_; }
    const Appetite& appetite() const { return appetite_; }
    /// What the kernel's code suggests, before any trial.
    const Draft& first_draft() const { return first_draft_; }
    bool has_images() const { return std::ranges::count(kernel_.arguments, ArgumentKind::image, &Argument::kind) > 0; }
    bool has_integer_indices() const {
        return std::ranges::any_of(uses_.buffers, [](const BufferUse& each) { return !each.data.empty(); });
    }

private:
    std::size_t place_of(const Argument* argument) const { return argument - kernel_.arguments.data(); }
    bool is_guesses_fault(const Finding& finding) const;

    const Experiment& given_;
    Materials& materials_;
    const Signature& kernel_;
    const KernelUses& uses_;
    Appetite appetite_;
    const Survey& survey_;
    Draft first_draft_;
    std::vector<const Argument*> open_buffers_;
    i64 spent_ = 0;
};

}  // namespace wgx
