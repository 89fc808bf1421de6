#include <algorithm>
#include <cmath>
#include <regex>

#include "core/analysis/lower/builtins.hpp"

namespace wgx {
namespace {

using AxisQuery = i64 (*)(const Machine&, std::uint32_t lane, int axis);
using LaneQuery = i64 (*)(const Machine&, i64 lane);
using Combine = std::function<u64(u64, u64)>;

i64 linear_global_id(const Machine& machine, i64 lane) {
    const Extent& global = machine.global();
    return (machine.global_id(lane, 2) * global[1] + machine.global_id(lane, 1)) * global[0] +
           machine.global_id(lane, 0);
}

/// What a work-group or sub-group function computes from the values of one group's active lanes.
using Collective = std::function<void(Machine&, std::span<const std::uint32_t> lanes, const u64* in, u64* out)>;

Slot emit_collective(const Call& call, bool whole_group, Slots inputs, Slot value, const Collective& collective) {
    const Slot result = call.out.fresh();
    inputs.push_back(value);
    call.out.emit(inputs, [=, name = call.name, place = call.out.place()](Machine& machine) {
        if (whole_group) machine.require_whole_group(place, name);
        const i64 size = whole_group ? machine.group_size().items() : machine.sub_group_size();
        const auto compute = [&](auto lanes) { collective(machine, lanes, machine.row(value), machine.row(result)); };
        for_each_warp(machine.active(), size, compute, std::identity());
    });
    return result;
}

/// The operation, and its identity.
std::pair<Combine, u64> combination(const Call& call, const std::string& operation) {
    const int bits = call.bits();
    const bool adds = operation == "add";
    const bool takes_least = operation == "min";
    if (call.takes_reals()) {
        const double extreme = takes_least ? INFINITY : -INFINITY;
        return {[=](u64 a, u64 b) {
                    const double x = real_from_bits(a, bits);
                    const double y = real_from_bits(b, bits);
                    if (adds) return bits_of_real(x + y, bits);
                    return bits_of_real(takes_least ? std::fmin(x, y) : std::fmax(x, y), bits);
                },
                bits_of_real(adds ? 0 : extreme, bits)};
    }
    const IntegerType type = call.integer_type();
    if (adds) return {[=](u64 a, u64 b) { return (a + b) & low_bits(bits); }, 0};
    return {[=](u64 a, u64 b) { return (type.widen(a) < type.widen(b)) == takes_least ? a : b; },
            type.wrap(takes_least ? type.highest() : type.lowest())};
}

Slot emit_fold(const Call& call, bool whole_group, const std::string& form, const std::pair<Combine, u64>& how) {
    return emit_collective(call, whole_group, {}, call.at(0),
                           [form, how](Machine&, auto lanes, const u64* in, u64* out) {
                               u64 total = how.second;
                               for (const std::uint32_t lane : lanes) {
                                   const u64 before = std::exchange(total, how.first(total, in[lane]));
                                   out[lane] = form == "scan_exclusive" ? before : total;
                               }
                               if (form == "reduce")
                                   for (const std::uint32_t lane : lanes) out[lane] = total;
                           });
}

/// Each lane takes the value of the lane that the later arguments name.
Slot emit_exchange(const Call& call, bool whole_group, const std::string& form, std::size_t component) {
    Slots ids;
    for (std::size_t i = 1; i < call.arguments.size(); ++i) ids.push_back(call.at(i));
    return emit_collective(
        call, whole_group, ids, call.at(0, component), [=](Machine& machine, auto lanes, const u64* in, u64* out) {
            const u64 size = whole_group ? machine.group_size().items() : machine.sub_group_size();
            for (const std::uint32_t lane : lanes) {
                u64 source = 0;
                for (int axis = static_cast<int>(ids.size()) - 1; axis >= 0; --axis)
                    source = source * machine.group_size()[axis] + machine.row(ids[axis])[lane];
                if (form == "shuffle_xor") source ^= lane;
                if (form == "shuffle_up") source = lane - source;
                if (form == "shuffle_down") source += lane;
                out[lane] = in[std::min<u64>(lane / size * size + source % size, machine.group_size().items() - 1)];
            }
        });
}

}  // namespace

std::optional<Slots> lower_work_item_builtin(const Call& call) {
    static const std::map<std::string, AxisQuery> by_axis{
        {"get_global_id", [](const Machine& m, std::uint32_t lane, int axis) { return m.global_id(lane, axis); }},
        {"get_local_id", [](const Machine& m, std::uint32_t lane, int axis) { return m.local_id(lane)[axis]; }},
        {"get_group_id", [](const Machine& m, std::uint32_t, int axis) { return m.group()[axis]; }},
        {"get_global_offset", [](const Machine&, std::uint32_t, int) { return i64{0}; }},
        {"get_global_size", [](const Machine& m, std::uint32_t, int axis) { return m.global()[axis]; }},
        {"get_local_size", [](const Machine& m, std::uint32_t, int axis) { return m.group_size()[axis]; }},
        {"get_enqueued_local_size", [](const Machine& m, std::uint32_t, int axis) { return m.local()[axis]; }},
        {"get_num_groups",
         [](const Machine& m, std::uint32_t, int axis) { return ceil_div(m.global()[axis], m.local()[axis]); }}};
    static const std::map<std::string, LaneQuery> by_lane{
        {"get_work_dim", [](const Machine& m, i64) { return i64{m.global().dimensions}; }},
        {"get_global_linear_id", linear_global_id},
        {"get_local_linear_id", [](const Machine&, i64 lane) { return lane; }},
        {"get_sub_group_id", [](const Machine& m, i64 lane) { return lane / m.sub_group_size(); }},
        {"get_sub_group_local_id", [](const Machine& m, i64 lane) { return lane % m.sub_group_size(); }},
        {"get_max_sub_group_size",
         [](const Machine& m, i64) { return std::min(m.sub_group_size(), m.local().items()); }},
        {"get_sub_group_size",
         [](const Machine& m, i64 lane) {
             return std::min(m.sub_group_size(),
                             m.group_size().items() - lane / m.sub_group_size() * m.sub_group_size());
         }},
        {"get_num_sub_groups",
         [](const Machine& m, i64) { return ceil_div(m.group_size().items(), m.sub_group_size()); }},
        {"get_enqueued_num_sub_groups",
         [](const Machine& m, i64) { return ceil_div(m.local().items(), m.sub_group_size()); }}};

    if (const auto found = by_axis.find(call.name); found != by_axis.end()) {
        const u64 beyond = call.name.ends_with("_id") || call.name.ends_with("offset") ? 0 : 1;
        return Slots{call.out.map_lanes(
            [beyond, query = found->second](Machine& machine, std::uint32_t lane, u64 axis) {
                return axis < 3 ? static_cast<u64>(query(machine, lane, static_cast<int>(axis))) : beyond;
            },
            call.at(0))};
    }
    if (const auto found = by_lane.find(call.name); found != by_lane.end())
        return Slots{call.out.map_lanes(
            [query = found->second](Machine& machine, std::uint32_t lane, u64) { return query(machine, lane); },
            call.out.constant(0))};
    return std::nullopt;
}

std::optional<Slots> lower_group_builtin(const Call& call) {
    if (call.name.ends_with("barrier") || call.name == "wait_group_events") {
        // A sub-group's barrier is taken to order the whole group's accesses, so it can hide a race but never invents
        // one.
        call.out.emit({}, [name = call.name, place = call.out.place()](Machine& machine) {
            if (name != "sub_group_barrier") machine.require_whole_group(place, name);
            machine.observer().synchronised();
        });
        return Slots{};
    }
    static const std::regex form(
        "(?:intel_)?(work|sub)_group_(?:(reduce|scan_inclusive|scan_exclusive)_(add|min|max)|(any|all)|(broadcast|"
        "shuffle|shuffle_xor|shuffle_up|shuffle_down))");
    std::smatch match;
    if (call.name.find("_group_") == std::string::npos || !std::regex_match(call.name, match, form))
        return std::nullopt;
    const bool whole_group = match[1] == "work";
    if (match[2].matched) return Slots{emit_fold(call, whole_group, match[2], combination(call, match[3]))};
    if (match[4] == "any")
        return Slots{emit_fold(call, whole_group, "reduce", {[](u64 a, u64 b) { return (a | b) != 0; }, 0})};
    if (match[4] == "all")
        return Slots{emit_fold(call, whole_group, "reduce", {[](u64 a, u64 b) { return a != 0 && b != 0; }, 1})};
    if (!whole_group && call.arguments.size() != 2) return std::nullopt;
    return call.each([&](std::size_t i) { return emit_exchange(call, whole_group, match[5], i); });
}

}  // namespace wgx
