#pragma once

#include <deque>

#include "core/sweep/plan.hpp"

namespace wgx {

/// Decides which configurations compute the right thing. It never takes a majority vote, since wrong sizes
/// often agree with each other.
class Verifier {
public:
    enum class Purpose : std::uint8_t { reference, comparison, fingerprints };

    Verifier(const KernelSetup& setup, Bench& bench, std::deque<CheckedTrial>& trials);

    /// Chooses and launches the reference, adding hidden trials if the listed ones cannot serve.
    void establish_reference();

    /// Launches a trial and compares its outputs. A launch that fails sets the trial's status.
    void check(CheckedTrial& trial, Purpose purpose = Purpose::comparison);

    /// Takes an earlier sweep's word that a trial is right, unless it is needed to settle how outputs are compared.
    bool adopt(CheckedTrial& trial, double time_ns) const;

    /// The outputs of a trial that was checked for them, less those that are not compared.
    std::map<std::string, Fingerprint> fingerprints_of(const CheckedTrial& trial) const;

    /// Makes sure that the reference has met a second power of two, however few trials were checked. If any trial
    /// differs, finds out whether the reference even agrees with itself.
    void finish_checks();

    /// Sets `ok`, `wrong` or `disputed` on every trial checked so far, and describes the checks in `results`.
    void judge(KernelResults& results);

private:
    enum class Authority : std::uint8_t { expected, chosen, required, written_for, power_of_two, none };

    std::vector<OutputRule> rules_for(const Trial& trial) const;
    std::vector<Comparison> comparisons_for(const BoundArgument& output) const;
    bool must_settle() const;
    bool is_expected(const std::string& buffer) const;
    bool is_witness(const Trial& trial) const;
    std::vector<CheckedTrial*> reference_candidates();
    CheckedTrial& add_hidden(const Configuration& configuration);
    void add_hidden_witnesses();
    void test_repeatability();
    /// False if the worker must be given the reference's outputs first.
    bool launch(CheckedTrial& trial, Purpose purpose);
    std::map<std::string, Comparison> settle_comparisons() const;
    bool varies_harmlessly(const std::string& buffer) const;
    std::string find_dispute(const std::map<std::string, Comparison>& comparisons) const;
    std::string weakly_checked_output(const std::map<std::string, Comparison>& comparisons) const;
    std::string reference_text() const;

    const KernelSetup& setup_;
    Bench& bench_;
    std::deque<CheckedTrial>& trials_;
    /// The outputs whose length changes with the local size.
    std::vector<std::string> per_group_;
    bool problem_follows_local_size_;
    /// Whether there is expected data for every output that is compared, and so no need of a reference size.
    bool all_expected_ = false;
    bool is_disputed_for_good_ = false;
    CheckedTrial* reference_ = nullptr;
    Checked reference_outcome_;
    Authority authority_ = Authority::none;
    std::vector<Difference> self_differences_;
};

}  // namespace wgx
