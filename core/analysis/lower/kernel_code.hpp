#pragma once

#include "core/analysis/compile/compiled_program.hpp"
#include "core/analysis/lower/lowering.hpp"
#include "core/analysis/uses/dependencies.hpp"

namespace wgx {

/// One kernel in one form, with all that is worked out from it once.
struct KernelCode {
    KernelCode(CompiledProgram& program, const std::string& name, Form form)
        : signature(program.signature(name)),
          function(program.function(name, form)),
          code(lower(function)),
          dependencies(function, signature) {}

    /// What the address of an access is computed from.
    Sources address_sources(const AccessSite& site) const {
        Sources sources;
        for (const ir::Value operand : address_operands(site.instruction, site.kind != AccessKind::load))
            sources |= dependencies.of(operand);
        return sources;
    }

    Signature signature;
    ir::Value function;
    Code code;
    Dependencies dependencies;
};

}  // namespace wgx
