#pragma once

#include <map>

#include "core/analysis/run/machine.hpp"

namespace wgx {

/// The interpreter has no translation for something. It matters only if that is reached.
struct Unsupported {
    std::string what;
};

/// Appends steps to a block of code, and works out which slots can share a row.
class Emitter {
public:
    explicit Emitter(Code& code) : code_(code) {}

    void start_block(std::size_t block) { block_ = block; }
    /// The instruction that the next steps come from.
    void start_instruction(ir::Value instruction);
    const ir::Place& place() const { return place_; }

    Slot constant(u64 value);
    /// For the next step to write.
    Slot fresh();
    /// Keeps its row to itself.
    Slot permanent();
    void make_permanent(Slot slot) { lives_[slot].permanent = true; }

    /// `inputs` are all the slots that the step reads.
    void emit(const Slots& inputs, Step step);

    /// A slot that holds `function` of the inputs, lane by lane.
    template <class Function, class... In>
    Slot map(Function function, In... in) {
        const Slot out = fresh();
        emit({in...}, [=](Machine& machine) { machine.apply(machine.row(out), function, machine.row(in)...); });
        return out;
    }

    /// As `map`, for a function of floats of `bits` bits.
    template <class Function, class... In>
    Slot map_real(int bits, Function function, In... in) {
        if (bits == 32)
            return map([=](auto... x) { return bits_of_real(function(real_from_bits(x, 32)...), 32); }, in...);
        return map([=](auto... x) { return bits_of_real(function(real_from_bits(x, bits)...), bits); }, in...);
    }

    /// A slot that holds `function(machine, lane, input)`.
    Slot map_lanes(std::function<u64(Machine&, std::uint32_t, u64)> function, Slot input);
    Slot choose(Slot condition, Slot when_set, Slot when_clear);
    /// `pointer + index * scale`, where the index is signed and of `bits` bits.
    Slot offset_by(Slot pointer, Slot index, int bits, i64 scale);

    std::size_t add_site(AccessKind kind, i64 bytes, i64 alignment);
    Slots load(Slot pointer, const std::vector<Part>& parts, i64 alignment);
    void store(Slot pointer, const std::vector<Part>& parts, const Slots& values, i64 alignment);
    AccessSite& last_site() { return code_.sites.back(); }

    void assign_rows();

private:
    struct Life {
        std::size_t block = 0;
        std::size_t born = 0;
        std::size_t last_use = 0;
        bool permanent = false;
    };

    Code& code_;
    std::size_t block_ = 0;
    std::size_t clock_ = 0;
    ir::Value instruction_ = nullptr;
    ir::Place place_;
    std::vector<Life> lives_;
    std::map<u64, Slot> constants_;
};

/// `count` scalars side by side.
std::vector<Part> packed_parts(std::size_t count, int bits);

}  // namespace wgx
