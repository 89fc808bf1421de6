#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/base/checked.hpp"

namespace wgx {

/// How many elements one trial launch needed, and what each name in an expression was worth in it.
struct LengthSample {
    std::map<std::string, i64> names;
    i64 elements = 0;
};

struct FittedLength {
    std::string expression;
    /// The most by which it exceeds a sample, as a ratio.
    double slack = 1;
};

/// The simplest expression that is at least each sample's length and close to it. Earlier names are preferred.
FittedLength fit_length(const std::vector<std::string>& names, const std::vector<LengthSample>& samples);

}  // namespace wgx
