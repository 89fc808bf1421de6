#include "core/analysis/lower/values.hpp"

#include "core/base/text.hpp"

namespace wgx {
namespace {

ir::Type scalar_type(ir::Type type) {
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetElementType(type) : type;
}

unsigned element_count_of(ir::Type type) {
    if (LLVMGetTypeKind(type) == LLVMStructTypeKind) return LLVMCountStructElementTypes(type);
    return LLVMGetTypeKind(type) == LLVMArrayTypeKind ? LLVMGetArrayLength(type) : LLVMGetVectorSize(type);
}

bool has_elements(ir::Type type) {
    const LLVMTypeKind kind = LLVMGetTypeKind(type);
    return kind == LLVMStructTypeKind || kind == LLVMArrayTypeKind || kind == LLVMVectorTypeKind;
}

}  // namespace

int scalar_bits(ir::Type type) {
    switch (LLVMGetTypeKind(scalar_type(type))) {
        case LLVMIntegerTypeKind: return static_cast<int>(LLVMGetIntTypeWidth(scalar_type(type)));
        case LLVMHalfTypeKind: return 16;
        case LLVMFloatTypeKind: return 32;
        default: return 64;
    }
}

bool is_real_type(ir::Type type) {
    const LLVMTypeKind kind = LLVMGetTypeKind(scalar_type(type));
    return kind == LLVMHalfTypeKind || kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind;
}

Values::Values(ir::Value function, Code& code, Emitter& emitter)
    : code_(code), emitter_(emitter), layout_(LLVMGetModuleDataLayout(LLVMGetGlobalParent(function))) {
    const std::vector<ir::Value> parameters = ir::parameters(function);
    code.arguments.resize(parameters.size());
    for (unsigned i = 0; i < parameters.size(); ++i) {
        Slots& slots = known_[parameters[i]];
        if (LLVMAttributeRef by_value = LLVMGetEnumAttributeAtIndex(function, i + 1, ir::attribute_kind("byval"))) {
            slots = {add_private(ir::name(parameters[i]), LLVMGetTypeAttributeValue(by_value), i)};
            continue;
        }
        for (const Part& part : parts(LLVMTypeOf(parameters[i])))
            code.arguments[i].emplace_back(part, slots.emplace_back(emitter.permanent()));
    }
}

void Values::add_parts(ir::Type type, i64 offset, std::vector<Part>& parts) const {
    if (LLVMGetTypeKind(type) == LLVMStructTypeKind) {
        for (unsigned i = 0; i < element_count_of(type); ++i)
            add_parts(LLVMStructGetTypeAtIndex(type, i), offset + member_offset(type, i), parts);
    } else if (has_elements(type)) {
        const ir::Type element = LLVMGetElementType(type);
        for (unsigned i = 0; i < element_count_of(type); ++i)
            add_parts(element, offset + i * size_of_type(element), parts);
    } else if (LLVMGetTypeKind(type) != LLVMVoidTypeKind) {
        for (int done = 0; done < scalar_bits(type); done += 64)
            parts.push_back({offset + done / 8, std::min(64, scalar_bits(type) - done)});
    }
}

std::vector<Part> Values::parts(ir::Type type) const {
    std::vector<Part> all;
    add_parts(type, 0, all);
    return all;
}

void Values::add_constant_bits(ir::Value constant, std::vector<u64>& bits) {
    const ir::Type type = LLVMTypeOf(constant);
    if (LLVMIsUndef(constant) != 0 || LLVMIsNull(constant) != 0) {
        bits.resize(bits.size() + parts(type).size());
    } else if (has_elements(type)) {
        for (unsigned i = 0; i < element_count_of(type); ++i)
            add_constant_bits(LLVMGetAggregateElement(constant, i), bits);
    } else if (LLVMIsAConstantInt(constant) != nullptr && scalar_bits(type) <= 64) {
        bits.push_back(LLVMConstIntGetZExtValue(constant));
    } else if (LLVMIsAConstantFP(constant) != nullptr) {
        LLVMBool inexact = 0;
        bits.push_back(bits_of_real(LLVMConstRealGetDouble(constant, &inexact), scalar_bits(type)));
    } else if (LLVMIsAGlobalVariable(constant) != nullptr) {
        bits.push_back(global_pointer(constant));
    } else {
        throw Unsupported{"the constant " + ir::text(constant).substr(0, 80)};
    }
}

u64 Values::add_variable(Variable variable, ir::Type type) {
    variable.bytes = size_of_type(type);
    variable.element_bytes = std::max<i64>(1, size_of_type(ir::innermost_element(type)));
    code_.variables.push_back(std::move(variable));
    return pointer_to(code_.region_of_variable(code_.variables.size() - 1));
}

Slot Values::add_private(const std::string& name, ir::Type type, std::optional<std::size_t> argument) {
    return emitter_.constant(
        add_variable({.name = name.empty() ? "a private array" : split(name, '.')[0], .argument = argument}, type));
}

u64 Values::global_pointer(ir::Value global) {
    if (globals_.contains(global)) return globals_[global];
    const unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(global));
    const ir::Type type = LLVMGlobalGetValueType(global);
    Variable variable{.name = ir::variable_name(global),
                      .space = space == ir::local_space ? Space::local : Space::constant};
    if (space == ir::global_space) variable.space = Space::global;
    const u64 pointer = globals_[global] = add_variable(variable, type);
    const std::size_t index = code_.variables.size() - 1;
    if (const ir::Value initial = LLVMGetInitializer(global);
        initial != nullptr && LLVMIsUndef(initial) == 0 && LLVMIsNull(initial) == 0) {
        std::vector<u64> bits;
        add_constant_bits(initial, bits);
        Bytes bytes(size_of_type(type));
        auto value = bits.begin();
        for (const Part& part : parts(type)) std::memcpy(&bytes[part.offset], &*value++, part.bytes());
        code_.variables[index].initial = std::move(bytes);
    }
    return pointer;
}

Slots Values::of(ir::Value value) {
    if (const auto found = known_.find(value); found != known_.end()) return found->second;
    if (LLVMIsAConstantExpr(value) != nullptr) return evaluate(value);
    if (LLVMIsAConstant(value) == nullptr) throw Unsupported{"the value " + ir::text(value).substr(0, 80)};
    std::vector<u64> bits;
    add_constant_bits(value, bits);
    Slots slots;
    slots.reserve(bits.size());
    for (const u64 each : bits) slots.push_back(emitter_.constant(each));
    return known_[value] = slots;
}

}  // namespace wgx
