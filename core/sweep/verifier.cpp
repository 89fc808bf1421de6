#include "core/sweep/verifier.hpp"

#include <algorithm>
#include <set>

#include "core/base/text.hpp"
#include "core/sweep/candidates.hpp"
#include "core/sweep/screen.hpp"

namespace wgx {
namespace {

using Comparisons = std::map<std::string, Comparison>;

const Difference* first_difference(const std::vector<Difference>& differences, const Comparisons& comparisons) {
    const auto found = std::ranges::find_if(differences, [&](const Difference& each) {
        const auto settled = comparisons.find(each.buffer);
        return settled == comparisons.end() || settled->second == each.comparison;
    });
    return found == differences.end() ? nullptr : &*found;
}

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

std::string check_text(Comparison comparison, const Layout& layout, std::optional<double> tolerance) {
    if (comparison == Comparison::ignore) return "not compared";
    std::string how = is_fold(comparison) ? "by its " + name_of(comparison) : "element by element";
    if (comparison == Comparison::sorted) how = "in sorted order";
    const auto real = std::ranges::find_if(layout.members, is_real, &Member::scalar);
    if (real == layout.members.end()) return how + ", exactly";
    return fmt::format("{}, within a relative {:g}", how, tolerance.value_or(default_tolerance(real->scalar)));
}

std::string label_of(const Trial& trial) {
    return to_string(trial.result.configuration());
}

}  // namespace

bool attempt_launch(Trial& trial, double timeout_seconds, const std::function<void()>& request) {
    try {
        request();
        return true;
    } catch (const HelperLost& error) {
        if (error.timed_out) {
            trial.fail(
                Status::timeout,
                fmt::format("a launch did not finish in {:g} s; if it is only slow, raise --timeout", timeout_seconds));
        } else {
            trial.fail(Status::crashed, error.what());
        }
    } catch (const RequestFailed& error) {
        if (error.kind == FailureKind::refused && trial.result.above_reported_limit) {
            const auto registers = trial.limits.registers;
            trial.fail(
                Status::invalid,
                fmt::format("{} work-items{} need more than a compute unit has: {}", trial.launch.local.value().items(),
                            registers ? fmt::format(" of {} registers", *registers) : "", error.what()));
        } else {
            trial.fail(Status::launch_failed, error.what());
        }
    }
    return false;
}

void find_driver_choice(const KernelSetup& setup, Trial& trial, Bench& bench) {
    build_trial(setup, trial, bench);
    if (!trial.is_viable()) return;
    Result& result = trial.result;
    Trial probe = trial;
    attempt_launch(probe, 0, [&] {
        result.driver_local = bench.worker.ask(FindDriverChoice{result.global, trial.limits.max_work_group_size}).local;
    });
    if (result.driver_local) result.groups = group_counts(result.global, *result.driver_local);
    model_result(bench.device.value(), result);
}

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

void Verifier::launch(CheckedTrial& trial, Purpose purpose) {
    const bool as_reference = purpose == Purpose::reference;
    const double timeout = setup_.experiment.timeout_seconds;
    Check request{trial.launch, rules_for(trial), setup_.experiment.tolerance, as_reference,
                  purpose == Purpose::fingerprints};
    // Reading large outputs back is slow, and cannot undo a dispute.
    if (is_disputed_for_good_)
        for (OutputRule& rule : request.rules) rule.comparisons.clear();
    if (!attempt_launch(trial, timeout, [&] { trial.checked = bench_.check(request, timeout); })) trial.checked.reset();
    if (trial.checked && !trial.checked->stray_write.empty()) {
        trial.fail(Status::unsafe, trial.checked->stray_write + "; lengthen the buffer, or guard the write");
        trial.checked.reset();
        bench_.worker.discard();
    }
    if (as_reference && trial.checked) reference_generation_ = bench_.worker.generation();
}

void Verifier::establish_reference() {
    const bool is_chosen = !setup_.experiment.reference.empty();
    for (CheckedTrial* const trial : reference_candidates()) {
        if (trial->is_viable()) launch(*trial, Purpose::reference);
        if (is_chosen && !trial->checked)
            blaming("reference", "reference " + label_of(*trial),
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

std::map<std::string, Fingerprint> Verifier::fingerprints_of(const CheckedTrial& trial) const {
    std::map<std::string, Fingerprint> prints = trial.checked.value().fingerprints;
    for (const auto& [buffer, comparison] : settle_comparisons()) {
        if (comparison == Comparison::sum || comparison == Comparison::sorted) {
            prints.at(buffer).is_unordered = true;
        } else if (comparison != Comparison::elements) {
            prints.erase(buffer);
        }
    }
    return prints;
}

void Verifier::check(CheckedTrial& trial, Purpose purpose) {
    if (reference_ == nullptr) return;
    if (reference_generation_ != bench_.worker.generation()) {
        CheckedTrial again{*reference_};
        launch(again, Purpose::reference);
        if (!again.checked)
            return trial.fail(Status::launch_failed,
                              fmt::format("it cannot be checked, as the reference {} failed when launched again: {}",
                                          label_of(again), again.result.reason));
    }
    try {
        launch(trial, purpose);
    } catch (const InputError& error) {
        // The reference's buffers fitted, so this one's failure is its own.
        trial.checked.reset();
        trial.fail(Status::launch_failed, error.what());
        bench_.worker.discard();
    }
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

void Verifier::test_repeatability() {
    const Comparisons comparisons = settle_comparisons();
    if (reference_ == nullptr || is_disputed_for_good_ || std::ranges::none_of(trials_, [&](const CheckedTrial& each) {
            return each.checked && first_difference(each.checked->differences, comparisons) != nullptr;
        }))
        return;
    CheckedTrial again{*reference_};
    check(again);
    if (again.checked) self_differences_ = again.checked->differences;
}

/// A kernel that cannot see its groups computes the same thing at every local size. If its output varies from launch
/// to launch, that is the kernel's way, and no evidence against any size.
bool Verifier::varies_harmlessly(const std::string& buffer) const {
    return setup_.uses && !setup_.uses->sees_groups && !is_expected(buffer) &&
           std::ranges::count(self_differences_, buffer, &Difference::buffer) > 0;
}

Comparisons Verifier::settle_comparisons() const {
    Comparisons settled;
    if (reference_ == nullptr) return settled;
    for (const OutputRule& rule : rules_for(*reference_)) {
        const auto holds = [&](Comparison comparison) {
            return std::ranges::none_of(trials_, [&](const CheckedTrial& trial) {
                return trial.checked && is_witness(trial) &&
                       std::ranges::any_of(trial.checked->differences, [&](const Difference& each) {
                           return each.buffer == rule.buffer && each.comparison == comparison;
                       });
            });
        };
        const auto found = std::ranges::find_if(rule.comparisons, holds);
        const Comparison otherwise = rule.comparisons.empty() ? Comparison::ignore : rule.comparisons[0];
        settled[rule.buffer] = varies_harmlessly(rule.buffer)    ? Comparison::ignore
                               : found == rule.comparisons.end() ? otherwise
                                                                 : *found;
    }
    return settled;
}

std::string Verifier::reference_text() const {
    if (authority_ == Authority::expected) return "the expected data";
    if (reference_ == nullptr) return "";
    constexpr std::array grounds{"",
                                 "as chosen",
                                 "the required size",
                                 "the size that the kernel hard-codes",
                                 "a power of two",
                                 "as no power of two could run"};
    return fmt::format("{} ({})", label_of(*reference_), grounds.at(static_cast<std::size_t>(authority_)));
}

/// Expected data settles any question about its own buffer, so only the other outputs can be disputed.
std::string Verifier::find_dispute(const Comparisons& comparisons) const {
    if (reference_ == nullptr) return {};
    Comparisons open = comparisons;
    for (auto& [buffer, comparison] : open)
        if (is_expected(buffer)) comparison = Comparison::ignore;
    if (const Difference* const own = first_difference(self_differences_, open))
        return fmt::format(
            "two launches of {} disagree: {}. If the order of the output may vary, say how to compare it with "
            "--compare",
            label_of(*reference_), own->text);
    for (const CheckedTrial& trial : trials_) {
        const Difference* const difference =
            trial.checked ? first_difference(trial.checked->differences, open) : nullptr;
        if (difference != nullptr &&
            (authority_ == Authority::none || (authority_ == Authority::power_of_two && is_witness(trial))))
            return fmt::format(
                "{} and {} disagree ({}), and nothing says which is right. Name the right size with --reference, or "
                "give --expect or --compare",
                label_of(trial), label_of(*reference_), difference->text);
    }
    return {};
}

/// A size that drops some inputs will usually still find their maximum or minimum, so that agreement proves little.
std::string Verifier::weakly_checked_output(const Comparisons& comparisons) const {
    for (const auto& [buffer, comparison] : comparisons)
        if ((comparison == Comparison::max || comparison == Comparison::min) &&
            comparisons_for({.name = buffer}).size() > 1)
            return fmt::format(
                "only the {0} of {1} can be compared, which would not show dropped inputs. If the kernel is right for "
                "sizes that are not powers of two, give --compare {1}={0}",
                name_of(comparison), buffer);
    return {};
}

void Verifier::judge(KernelResults& results) {
    const Comparisons comparisons = settle_comparisons();
    results.reference = reference_text();
    const std::string dispute = find_dispute(comparisons);
    is_disputed_for_good_ = !dispute.empty() && setup_.uses && setup_.uses->sees_groups;
    const std::string doubt = weakly_checked_output(comparisons);
    for (CheckedTrial& trial : trials_) {
        if (!trial.checked || !trial.is_viable()) continue;
        if (!dispute.empty()) {
            trial.fail(Status::disputed, dispute);
        } else if (const Difference* const difference = first_difference(trial.checked->differences, comparisons)) {
            trial.fail(Status::wrong,
                       fmt::format("it differs from {}: {}",
                                   is_expected(difference->buffer) ? "the expected data" : label_of(*reference_),
                                   difference->text));
        } else if (!doubt.empty() && !is_witness(trial) && &trial != reference_) {
            trial.fail(Status::disputed, doubt);
        } else {
            trial.fail(Status::ok, "");
        }
    }

    if (reference_ == nullptr) return;
    for (const BoundArgument& argument : reference_->launch.arguments)
        if (argument.written)
            results.checks[argument.name] =
                check_text(comparisons.at(argument.name), argument.contents.layout, setup_.experiment.tolerance);
    for (const Difference& difference : self_differences_)
        if (varies_harmlessly(difference.buffer))
            results.findings.push_back(
                {"output-varies",
                 fmt::format(
                     "Two launches at one size disagree: {}. So {} is not compared. The kernel makes no use of its "
                     "local size, but its work-items race.",
                     difference.text, difference.buffer)});
    results.printed = reference_outcome_.printed;
    if (reference_outcome_.changed_nothing)
        results.findings.push_back({"no-output",
                                    "A launch changes no buffer, so the times may not be of real work and no output "
                                    "can be checked. Give data that passes the kernel's conditions."});
    for (const std::string& name : reference_outcome_.only_nan)
        results.findings.push_back(
            {"only-nan", fmt::format("All that the kernel writes to {} is NaN, so comparing it proves "
                                     "little. Give inputs in the range that the kernel expects.",
                                     name)});
}

}  // namespace wgx
