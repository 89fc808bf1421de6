#include "core/memory/recording.hpp"

#include <bit>
#include <cstring>

namespace wgx {

Recording::Run Recording::operator[](i64 index) const {
    Run run;
    std::memcpy(&run, &packed[index * sizeof(Run)], sizeof run);
    return run;
}

void Recording::renumber_sites(const std::vector<int>& new_places) {
    for (i64 index = 0; index < size(); ++index) {
        Run run = (*this)[index];
        run.site = new_places[run.site];
        std::memcpy(&packed[index * sizeof run], &run, sizeof run);
    }
}

void Recording::add_operation(int site, std::span<const LaneAccess> items) {
    is_cut_short = is_cut_short || size() + std::ssize(items) > max_runs;
    if (is_cut_short) return;
    const int operation = packed.empty() ? 0 : (*this)[size() - 1].operation + 1;
    while (!items.empty()) {
        Run run{site, operation,       items[0].lane,
                1,    items[0].offset, items.size() > 1 ? items[1].offset - items[0].offset : 0};
        while (run.count < std::ssize(items) && items[run.count].lane == run.first_item + run.count &&
               items[run.count].offset == run.offset + run.count * run.stride)
            ++run.count;
        const auto bytes = std::bit_cast<std::array<char, sizeof(Run)>>(run);
        packed.append(bytes.data(), bytes.size());
        items = items.subspan(run.count);
    }
}

}  // namespace wgx
