#pragma once

#include <map>

#include "core/analysis/lower/code.hpp"

namespace wgx {

/// One way to read an integer comparison, a `min` or a `clamp`: as something that moves, held against a limit.
struct Comparison {
    ir::Value instruction = nullptr;
    ir::Value moving = nullptr;
    ir::Value limit = nullptr;
    bool is_moving_first = true;
};

/// Both readings, and those for each component where both vectors are built from scalars.
std::vector<Comparison> readings_of(ir::Value instruction);

enum class IdleSide : std::uint8_t { neither, below, beyond };

/// The blocks that every way to a write of an output goes through, each with the one block that it must go to next.
using Gates = std::map<ir::Block, ir::Block>;
Gates find_gates(ir::Value kernel, const std::vector<AccessSite>& sites);

/// On which side of the limit a work-item cannot reach any write of an output.
IdleSide idle_side_of(const Comparison& comparison, const Gates& gates);

}  // namespace wgx
