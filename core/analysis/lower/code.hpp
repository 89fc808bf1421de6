#pragma once

#include <functional>

#include "core/analysis/compile/ir.hpp"
#include "core/experiment/arguments/launch.hpp"
#include "core/memory/trace.hpp"

namespace wgx {

class Machine;

/// One scalar for every lane. A vector or a struct takes a slot for each component.
using Slot = std::uint32_t;
using Slots = std::vector<Slot>;

/// Does one thing for all of the machine's active lanes.
using Step = std::function<void(Machine&)>;

/// An instruction that reaches memory.
struct AccessSite {
    ir::Place place;
    /// The load, store or call that it comes from.
    ir::Value instruction = nullptr;
    AccessKind kind = AccessKind::load;
    i64 bytes = 0;
    i64 alignment = 1;
    /// The part that a compiler would fetch, when only one component of a vector is used.
    i64 used_offset = 0;
    i64 used_bytes = 0;
    /// Part of the load and store that clang makes of `vector.x = ...`, which real code does not do.
    bool is_partial_update = false;
    /// An atomic that needs no earlier value.
    bool only_writes = false;
};

struct Edge {
    std::size_t target = 0;
    /// Each (from, to) sets one of the target's phi nodes.
    std::vector<std::pair<Slot, Slot>> copies;
};

struct CodeBlock {
    std::vector<Step> steps;
    /// A lane whose `selector` equals the n-th case takes the n-th edge, and any other the last. With none it ends.
    Slot selector = 0;
    std::vector<u64> cases;
    std::vector<Edge> edges;
    ir::Place place;
};

/// Memory that the kernel declares: a `__local` or private array, a `__constant` table, a struct passed by value.
struct Variable {
    std::string name;
    Space space = Space::item;
    i64 bytes = 0;
    i64 element_bytes = 1;
    Bytes initial;
    /// Starts as a copy of this argument.
    std::optional<std::size_t> argument;
};

/// Where a scalar lies within a value.
struct Part {
    i64 offset = 0;
    int bits = 0;

    int bytes() const { return (bits + 7) / 8; }
};

/// A kernel, ready to interpret. Region 0 is no memory; the arguments' follow, and then the variables'.
struct Code {
    /// Ordered so that running the earliest block with waiting lanes keeps lanes together, as a GPU does.
    std::vector<CodeBlock> blocks;
    std::vector<AccessSite> sites;
    std::vector<Variable> variables;
    /// For each argument, the slots that its value or pointer goes in.
    std::vector<std::vector<std::pair<Part, Slot>>> arguments;
    std::vector<std::pair<Slot, u64>> constants;
    /// The row of the machine's registers that holds each slot. Short-lived slots share rows.
    std::vector<std::uint32_t> rows;
    std::uint32_t row_count = 0;

    std::size_t region_of_variable(std::size_t index) const { return 1 + arguments.size() + index; }
};

/// The interpreter cannot go on. It never guesses.
struct Halt {
    Finding finding;
};

inline Finding finding_at(const ir::Place& place, std::string kind, std::string message) {
    return {std::move(kind), std::move(message), place.file, place.line > 0 ? std::optional(place.line) : std::nullopt};
}

}  // namespace wgx
