#include "core/memory/request.hpp"

#include <algorithm>
#include <bit>

namespace wgx {
namespace {

constexpr std::size_t widest_warp = 64;

/// The distinct addresses of some lanes, ascending.
class Addresses {
public:
    explicit Addresses(std::span<const LaneAccess> lanes) {  // NOLINT(*-member-init): only the filled part is read
        const std::span filled(offsets_.data(), lanes.size());
        std::ranges::transform(lanes, filled.begin(), &LaneAccess::offset);
        if (!std::ranges::is_sorted(filled)) std::ranges::sort(filled);
        count_ = std::unique(filled.begin(), filled.end()) - filled.begin();
    }

    i64 count() const { return count_; }

    /// Calls `visit(first, last)` for runs of the aligned blocks that are touched, with no block twice.
    template <class Visit>
    void for_each_block_run(i64 width, i64 block_bytes, Visit visit) const {
        const int shift = std::countr_zero(static_cast<u64>(block_bytes));
        i64 next = offsets_[0] >> shift;
        for (const i64 offset : std::span(offsets_.data(), count_)) {
            const i64 last = (offset + width - 1) >> shift;
            if (last >= next) visit(std::max(next, offset >> shift), last);
            next = last + 1;
        }
    }

    i64 blocks(i64 width, i64 block_bytes) const {
        i64 total = 0;
        for_each_block_run(width, block_bytes, [&](i64 first, i64 last) { total += last - first + 1; });
        return total;
    }

private:
    std::array<i64, widest_warp> offsets_;
    i64 count_ = 0;
};

std::optional<i64> common_stride(std::span<const LaneAccess> lanes) {
    const auto step = [&](std::size_t i) {
        const i64 gap = lanes[i].lane - lanes[i - 1].lane;
        return gap == 1 ? lanes[i].offset - lanes[i - 1].offset : (lanes[i].offset - lanes[i - 1].offset) / gap;
    };
    // Boyer and Moore's vote finds the majority's value, if there is one, in a pass.
    i64 candidate = 0;
    std::size_t lead = 0;
    for (std::size_t i = 1; i < lanes.size(); ++i) {
        if (lead == 0) candidate = step(i);
        lead = step(i) == candidate ? lead + 1 : lead - 1;
    }
    if (lead + 1 == lanes.size()) return lead == 0 ? std::nullopt : std::optional(candidate);
    std::size_t votes = 0;
    for (std::size_t i = 1; i < lanes.size(); ++i) votes += step(i) == candidate ? 1 : 0;
    return 2 * votes >= lanes.size() ? std::optional(candidate) : std::nullopt;
}

Pattern name_pattern(const Request& request, const Addresses& addresses, const RequestCost& cost,
                     bool alignment_matters) {
    const bool ideal = cost.transfers == cost.ideal_transfers;
    if (request.lanes.size() == 1) return Pattern::contiguous;
    if (cost.stride && std::abs(*cost.stride) > request.width) return Pattern::strided;
    if (cost.stride == 0 || (ideal && 2 * addresses.count() <= std::ssize(request.lanes))) return Pattern::broadcast;
    if (cost.stride) return ideal || !alignment_matters ? Pattern::contiguous : Pattern::misaligned;
    return ideal && alignment_matters ? Pattern::contiguous : Pattern::scattered;
}

/// Whether every lane's partner, whose number differs by `bit`, is idle or asks for the same address.
bool partners_agree(std::span<const LaneAccess> lanes, int bit) {
    return std::ranges::all_of(lanes, [&](const LaneAccess& each) {
        const auto partner = std::ranges::lower_bound(lanes, each.lane ^ bit, {}, &LaneAccess::lane);
        return partner == lanes.end() || partner->lane != (each.lane ^ bit) || partner->offset == each.offset;
    });
}

i64 busiest_bank(i64 banks, std::span<const LaneAccess> lanes, i64 width) {
    std::array<int, widest_warp> words{};
    Addresses(lanes).for_each_block_run(width, bank_bytes, [&](i64 first, i64 last) {
        for (i64 word = first; word <= last; ++word) ++words[word & (banks - 1)];
    });
    return std::ranges::max(words);
}

}  // namespace

RequestCost global_cost(const Architecture& architecture, const Request& request) {
    const Addresses addresses(request.lanes);
    RequestCost cost{.transfers = addresses.blocks(request.width, architecture.sector_bytes),
                     .bytes_used = addresses.blocks(request.width, 1),
                     .stride = common_stride(request.lanes)};
    cost.ideal_transfers = ceil_div(cost.bytes_used, architecture.sector_bytes);
    cost.pattern = name_pattern(request, addresses, cost, true);
    return cost;
}

RequestCost local_cost(const Architecture& architecture, const Request& request) {
    const Addresses addresses(request.lanes);
    RequestCost cost{.bytes_used = addresses.blocks(request.width, 1), .stride = common_stride(request.lanes)};
    // A pass carries one word a bank, so a warp of wide accesses is served a part at a time.
    i64 lanes_per_phase = std::max<i64>(1, architecture.banks * bank_bytes / std::max(bank_bytes, request.width));
    if (architecture.pairs_share_a_pass && !request.is_store && request.width > bank_bytes &&
        (partners_agree(request.lanes, 1) || partners_agree(request.lanes, 2)))
        lanes_per_phase *= 2;
    for_each_warp(request.lanes, lanes_per_phase, [&](auto phase) {
        cost.transfers += busiest_bank(architecture.banks, phase, request.width);
        ++cost.ideal_transfers;
    });
    cost.pattern = name_pattern(request, addresses, cost, false);
    return cost;
}

std::vector<i64> split_access(const Architecture& architecture, i64 bytes, i64 alignment) {
    std::vector<i64> widths;
    for (i64 left = bytes; left > 0; left -= widths.back())
        widths.push_back(std::min({architecture.widest_access, std::max<i64>(1, alignment),
                                   static_cast<i64>(std::bit_floor(static_cast<u64>(left)))}));
    return widths;
}

}  // namespace wgx
