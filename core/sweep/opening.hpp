#pragma once

#include "core/experiment/binder.hpp"
#include "core/sweep/bench.hpp"

namespace wgx {

/// An experiment whose source has been read and compiled.
struct OpenedExperiment {
    Experiment experiment;
    std::shared_ptr<Materials> materials;
    /// All of the source's kernels, whether chosen or not.
    std::vector<Signature> kernels;
    /// A configuration in which the source compiles.
    Configuration compiled_with;

    /// The kernels that the experiment names, or all if it names none.
    std::vector<Signature> chosen_kernels() const;
};

/// Throws InputError or BuildError.
OpenedExperiment open_experiment(const Experiment& written, Bench& bench);

/// Throws InputError if an experiment names a kernel or an argument that none of these has.
void require_known_names(const std::vector<OpenedExperiment>& experiments);

/// Sets the analyzer compiling what a sweep is likely to need, so that it works while the driver starts.
void compile_before_device(const Experiment& experiment, Helper& analyzer, BlobStore& blobs);

}  // namespace wgx
