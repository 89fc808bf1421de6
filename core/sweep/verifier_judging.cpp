// What the verifier concludes from the launches that it has checked.
#include <algorithm>

#include "core/base/text.hpp"
#include "core/sweep/verifier.hpp"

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

std::string check_text(Comparison comparison, const Layout& layout, std::optional<double> tolerance) {
    if (comparison == Comparison::ignore) return "not compared";
    std::string how = is_fold(comparison) ? "by its " + name_of(comparison) : "element by element";
    if (comparison == Comparison::sorted) how = "in sorted order";
    const auto real = std::ranges::find_if(layout.members, is_real, &Member::scalar);
    if (real == layout.members.end()) return how + ", exactly";
    return fmt::format("{}, within a relative {:g}", how, tolerance.value_or(default_tolerance(real->scalar)));
}

}  // namespace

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
    return fmt::format("{} ({})", reference_->label(), grounds.at(static_cast<std::size_t>(authority_)));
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
            reference_->label(), own->text);
    for (const CheckedTrial& trial : trials_) {
        const Difference* const difference =
            trial.checked ? first_difference(trial.checked->differences, open) : nullptr;
        if (difference != nullptr &&
            (authority_ == Authority::none || (authority_ == Authority::power_of_two && is_witness(trial))))
            return fmt::format(
                "{} and {} disagree ({}), and nothing says which is right. Name the right size with --reference, or "
                "give --expect or --compare",
                trial.label(), reference_->label(), difference->text);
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
                                   is_expected(difference->buffer) ? "the expected data" : reference_->label(),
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
