#pragma once

#include "core/device/device.hpp"

namespace wgx {

/// What the occupancy and memory models need to know of a design. A limit of 0 is unknown, or there is none.
struct Architecture {
    std::string name;
    std::string title;
    std::string source;
    std::vector<std::string> aliases;
    bool is_cpu = false;
    /// Made from a device's queried limits, for want of a table. Its occupancy is only a bound.
    bool is_generic = false;

    /// Work-items that run in lock-step: a warp, wavefront, sub-group or CPU vector.
    i64 warp_size = 32;
    /// The parts of a compute unit that each have their own registers.
    i64 partitions = 1;
    i64 max_warps = 0;
    i64 max_groups = 0;
    /// For groups of several warps that take a hardware barrier: all of them, or those with local memory.
    i64 max_barrier_groups = 0;
    bool every_group_takes_a_barrier = false;
    i64 max_group_size = 0;

    /// One partition's registers for one lane, which its warps share out in granules.
    i64 registers_per_lane = 0;
    i64 register_granule = 1;
    i64 max_registers = 0;
    i64 max_group_registers = 0;

    i64 local_bytes_per_unit = 0;
    i64 local_bytes_per_group = 0;
    i64 local_granule = 1;
    /// Taken by the system for each group.
    i64 local_reserved = 0;
    /// If given, the only amounts that a group can be allotted.
    std::vector<i64> local_sizes;

    /// The least that one fetch from global memory brings.
    i64 sector_bytes = 64;
    i64 line_bytes = 64;
    i64 widest_access = 16;
    /// Of local memory, each four bytes wide.
    i64 banks = 0;
    /// Whether wide loads by neighbouring lanes from one address count as one lane's.
    bool pairs_share_a_pass = false;

    WGX_FIELDS(name, title, source, aliases, is_cpu, is_generic, warp_size, partitions, max_warps, max_groups,
               max_barrier_groups, every_group_takes_a_barrier, max_group_size, registers_per_lane, register_granule,
               max_registers, max_group_registers, local_bytes_per_unit, local_bytes_per_group, local_granule,
               local_reserved, local_sizes, sector_bytes, line_bytes, widest_access, banks, pairs_share_a_pass)
};

const std::vector<Architecture>& architectures();

/// Throws InputError, which lists the names, if there is none.
Architecture find_architecture(const std::string& name);

/// The table's entry for the device, or else a generic one.
Architecture architecture_of(const Device& device);

/// The device's compute units as the model counts them. Intel's driver counts the engines inside each.
i64 units_of(const Device& device);

/// What is modelled when the user has no GPU and chooses nothing.
inline constexpr const char* default_architecture = "sm_90";

}  // namespace wgx
