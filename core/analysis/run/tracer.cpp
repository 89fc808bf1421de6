#include "core/analysis/run/tracer.hpp"

#include <algorithm>
#include <future>

#include "core/analysis/run/fault_finder.hpp"
#include "core/analysis/run/reuse_counter.hpp"

namespace wgx {
namespace {

/// Turns each operation into its warps' requests, and adds up their cost by source access and buffer.
class CostCounter : public Observer {
public:
    CostCounter(const Code& code, const TraceLaunch& request) : code_(code), architecture_(request.architecture) {
        if (request.record) recording_.emplace();
        if (request.counts_reuse) reuse_.emplace();
    }

    void group_started(const Machine& /*machine*/) override { ++groups_; }

    void accessed(const Machine& machine, const Operation& operation) override {
        const Region& region = machine.region(operation.region);
        if (region.space == Space::item || operation.region == 0) return;
        if (reuse_ && groups_ == 1) reuse_->count(machine, operation, code_.sites[operation.site]);
        for (const Piece& piece : pieces_of(operation, region)) {
            items_.assign(operation.items.begin(), operation.items.end());
            std::erase_if(
                items_, [end = region.bytes](const LaneAccess& item) { return item.offset < 0 || item.offset >= end; });
            if (piece.offset != 0)
                for (LaneAccess& item : items_) item.offset += piece.offset;
            if (recording_ && groups_ == 1) recording_->add_operation(static_cast<int>(piece.tally), items_);
            note_strides(machine, tallies_[piece.tally]);
            count_requests(tallies_[piece.tally]);
        }
    }

    void finish(Trace& trace) {
        std::vector<int> order;
        for (int i = 0; i < std::ssize(tallies_); ++i)
            if (tallies_[i].site.requests > 0) order.push_back(i);
        std::ranges::stable_sort(order, std::greater{}, [&](int i) {
            return std::pair(tallies_[i].site.excess_transfers(), tallies_[i].site.transfers);
        });
        std::vector<int> new_places(tallies_.size());
        for (const int i : order) {
            new_places[i] = static_cast<int>(trace.sites.size());
            Site& site = trace.sites.emplace_back(tallies_[i].site);
            tallies_[i].count_last();
            const auto& shapes = tallies_[i].cost_by_shape;
            std::tie(site.pattern, site.lane_stride_bytes) =
                std::ranges::max_element(shapes, {}, [](const auto& entry) { return entry.second; })->first;
            site.has_one_stride = std::ranges::all_of(shapes, [&](const auto& entry) {
                return entry.first.first != Pattern::strided || entry.first.second == site.lane_stride_bytes;
            });
            add_to_totals(site, trace.totals);
        }
        if (recording_) recording_->renumber_sites(new_places);
        trace.recording = std::move(recording_);
        if (reuse_) trace.traffic = reuse_->traffic();
    }

private:
    using Shape = std::pair<Pattern, std::optional<i64>>;

    struct Tally {
        Site site;
        std::map<Shape, i64> cost_by_shape;
        /// The last request that was worked out, and where its cost was counted.
        std::vector<LaneAccess> last_lanes;
        RequestCost last_cost;
        Shape last_shape;
        i64 uncounted = 0;
        /// The work-items and addresses of its first operation in each of the first few groups.
        std::map<Position, i64> first_offsets;
        i64 last_group = 0;

        void count_last() { cost_by_shape[last_shape] += std::exchange(uncounted, 0); }
    };

    /// One of the machine instructions that an access becomes.
    struct Piece {
        i64 offset;
        std::size_t tally;
    };

    const std::vector<Piece>& pieces_of(const Operation& operation, const Region& region) {
        std::vector<Piece>& pieces = pieces_[{operation.site, operation.region}];
        if (!pieces.empty()) return pieces;
        const AccessSite& access = code_.sites[operation.site];
        i64 offset = access.used_offset;
        for (const i64 width : region.image ? std::vector{region.element_bytes}
                                            : split_access(architecture_, access.used_bytes, access.alignment)) {
            // The optimiser copies some accesses, and the copies are one access to the reader.
            const auto [entry, is_new] =
                tally_of_.try_emplace({access.place, operation.region, access.kind, width}, tallies_.size());
            if (is_new)
                tallies_.push_back(
                    {{access.place.file, access.place.line, access.place.column, region.name, region.space, access.kind,
                      width, region.element_bytes, region.space == Space::local && architecture_.banks > 0}});
            pieces.push_back({offset, entry->second});
            offset += width;
        }
        return pieces;
    }

    void note_strides(const Machine& machine, Tally& tally) const {
        constexpr i64 groups_compared = 6;
        if (groups_ > groups_compared || std::exchange(tally.last_group, groups_) == groups_) return;
        if (tally.site.space == Space::local) tally.first_offsets.clear();
        for (const LaneAccess& item : items_) {
            const Position at{machine.global_id(item.lane, 0), machine.global_id(item.lane, 1),
                              machine.global_id(item.lane, 2)};
            for (int axis = 0; axis < machine.global().dimensions; ++axis)
                for (const i64 step : {-1, 1}) {
                    if (tally.site.axis_stride_bytes[axis]) break;
                    Position beside = at;
                    beside[axis] += step;
                    if (const auto known = tally.first_offsets.find(beside); known != tally.first_offsets.end())
                        tally.site.axis_stride_bytes[axis] = step * (known->second - item.offset);
                }
            tally.first_offsets[at] = item.offset;
        }
    }

    /// Most requests are the one before, moved by whole warps and whole sectors.
    bool costs_the_same(std::span<const LaneAccess> a, std::span<const LaneAccess> b) const {
        if (a.size() != b.size()) return false;
        const i64 offsets = b[0].offset - a[0].offset;
        const i64 lanes = b[0].lane - a[0].lane;
        i64 mismatch = (offsets & (architecture_.sector_bytes - 1)) | (lanes % architecture_.warp_size);
        for (std::size_t i = 1; i < a.size(); ++i)
            mismatch |= (b[i].offset - a[i].offset - offsets) | (b[i].lane - a[i].lane - lanes);
        return mismatch == 0;
    }

    void count_requests(Tally& tally) {
        constexpr std::size_t most_shapes = 256;
        Site& site = tally.site;
        for_each_warp(items_, architecture_.warp_size, [&](std::span<const LaneAccess> lanes) {
            if (!costs_the_same(tally.last_lanes, lanes)) {
                if (!tally.last_lanes.empty()) tally.count_last();
                tally.last_lanes.assign(lanes.begin(), lanes.end());
                tally.last_cost = request_cost(architecture_, site, lanes);
                tally.last_shape = {tally.last_cost.pattern,
                                    tally.cost_by_shape.size() < most_shapes ? tally.last_cost.stride : std::nullopt};
            }
            const RequestCost& cost = tally.last_cost;
            ++site.requests;
            site.transfers += cost.transfers;
            site.ideal_transfers += cost.ideal_transfers;
            site.bytes_used += cost.bytes_used;
            site.bytes_fetched += site.is_banked ? 0 : cost.transfers * architecture_.sector_bytes;
            site.active_lanes += std::ssize(lanes);
            // A lone lane has no pattern, so it names the site's only if nothing else does.
            tally.uncounted += lanes.size() > 1 ? cost.transfers : 0;
        });
    }

    static void add_to_totals(const Site& site, Totals& totals) {
        const auto add = [&](Space space, AccessKind kind, i64& requests, i64& transfers) {
            if (site.space != space || site.kind != kind) return;
            requests += site.requests;
            transfers += site.transfers;
        };
        add(Space::global, AccessKind::load, totals.global_load_requests, totals.global_load_sectors);
        add(Space::global, AccessKind::store, totals.global_store_requests, totals.global_store_sectors);
        add(Space::local, AccessKind::load, totals.local_load_requests, totals.local_load_wavefronts);
        add(Space::local, AccessKind::store, totals.local_store_requests, totals.local_store_wavefronts);
    }

    const Code& code_;
    const Architecture& architecture_;
    i64 groups_ = 0;
    std::optional<Recording> recording_;
    std::optional<ReuseCounter> reuse_;
    std::vector<Tally> tallies_;
    std::map<std::tuple<ir::Place, std::size_t, AccessKind, i64>, std::size_t> tally_of_;
    std::map<std::pair<std::size_t, std::size_t>, std::vector<Piece>> pieces_;
    std::vector<LaneAccess> items_;
};

struct RunOutcome {
    i64 groups = 0;
    i64 steps = 0;
    std::optional<Finding> halt;
};

RunOutcome run_groups(const KernelCode& kernel, const TraceLaunch& request, const BlobSource& blobs, Observer& observer,
                      i64 scale) {
    const Launch& launch = request.launch;
    const i64 count =
        request.groups.empty() ? group_counts(launch.global, launch.local.value()).items() : std::ssize(request.groups);
    RunOutcome outcome;
    std::optional<Machine> machine;
    try {
        machine.emplace(kernel.code, kernel.signature, launch, blobs,
                        MachineLimits{request.architecture.warp_size, scale * request.steps_per_group}, observer);
        for (; outcome.groups < count; ++outcome.groups) {
            if (machine->steps() > scale * trace_steps)
                throw Halt{
                    {"budget", fmt::format("the trace reached its budget of {} million steps after {} of {} groups",
                                           trace_steps / 1'000'000, outcome.groups, count)}};
            machine->run_group(request.groups.empty() ? outcome.groups : request.groups[outcome.groups]);
        }
    } catch (const Halt& halt) {
        outcome.halt = halt.finding;
    }
    outcome.steps = machine ? machine->steps() : 0;
    return outcome;
}

}  // namespace

Trace trace_launch(const KernelCode& optimised, const KernelCode& literal, const TraceLaunch& request,
                   const BlobSource& blobs) {
    const Launch& launch = request.launch;
    Trace trace{.kernel = launch.kernel,
                .global = launch.global,
                .local = launch.local.value(),
                .architecture = request.architecture,
                .recorded_group = request.groups.empty() ? 0 : request.groups[0]};
    // Unoptimised code takes more steps for the same work.
    FaultFinder faults(literal, launch.global);
    auto checking = std::async(std::launch::async, [&] {
        return request.finds_faults ? run_groups(literal, request, blobs, faults, 2) : RunOutcome{};
    });
    CostCounter counter(optimised.code, request);
    const RunOutcome modelled = run_groups(optimised, request, blobs, counter, 1);
    counter.finish(trace);
    const RunOutcome checked = checking.get();

    trace.groups_traced = modelled.groups;
    trace.steps = modelled.steps;
    trace.complete = !modelled.halt;
    trace.findings = faults.findings();
    if (modelled.halt) trace.findings.push_back(*modelled.halt);
    if (checked.halt && (!modelled.halt || modelled.halt->kind != checked.halt->kind))
        trace.findings.push_back(*checked.halt);
    return trace;
}

Executed execute_launch(const KernelCode& kernel, const Launch& launch, const BlobSource& blobs) {
    struct : Observer {
        void accessed(const Machine& /*machine*/, const Operation& /*operation*/) override {}
    } nobody;
    Executed executed;
    try {
        Machine machine(kernel.code, kernel.signature, launch, blobs, {.steps_per_group = trace_steps_per_group},
                        nobody);
        for (i64 group = 0; group < group_counts(launch.global, launch.local.value()).items(); ++group)
            machine.run_group(group);
        for (std::size_t i = 0; i < launch.arguments.size(); ++i) {
            Region& region = machine.region(1 + i);
            for (i64 offset = 0; launch.arguments[i].written && offset < region.bytes; ++offset)
                executed.outputs[region.name] += static_cast<char>(region.read(offset, 1, 0));
        }
    } catch (const Halt& halt) {
        throw Error(halt.finding.message);
    }
    return executed;
}

}  // namespace wgx
