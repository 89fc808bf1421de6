#include "core/analysis/lower/lowering.hpp"

#include <algorithm>
#include <set>

#include "core/analysis/lower/arithmetic.hpp"
#include "core/analysis/lower/block_order.hpp"
#include "core/analysis/lower/builtins.hpp"

namespace wgx {
namespace {

/// Whether `load` is the start of the load, insert and store that clang makes of assigning to some components.
bool starts_partial_update(ir::Value load) {
    if (ir::opcode(load) != LLVMLoad) return false;
    const std::vector<ir::Value> users = ir::users(load);
    if (users.size() != 1 || (ir::opcode(users[0]) != LLVMInsertElement && ir::opcode(users[0]) != LLVMShuffleVector) ||
        LLVMGetOperand(users[0], 0) != load)
        return false;
    const std::vector<ir::Value> next = ir::users(users[0]);
    return next.size() == 1 && ir::opcode(next[0]) == LLVMStore &&
           LLVMGetOperand(next[0], 1) == LLVMGetOperand(load, 0);
}

bool ends_partial_update(ir::Value store) {
    const ir::Value value = LLVMGetOperand(store, 0);
    return (ir::opcode(value) == LLVMInsertElement || ir::opcode(value) == LLVMShuffleVector) &&
           starts_partial_update(LLVMGetOperand(value, 0));
}

/// The components of a loaded vector that anything uses.
std::set<std::size_t> used_components(ir::Value load, std::size_t count) {
    std::set<std::size_t> used;
    for (const ir::Value user : ir::users(load)) {
        if (const auto component = ir::extracted_by(user)) {
            used.insert(std::min<std::size_t>(count - 1, component->index));
        } else if (ir::opcode(user) == LLVMShuffleVector && LLVMGetOperand(user, 1) != load) {
            for (unsigned i = 0; i < LLVMGetNumMaskElements(user); ++i)
                if (const auto index = static_cast<std::size_t>(LLVMGetMaskValue(user, i)); index < count)
                    used.insert(index);
        } else {
            return {0, count - 1};
        }
    }
    return used;
}

class Lowering {
public:
    Lowering(ir::Value kernel, Code& code)
        : code_(code), out_(code), values_(kernel, code, out_), order_(order_blocks(kernel)) {
        values_.evaluate = [this](ir::Value constant) { return translate(constant); };
    }

    void run() {
        code_.blocks.resize(order_.size());
        for (std::size_t i = 0; i < order_.size(); ++i) {
            (order_[i].is_loop_end ? loop_ends_ : starts_)[order_[i].block] = i;
            for (const ir::Value instruction : ir::instructions(order_[i].block))
                if (!order_[i].is_loop_end && ir::opcode(instruction) == LLVMPHI)
                    values_.define(instruction, permanent_slots(instruction));
        }
        for (std::size_t i = 0; i < order_.size(); ++i) {
            out_.start_block(i);
            out_.start_instruction(LLVMGetBasicBlockTerminator(order_[i].block));
            code_.blocks[i].place = out_.place();
            if (order_[i].is_loop_end) {
                code_.blocks[i].edges = {{starts_.at(order_[i].block)}};
            } else {
                for (const ir::Value instruction : ir::instructions(order_[i].block)) lower_instruction(instruction, i);
            }
        }
        out_.assign_rows();
    }

private:
    Slots permanent_slots(ir::Value value) {
        Slots slots(values_.parts(LLVMTypeOf(value)).size());
        for (Slot& slot : slots) slot = out_.permanent();
        return slots;
    }

    Slots operand(ir::Value value, unsigned index) { return values_.of(LLVMGetOperand(value, index)); }
    static ir::Type operand_type(ir::Value value, unsigned index) { return LLVMTypeOf(LLVMGetOperand(value, index)); }

    static int narrow_bits(ir::Type type) {
        if (scalar_bits(type) > 64) throw Unsupported{fmt::format("arithmetic on {}-bit integers", scalar_bits(type))};
        return scalar_bits(type);
    }

    void lower_instruction(ir::Value instruction, std::size_t block) {
        if (ir::opcode(instruction) == LLVMPHI || LLVMIsADbgInfoIntrinsic(instruction) != nullptr) return;
        out_.start_instruction(instruction);
        try {
            if (LLVMIsATerminatorInst(instruction) != nullptr) return lower_branch(instruction, block);
            values_.define(instruction, translate(instruction));
        } catch (const Unsupported& error) {
            out_.emit(
                {}, [finding = finding_at(out_.place(), "unsupported", "the analyzer cannot interpret " + error.what)](
                        Machine&) { throw Halt{finding}; });
            values_.define(instruction, Slots(values_.parts(LLVMTypeOf(instruction)).size(), out_.constant(0)));
        }
    }

    Edge edge_to(ir::Block target, std::size_t block) {
        Edge edge{starts_.at(target) <= block ? loop_ends_.at(target) : starts_.at(target)};
        std::set<Slot> assigned;
        for (ir::Value phi = LLVMGetFirstInstruction(target); ir::opcode(phi) == LLVMPHI;
             phi = LLVMGetNextInstruction(phi)) {
            unsigned incoming = 0;
            while (LLVMGetIncomingBlock(phi, incoming) != order_[block].block) ++incoming;
            const Slots from = values_.of(LLVMGetIncomingValue(phi, incoming));
            const Slots to = values_.of(phi);
            for (std::size_t i = 0; i < to.size(); ++i) {
                if (from[i] == to[i]) continue;
                // Phi nodes are set all at once, so one that another has just overwritten is read from a copy.
                const Slot source = assigned.contains(from[i]) ? out_.map([](u64 x) { return x; }, from[i]) : from[i];
                out_.make_permanent(source);
                edge.copies.emplace_back(source, to[i]);
                assigned.insert(to[i]);
            }
        }
        return edge;
    }

    void lower_branch(ir::Value branch, std::size_t index) {
        CodeBlock& block = code_.blocks[index];
        std::vector<ir::Block> targets = ir::successors(LLVMGetInstructionParent(branch));
        if (targets.size() > 1) {
            block.selector = operand(branch, 0).at(0);
            out_.make_permanent(block.selector);
            block.cases = {1};
        }
        if (ir::opcode(branch) == LLVMSwitch) {
            block.cases.clear();
            for (unsigned i = 1; i < targets.size(); ++i)
                block.cases.push_back(LLVMConstIntGetZExtValue(LLVMGetOperand(branch, 2 * i)));
            std::rotate(targets.begin(), targets.begin() + 1, targets.end());
        }
        for (const ir::Block target : targets) block.edges.push_back(edge_to(target, index));
    }

    Slot address(ir::Value gep) {
        if (LLVMGetTypeKind(LLVMTypeOf(gep)) != LLVMPointerTypeKind) throw Unsupported{"a vector of pointers"};
        Slot pointer = operand(gep, 0).at(0);
        const ir::Displacement moved =
            ir::displacement_of(gep, ir::layout_around(LLVMGetFirstInstruction(order_[0].block)));
        for (const auto& [index, bytes] : moved.indices)
            pointer = out_.offset_by(pointer, values_.of(index).at(0), narrow_bits(LLVMTypeOf(index)), bytes);
        return moved.constant == 0 ? pointer : out_.offset_by(pointer, out_.constant(moved.constant), 64, 1);
    }

    Slots lower_load(ir::Value load) {
        const std::vector<Part> parts = values_.parts(LLVMTypeOf(load));
        Slots loaded = out_.load(operand(load, 0).at(0), parts, LLVMGetAlignment(load));
        AccessSite& site = out_.last_site();
        site.is_partial_update = starts_partial_update(load);
        if (const auto used = used_components(load, parts.size()); parts.size() > 1 && !used.empty()) {
            // The smallest aligned piece that holds all that is used.
            const i64 first = parts[*used.begin()].offset;
            const i64 last = parts[*used.rbegin()].offset;
            const i64 piece = std::max<i64>(parts[0].bytes(), i64{1} << std::bit_width(static_cast<u64>(first ^ last)));
            site.used_offset = first / piece * piece;
            site.used_bytes = std::min(
                piece, (piece <= site.alignment ? round_up(site.bytes, piece) : site.bytes) - site.used_offset);
        }
        return loaded;
    }

    /// The range of an aggregate's slots that extractvalue or insertvalue names.
    std::pair<std::ptrdiff_t, std::ptrdiff_t> member_range(ir::Value instruction) {
        ir::Type type = operand_type(instruction, 0);
        std::ptrdiff_t first = 0;
        for (const unsigned index : std::span(LLVMGetIndices(instruction), LLVMGetNumIndices(instruction))) {
            const auto member = [&](unsigned i) {
                return LLVMGetTypeKind(type) == LLVMStructTypeKind ? LLVMStructGetTypeAtIndex(type, i)
                                                                   : LLVMGetElementType(type);
            };
            for (unsigned i = 0; i < index; ++i) first += std::ssize(values_.parts(member(i)));
            type = member(index);
        }
        return {first, first + std::ssize(values_.parts(type))};
    }

    Slots translate_vector(ir::Value value, LLVMOpcode opcode) {
        Slots vector = operand(value, 0);
        if (opcode == LLVMShuffleVector) {
            std::ranges::copy(operand(value, 1), std::back_inserter(vector));
            Slots shuffled(LLVMGetNumMaskElements(value));
            for (unsigned i = 0; i < shuffled.size(); ++i)
                shuffled[i] = LLVMGetMaskValue(value, i) < 0 ? out_.constant(0) : vector.at(LLVMGetMaskValue(value, i));
            return shuffled;
        }
        const ir::Value index = LLVMGetOperand(value, opcode == LLVMExtractElement ? 1 : 2);
        const bool is_fixed = LLVMIsAConstantInt(index) != nullptr;
        if (opcode == LLVMExtractElement)
            return {is_fixed ? vector[LLVMConstIntGetZExtValue(index) % vector.size()]
                             : emit_pick(out_, vector, values_.of(index).at(0))};
        const Slot inserted = operand(value, 1).at(0);
        for (u64 i = 0; i < vector.size(); ++i) {
            if (!is_fixed) {
                vector[i] = out_.choose(emit_comparison(out_, LLVMIntEQ, 64, values_.of(index).at(0), out_.constant(i)),
                                        inserted, vector[i]);
            } else if (LLVMConstIntGetZExtValue(index) == i) {
                vector[i] = inserted;
            }
        }
        return vector;
    }

    Slots translate_componentwise(ir::Value value, LLVMOpcode opcode) {
        const bool is_cast = (opcode >= LLVMTrunc && opcode <= LLVMIntToPtr) || opcode == LLVMAddrSpaceCast;
        const bool is_binary = opcode >= LLVMAdd && opcode <= LLVMXor;
        if (!is_cast && !is_binary && opcode != LLVMICmp && opcode != LLVMFCmp && opcode != LLVMFNeg)
            throw Unsupported{"the instruction " + ir::text(value).substr(0, 80)};
        const int bits = narrow_bits(operand_type(value, 0));
        Slots a = operand(value, 0);
        const Slots b =
            is_cast || opcode == LLVMFNeg ? Slots(a.size(), out_.constant(u64{1} << (bits - 1))) : operand(value, 1);
        for (std::size_t i = 0; i < a.size(); ++i) {
            if (is_cast) {
                a[i] = emit_cast(out_, opcode, bits, narrow_bits(LLVMTypeOf(value)), a[i]);
            } else if (opcode == LLVMICmp) {
                a[i] = emit_comparison(out_, LLVMGetICmpPredicate(value), bits, a[i], b[i]);
            } else if (opcode == LLVMFCmp) {
                a[i] = emit_comparison(out_, LLVMGetFCmpPredicate(value), bits, a[i], b[i]);
            } else {
                a[i] = emit_binary(out_, is_binary ? opcode : LLVMXor, bits, a[i], b[i]);
            }
        }
        return a;
    }

    Slots translate(ir::Value value) {
        switch (const LLVMOpcode opcode = ir::opcode(value)) {
            case LLVMCall: return lower_call(value, values_, out_);
            case LLVMGetElementPtr: return {address(value)};
            case LLVMLoad: return lower_load(value);
            case LLVMStore:
                out_.store(operand(value, 1).at(0), values_.parts(operand_type(value, 0)), operand(value, 0),
                           LLVMGetAlignment(value));
                out_.last_site().is_partial_update = ends_partial_update(value);
                return {};
            case LLVMAlloca: return {values_.add_private(ir::name(value), LLVMGetAllocatedType(value))};
            case LLVMFence: return {};
            case LLVMFreeze: return operand(value, 0);
            case LLVMBitCast:
                return emit_bitcast(out_, values_.parts(operand_type(value, 0)), values_.parts(LLVMTypeOf(value)),
                                    operand(value, 0));
            case LLVMSelect: {
                const Slots condition = operand(value, 0);
                const Slots otherwise = operand(value, 2);
                Slots chosen = operand(value, 1);
                for (std::size_t i = 0; i < chosen.size(); ++i)
                    chosen[i] = out_.choose(condition[i % condition.size()], chosen[i], otherwise[i]);
                return chosen;
            }
            case LLVMExtractValue:
            case LLVMInsertValue: {
                Slots whole = operand(value, 0);
                const auto [first, end] = member_range(value);
                if (opcode == LLVMExtractValue) return {whole.begin() + first, whole.begin() + end};
                std::ranges::copy(operand(value, 1), whole.begin() + first);
                return whole;
            }
            case LLVMExtractElement:
            case LLVMInsertElement:
            case LLVMShuffleVector: return translate_vector(value, opcode);
            default: return translate_componentwise(value, opcode);
        }
    }

    Code& code_;
    Emitter out_;
    Values values_;
    std::vector<OrderedBlock> order_;
    std::map<ir::Block, std::size_t> starts_;
    std::map<ir::Block, std::size_t> loop_ends_;
};

}  // namespace

Code lower(ir::Value kernel) {
    Code code;
    Lowering(kernel, code).run();
    return code;
}

}  // namespace wgx
