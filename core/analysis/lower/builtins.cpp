#include "core/analysis/lower/builtins.hpp"

#include <regex>
#include <set>

namespace wgx {
namespace {

bool first_parameter_is_signed(const std::string& symbol, const std::string& name) {
    static const std::regex form("(?:P|K|V|r|U3AS[0-9]|U7_Atomic|Dv[0-9]+_)*([a-z]).*");
    std::smatch match;
    const std::string parameters = symbol.starts_with("_Z") ? symbol.substr(symbol.find(name) + name.size()) : "";
    return !std::regex_match(parameters, match, form) ||
           std::string_view("htjmy").find(match.str(1)) == std::string_view::npos;
}

bool has_no_effect(const std::string& name) {
    static const std::set<std::string> names{"llvm.assume", "llvm.experimental.noalias.scope.decl", "printf",
                                             "prefetch", "atomic_work_item_fence"};
    return names.contains(name) || name.starts_with("llvm.lifetime") || name.starts_with("llvm.invariant") ||
           name.ends_with("mem_fence");
}

}  // namespace

Slots Call::each(const std::function<Slot(std::size_t)>& make) const {
    Slots slots(result_count());
    for (std::size_t i = 0; i < slots.size(); ++i) slots[i] = make(i);
    return slots;
}

Slot emit_pick(Emitter& out, const Slots& choices, Slot index) {
    const Slot result = out.fresh();
    Slots inputs = choices;
    inputs.push_back(index);
    out.emit(inputs, [=](Machine& machine) {
        for (const std::uint32_t lane : machine.active())
            machine.row(result)[lane] = machine.row(choices[machine.row(index)[lane] % choices.size()])[lane];
    });
    return result;
}

Slots lower_call(ir::Value instruction, Values& values, Emitter& out) {
    const std::string name = ir::callee(instruction);
    if (name == "inline assembly") throw Unsupported{name};
    const ir::Value function = LLVMGetCalledValue(instruction);
    if (LLVMIsDeclaration(function) == 0) throw Unsupported{"the recursive call to " + name};
    Call call{instruction, name, {}, first_parameter_is_signed(ir::name(function), name), values, out};
    if (has_no_effect(name)) return call.each([&](std::size_t) { return out.constant(0); });
    for (const ir::Value operand : ir::operands(instruction)) call.arguments.push_back(values.of(operand));
    if (name == "llvm.expect" || name == "__translate_sampler_initializer") return call.arguments.at(0);

    for (const auto family : {lower_work_item_builtin, lower_group_builtin, lower_memory_builtin, lower_image_builtin,
                              lower_vector_builtin, lower_math_builtin, lower_integer_builtin})
        if (auto result = family(call)) return std::move(*result);
    throw Unsupported{"the function " + name};
}

}  // namespace wgx
