#include "core/analysis/lower/arithmetic.hpp"

#include <cmath>

namespace wgx {
namespace {

Slot emit_division(Emitter& out, LLVMOpcode opcode, int bits, Slot a, Slot b) {
    const bool is_signed = opcode == LLVMSDiv || opcode == LLVMSRem;
    const bool wants_quotient = opcode == LLVMSDiv || opcode == LLVMUDiv;
    const Slot result = out.fresh();
    out.emit({a, b}, [=, place = out.place()](Machine& machine) {
        bool by_zero = false;
        machine.apply(
            machine.row(result),
            [&](u64 x, u64 y) -> u64 {
                by_zero = by_zero || y == 0;
                if (y == 0) return 0;
                if (!is_signed) return wants_quotient ? x / y : x % y;
                if (y == low_bits(bits)) return wants_quotient ? (0 - x) & low_bits(bits) : 0;
                const i64 top = sign_extended(x, bits);
                const i64 bottom = sign_extended(y, bits);
                return static_cast<u64>(wants_quotient ? top / bottom : top % bottom) & low_bits(bits);
            },
            machine.row(a), machine.row(b));
        if (by_zero) machine.observer().divided_by_zero(place);
    });
    return result;
}

}  // namespace

Slot emit_binary(Emitter& out, LLVMOpcode opcode, int bits, Slot a, Slot b) {
    const u64 mask = low_bits(bits);
    switch (opcode) {
        case LLVMAdd: return out.map([mask](u64 x, u64 y) { return (x + y) & mask; }, a, b);
        case LLVMSub: return out.map([mask](u64 x, u64 y) { return (x - y) & mask; }, a, b);
        case LLVMMul: return out.map([mask](u64 x, u64 y) { return (x * y) & mask; }, a, b);
        case LLVMAnd: return out.map([](u64 x, u64 y) { return x & y; }, a, b);
        case LLVMOr: return out.map([](u64 x, u64 y) { return x | y; }, a, b);
        case LLVMXor: return out.map([](u64 x, u64 y) { return x ^ y; }, a, b);
        case LLVMShl: return out.map([mask](u64 x, u64 y) { return (x << (y & 63U)) & mask; }, a, b);
        case LLVMLShr: return out.map([](u64 x, u64 y) { return x >> (y & 63U); }, a, b);
        case LLVMAShr:
            return out.map([=](u64 x, u64 y) { return static_cast<u64>(sign_extended(x, bits) >> (y & 63U)) & mask; },
                           a, b);
        // Rounding a double's result gives the exact float or half result for these.
        case LLVMFAdd: return out.map_real(bits, std::plus<>{}, a, b);
        case LLVMFSub: return out.map_real(bits, std::minus<>{}, a, b);
        case LLVMFMul: return out.map_real(bits, std::multiplies<>{}, a, b);
        case LLVMFDiv: return out.map_real(bits, std::divides<>{}, a, b);
        case LLVMFRem:
            return out.map_real(
                bits, [](double x, double y) { return std::fmod(x, y); }, a, b);
        default: return emit_division(out, opcode, bits, a, b);
    }
}

Slot emit_cast(Emitter& out, LLVMOpcode opcode, int from_bits, int to_bits, Slot value) {
    const u64 mask = low_bits(to_bits);
    switch (opcode) {
        case LLVMSExt:
            return out.map([=](u64 x) { return static_cast<u64>(sign_extended(x, from_bits)) & mask; }, value);
        case LLVMFPTrunc:
        case LLVMFPExt:
            return out.map([=](u64 x) { return bits_of_real(real_from_bits(x, from_bits), to_bits); }, value);
        case LLVMFPToSI:
        case LLVMFPToUI:
            return out.map(
                [=](u64 x) {
                    return IntegerType{to_bits, opcode == LLVMFPToSI}.from_real(real_from_bits(x, from_bits));
                },
                value);
        case LLVMSIToFP:
            return out.map(
                [=](u64 x) { return bits_of_real(static_cast<double>(sign_extended(x, from_bits)), to_bits); }, value);
        case LLVMUIToFP: return out.map([=](u64 x) { return bits_of_real(static_cast<double>(x), to_bits); }, value);
        default: return to_bits >= from_bits ? value : out.map([mask](u64 x) { return x & mask; }, value);
    }
}

Slot emit_comparison(Emitter& out, LLVMIntPredicate predicate, int bits, Slot a, Slot b) {
    // Flipping the sign bit makes signed values order as unsigned ones do.
    const u64 flip = predicate >= LLVMIntSGT ? u64{1} << (bits - 1) : 0;
    const auto less = [&](Slot x, Slot y, u64 negate) {
        return out.map([=](u64 p, u64 q) { return static_cast<u64>((p ^ flip) < (q ^ flip)) ^ negate; }, x, y);
    };
    switch (predicate) {
        case LLVMIntULT:
        case LLVMIntSLT: return less(a, b, 0);
        case LLVMIntUGT:
        case LLVMIntSGT: return less(b, a, 0);
        case LLVMIntUGE:
        case LLVMIntSGE: return less(a, b, 1);
        case LLVMIntULE:
        case LLVMIntSLE: return less(b, a, 1);
        default:
            return out.map([negate = static_cast<u64>(predicate == LLVMIntNE)](
                               u64 x, u64 y) { return static_cast<u64>(x == y) ^ negate; },
                           a, b);
    }
}

Slot emit_comparison(Emitter& out, LLVMRealPredicate predicate, int bits, Slot a, Slot b) {
    // A predicate's bits say whether it holds for: equal, greater, less, unordered.
    return out.map(
        [=](u64 x, u64 y) {
            const double p = real_from_bits(x, bits);
            const double q = real_from_bits(y, bits);
            const unsigned outcome = std::isunordered(p, q) ? 3U : (p > q ? 1U : 0U) + (p < q ? 2U : 0U);
            return (static_cast<u64>(predicate) >> outcome) & 1U;
        },
        a, b);
}

Slots emit_bitcast(Emitter& out, const std::vector<Part>& from, const std::vector<Part>& to, const Slots& values) {
    if (from.size() == to.size() && from[0].bits == to[0].bits) return values;
    Slots results;
    std::size_t source = 0;
    int taken = 0;
    for (const Part& part : to) {
        Slot result = out.constant(0);
        for (int filled = 0; filled < part.bits;) {
            const int count = std::min(part.bits - filled, from.at(source).bits - taken);
            result = out.map([=](u64 so_far, u64 x) { return so_far | (((x >> taken) & low_bits(count)) << filled); },
                             result, values[source]);
            filled += count;
            taken = (taken + count) % from[source].bits;
            if (taken == 0) ++source;
        }
        results.push_back(result);
    }
    return results;
}

}  // namespace wgx
