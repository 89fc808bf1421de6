#include "core/analysis/compile/compiled_program.hpp"

#include <algorithm>
#include <mutex>

#include <llvm-c/BitReader.h>
#include <llvm-c/Support.h>
#include <llvm-c/Transforms/PassBuilder.h>

#include "core/analysis/compile/signatures.hpp"

namespace wgx {
namespace {

constexpr auto function_index = static_cast<LLVMAttributeIndex>(LLVMAttributeFunctionIndex);

void run_passes(LLVMModuleRef module, const char* passes) {
    const std::unique_ptr<LLVMOpaquePassBuilderOptions, ir::Disposer<LLVMDisposePassBuilderOptions>> options(
        LLVMCreatePassBuilderOptions());
    LLVMPassBuilderOptionsSetLoopUnrolling(options.get(), 0);
    LLVMPassBuilderOptionsSetLoopInterleaving(options.get(), 0);
    LLVMPassBuilderOptionsSetLoopVectorization(options.get(), 0);
    LLVMPassBuilderOptionsSetSLPVectorization(options.get(), 0);
    if (LLVMErrorRef error = LLVMRunPasses(module, passes, nullptr, options.get())) {
        const std::unique_ptr<char, ir::Disposer<LLVMDisposeErrorMessage>> message(LLVMGetErrorMessage(error));
        throw Error(message.get());
    }
}

/// NVIDIA's compiler leaves the accesses of two branches apart, where LLVM would merge them behind the branches.
void keep_branches_apart() {
    static std::once_flag once;
    const std::array arguments{"wgx-analyzer", "-sink-common-insts=false"};
    std::call_once(once, LLVMParseCommandLineOptions, static_cast<int>(arguments.size()), arguments.data(), "");
}

void inline_everything(LLVMModuleRef module) {
    for (const ir::Value function : ir::functions(module)) {
        if (LLVMIsDeclaration(function) != 0) continue;
        LLVMRemoveEnumAttributeAtIndex(function, function_index, ir::attribute_kind("optnone"));
        LLVMRemoveEnumAttributeAtIndex(function, function_index, ir::attribute_kind("noinline"));
        LLVMAddAttributeAtIndex(
            function, function_index,
            LLVMCreateEnumAttribute(LLVMGetModuleContext(module), ir::attribute_kind("alwaysinline"), 0));
    }
    run_passes(module, "always-inline,function(sroa)");
}

/// Clang marks every builtin convergent, which keeps loads from being hoisted past `get_global_id`.
void relax_builtins(ir::Value kernel) {
    // A GPU has no memset or memcpy for a loop to be turned into.
    constexpr std::string_view no_library = "no-builtins";
    LLVMAddAttributeAtIndex(
        kernel, function_index,
        LLVMCreateStringAttribute(LLVMGetTypeContext(LLVMTypeOf(kernel)), no_library.data(), no_library.size(), "", 0));
    for (const ir::Value instruction : ir::instructions(kernel)) {
        const std::string name = ir::callee(instruction);
        const bool collective = name.find("group_") != std::string::npos && !name.starts_with("get_");
        if (name.empty() || collective || name == "barrier" || name == "inline assembly") continue;
        LLVMRemoveCallSiteEnumAttribute(instruction, function_index, ir::attribute_kind("convergent"));
        LLVMRemoveEnumAttributeAtIndex(LLVMGetCalledValue(instruction), function_index,
                                       ir::attribute_kind("convergent"));
    }
}

}  // namespace

CompiledProgram::CompiledProgram(const ClangOutput& output) : log_(output.log), context_(LLVMContextCreate()) {
    if (output.bitcode.empty()) return;
    const std::unique_ptr<LLVMOpaqueMemoryBuffer, ir::Disposer<LLVMDisposeMemoryBuffer>> buffer(
        LLVMCreateMemoryBufferWithMemoryRange(output.bitcode.data(), output.bitcode.size(), "kernel", 0));
    LLVMModuleRef module = nullptr;
    if (LLVMParseBitcodeInContext2(context_.get(), buffer.get(), &module) != 0)
        throw Error("LLVM cannot read clang's output");
    module_.reset(module);
    inline_everything(module);
    for (const ir::Value function : ir::functions(module))
        if (ir::is_kernel(function)) signatures_.push_back(read_signature(function));
    std::map<std::string, std::size_t> file_order;
    for (const Signature& each : signatures_) file_order.emplace(each.file, file_order.size());
    std::ranges::stable_sort(signatures_, {},
                             [&](const Signature& each) { return std::pair(file_order[each.file], each.line); });
}

const Signature& CompiledProgram::signature(const std::string& kernel) const {
    const auto found = std::ranges::find(signatures_, kernel, &Signature::name);
    if (found == signatures_.end())
        throw Error(succeeded() ? "this build has no kernel " + kernel : "clang cannot compile the source");
    return *found;
}

ir::Value CompiledProgram::function(const std::string& kernel, Form form) {
    const char* const name = signature(kernel).name.c_str();
    if (form == Form::literal) return LLVMGetNamedFunction(module_.get(), name);
    ir::OwnedModule& module = optimised_[kernel];
    if (!module) {
        module.reset(LLVMCloneModule(module_.get()));
        for (const ir::Value other : ir::functions(module.get()))
            if (LLVMIsDeclaration(other) == 0 && ir::name(other) != kernel) LLVMSetLinkage(other, LLVMInternalLinkage);
        relax_builtins(LLVMGetNamedFunction(module.get(), name));
        keep_branches_apart();
        run_passes(module.get(), "globaldce,default<O2>,function(load-store-vectorizer)");
    }
    return LLVMGetNamedFunction(module.get(), name);
}

}  // namespace wgx
