#pragma once

#include "core/analysis/compile/ir.hpp"
#include "core/experiment/arguments/signature.hpp"

namespace wgx {

/// A kernel's arguments, with layouts from its debug information. Its calls must have been inlined.
Signature read_signature(ir::Value kernel);

}  // namespace wgx
