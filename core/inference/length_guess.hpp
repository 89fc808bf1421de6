#pragma once

#include "core/inference/draft.hpp"
#include "core/inference/length_fit.hpp"

namespace wgx {

/// What holds for all of a kernel's buffers.
struct LengthContext {
    /// What an expression may use, the preferred first.
    std::vector<std::string> names;
    bool fixes_groups = false;
    bool has_integer_indices = false;
};

/// The first `essential` samples are of the real problem, and the very first at the nominal size.
Guess guess_length(const Argument& buffer, const BufferUse& use, const std::vector<LengthSample>& samples,
                   std::size_t essential, const LengthContext& context);

}  // namespace wgx
