#pragma once

#include "core/inference/draft.hpp"
#include "core/results/results.hpp"
#include "core/sweep/opening.hpp"

namespace wgx {

/// One kernel, with all that it needs to be launched.
struct KernelSetup {
    /// With the guesses filled in.
    Experiment experiment;
    std::shared_ptr<Materials> materials;
    Signature signature;
    /// A usual configuration, in which every expression can be worked out.
    Configuration nominal;
    /// The problem size in that configuration.
    Extent global;
    /// Nothing if the analyzer cannot read the kernel.
    std::optional<KernelUses> uses;
    std::map<std::string, Guess> guesses;
    /// A size that the kernel hard-codes, and at which the analyzer finds nothing amiss.
    std::optional<Extent> written_for;
    bool is_other_global = false;
    /// The times of the configurations that an interrupted sweep of the same found right.
    std::map<Configuration, double> resumed_times;

    Binder binder(const Configuration& configuration) const {
        return {experiment, *materials, signature, configuration};
    }
    std::vector<ArgumentSetup> arguments() const;
    Guess guess_for(const std::string& name) const { return guesses.contains(name) ? guesses.at(name) : Guess{}; }
    /// What the user's program uses now, if the experiment says.
    std::optional<Configuration> current() const;
    bool macros_follow_local_size() const;
    bool problem_follows_local_size() const;

    /// Macros can change the arguments' types and the required size, so each build has its own signature.
    const Signature& signature_in(const Program& program, Bench& bench) const;
    /// Unpadded. Throws InputError or BuildError.
    Launch launch(const Configuration& configuration, Bench& bench) const;
};

/// Guesses whatever the experiment leaves out. Throws InputError if no usual configuration can be worked out.
KernelSetup set_up_kernel(const OpenedExperiment& opened, const Signature& kernel, Bench& bench);

/// The same set-up, guesses and all, at one of the experiment's `other_globals`. Throws InputError.
KernelSetup at_other_global(KernelSetup setup, const std::string& other);

}  // namespace wgx
