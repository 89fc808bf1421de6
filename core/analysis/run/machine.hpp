#pragma once

#include <span>

#include "core/analysis/lower/numbers.hpp"
#include "core/analysis/run/region.hpp"

namespace wgx {

using Lanes = std::vector<std::uint32_t>;
using Position = std::array<i64, 3>;

/// One execution of an access by the active work-items of a group, within one region.
struct Operation {
    std::size_t site;
    std::size_t region;
    /// With each work-item's number in the group as its lane. Some may be out of bounds.
    std::span<const LaneAccess> items;
    /// By work-item, for a store: whether it changed memory.
    std::span<const char> changed;
};

class Observer {
public:
    virtual ~Observer() = default;
    virtual void group_started(const Machine& /*machine*/) {}
    virtual void accessed(const Machine& machine, const Operation& operation) = 0;
    /// The whole group has met at a barrier, or at a function that is one.
    virtual void synchronised() {}
    virtual void divided_by_zero(const ir::Place& /*place*/) {}
};

/// An instruction costs about this many steps before it does any work-item's work.
inline constexpr i64 step_overhead = 8;

struct MachineLimits {
    i64 sub_group_size = 32;
    /// A step is one instruction for one work-item.
    i64 steps_per_group = 0;
};

/// Interprets work-groups of one launch, all the work-items of a group in lock-step under an active mask.
/// A read out of bounds gives 0 and a write there is dropped; the observer sees both.
class Machine {
public:
    /// `launch` must have a local size.
    Machine(const Code& code, const Signature& kernel, const Launch& launch, const BlobSource& blobs,
            MachineLimits limits, Observer& observer);

    /// Throws Halt. With `only_beyond`, only the work-items outside that range run.
    void run_group(i64 index, const std::optional<Extent>& only_beyond = {});

    const Extent& global() const { return global_; }
    /// As enqueued; and the current group's, which is smaller at the edge of an uneven launch.
    const Extent& local() const { return local_; }
    const Extent& group_size() const { return group_size_; }
    const Position& group() const { return group_; }
    const Position& local_id(std::size_t lane) const { return local_ids_[lane]; }
    i64 global_id(std::size_t lane, int axis) const { return group_[axis] * local_[axis] + local_ids_[lane][axis]; }
    bool is_beyond(std::size_t lane, const Extent& range) const {
        return global_id(lane, 0) >= range[0] || global_id(lane, 1) >= range[1] || global_id(lane, 2) >= range[2];
    }
    i64 sub_group_size() const { return limits_.sub_group_size; }
    i64 steps() const { return steps_; }
    const Region& region(std::size_t index) const { return regions_[index < regions_.size() ? index : 0]; }
    Region& region(std::size_t index) { return regions_[index < regions_.size() ? index : 0]; }
    std::size_t region_count() const { return regions_.size(); }
    Observer& observer() { return observer_; }

    // The rest is for steps.

    const Lanes& active() const { return active_; }
    u64* row(Slot slot) { return &registers_[std::size_t{code_.rows[slot]} * row_length_]; }

    /// out[lane] = function(in[lane]...) for the active lanes.
    template <class Function, class... Row>
    void apply(u64* out, const Function& function, const Row*... in) const {
        if (const std::size_t count = active_.size(); active_.back() + 1 == count) {
            for (std::size_t lane = 0; lane < count; ++lane) out[lane] = function(in[lane]...);
        } else {
            for (const std::uint32_t lane : active_) out[lane] = function(in[lane]...);
        }
    }

    using Parts = std::span<const std::pair<Part, Slot>>;
    void load(std::size_t site, Slot pointer, Parts parts);
    void store(std::size_t site, Slot pointer, Parts parts);

    /// Reports an access whose work `move(region, item)` does for each work-item in bounds, in order.
    void access(std::size_t site, Slot pointer, const std::function<bool(Region&, const LaneAccess&)>& move);

    /// Runs `action` with only these lanes active.
    void with_lanes(Lanes lanes, const std::function<void()>& action);

    /// Throws Halt unless the whole group is here.
    void require_whole_group(const ir::Place& place, const std::string& what) const;
    /// Throws Halt if that exceeds the budget.
    void charge(const ir::Place& place, i64 steps);

private:
    void start_group(i64 index);
    void leave(const CodeBlock& block);
    void send_active(const Edge& edge);
    i64 paged_bytes() const;

    template <class Move>
    void for_each_region(std::size_t site, Slot pointer, const Move& move);

    const Code& code_;
    MachineLimits limits_;
    Observer& observer_;
    Extent global_;
    Extent local_;
    Extent group_size_;
    Position group_{};
    std::vector<Position> local_ids_;
    std::vector<Region> regions_;
    std::size_t row_length_;
    std::vector<u64> registers_;
    i64 steps_ = 0;
    i64 last_step_ = 0;
    i64 next_memory_check_ = 0;

    Lanes active_;
    std::vector<Lanes> waiting_;
    std::size_t earliest_ = 0;
    std::vector<Lanes> by_edge_;
    std::vector<LaneAccess> items_;
    std::vector<char> changed_;
    Lanes elsewhere_;
    Lanes pending_;
};

/// "work-item 5" or "work-item (5, 2)", by its global id.
std::string item_name(const Machine& machine, std::size_t lane);

}  // namespace wgx
