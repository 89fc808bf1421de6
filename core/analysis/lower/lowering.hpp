#pragma once

#include "core/analysis/lower/code.hpp"

namespace wgx {

/// Translates a kernel whose calls are all inlined. What cannot be translated halts the machine if it is reached.
Code lower(ir::Value kernel);

}  // namespace wgx
