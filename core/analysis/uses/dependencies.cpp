#include "core/analysis/uses/dependencies.hpp"

#include <algorithm>
#include <set>

#include "core/analysis/lower/block_order.hpp"

namespace wgx {
namespace {

bool is_pointer(ir::Value value) {
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind;
}

void add_work_item_query(ir::Value call, const std::string& name, Sources& sources) {
    const std::vector<ir::Value> operands = ir::operands(call);
    const bool has_axis = !operands.empty() && LLVMIsAConstantInt(operands[0]) != nullptr;
    const unsigned axes = has_axis ? (1U << std::min<u64>(3, LLVMConstIntGetZExtValue(operands[0]))) & 7U : 1;
    if (name == "get_global_id" || name == "get_global_linear_id") sources.global_id |= axes;
    if (name == "get_local_id" || name == "get_local_linear_id" || name.find("sub_group") != std::string::npos)
        sources.local_id |= axes;
    if (name == "get_group_id") sources.group_id |= axes;
    if (name.ends_with("local_size")) sources.local_size |= axes;
    if (name == "get_global_size" || name == "get_global_linear_id") sources.global_size |= axes;
    if (name == "get_num_groups") sources.group_count |= axes;
}

}  // namespace

Sources& Sources::operator|=(const Sources& other) {
    global_id |= other.global_id;
    local_id |= other.local_id;
    group_id |= other.group_id;
    local_size |= other.local_size;
    global_size |= other.global_size;
    group_count |= other.group_count;
    loops |= other.loops;
    atomic_result = atomic_result || other.atomic_result;
    scalars |= other.scalars;
    data |= other.data;
    return *this;
}

std::vector<std::size_t> members_of(const Sources::Set& set) {
    std::vector<std::size_t> members;
    for (std::size_t i = 0; set.any() && i < set.size(); ++i)
        if (set[i]) members.push_back(i);
    return members;
}

std::vector<ir::Value> address_operands(ir::Value instruction, bool written) {
    const LLVMOpcode opcode = ir::opcode(instruction);
    if (opcode == (written ? LLVMStore : LLVMLoad)) return {LLVMGetOperand(instruction, written ? 1 : 0)};
    if (opcode != LLVMCall) return {};
    const std::string name = ir::callee(instruction);
    const std::vector<ir::Value> all = ir::operands(instruction);
    if (name.starts_with(written ? "vstore" : "vload")) return {all.back(), all.at(all.size() - 2)};
    if (name.starts_with(written ? "write_image" : "read_image")) return {all[0], written ? all.at(1) : all.back()};
    if (name.starts_with("async_work_group")) return {all.at(written ? 0 : 1), all.at(2)};
    if (name.starts_with("llvm.mem") && (written || is_pointer(all.at(1)))) return {all.at(written ? 0 : 1)};
    return ir::is_atomic_builtin(name) && !all.empty() && is_pointer(all[0]) ? std::vector{all[0]}
                                                                             : std::vector<ir::Value>{};
}

Dependencies::Dependencies(ir::Value kernel, const Signature& signature) : parameters_(ir::parameters(kernel)) {
    for (std::size_t i = 0; i < parameters_.size(); ++i) {
        const Argument& argument = signature.arguments.at(i);
        is_fixed_.push_back(argument.kind == ArgumentKind::value ||
                            (argument.kind == ArgumentKind::buffer && !argument.written));
        if (!is_pointer(parameters_[i]) && argument.kind == ArgumentKind::value &&
            !is_real(argument.layout.members.at(0).scalar))
            for (i64 component = 0; component < argument.layout.members[0].count; ++component)
                sources_[parameters_[i]] |= scalar_source(i, argument.layout.members[0].offset_of(component));
    }
    std::vector<ir::Value> instructions;
    std::size_t loop = 0;
    for (const auto& [block, is_loop_end] : order_blocks(kernel)) {
        for (const ir::Value instruction : ir::instructions(block)) {
            if (is_loop_end && ir::opcode(instruction) == LLVMPHI) {
                sources_[instruction].loops.set(loop % all_.loops.size());
                loop_counters_.insert(instruction);
            }
            if (!is_loop_end && LLVMIsADbgInfoIntrinsic(instruction) == nullptr) instructions.push_back(instruction);
        }
        loop += is_loop_end ? 1 : 0;
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (const ir::Value instruction : instructions) changed = update(instruction) || changed;
    }
    for (const ir::Value instruction : instructions)
        for (const ir::Value operand : ir::operands(instruction)) all_ |= of(operand);
}

const Sources& Dependencies::of(ir::Value value) const {
    static const Sources none;
    const auto found = sources_.find(value);
    return found == sources_.end() ? none : found->second;
}

std::optional<std::size_t> Dependencies::argument_index(ir::Value value) const {
    const auto found = std::ranges::find(parameters_, value);
    return found == parameters_.end() ? std::nullopt : std::optional<std::size_t>(found - parameters_.begin());
}

const std::vector<ir::Value>& Dependencies::roots(ir::Value pointer) {
    const auto [entry, is_new] = roots_.try_emplace(pointer);
    std::set<ir::Value> seen;
    for (std::vector<ir::Value> open(is_new ? 1 : 0, pointer); !open.empty();) {
        const ir::Value value = open.back();
        open.pop_back();
        if (!seen.insert(value).second) continue;
        const LLVMOpcode opcode = ir::opcode(value);
        if (opcode == LLVMGetElementPtr || opcode == LLVMBitCast || opcode == LLVMAddrSpaceCast || opcode == LLVMPHI ||
            opcode == LLVMSelect) {
            std::ranges::copy_if(ir::operands(value), std::back_inserter(open), is_pointer);
        } else {
            entry->second.push_back(value);
        }
    }
    return entry->second;
}

Sources Dependencies::loaded_through(ir::Value pointer) {
    Sources sources;
    for (const ir::Value root : roots(pointer)) {
        if (ir::is_private_or_local(root)) {
            sources |= stored_[root];
        } else if (const auto index = argument_index(root); index && *index < sources.data.size()) {
            sources.data.set(*index);
        }
    }
    return sources;
}

Sources Dependencies::scalar_source(std::size_t argument, i64 offset) {
    const std::pair key(static_cast<i64>(argument), offset);
    const auto place = static_cast<std::size_t>(std::ranges::find(scalars_, key) - scalars_.begin());
    Sources sources;
    if (place >= sources.scalars.size()) return sources;
    if (place == scalars_.size()) scalars_.push_back(key);
    sources.scalars.set(place);
    return sources;
}

/// An integer at a fixed place in a vector, a struct or a block of parameters is as good as an argument of its own.
std::optional<Sources> Dependencies::scalar_read_by(ir::Value instruction) {
    const auto extracted = ir::extracted_by(instruction);
    if ((ir::opcode(instruction) != LLVMLoad && !extracted) ||
        LLVMGetTypeKind(LLVMTypeOf(instruction)) != LLVMIntegerTypeKind)
        return std::nullopt;
    ir::Value from = LLVMGetOperand(instruction, 0);
    i64 component = 0;
    if (extracted) {
        component = static_cast<i64>(extracted->index * LLVMGetIntTypeWidth(LLVMTypeOf(instruction)) / 8);
        if (const auto argument = argument_index(from)) return scalar_source(*argument, component);
        if (ir::opcode(from) != LLVMLoad) return std::nullopt;
        from = LLVMGetOperand(from, 0);
    }
    const auto [offset, is_constant] = ir::constant_offset(from);
    const auto argument = is_constant ? argument_index(roots(from).at(0)) : std::nullopt;
    return argument && is_fixed_[*argument] ? std::optional(scalar_source(*argument, offset + component))
                                            : std::nullopt;
}

/// Keeps the axes of `(int2)(get_global_id(0), get_global_id(1))` apart.
Sources Dependencies::of_component(ir::Component component, int depth) const {
    constexpr int deepest = 6;
    const auto [value, index] = ir::origin_of(component);
    if (depth > deepest || !ir::is_vector(value) || LLVMIsABinaryOperator(value) == nullptr) return of(value);
    Sources sources;
    for (const ir::Value operand : ir::operands(value)) sources |= of_component({operand, index}, depth + 1);
    return sources;
}

bool Dependencies::update(ir::Value instruction) {
    if (const auto scalar = scalar_read_by(instruction))
        return std::exchange(sources_[instruction], *scalar) != *scalar;
    if (const auto component = ir::extracted_by(instruction)) {
        const Sources sources = of_component(*component, 0);
        return std::exchange(sources_[instruction], sources) != sources;
    }
    Sources sources = of(instruction);
    const std::vector<ir::Value> read = address_operands(instruction, false);
    const std::vector<ir::Value> written = address_operands(instruction, true);
    if (!read.empty()) sources |= loaded_through(read[0]);
    // What is loaded depends on the data, and not on the address that it came from.
    for (const ir::Value operand : ir::operands(instruction))
        if (std::ranges::count(read, operand) + std::ranges::count(written, operand) == 0) sources |= of(operand);
    if (ir::opcode(instruction) == LLVMStore) sources |= of(LLVMGetOperand(instruction, 0));
    if (const std::string name = ir::callee(instruction);
        name.starts_with("get_") || name.find("sub_group") != std::string::npos) {
        add_work_item_query(instruction, name, sources);
    } else if (ir::is_atomic_builtin(name)) {
        sources.atomic_result = true;
    }
    if (!written.empty())
        for (const ir::Value root : roots(written[0])) stored_[root] |= sources;
    return std::exchange(sources_[instruction], sources) != sources;
}

}  // namespace wgx
