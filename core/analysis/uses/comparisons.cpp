#include "core/analysis/uses/comparisons.hpp"

#include <algorithm>
#include <set>

#include "core/analysis/uses/dependencies.hpp"

namespace wgx {
namespace {

bool writes_output(const AccessSite& site) {
    const std::vector<ir::Value> address = address_operands(site.instruction, true);
    return site.kind != AccessKind::load && !address.empty() && !ir::is_private_or_local(address[0]);
}

/// A shortest one, or none.
std::vector<ir::Block> way_to(const std::set<ir::Block>& goals, ir::Block start) {
    std::map<ir::Block, ir::Block> came_from{{start, nullptr}};
    std::vector reached{start};
    for (std::size_t i = 0; i < reached.size(); ++i) {
        if (goals.contains(reached[i])) {
            std::vector<ir::Block> way;
            for (ir::Block block = reached[i]; block != nullptr; block = came_from[block]) way.push_back(block);
            return {way.rbegin(), way.rend()};
        }
        for (const ir::Block next : ir::successors(reached[i]))
            if (came_from.try_emplace(next, reached[i]).second) reached.push_back(next);
    }
    return {};
}

}  // namespace

std::vector<Comparison> readings_of(ir::Value instruction) {
    const std::vector<ir::Value> sides = ir::operands(instruction);
    const unsigned width = ir::is_vector(sides[0]) ? LLVMGetVectorSize(LLVMTypeOf(sides[0])) : 1;
    std::vector<Comparison> readings;
    for (u64 index = 0; index < width; ++index) {
        const ir::Value first = ir::origin_of({sides[0], index}).value;
        const ir::Value last = ir::origin_of({sides.back(), index}).value;
        if (ir::is_vector(first) || ir::is_vector(last))
            return {{instruction, sides[0], sides.back(), true}, {instruction, sides.back(), sides[0], false}};
        readings.insert(readings.end(), {{instruction, first, last, true}, {instruction, last, first, false}});
    }
    return readings;
}

/// Walks one way to a write. A step is a gate if no detour from there or earlier gets past it.
Gates find_gates(ir::Value kernel, const std::vector<AccessSite>& sites) {
    std::set<ir::Block> writers;
    for (const AccessSite& site : sites)
        if (writes_output(site)) writers.insert(LLVMGetInstructionParent(site.instruction));
    const std::vector<ir::Block> way = way_to(writers, LLVMGetEntryBasicBlock(kernel));
    // How far along the way each block is. A detour's blocks join at 0 as they are seen.
    std::map<ir::Block, std::size_t> progress;
    for (std::size_t i = 0; i < way.size(); ++i) progress[way[i]] = i;
    for (const ir::Block writer : writers) progress[writer] = way.size();

    Gates gates;
    std::size_t furthest = 0;
    for (std::size_t i = 0; i + 1 < way.size(); ++i) {
        std::vector<ir::Block> open = ir::successors(way[i]);
        std::erase(open, way[i + 1]);
        while (!open.empty()) {
            const auto [seen, is_new] = progress.try_emplace(open.back(), 0);
            open.pop_back();
            furthest = std::max(furthest, seen->second);
            if (is_new) std::ranges::copy(ir::successors(seen->first), std::back_inserter(open));
        }
        if (furthest <= i) gates[way[i]] = way[i + 1];
    }
    return gates;
}

IdleSide idle_side_of(const Comparison& comparison, const Gates& gates) {
    const ir::Value test = comparison.instruction;
    if (ir::opcode(test) != LLVMICmp || ir::tests_equality(test)) return IdleSide::neither;
    constexpr std::array less{LLVMIntSLT, LLVMIntSLE, LLVMIntULT, LLVMIntULE};
    const bool holds_below = (std::ranges::count(less, LLVMGetICmpPredicate(test)) > 0) == comparison.is_moving_first;
    for (const ir::Value user : ir::users(test)) {
        const auto gate = ir::opcode(user) == LLVMBr ? gates.find(LLVMGetInstructionParent(user)) : gates.end();
        if (gate != gates.end())
            return (gate->second == LLVMGetSuccessor(user, 0)) == holds_below ? IdleSide::beyond : IdleSide::below;
    }
    return IdleSide::neither;
}

}  // namespace wgx
