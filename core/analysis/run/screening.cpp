#include "core/analysis/run/screening.hpp"

#include <algorithm>
#include <map>

#include "core/analysis/run/fault_finder.hpp"
#include "core/analysis/run/furthest_group.hpp"

namespace wgx {
namespace {

/// The first and last groups always run. The others start only while the launch is within its steps.
constexpr i64 groups_always_run = 2;
constexpr i64 least_steps_per_item = 2500;

/// Also notes how far each argument is reached, and whether the groups do any work.
class Surveyor : public FaultFinder {
public:
    Surveyor(const KernelCode& kernel, const Extent& problem, Screened& survey)
        : FaultFinder(kernel, problem), kernel_(kernel), survey_(survey) {
        survey.reached_bytes.resize(kernel.signature.arguments.size());
    }

    void group_started(const Machine& machine) override {
        FaultFinder::group_started(machine);
        has_written = false;
        reached_bytes.assign(survey_.reached_bytes.size(), 0);
    }

    void accessed(const Machine& machine, const Operation& operation) override {
        FaultFinder::accessed(machine, operation);
        const AccessSite& site = kernel_.code.sites[operation.site];
        const Region& region = machine.region(operation.region);
        if (!region.is_argument) return;
        has_written = has_written || (site.kind != AccessKind::load && region.space != Space::local);
        i64& reached = reached_bytes[operation.region - 1];
        for (const LaneAccess& item : operation.items) reached = std::max(reached, item.offset + site.bytes);
        survey_.reached_bytes[operation.region - 1] = std::max(survey_.reached_bytes[operation.region - 1], reached);
    }

    void divided_by_zero(const ir::Place& place) override {
        if (!division)
            division =
                finding_at(place, "division-by-zero", "an integer is divided by zero, which gives an undefined result");
    }

    std::optional<Finding> division;
    /// Whether the current group has written to global memory.
    bool has_written = false;
    /// By argument: how far the current group has reached.
    std::vector<i64> reached_bytes;

private:
    const KernelCode& kernel_;
    Screened& survey_;
};

struct Pass {
    Launch launch;
    std::vector<i64> groups;
    bool added_items_only = false;
};

std::vector<Finding> run_pass(const KernelCode& kernel, const Pass& pass, const ScreenedLaunch& request,
                              i64 sub_group_size, const BlobSource& blobs, Screened& screened) {
    if (pass.groups.empty()) return {};
    Surveyor surveyor(kernel, request.problem, screened);
    const i64 items = pass.launch.local.value().items();
    std::vector<Finding> halts;
    try {
        Machine machine(kernel.code, kernel.signature, pass.launch, blobs,
                        {sub_group_size, std::max(request.steps / 2, least_steps_per_item * items)}, surveyor);
        std::map<i64, std::vector<i64>> reached_by;
        const auto run_if_new = [&](i64 group) {
            if (reached_by.contains(group)) return true;
            if (std::ssize(reached_by) >= groups_always_run && machine.steps() >= request.steps) return false;
            const i64 before = machine.steps();
            try {
                machine.run_group(group, pass.added_items_only ? std::optional(request.problem) : std::nullopt);
            } catch (const Halt& halt) {
                if (halt.finding.kind != "budget") throw;
                screened.finished = false;
            }
            reached_by[group] = surveyor.reached_bytes;
            screened.steps_per_item =
                std::max(screened.steps_per_item, (machine.steps() - before) / (items + step_overhead));
            return true;
        };
        for (const i64 group : pass.groups) {
            if (!run_if_new(group)) break;
            ++screened.groups;
            screened.groups_that_write += surveyor.has_written ? 1 : 0;
        }
        for (std::size_t i = 0; request.finds_edge && i < screened.reached_bytes.size(); ++i)
            seek_furthest_group(group_counts(pass.launch.global, pass.launch.local.value()), pass.groups,
                                [&](i64 group) { return run_if_new(group) ? reached_by[group][i] : -1; });
    } catch (const Halt& halt) {
        screened.finished = false;
        halts.push_back(halt.finding);
    }
    std::vector<Finding> findings = surveyor.findings();
    findings.insert(findings.end(), halts.begin(), halts.end());
    if (surveyor.division) findings.push_back(*surveyor.division);
    return findings;
}

bool has_added_items(const Launch& launch, const Extent& problem, i64 group) {
    const Extent& local = launch.local.value();
    const Position at = position_in(group_counts(launch.global, local), group);
    for (int axis = 0; axis < 3; ++axis)
        if (launch.global[axis] > problem[axis] && (at[axis] + 1) * local[axis] > problem[axis]) return true;
    return false;
}

}  // namespace

Screened screen_launch(const KernelCode& kernel, bool sees_groups, const ScreenedLaunch& request, i64 sub_group_size,
                       const BlobSource& blobs) {
    const Launch& launch = request.launch;
    Pass inside{launch};
    Pass edge{launch, {}, !sees_groups};
    for (const i64 group : sample_groups(group_counts(launch.global, launch.local.value())))
        (has_added_items(launch, request.problem, group) ? edge : inside).groups.push_back(group);
    if (request.padding_only) inside.groups.clear();
    if (!sees_groups) {
        // Its groups are only bundles of independent work-items, so small bundles show as much for less.
        constexpr std::array<std::array<i64, 3>, 3> bundles{{{16, 1, 1}, {4, 4, 1}, {4, 2, 2}}};
        inside.launch.global = request.problem;
        inside.launch.local = {request.problem.dimensions, bundles.at(request.problem.dimensions - 1)};
        inside.groups = request.padding_only ? std::vector<i64>{}
                                             : sample_groups(group_counts(request.problem, *inside.launch.local));
    }
    Screened screened;
    screened.findings = run_pass(kernel, inside, request, sub_group_size, blobs, screened);
    screened.padding_findings = run_pass(kernel, edge, request, sub_group_size, blobs, screened);
    return screened;
}

}  // namespace wgx
