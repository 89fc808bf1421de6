#pragma once

#include "core/experiment/arguments/spec.hpp"
#include "core/experiment/experiment.hpp"
#include "core/experiment/source/source.hpp"

namespace wgx {

/// One point of a sweep.
struct Configuration {
    /// Nothing for the driver's choice.
    std::optional<Extent> local;
    Parameters parameters;

    auto operator<=>(const Configuration&) const = default;
};

/// "32x8", "driver's choice", or either followed by the parameters, as in "64, WPT=2".
std::string to_string(const Configuration& configuration);

/// An expression needs the local size, in a configuration that leaves it to the driver.
struct NeedsLocalSize : InputError {
    using InputError::InputError;
};

/// An experiment's source and data files, read once and shared by all of its kernels and configurations.
class Materials {
public:
    Materials(const Experiment& experiment, BlobStore& blobs)
        : source(load_source(experiment)), source_id(blobs.add(source.text)), blobs_(blobs) {}

    LoadedData load(const std::string& path, const Layout& layout);

    const Source source;
    const BlobId source_id;

private:
    BlobStore& blobs_;
    std::mutex mutex_;
    std::vector<std::tuple<std::string, Layout, LoadedData>> loaded_;
};

/// Evaluates an experiment's expressions for one kernel in one configuration. Names are worked out on demand,
/// so that they may refer to each other in any order. Holds references to all that it is given.
class Binder {
public:
    Binder(const Experiment& experiment, Materials& materials, const Signature& kernel,
           const Configuration& configuration)
        : experiment_(experiment), materials_(materials), kernel_(kernel), configuration_(configuration) {}

    /// The problem size, unpadded.
    Extent global();
    /// Whether every `where` condition holds.
    bool is_wanted();
    /// The same, except that a condition which cannot be worked out here is taken to hold.
    bool may_be_wanted();
    Program program();
    Number evaluate_here(std::string_view text);
    /// Unpadded.
    Launch launch();
    BoundArgument argument(const Argument& argument);
    /// What the experiment says that a buffer must hold after the launch, if it says.
    std::optional<Contents> expected(const BoundArgument& argument);

private:
    Number value_of(const std::string& name);
    Number size_of_range(const std::string& range, const std::string& part);
    Number scalar_argument(const std::string& name);
    std::string expand_braces(const std::string& text);
    SpecContext context_for(const std::string& name);

    const Experiment& experiment_;
    Materials& materials_;
    const Signature& kernel_;
    const Configuration& configuration_;
    std::optional<Extent> global_;
    std::map<std::string, Number> values_;
    std::vector<std::string> in_progress_;
};

}  // namespace wgx
