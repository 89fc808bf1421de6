#pragma once

#include <functional>

#include "core/base/extent.hpp"

namespace wgx {

/// How far into a buffer the group with this linear index reaches.
using Reach = std::function<i64(i64 group)>;

/// Tries groups until it has met the one that reaches furthest, starting from the best of `sampled`. That is not the
/// last where a guard idles the later groups, or where a loop over the range goes round once more for the earlier ones.
void seek_furthest_group(const Extent& groups, const std::vector<i64>& sampled, const Reach& reach);

}  // namespace wgx
