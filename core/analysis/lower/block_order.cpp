#include "core/analysis/lower/block_order.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace wgx {
namespace {

/// Tarjan's strongly connected components, among the blocks of `scope` that can be reached from some starts.
class Components {
public:
    Components(const std::set<ir::Block>& scope, const std::vector<ir::Block>& starts) : scope_(scope) {
        visit_all(starts);
        std::ranges::reverse(found);
    }

    /// In topological order, each with the block by which it was entered first.
    std::vector<std::vector<ir::Block>> found;

private:
    static constexpr std::size_t finished = SIZE_MAX;

    /// Later successors go first, so that the order comes out as the source's.
    std::size_t visit_all(const std::vector<ir::Block>& blocks) {
        std::size_t lowest = finished;
        for (auto block = blocks.rbegin(); block != blocks.rend(); ++block)
            if (scope_.contains(*block))
                lowest = std::min(lowest, depths_.contains(*block) ? depths_[*block] : visit(*block));
        return lowest;
    }

    std::size_t visit(ir::Block block) {
        const std::size_t depth = depths_[block] = stack_.size();
        stack_.push_back(block);
        if (const std::size_t lowest = visit_all(ir::successors(block)); lowest < depth) return lowest;
        found.emplace_back(stack_.begin() + static_cast<std::ptrdiff_t>(depth), stack_.end());
        stack_.resize(depth);
        for (const ir::Block member : found.back()) depths_[member] = finished;
        return finished;
    }

    const std::set<ir::Block>& scope_;
    std::map<ir::Block, std::size_t> depths_;
    std::vector<ir::Block> stack_;
};

void append_ordered(const std::set<ir::Block>& scope, const std::vector<ir::Block>& starts,
                    std::vector<OrderedBlock>& order) {
    const Components components(scope, starts);
    for (const auto& component : components.found) {
        const ir::Block header = component[0];
        const std::vector<ir::Block> next = ir::successors(header);
        order.push_back({header});
        if (component.size() == 1 && std::ranges::count(next, header) == 0) continue;
        append_ordered({component.begin() + 1, component.end()}, next, order);
        order.push_back({header, true});
    }
}

}  // namespace

std::vector<OrderedBlock> order_blocks(ir::Value function) {
    const std::vector<ir::Block> all = ir::blocks(function);
    std::vector<OrderedBlock> order;
    append_ordered({all.begin(), all.end()}, {all.at(0)}, order);
    return order;
}

}  // namespace wgx
