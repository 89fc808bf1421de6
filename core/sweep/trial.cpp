#include "core/sweep/trial.hpp"

#include "core/device/launch_rules.hpp"
#include "core/protocol/helper.hpp"

namespace wgx {

Launch Trial::whole_launch() const {
    Launch whole = launch;
    whole.local = result.known_local();
    return whole;
}

void Trial::fail(Status status, std::string reason) {
    result.status = status;
    result.reason = std::move(reason);
}

void Trial::refuse_padding(const std::string& why) {
    result.global = problem;
    result.padded = false;
    result.groups.reset();
    result.needs_padding = true;
    fail(Status::invalid, fmt::format("{}, and {}", broken_division_rule(problem, result.local.value()).value(), why));
}

bool attempt_launch(Trial& trial, double timeout_seconds, const std::function<void()>& request) {
    try {
        request();
        return true;
    } catch (const HelperLost& error) {
        if (error.cause == HelperLost::Cause::timed_out) {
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

}  // namespace wgx
