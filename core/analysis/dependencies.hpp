#pragma once

#include <bitset>
#include <optional>
#include <unordered_map>

#include "core/analysis/ir.hpp"

namespace wgx {

/// What a value is computed from.
struct Sources {
    using Arguments = std::bitset<256>;

    /// One bit for each axis.
    unsigned global_id = 0;
    unsigned local_id = 0;
    unsigned group_id = 0;
    unsigned local_size = 0;
    unsigned global_size = 0;
    unsigned group_count = 0;
    bool loop_counter = false;
    bool atomic_result = false;
    /// Arguments passed by value, and the buffers whose contents were loaded.
    Arguments scalars;
    Arguments data;

    Sources& operator|=(const Sources& other);
    bool operator==(const Sources&) const = default;
    unsigned id_axes() const { return global_id | local_id | group_id; }
};

/// Follows data, though not control, through a kernel whose calls are inlined.
class Dependencies {
public:
    explicit Dependencies(ir::Value kernel);

    const Sources& of(ir::Value value) const;
    /// The arguments and variables that a pointer may point into.
    const std::vector<ir::Value>& roots(ir::Value pointer);
    /// The place of a kernel's parameter.
    std::optional<std::size_t> argument_index(ir::Value value) const;

    /// Everything that any instruction uses.
    const Sources& all() const { return all_; }

private:
    bool update(ir::Value instruction);
    Sources loaded_through(ir::Value pointer);

    std::vector<ir::Value> parameters_;
    std::unordered_map<ir::Value, Sources> sources_;
    /// What has been stored in each private or local variable.
    std::unordered_map<ir::Value, Sources> stored_;
    std::unordered_map<ir::Value, std::vector<ir::Value>> roots_;
    Sources all_;
};

/// The operands of a load, store or builtin that say where it reaches: a pointer first, and then any offsets.
std::vector<ir::Value> address_operands(ir::Value instruction, bool written);

}  // namespace wgx
