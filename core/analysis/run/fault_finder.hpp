#pragma once

#include <map>

#include "core/analysis/lower/kernel_code.hpp"
#include "core/analysis/run/machine.hpp"

namespace wgx {

/// Watches a literal run for accesses out of bounds, races and reads of unset local memory.
///
/// Lock-step running hides a race from the output, so races are found from the accesses: two by different work-items
/// to one place, at least one of which changes it, with no barrier between them or in different groups.
class FaultFinder : public Observer {
public:
    /// Work-items beyond `problem` are padding, and must write no global memory.
    FaultFinder(const KernelCode& kernel, const Extent& problem);

    void group_started(const Machine& machine) override;
    void accessed(const Machine& machine, const Operation& operation) override;
    void synchronised() override { ++epoch_; }

    /// One for each kind and line.
    std::vector<Finding> findings() const;

private:
    struct Touch {
        std::uint32_t epoch = 0;
        std::uint16_t lane = 0;
        std::uint16_t site = 0;
    };

    /// The last write and the last read of one granule of memory.
    struct Cell {
        Touch write;
        Touch read;
        bool write_changed = false;
        bool several_readers = false;
    };

    struct Overrun {
        Finding first;
        i64 needed_elements = 0;
    };

    static constexpr int cell_page_shift = 6;
    using CellPage = std::array<Cell, 1U << cell_page_shift>;

    void check_bounds(const Machine& machine, const Operation& operation);
    void check_padding(const Machine& machine, const Operation& operation);
    void check_order(const Machine& machine, const Operation& operation);
    void check_cell(const Machine& machine, const Operation& operation, const LaneAccess& item, Cell& cell);
    void report_race(const Machine& machine, const Operation& operation, const LaneAccess& item, const Touch& earlier,
                     bool earlier_wrote, bool harmless);
    bool is_unordered(const Touch& earlier, int lane, bool is_local) const;
    void add(const ir::Place& place, const char* kind, const std::function<std::string()>& message);

    const KernelCode& kernel_;
    Extent problem_;
    int granule_shift_ = 2;
    std::uint32_t epoch_ = 0;
    std::uint32_t group_epoch_ = 0;
    bool has_padding_ = false;
    std::vector<PageTable<CellPage>> cells_;
    std::map<std::pair<std::string_view, int>, Finding> findings_;
    /// By region.
    std::map<std::size_t, Overrun> overruns_;
};

}  // namespace wgx
