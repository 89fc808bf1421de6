#pragma once

#include <bitset>
#include <optional>
#include <unordered_map>
#include <unordered_set>

#include "core/analysis/compile/ir.hpp"
#include "core/experiment/arguments/signature.hpp"

namespace wgx {

/// What a value is computed from.
struct Sources {
    using Set = std::bitset<256>;

    /// One bit for each axis.
    unsigned global_id = 0;
    unsigned local_id = 0;
    unsigned group_id = 0;
    unsigned local_size = 0;
    unsigned global_size = 0;
    unsigned group_count = 0;
    bool atomic_result = false;
    /// By their places in `Dependencies::scalars()`.
    Set scalars;
    /// The arguments whose contents were loaded.
    Set data;
    /// The loops whose counters it follows.
    Set loops;

    Sources& operator|=(const Sources& other);
    bool operator==(const Sources&) const = default;
    unsigned id_axes() const { return global_id | local_id | group_id; }
    /// Computed from scalars, and from nothing that varies.
    bool is_plain() const { return scalars.any() && id_axes() == 0 && loops.none() && data.none(); }
};

std::vector<std::size_t> members_of(const Sources::Set& set);

/// Follows data, though not control, through a kernel whose calls are inlined.
class Dependencies {
public:
    Dependencies(ir::Value kernel, const Signature& signature);

    const Sources& of(ir::Value value) const;
    /// The arguments and variables that a pointer may point into.
    const std::vector<ir::Value>& roots(ir::Value pointer);
    /// The place of a kernel's parameter.
    std::optional<std::size_t> argument_index(ir::Value value) const;

    /// The argument and offset of each number that is the same for all work-items.
    const std::vector<std::pair<i64, i64>>& scalars() const { return scalars_; }
    /// Whether a value is carried round a loop.
    bool is_loop_counter(ir::Value value) const { return loop_counters_.contains(value); }

    /// Everything that any instruction uses.
    const Sources& all() const { return all_; }

private:
    Sources scalar_source(std::size_t argument, i64 offset);
    std::optional<Sources> scalar_read_by(ir::Value instruction);
    Sources of_component(ir::Component component, int depth) const;
    bool update(ir::Value instruction);
    Sources loaded_through(ir::Value pointer);

    std::vector<ir::Value> parameters_;
    /// By argument: whether it is memory that nothing writes.
    std::vector<bool> is_fixed_;
    std::unordered_map<ir::Value, Sources> sources_;
    /// What has been stored in each private or local variable.
    std::unordered_map<ir::Value, Sources> stored_;
    std::unordered_map<ir::Value, std::vector<ir::Value>> roots_;
    std::vector<std::pair<i64, i64>> scalars_;
    std::unordered_set<ir::Value> loop_counters_;
    Sources all_;
};

/// The operands of a load, store or builtin that say where it reaches: a pointer first, and then any offsets.
std::vector<ir::Value> address_operands(ir::Value instruction, bool written);

}  // namespace wgx
