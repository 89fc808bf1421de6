#pragma once

#include "core/experiment/arguments/launch.hpp"

namespace wgx {

/// A local size that was found to be right, with all that follows from it.
struct RecipeChoice {
    /// Nothing for the driver's own.
    std::optional<Extent> local;
    /// `#define` lines.
    std::string macros;
    /// For each argument that `follows_choice`: its bytes of local memory, or its value.
    std::vector<i64> values;

    WGX_FIELDS(local, macros, values)
};

struct RecipeArgument {
    Argument declared;
    bool follows_choice = false;
    /// Of a buffer: the most that any choice needs, at the problem size that was swept.
    i64 elements = 0;

    WGX_FIELDS(declared, follows_choice, elements)
};

/// What host code needs in order to launch the winner.
struct Recipe {
    /// To be joined, in this order.
    std::vector<std::string> files;
    std::string options;
    /// As the winner was launched, less any padding.
    Extent problem;
    /// Whether the global size may be rounded up.
    bool may_pad = false;
    /// A macro or a `__local` size depends on the problem size, so no other may be launched.
    bool is_problem_fixed = false;
    std::vector<RecipeArgument> arguments;
    /// The winner, and then ever smaller groups for devices that cannot launch it.
    std::vector<RecipeChoice> choices;

    WGX_FIELDS(files, options, problem, may_pad, is_problem_fixed, arguments, choices)
};

}  // namespace wgx
