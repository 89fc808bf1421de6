#pragma once

#include "core/report/report.hpp"

namespace wgx {

/// Throws InputError for what no sweep writes, and the views rely on not meeting, as in a report edited by hand.
void require_consistent(const Report& report);

}  // namespace wgx
