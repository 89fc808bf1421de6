#pragma once

#include <stdexcept>
#include <string>
#include <utility>

#include <fmt/core.h>

namespace wgx {

/// A failure whose message is fit to show to the user.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The user's input is at fault. The message names the cause and the remedy.
class InputError : public Error {
public:
    template <class... Args>
    explicit InputError(fmt::format_string<Args...> format, Args&&... args)
        : Error(fmt::format(format, std::forward<Args>(args)...)) {}

    /// The setting at fault, such as "global" or "arg:n", so that a form can mark it. May be empty.
    std::string setting;
};

/// The user asked to stop. Not an Error, so that handlers of failures let it pass.
struct Cancelled : std::exception {};

/// Runs `action`; an InputError from it is attributed to `setting` and prefixed with `label`.
template <class Action>
auto blaming(const std::string& setting, const std::string& label, Action&& action) {
    try {
        return std::forward<Action>(action)();
    } catch (const InputError& cause) {
        if (!cause.setting.empty()) throw;
        InputError error("{}: {}", label, cause.what());
        error.setting = setting;
        throw InputError(std::move(error));
    }
}

}  // namespace wgx
