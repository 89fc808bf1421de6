#include "core/sweep/verifier.hpp"

#include <algorithm>
#include <set>

#include "core/base/process.hpp"
#include "core/base/text.hpp"
#include "core/sweep/candidates.hpp"
#include "core/sweep/screen.hpp"

namespace wgx {
namespace {

std::vector<std::string> outputs_that_follow_local_size(const KernelSetup& setup) {
    Configuration other = setup.nominal;
    Extent& local = other.local.value();
    for (int axis = 0; axis < local.dimensions; ++axis) local.sizes[axis] = local[axis] > 1 ? local[axis] / 2 : 2;
    std::vector<std::string> names;
    for (const Argument& argument : setup.signature.arguments) {
        try {
            const auto count = [&](const Configuration& each) {
                return setup.binder(each).argument(argument).contents.count;
            };
            if (argument.written && count(setup.nominal) != count(other)) names.push_back(argument.name);
        } catch (const InputError&) {
            names.push_back(argument.name);
        }
    }
    return names;
}

}  // namespace

Verifier::Verifier(const KernelSetup& setup, Bench& bench, std::deque<CheckedTrial>& trials)
    : setup_(setup),
      bench_(bench),
      trials_(trials),
      per_group_(outputs_that_follow_local_size(setup)),
      problem_follows_local_size_(setup.problem_follows_local_size()) {
    i64 expected = 0;
    i64 unknown = 0;
    for (const Argument& argument : setup.signature.arguments)
        if (!comparisons_for({.name = argument.name}).empty() && argument.written)
            ++(is_expected(argument.name) ? expected : unknown);
    all_expected_ = expected > 0 && unknown == 0;
}

bool Verifier::is_expected(const std::string& buffer) const {
    return find_text(setup_.experiment.expected, setup_.signature.name, buffer) != nullptr;
}

/// Where several are given, the powers of two settle which one holds.
std::vector<Comparison> Verifier::comparisons_for(const BoundArgument& output) const {
    if (const std::string* const text = find_text(setup_.experiment.compare, setup_.signature.name, output.name)) {
        const auto chosen = blaming("compare", "compare " + output.name, [&] { return parse_enum<Comparison>(*text); });
        return chosen == Comparison::ignore ? std::vector<Comparison>{} : std::vector{chosen};
    }
    const bool length_varies = std::ranges::count(per_group_, output.name) > 0;
    const Argument* const argument = setup_.signature.find(output.name);
    if (!setup_.uses || argument == nullptr)
        return length_varies ? std::vector{Comparison::sum, Comparison::max, Comparison::min}
                             : std::vector{Comparison::elements};
    const BufferUse& use = setup_.uses->buffers.at(argument - setup_.signature.arguments.data());
    if (use.indexed_by_counter) return {Comparison::sorted};
    // Where the problem follows the local size, a fold could pass a size that merely does less of the work.
    if (problem_follows_local_size_) return {Comparison::elements};
    if (use.written_per_group) return {Comparison::elements, Comparison::sum, Comparison::max, Comparison::min};
    return length_varies ? std::vector{Comparison::elements, Comparison::sum} : std::vector{Comparison::elements};
}

std::vector<OutputRule> Verifier::rules_for(const Trial& trial) const {
    const Configuration configuration = trial.result.configuration();
    std::vector<OutputRule> rules;
    for (const BoundArgument& argument : trial.launch.arguments) {
        if (!argument.written) continue;
        OutputRule rule{argument.name, comparisons_for(argument), setup_.binder(configuration).expected(argument)};
        if (rule.expected && rule.comparisons.size() > 1)
            rule.comparisons = {rule.expected->count == argument.contents.count ? Comparison::elements
                                                                                : Comparison::sum};
        rules.push_back(std::move(rule));
    }
    return rules;
}

/// Kernels that are right for any size are right for powers of two, so those must all agree.
bool Verifier::is_witness(const Trial& trial) const {
    const Result& result = trial.result;
    const bool is_required = result.local && setup_.signature.required_local &&
                             setup_.signature.required_local->sizes == result.local->sizes;
    return result.local && (is_required || all_powers_of_two(*result.local)) &&
           std::ranges::all_of(result.parameters, [&](const auto& parameter) {
               return parameter.second == 0 || is_power_of_two(parameter.second) ||
                      parameter.second == setup_.nominal.parameters.at(parameter.first);
           });
}

CheckedTrial& Verifier::add_hidden(const Configuration& configuration) {
    CheckedTrial& trial = trials_.emplace_back(CheckedTrial{plan_trial(setup_, configuration, bench_)});
    trial.hidden = true;
    screen_trials(setup_, {&trial}, bench_);
    build_trial(setup_, trial, bench_);
    return trial;
}

bool Verifier::must_settle() const {
    return std::ranges::any_of(setup_.signature.arguments,
                               [&](const Argument& each) { return comparisons_for({.name = each.name}).size() > 1; });
}

bool Verifier::adopt(CheckedTrial& trial, double time_ns) const {
    if (reference_ == nullptr || (is_witness(trial) && must_settle())) return false;
    trial.checked.emplace().timed.times_ns = {std::vector{time_ns}};
    return true;
}

void Verifier::add_hidden_witnesses() {
    constexpr int most_attempts = 12;
    // One power of two would only be checked against itself, which matters once there is a choice to make.
    const bool may_assume_a_size =
        (!setup_.uses || setup_.uses->sees_groups) && !setup_.written_for && !setup_.signature.required_local;
    const bool needs_two =
        must_settle() || (may_assume_a_size && std::ranges::count_if(trials_, &Trial::is_viable) > 1);
    std::set<std::optional<Extent>> witnesses;
    for (const Trial& trial : trials_)
        if (trial.is_viable() && is_witness(trial)) witnesses.insert(trial.result.local);
    i64 missing = (needs_two ? 2 : 1) - std::ssize(witnesses);
    int attempts = 0;
    for (const Extent& local :
         power_of_two_sizes(setup_.global.dimensions, bench_.device.value().max_work_group_size)) {
        if (missing <= 0 || attempts == most_attempts) return;
        const Configuration configuration{local, setup_.nominal.parameters};
        if (padded_to(setup_.global, local) != setup_.global || !setup_.binder(configuration).is_wanted() ||
            std::ranges::any_of(trials_,
                                [&](const Trial& each) { return each.result.configuration() == configuration; }))
            continue;
        ++attempts;
        if (add_hidden(configuration).is_viable()) --missing;
    }
}

std::vector<CheckedTrial*> Verifier::reference_candidates() {
    if (!setup_.experiment.reference.empty()) {
        const Configuration chosen{with_dimensions(parse_extent(setup_.experiment.reference), setup_.global.dimensions),
                                   setup_.nominal.parameters};
        const auto listed =
            std::ranges::find(trials_, chosen, [](const Trial& each) { return each.result.configuration(); });
        if (listed != trials_.end()) return {&*listed};
        return {&add_hidden(chosen)};
    }
    if (setup_.written_for &&
        std::ranges::none_of(trials_, [&](const Trial& each) { return each.result.local == setup_.written_for; }))
        add_hidden({setup_.written_for, setup_.nominal.parameters});
    if (!all_expected_ && std::ranges::any_of(trials_, &Trial::is_viable)) add_hidden_witnesses();
    std::vector<CheckedTrial*> candidates;
    for (CheckedTrial& trial : trials_)
        if (trial.is_viable()) candidates.push_back(&trial);
    std::ranges::stable_sort(candidates, {}, [&](const Trial* trial) {
        const Result& result = trial->result;
        return std::tuple(!setup_.written_for || result.local != setup_.written_for, !is_witness(*trial), !result.local,
                          result.padded, result.local ? unusualness(*result.local) : 0);
    });
    return candidates;
}

bool Verifier::launch(CheckedTrial& trial, Purpose purpose) {
    const bool as_reference = purpose == Purpose::reference;
    const double timeout = setup_.experiment.timeout_seconds;
    Check request{trial.launch, rules_for(trial), setup_.experiment.tolerance, as_reference,
                  purpose == Purpose::fingerprints};
    // Reading large outputs back is slow, and cannot undo a dispute.
    if (is_disputed_for_good_)
        for (OutputRule& rule : request.rules) rule.comparisons.clear();
    std::optional<Checked> checked;
    attempt_launch(trial, timeout, [&] { checked = bench_.check(request, timeout); });
    if (checked && checked->lacks_reference) return false;
    trial.checked = std::move(checked);
    if (trial.checked && !trial.checked->stray_write.empty()) {
        trial.fail(Status::unsafe, trial.checked->stray_write + "; lengthen the buffer, or guard the write");
        trial.checked.reset();
        bench_.worker.discard();
    }
    return true;
}

void Verifier::establish_reference() {
    const bool is_chosen = !setup_.experiment.reference.empty();
    for (CheckedTrial* const trial : reference_candidates()) {
        if (trial->is_viable()) launch(*trial, Purpose::reference);
        if (is_chosen && !trial->checked)
            blaming("reference", "reference " + trial->label(),
                    [&] { throw InputError("it cannot run: {}; choose another", trial->result.reason); });
        if (!trial->checked || (!is_chosen && !trial->checked->differences.empty())) continue;
        reference_ = trial;
        reference_outcome_ = *trial->checked;
        const bool is_only_size =
            setup_.signature.required_local && std::ranges::count_if(trials_, &Trial::is_viable) == 1;
        if (is_witness(*trial)) authority_ = is_only_size ? Authority::required : Authority::power_of_two;
        if (setup_.written_for && trial->result.local == setup_.written_for && authority_ != Authority::required)
            authority_ = Authority::written_for;
        if (is_chosen) authority_ = Authority::chosen;
        break;
    }
    if (all_expected_) authority_ = Authority::expected;
}

void Verifier::check(CheckedTrial& trial, Purpose purpose) {
    if (reference_ == nullptr) return;
    for (int attempt = 0; attempt <= attempts_when_disturbed; ++attempt) {
        try {
            if (launch(trial, purpose)) return;
        } catch (const InputError& error) {
            // The reference's buffers fitted, so this one's failure is its own.
            trial.checked.reset();
            bench_.worker.discard();
            return trial.fail(Status::launch_failed, error.what());
        }
        CheckedTrial again{*reference_};
        launch(again, Purpose::reference);
        if (!again.checked)
            return trial.fail(Status::launch_failed,
                              fmt::format("it cannot be checked, as the reference {} failed when launched again: {}",
                                          again.label(), again.result.reason));
    }
    trial.fail(Status::launch_failed, "it cannot be checked, as something keeps ending the worker");
}

void Verifier::finish_checks() {
    if (reference_ == nullptr) return;
    const auto is_second = [&](const CheckedTrial& each) {
        return each.is_viable() && is_witness(each) && each.result.local != reference_->result.local;
    };
    for (CheckedTrial& trial : trials_)
        if (is_second(trial) && !trial.prediction &&
            std::ranges::none_of(trials_, [&](const CheckedTrial& each) { return each.checked && is_second(each); }))
            check(trial);
    test_repeatability();
}

}  // namespace wgx
