#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <variant>

#include "core/base/checked.hpp"

namespace wgx {

/// Whole numbers stay exact and checked; a literal with a point or an exponent makes a result real.
using Number = std::variant<i64, double>;

/// Gives a name's value, or throws InputError.
using Lookup = std::function<Number(const std::string& name)>;

/// Evaluates C's arithmetic, comparison, logical and conditional operators, and the functions min, max, abs,
/// ceil_div, round_up, log2 and is_pow2. Throws InputError on bad syntax, overflow and division by zero.
Number evaluate(std::string_view text, const Lookup& lookup);

/// For a size or a count, where "1.000" is likelier to mean a thousand than one, and so is refused.
i64 evaluate_whole(std::string_view text, const Lookup& lookup);

/// Throws InputError unless the number is whole.
i64 as_integer(const Number& number);
double as_real(const Number& number);
std::string number_text(const Number& number);

}  // namespace wgx
