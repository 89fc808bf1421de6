#pragma once

#include "core/analysis/uses/dependencies.hpp"

namespace wgx {

/// How much a sum grows from one work-item to the next: 4 for `4 * id + 1`. It is 1 where constants do not say.
double growth_with_ids(const std::vector<ir::Value>& terms, const Dependencies& dependencies);

/// The factor that constants put on a term's scalars: 0.25 for `(n + 3) / 4`.
double growth_with_scalars(ir::Value term, const Dependencies& dependencies);

}  // namespace wgx
