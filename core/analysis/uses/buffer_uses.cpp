#include <algorithm>
#include <set>

#include "core/analysis/lower/values.hpp"
#include "core/analysis/uses/uses.hpp"

namespace wgx {
namespace {

class DataReader {
public:
    DataReader(KernelCode& kernel, bool is_loaded_in_loop)
        : dependencies_(kernel.dependencies), is_loaded_in_loop_(is_loaded_in_loop) {}

    /// The strongest role that a loaded integer has, following it through arithmetic.
    std::optional<DataUse> follow(ir::Value load) {
        constexpr std::size_t most_followed = 300;
        std::set<ir::Value> seen{load};
        for (std::vector open{load}; !open.empty() && seen.size() < most_followed;) {
            const ir::Value value = open.back();
            open.pop_back();
            for (const ir::Value user : ir::users(value))
                if (read_use(user, value) && seen.insert(user).second) open.push_back(user);
        }
        return strongest_;
    }

private:
    void note(ir::Value user, DataRole role, bool small_table = false) {
        if (!strongest_ || role > strongest_->role)
            strongest_ = {0, role, ir::place(user).line, strongest_ && strongest_->indexes_small_table};
        strongest_->indexes_small_table = strongest_->indexes_small_table || small_table;
    }

    void read_comparison(ir::Value comparison, ir::Value value) {
        const ir::Value other =
            ir::without_casts(LLVMGetOperand(comparison, LLVMGetOperand(comparison, 0) == value ? 1 : 0));
        if (dependencies_.is_loop_counter(other)) {
            // `k < start + count` has the start on both sides, where `k < end[i]` does not.
            const bool starts_from_data = dependencies_.of(other).data.any();
            note(comparison, starts_from_data && ir::terms(value).size() == 1 ? DataRole::loop_end : DataRole::count);
        } else if (ir::tests_equality(comparison) && ir::opcode(ir::without_casts(value)) == LLVMLoad && !strongest_) {
            const Sources& sources = dependencies_.of(other);
            if (sources.id_axes() != 0 || sources.data.any()) return;
            note(comparison, DataRole::flag);
            const i64 tested = LLVMIsAConstantInt(other) != nullptr ? LLVMConstIntGetSExtValue(other) : 0;
            strongest_->lowest_flag = tested > 0 ? tested - 1 : tested;
        }
    }

    /// Whether to follow `user` further.
    bool read_use(ir::Value user, ir::Value value) {
        for (const bool written : {true, false}) {
            const std::vector<ir::Value> address = address_operands(user, written);
            if (std::ranges::count(address, value) == 0) continue;
            const bool is_small = std::ranges::any_of(dependencies_.roots(address[0]), [&](ir::Value root) {
                return !dependencies_.argument_index(root) ||
                       LLVMGetPointerAddressSpace(LLVMTypeOf(root)) != ir::global_space;
            });
            // Plain stores need a place each, unless many land in one buffer as a graph search's do.
            const bool needs_own_place = ir::opcode(user) == LLVMStore && !is_small &&
                                         dependencies_.of(value).loops.none() && !is_loaded_in_loop_;
            note(user, needs_own_place ? DataRole::target : DataRole::index, is_small);
            return false;
        }
        const LLVMOpcode opcode = ir::opcode(user);
        if (opcode == LLVMICmp) read_comparison(user, value);
        if (opcode >= LLVMUDiv && opcode <= LLVMSRem && LLVMGetOperand(user, 1) == value) note(user, DataRole::divisor);
        if (dependencies_.is_loop_counter(user) && dependencies_.of(value).loops != dependencies_.of(user).loops) {
            if (std::ranges::any_of(ir::users(user), [](ir::Value each) { return ir::opcode(each) == LLVMICmp; }))
                note(user, DataRole::loop_start);
        }
        // A mask or a remainder already keeps the value in range.
        if (opcode == LLVMAnd || opcode == LLVMURem || opcode == LLVMSRem || opcode == LLVMICmp || opcode == LLVMStore)
            return false;
        return !is_real_type(LLVMTypeOf(user));
    }

    Dependencies& dependencies_;
    bool is_loaded_in_loop_;
    std::optional<DataUse> strongest_;
};

void add_data_use(BufferUse& buffer, const DataUse& use) {
    const auto known = std::ranges::find(buffer.data, use.offset, &DataUse::offset);
    if (known == buffer.data.end()) return buffer.data.push_back(use);
    const bool small_table = known->indexes_small_table || use.indexes_small_table;
    if (use.role > known->role) *known = use;
    known->indexes_small_table = small_table;
}

}  // namespace

std::vector<BufferUse> find_buffer_uses(KernelCode& kernel) {
    Dependencies& dependencies = kernel.dependencies;
    std::vector<BufferUse> buffers(kernel.signature.arguments.size());
    std::vector<bool> written_per_item(buffers.size());
    Sources::Set used_as_index;
    for (const AccessSite& site : kernel.code.sites) {
        const std::vector<ir::Value> address = address_operands(site.instruction, site.kind != AccessKind::load);
        if (address.empty()) continue;
        const Sources sources = kernel.address_sources(site);
        used_as_index |= sources.data;
        for (const ir::Value root : dependencies.roots(address[0])) {
            const auto index = dependencies.argument_index(root);
            if (!index) continue;
            BufferUse& buffer = buffers[*index];
            const Argument& argument = kernel.signature.arguments[*index];
            buffer.is_read = buffer.is_read || (site.kind == AccessKind::load && !site.is_partial_update);
            buffer.has_atomics = buffer.has_atomics || site.kind == AccessKind::atomic;
            buffer.indexed_by_data = buffer.indexed_by_data || sources.data.any();
            if (argument.kind == ArgumentKind::image) buffer.image_function = ir::callee(site.instruction);
            if (site.kind != AccessKind::load) {
                buffer.indexed_by_counter = buffer.indexed_by_counter || sources.atomic_result;
                written_per_item[*index] = written_per_item[*index] || sources.global_id != 0 ||
                                           sources.group_id == 0 || sources.local_id != 0;
                buffer.written_per_group = !written_per_item[*index];
            } else if (argument.kind == ArgumentKind::buffer && !is_real_type(LLVMTypeOf(site.instruction))) {
                DataReader reader(kernel, sources.loops.any());
                if (auto use = reader.follow(site.instruction)) {
                    use->offset =
                        argument.layout.is_struct() ? ir::constant_offset(address[0]).first % argument.layout.size : 0;
                    add_data_use(buffer, *use);
                }
            }
        }
    }
    // An index that passes through local or private memory on its way is not met by following its load.
    for (std::size_t i = 0; i < std::min(buffers.size(), used_as_index.size()); ++i)
        if (used_as_index[i] && buffers[i].data.empty() && !kernel.signature.arguments[i].layout.is_struct())
            buffers[i].data.push_back({0, DataRole::index, 0, true});
    return buffers;
}

}  // namespace wgx
