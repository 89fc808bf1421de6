#pragma once

#include <map>

#include "core/analysis/compile/clang.hpp"
#include "core/analysis/compile/ir.hpp"
#include "core/experiment/arguments/signature.hpp"

namespace wgx {

/// The two forms in which a kernel is analysed. Both have every call inlined.
enum class Form : std::uint8_t {
    /// Every access of the source, for finding faults: the optimiser may delete a faulty one.
    literal,
    /// The accesses that a GPU compiler would keep, for modelling their cost.
    optimised
};

class CompiledProgram {
public:
    explicit CompiledProgram(const ClangOutput& output);

    bool succeeded() const { return module_ != nullptr; }
    const std::string& log() const { return log_; }
    const std::vector<Signature>& signatures() const { return signatures_; }
    const Signature& signature(const std::string& kernel) const;
    ir::Value function(const std::string& kernel, Form form);

private:
    std::string log_;
    std::unique_ptr<LLVMOpaqueContext, ir::Disposer<LLVMContextDispose>> context_;
    ir::OwnedModule module_;
    std::map<std::string, ir::OwnedModule> optimised_;
    std::vector<Signature> signatures_;
};

}  // namespace wgx
