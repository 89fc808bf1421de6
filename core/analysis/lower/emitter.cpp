#include "core/analysis/lower/emitter.hpp"

namespace wgx {
namespace {

/// An access that the optimiser hoisted has lost its line, and borrows that of the nearest instruction to use it.
ir::Place nearest_place(ir::Value instruction) {
    constexpr std::size_t most_tried = 16;
    std::vector<ir::Value> nearby{instruction};
    if (ir::place(instruction).line == 0 && ir::opcode(instruction) == LLVMStore) nearby = ir::operands(instruction);
    for (std::size_t i = 0; i < std::min(nearby.size(), most_tried); ++i) {
        if (LLVMIsAInstruction(nearby[i]) == nullptr) continue;
        if (ir::Place place = ir::place(nearby[i]); place.line > 0) return place;
        for (const ir::Value user : ir::users(nearby[i])) nearby.push_back(user);
    }
    return ir::place(LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction)));
}

std::vector<std::pair<Part, Slot>> paired(const std::vector<Part>& parts, const Slots& slots) {
    std::vector<std::pair<Part, Slot>> pairs;
    pairs.reserve(parts.size());
    for (std::size_t i = 0; i < parts.size(); ++i) pairs.emplace_back(parts[i], slots.at(i));
    return pairs;
}

i64 span_of(const std::vector<Part>& parts) {
    return parts.empty() ? 0 : parts.back().offset + parts.back().bytes();
}

}  // namespace

void Emitter::start_instruction(ir::Value instruction) {
    instruction_ = instruction;
    place_ = nearest_place(instruction);
}

Slot Emitter::fresh() {
    lives_.push_back({block_, clock_, clock_});
    return static_cast<Slot>(lives_.size() - 1);
}

Slot Emitter::permanent() {
    const Slot slot = fresh();
    make_permanent(slot);
    return slot;
}

Slot Emitter::constant(u64 value) {
    if (!constants_.contains(value)) code_.constants.emplace_back(constants_[value] = permanent(), value);
    return constants_[value];
}

void Emitter::emit(const Slots& inputs, Step step) {
    for (const Slot slot : inputs) {
        lives_[slot].last_use = clock_;
        if (lives_[slot].block != block_) make_permanent(slot);
    }
    code_.blocks[block_].steps.push_back(std::move(step));
    ++clock_;
}

Slot Emitter::map_lanes(std::function<u64(Machine&, std::uint32_t, u64)> function, Slot input) {
    const Slot out = fresh();
    emit({input}, [=, function = std::move(function)](Machine& machine) {
        u64* const results = machine.row(out);
        const u64* const inputs = machine.row(input);
        for (const std::uint32_t lane : machine.active()) results[lane] = function(machine, lane, inputs[lane]);
    });
    return out;
}

Slot Emitter::choose(Slot condition, Slot when_set, Slot when_clear) {
    return map([](u64 set, u64 a, u64 b) { return set != 0 ? a : b; }, condition, when_set, when_clear);
}

Slot Emitter::offset_by(Slot pointer, Slot index, int bits, i64 scale) {
    // An offset that would run into the next region's numbers is held at the edge of its own, and so out of bounds.
    return map(
        [bits, scale](u64 base, u64 count) {
            const u64 moved = base + static_cast<u64>(sign_extended(count, bits)) * static_cast<u64>(scale);
            return region_of(moved) == region_of(base) ? moved : (base | low_bits(region_shift)) - (u64{1} << 32U) + 1;
        },
        pointer, index);
}

std::size_t Emitter::add_site(AccessKind kind, i64 bytes, i64 alignment) {
    code_.sites.push_back({place_, instruction_, kind, bytes, alignment, 0, bytes});
    return code_.sites.size() - 1;
}

Slots Emitter::load(Slot pointer, const std::vector<Part>& parts, i64 alignment) {
    Slots values(parts.size());
    for (Slot& value : values) value = fresh();
    emit({pointer}, [pointer, site = add_site(AccessKind::load, span_of(parts), alignment),
                     pairs = paired(parts, values)](Machine& machine) { machine.load(site, pointer, pairs); });
    return values;
}

void Emitter::store(Slot pointer, const std::vector<Part>& parts, const Slots& values, i64 alignment) {
    Slots inputs = values;
    inputs.push_back(pointer);
    emit(inputs, [pointer, site = add_site(AccessKind::store, span_of(parts), alignment),
                  pairs = paired(parts, values)](Machine& machine) { machine.store(site, pointer, pairs); });
}

void Emitter::assign_rows() {
    // Slots are numbered in order of birth. A row that short-lived ones use is free after its holder's last use.
    std::multimap<std::size_t, std::uint32_t> free_after;
    for (const Life& life : lives_) {
        const bool reuses = !life.permanent && !free_after.empty() && free_after.begin()->first < life.born;
        code_.rows.push_back(reuses ? free_after.extract(free_after.begin()).mapped() : code_.row_count++);
        if (!life.permanent) free_after.emplace(life.last_use, code_.rows.back());
    }
}

std::vector<Part> packed_parts(std::size_t count, int bits) {
    std::vector<Part> parts(count);
    for (std::size_t i = 0; i < count; ++i) parts[i] = {static_cast<i64>(i) * bits / 8, bits};
    return parts;
}

}  // namespace wgx
