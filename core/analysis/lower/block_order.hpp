#pragma once

#include "core/analysis/compile/ir.hpp"

namespace wgx {

struct OrderedBlock {
    ir::Block block = nullptr;
    /// Marks the end of the loop that `block` heads. Lanes that go round again wait here for the rest.
    bool is_loop_end = false;
};

/// The reachable blocks in topological order, with each loop contiguous: its header first and its end last.
std::vector<OrderedBlock> order_blocks(ir::Value function);

}  // namespace wgx
