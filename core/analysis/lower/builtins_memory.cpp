#include <cmath>
#include <regex>

#include "core/analysis/lower/arithmetic.hpp"
#include "core/analysis/lower/builtins.hpp"
#include "core/base/text.hpp"

namespace wgx {
namespace {

constexpr i64 longest_copy = 1 << 16;

Slots lower_vector_access(const Call& call) {
    const bool stores = call.name.starts_with("vstore");
    const bool halves = call.name.find("_half") != std::string::npos;
    const bool aligned = call.name.find("a_half") != std::string::npos;
    const std::size_t count = stores ? call.arguments.at(0).size() : call.result_count();
    const int value_bits = stores ? call.bits() : call.result_bits();
    const int bits = halves ? 16 : value_bits;
    const i64 stride = static_cast<i64>(aligned && count == 3 ? 4 : count) * bits / 8;
    const Slot pointer = call.out.offset_by(call.at(stores ? 2 : 1), call.at(stores ? 1 : 0), 64, stride);
    const i64 alignment = aligned ? stride : bits / 8;
    Slots values = stores ? call.arguments[0] : call.out.load(pointer, packed_parts(count, bits), alignment);
    if (halves)
        for (Slot& value : values)
            value = stores ? call.out.map([value_bits, mode = rounding_mode(call.name)](
                                              u64 x) { return rounded_bits(real_from_bits(x, value_bits), 16, mode); },
                                          value)
                           : emit_cast(call.out, LLVMFPExt, 16, value_bits, value);
    if (!stores) return values;
    call.out.store(pointer, packed_parts(count, bits), values, alignment);
    return {};
}

/// From the old value, the operand and the comparand.
using AtomicUpdate = std::function<u64(u64, u64, u64)>;

AtomicUpdate atomic_update(const std::string& operation, IntegerType type, bool is_real) {
    if (is_real && operation == "add")
        return [=](u64 old, u64 x, u64) {
            return bits_of_real(real_from_bits(old, type.bits) + real_from_bits(x, type.bits), type.bits);
        };
    if (operation == "xchg" || operation == "exchange" || operation == "store" || operation == "init")
        return [](u64, u64 x, u64) { return x; };
    if (operation == "load") return [](u64 old, u64, u64) { return old; };
    if (operation == "cmpxchg" || operation.starts_with("compare_exchange"))
        return [](u64 old, u64 x, u64 expected) { return old == expected ? x : old; };
    if (is_real) return {};
    if (operation == "add" || operation == "inc") return [](u64 old, u64 x, u64) { return old + x; };
    if (operation == "sub" || operation == "dec") return [](u64 old, u64 x, u64) { return old - x; };
    if (operation == "and") return [](u64 old, u64 x, u64) { return old & x; };
    if (operation == "or") return [](u64 old, u64 x, u64) { return old | x; };
    if (operation == "xor") return [](u64 old, u64 x, u64) { return old ^ x; };
    if (operation == "min" || operation == "max")
        return [type, least = operation == "min"](u64 old, u64 x, u64) {
            return (type.widen(x) < type.widen(old)) == least ? x : old;
        };
    return {};
}

std::optional<Slots> lower_atomic(const Call& call) {
    const std::string operation =
        replace_all(replace_all(call.name.substr(call.name.find('_') + 1), "fetch_", ""), "_explicit", "");
    const bool expects_by_pointer = operation.starts_with("compare_exchange");
    const bool has_operand = operation != "inc" && operation != "dec" && operation != "load";
    const unsigned operand_index = operation == "cmpxchg" || expects_by_pointer ? 2 : 1;
    if (has_operand && operand_index >= call.arguments.size()) return std::nullopt;
    const ir::Type type = has_operand ? call.type(operand_index) : call.result_type();
    const int bits = scalar_bits(type);
    const AtomicUpdate update = atomic_update(operation, {bits, call.is_signed}, is_real_type(type));
    if (!update) return std::nullopt;

    Emitter& out = call.out;
    const Slot pointer = call.at(0);
    const Slot operand = has_operand ? call.at(operand_index) : out.constant(1);
    Slot expected = operation == "cmpxchg" ? call.at(1) : operand;
    if (expects_by_pointer) expected = out.load(call.at(1), {{0, bits}}, bits / 8)[0];
    const Slot old = out.fresh();
    const bool initialises = operation == "init" || operation == "store";
    out.emit({pointer, operand, expected}, [=, site = out.add_site(AccessKind::atomic, bits / 8, bits / 8)](
                                               Machine& machine) {
        machine.apply(machine.row(old), [] { return u64{0}; });
        machine.access(site, pointer, [&](Region& memory, const LaneAccess& item) {
            const u64 before = machine.row(old)[item.lane] = memory.read(item.offset, bits / 8, item.lane);
            return memory.write(item.offset, bits / 8, item.lane,
                                update(before, machine.row(operand)[item.lane], machine.row(expected)[item.lane]));
        });
    });
    out.last_site().only_writes = initialises || operation == "xchg" || operation == "exchange";
    if (!expects_by_pointer) return initialises ? Slots{} : Slots{old};
    out.store(call.at(1), {{0, bits}}, {old}, bits / 8);
    return Slots{emit_comparison(out, LLVMIntEQ, bits, old, expected)};
}

i64 declared_alignment(const Call& call, unsigned argument) {
    LLVMAttributeRef attribute =
        LLVMGetCallSiteEnumAttribute(call.instruction, argument + 1, ir::attribute_kind("align"));
    return attribute == nullptr ? 1 : static_cast<i64>(LLVMGetEnumAttributeValue(attribute));
}

std::vector<Part> word_parts(i64 bytes) {
    std::vector<Part> parts;
    for (i64 offset = 0; offset < bytes; offset += 4)
        parts.push_back({offset, static_cast<int>(8 * std::min<i64>(4, bytes - offset))});
    return parts;
}

/// Clang copies and clears structs and arrays with these.
Slots lower_block_move(const Call& call) {
    const ir::Value length = LLVMGetOperand(call.instruction, 2);
    if (LLVMIsAConstantInt(length) == nullptr || LLVMConstIntGetZExtValue(length) > longest_copy)
        throw Unsupported{call.name + " of a variable or very large size"};
    const std::vector<Part> parts = word_parts(LLVMConstIntGetSExtValue(length));
    if (parts.empty()) return {};
    const Slots values =
        call.name.starts_with("llvm.memset")
            ? Slots(parts.size(), call.out.map([](u64 byte) { return byte * 0x01010101U; }, call.at(1)))
            : call.out.load(call.at(1), parts, declared_alignment(call, 1));
    call.out.store(call.at(0), parts, values, declared_alignment(call, 0));
    return {};
}

/// The group shares the copy out as compilers do: element n goes to work-item n modulo the group's size.
Slots lower_async_copy(const Call& call) {
    static const std::regex element_form("copyPU3AS([13])(?:Dv([0-9]+)_)?(Dh|[a-z])");
    static const std::map<std::string, i64> bytes_by_letter{{"c", 1}, {"a", 1}, {"h", 1}, {"s", 2}, {"t", 2}, {"Dh", 2},
                                                            {"i", 4}, {"j", 4}, {"f", 4}, {"l", 8}, {"m", 8}, {"d", 8}};
    const std::string symbol = ir::name(LLVMGetCalledValue(call.instruction));
    std::smatch match;
    if (!std::regex_search(symbol, match, element_form)) throw Unsupported{"the function " + symbol};
    const i64 bytes =
        bytes_by_letter.at(match[3]) * static_cast<i64>(std::bit_ceil(parse_number<u64>(match.str(2)).value_or(1)));
    const bool to_local = match[1] == "3";

    Emitter& out = call.out;
    const Slot target = call.at(0);
    const Slot source = call.at(1);
    const Slot count = call.at(2);
    const Slot global_stride = call.name.find("strided") != std::string::npos ? call.at(3) : out.constant(1);
    const Slot pointer = out.fresh();
    std::vector<std::pair<Part, Slot>> parts;
    for (const Part& part : word_parts(bytes)) parts.emplace_back(part, out.fresh());
    const std::size_t load_site = out.add_site(AccessKind::load, bytes, bytes);
    const std::size_t store_site = out.add_site(AccessKind::store, bytes, bytes);
    out.emit({target, source, count, global_stride}, [=, name = call.name, place = out.place()](Machine& machine) {
        machine.require_whole_group(place, name);
        const Lanes everyone = machine.active();
        const u64 total = machine.row(count)[0];
        for (u64 first = 0; first < total; first += everyone.size()) {
            const auto point_at = [&](Slot base, bool is_global) {
                for (const std::uint32_t lane : machine.active())
                    machine.row(pointer)[lane] =
                        machine.row(base)[0] + (first + lane) * bytes * (is_global ? machine.row(global_stride)[0] : 1);
            };
            machine.charge(place, 4 * std::ssize(everyone));
            machine.with_lanes({everyone.begin(), everyone.begin() + static_cast<std::ptrdiff_t>(std::min<u64>(
                                                                         everyone.size(), total - first))},
                               [&] {
                                   point_at(source, to_local);
                                   machine.load(load_site, pointer, parts);
                                   point_at(target, !to_local);
                                   machine.store(store_site, pointer, parts);
                               });
        }
    });
    return {out.constant(0)};
}

}  // namespace

std::optional<Slots> lower_memory_builtin(const Call& call) {
    const std::string& name = call.name;
    if (name.starts_with("vload") || name.starts_with("vstore")) return lower_vector_access(call);
    if (ir::is_atomic_builtin(name)) return lower_atomic(call);
    if (name.starts_with("llvm.mem")) return lower_block_move(call);
    if (name == "async_work_group_copy" || name == "async_work_group_strided_copy") return lower_async_copy(call);
    if (name == "__to_global" || name == "__to_local" || name == "__to_private") {
        const Space wanted = parse_enum<Space>(name.substr(5));
        return Slots{call.out.map_lanes(
            [wanted](Machine& machine, std::uint32_t, u64 pointer) {
                return machine.region(region_of(pointer)).space == wanted ? pointer : 0;
            },
            call.at(0))};
    }
    return std::nullopt;
}

}  // namespace wgx
