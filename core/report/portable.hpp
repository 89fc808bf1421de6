#pragma once

#include "core/report/report.hpp"

namespace wgx {

/// For each kernel of a sweep of several devices, the configuration whose worst slowdown on any of them is least.
std::vector<PortableChoice> portable_choices(const Report& report);

}  // namespace wgx
