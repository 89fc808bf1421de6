#pragma once

#include "core/analysis/lower/emitter.hpp"

namespace wgx {

/// LLVM's binary instructions, on one component.
Slot emit_binary(Emitter& out, LLVMOpcode opcode, int bits, Slot a, Slot b);

/// LLVM's casts other than bitcast, on one component.
Slot emit_cast(Emitter& out, LLVMOpcode opcode, int from_bits, int to_bits, Slot value);

/// Gives 0 or 1.
Slot emit_comparison(Emitter& out, LLVMIntPredicate predicate, int bits, Slot a, Slot b);
Slot emit_comparison(Emitter& out, LLVMRealPredicate predicate, int bits, Slot a, Slot b);

/// The same bits, cut into other parts.
Slots emit_bitcast(Emitter& out, const std::vector<Part>& from, const std::vector<Part>& to, const Slots& values);

}  // namespace wgx
