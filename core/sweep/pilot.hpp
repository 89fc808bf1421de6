#pragma once

#include "core/sweep/verifier.hpp"

namespace wgx {

/// Launches a small part of a size's groups first, so that a hopeless size neither wastes seconds nor holds a GPU
/// long enough to trip a display's watchdog.
class Pilot {
public:
    Pilot(const KernelSetup& setup, Bench& bench) : setup_(setup), bench_(bench) {}

    /// Takes a checked trial as the one to beat, if it is right, may win and is the fastest so far.
    void note(const CheckedTrial& trial);

    /// Whether the trial is not to be launched in full. It then has a prediction, or else its pilot has failed.
    bool rules_out(CheckedTrial& trial);

private:
    /// A launch of the first groups along one axis.
    struct Part {
        Launch launch;
        int axis = 0;
        /// The whole launch's work-items over this one's.
        double scale = 1;
    };

    KernelUses uses_of(const Trial& trial) const;
    std::optional<Part> part_of(const Trial& trial, std::optional<int> only_axis = {}) const;
    double time_of(const Part& part);
    std::optional<double> bias_along(int axis);
    std::optional<Prediction> predict(const Part& part, double hopeless_ns);

    const KernelSetup& setup_;
    Bench& bench_;
    const CheckedTrial* leader_ = nullptr;
    std::map<int, std::optional<double>> biases_;
};

}  // namespace wgx
