#pragma once

#include <functional>

#include "core/protocol/worker_messages.hpp"
#include "core/results/results.hpp"

namespace wgx {

/// A configuration on its way to a result.
struct Trial {
    Result result;
    Launch launch;
    /// The global size before any padding.
    Extent problem;
    KernelLimits limits;
    /// What the analyzer found; and, if it ran, whether its groups ran to their ends.
    std::vector<Finding> screening;
    std::optional<bool> screened_whole;
    /// Runs only so that the others have something to be checked against, and gets no row.
    bool hidden = false;

    /// No rule is broken, and nothing has failed so far.
    bool is_viable() const { return result.status == Status::skipped || result.status <= Status::disputed; }
    std::string label() const { return to_string(result.configuration()); }
    /// The launch with the driver's choice of size written in, if that is known.
    Launch whole_launch() const;
    void fail(Status status, std::string reason);
    /// Makes it `invalid`, since its local size does not divide the problem and `why` rules padding out.
    void refuse_padding(const std::string& why);
};

/// A time worked out from launches of a part of the groups.
struct Prediction {
    double time_ns = 0;
    i64 pilots = 0;
    /// All the groups over those launched.
    double scale = 1;
    /// A checked trial that must compute the same, as it differs only in a local size that the kernel cannot see.
    const Trial* twin = nullptr;
};

/// A trial, and what its one checked launch showed; or, if it is too slow for that, its pilots.
struct CheckedTrial : Trial {
    std::optional<Checked> checked;
    std::optional<Prediction> prediction;
};

/// Runs a request that launches `trial`. If it fails, gives the trial the status and reason, and returns false.
bool attempt_launch(Trial& trial, double timeout_seconds, const std::function<void()>& request);

}  // namespace wgx
