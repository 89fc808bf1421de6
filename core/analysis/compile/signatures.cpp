#include "core/analysis/compile/signatures.hpp"

#include <algorithm>
#include <set>

#include <llvm-c/DebugInfo.h>
#include <llvm-c/Target.h>

#include "core/base/text.hpp"

namespace wgx {
namespace {

constexpr std::size_t max_members = 1 << 16;

/// A metadata node, held as a value because only values have operands in the C API.
class Node {
public:
    explicit Node(ir::Value value) : value_(value) {}

    static Node attached(ir::Value function, std::string_view kind) {
        LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));
        const unsigned wanted = LLVMGetMDKindIDInContext(context, kind.data(), static_cast<unsigned>(kind.size()));
        std::size_t count = 0;
        const std::unique_ptr<LLVMValueMetadataEntry, ir::Disposer<LLVMDisposeValueMetadataEntries>> entries(
            LLVMGlobalCopyAllMetadata(function, &count));
        for (unsigned i = 0; i < count; ++i)
            if (LLVMValueMetadataEntriesGetKind(entries.get(), i) == wanted)
                return Node(LLVMMetadataAsValue(context, LLVMValueMetadataEntriesGetMetadata(entries.get(), i)));
        return Node(nullptr);
    }

    explicit operator bool() const { return value_ != nullptr; }

    std::vector<Node> children() const {
        std::vector<ir::Value> values(value_ == nullptr ? 0 : LLVMGetMDNodeNumOperands(value_));
        if (!values.empty()) LLVMGetMDNodeOperands(value_, values.data());
        return {values.begin(), values.end()};
    }

    /// The first operand of one of these kinds, past the file, scope and name. Positions vary with LLVM's version.
    Node child(std::initializer_list<LLVMMetadataKind> kinds) const {
        const std::vector<Node> all = children();
        for (std::size_t i = 3; i < all.size(); ++i)
            if (all[i] && std::ranges::count(kinds, all[i].kind()) > 0) return all[i];
        return Node(nullptr);
    }

    Node base_type() const {
        return child({LLVMDIBasicTypeMetadataKind, LLVMDIDerivedTypeMetadataKind, LLVMDICompositeTypeMetadataKind});
    }
    std::vector<Node> elements() const { return child({LLVMMDTupleMetadataKind}).children(); }

    /// Looks through typedefs, qualifiers and members, which have no size of their own or are not types.
    Node resolved() const {
        Node type = *this;
        while (type && type.kind() == LLVMDIDerivedTypeMetadataKind && !type.says("DW_TAG_pointer_type"))
            type = type.base_type();
        return type;
    }

    LLVMMetadataKind kind() const { return LLVMGetMetadataKind(LLVMValueAsMetadata(value_)); }
    /// The C API has no accessors for tags and encodings, so they are read from the node's text.
    bool says(std::string_view words) const { return ir::text(value_).find(words) != std::string::npos; }
    i64 bytes() const { return static_cast<i64>(LLVMDITypeGetSizeInBits(LLVMValueAsMetadata(value_)) / 8); }
    i64 offset() const { return static_cast<i64>(LLVMDITypeGetOffsetInBits(LLVMValueAsMetadata(value_)) / 8); }
    i64 integer() const { return LLVMConstIntGetSExtValue(value_); }

    std::string type_name() const {
        std::size_t length = 0;
        const char* const characters = LLVMDITypeGetName(LLVMValueAsMetadata(value_), &length);
        return length == 0 ? std::string() : std::string(characters, length);
    }

    std::string string() const {
        unsigned length = 0;
        const char* const characters = LLVMGetMDString(value_, &length);
        return length == 0 ? std::string() : std::string(characters, length);
    }

private:
    ir::Value value_;
};

Scalar scalar_of(const Node& type) {
    const int bytes = static_cast<int>(type.bytes());
    return type.says("DW_ATE_float") ? real_scalar(bytes) : integer_scalar(bytes, !type.says("DW_ATE_unsigned"));
}

void add_members(const Node& written_type, const std::string& name, i64 offset, std::vector<Member>& members) {
    const Node type = written_type.resolved();
    // A pointer inside a struct means nothing to the host, and is left as padding.
    if (!type || type.bytes() == 0 || type.kind() == LLVMDIDerivedTypeMetadataKind || members.size() > max_members)
        return;
    if (type.kind() == LLVMDIBasicTypeMetadataKind || type.says("DW_TAG_enumeration_type")) {
        members.push_back({name, offset, scalar_of(type)});
    } else if (type.says("DW_TAG_array_type")) {
        const Node element = type.base_type().resolved();
        const bool three_vector = type.says("DIFlagVector") && type.elements().at(0).says("count: 3)");
        const i64 count = three_vector ? 3 : type.bytes() / std::max<i64>(1, element.bytes());
        if (element.kind() == LLVMDIBasicTypeMetadataKind)
            return members.push_back({name, offset, scalar_of(element), count});
        for (i64 i = 0; i < count; ++i)
            add_members(element, fmt::format("{}[{}]", name, i), offset + i * element.bytes(), members);
    } else {
        std::vector<Node> fields = type.elements();
        if (type.says("DW_TAG_union_type")) fields = {std::ranges::max(fields, {}, &Node::bytes)};
        for (const Node& field : fields) {
            const std::string separator = name.empty() || field.type_name().empty() ? "" : ".";
            add_members(field, name + separator + field.type_name(), offset + field.offset(), members);
        }
    }
}

/// What a `void*` or an incomplete type points to is taken as bytes.
Layout layout_of(const Node& type) {
    Layout layout{.size = type.resolved() ? type.resolved().bytes() : 0};
    add_members(type, "", 0, layout.members);
    return layout.size == 0 ? Layout::of(Scalar::uint8) : layout;
}

bool only_reads(ir::Value user, ir::Value pointer) {
    const std::string name = ir::callee(user);
    if (name.starts_with("async_work_group") || name.starts_with("llvm.mem")) return LLVMGetOperand(user, 0) != pointer;
    return ir::opcode(user) == LLVMLoad || name.starts_with("vload") || name == "prefetch" || name == "printf";
}

bool only_writes(ir::Value user, ir::Value pointer) {
    return (ir::opcode(user) == LLVMStore && LLVMGetOperand(user, 0) != pointer) ||
           ir::callee(user).starts_with("vstore");
}

/// `const` neither promises nor is needed, so this follows the pointer. One that escapes fails any `test`.
bool all_uses(ir::Value pointer, bool (*test)(ir::Value user, ir::Value pointer)) {
    std::set<ir::Value> seen{pointer};
    for (std::vector open{pointer}; !open.empty();) {
        const ir::Value value = open.back();
        open.pop_back();
        for (const ir::Value user : ir::users(value)) {
            constexpr std::array derives{LLVMGetElementPtr, LLVMBitCast, LLVMAddrSpaceCast, LLVMPHI, LLVMSelect};
            if (std::ranges::count(derives, ir::opcode(user)) > 0) {
                if (seen.insert(user).second) open.push_back(user);
            } else if (ir::opcode(user) != LLVMICmp && !test(user, value)) {
                return false;
            }
        }
    }
    return true;
}

void add_local_arrays(ir::Value user, std::set<ir::Value>& seen, std::vector<LocalArray>& arrays) {
    for (const ir::Value operand : ir::operands(user)) {
        if (LLVMIsAConstantExpr(operand) != nullptr) add_local_arrays(operand, seen, arrays);
        if (LLVMIsAGlobalVariable(operand) == nullptr ||
            LLVMGetPointerAddressSpace(LLVMTypeOf(operand)) != ir::local_space || !seen.insert(operand).second)
            continue;
        LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(operand));
        const ir::Type type = LLVMGlobalGetValueType(operand);
        arrays.push_back({ir::variable_name(operand), static_cast<i64>(LLVMABISizeOfType(layout, type)),
                          std::max<i64>(1, static_cast<i64>(LLVMABISizeOfType(layout, ir::innermost_element(type))))});
    }
}

}  // namespace

Signature read_signature(ir::Value kernel) {
    const ir::Place place = ir::place(kernel);
    Signature signature{.name = ir::name(kernel), .file = place.file, .line = place.line};
    if (const auto sizes = Node::attached(kernel, "reqd_work_group_size").children(); sizes.size() == 3)
        signature.required_local = Extent::of({sizes[0].integer(), sizes[1].integer(), sizes[2].integer()});

    const auto names = Node::attached(kernel, "kernel_arg_name").children();
    const auto types = Node::attached(kernel, "kernel_arg_type").children();
    const auto base_types = Node::attached(kernel, "kernel_arg_base_type").children();
    const auto spaces = Node::attached(kernel, "kernel_arg_addr_space").children();
    const auto access = Node::attached(kernel, "kernel_arg_access_qual").children();
    const auto qualifiers = Node::attached(kernel, "kernel_arg_type_qual").children();
    const auto debug_types = Node::attached(kernel, "dbg").child({LLVMDISubroutineTypeMetadataKind}).elements();
    for (unsigned i = 0; i < names.size(); ++i) {
        Argument argument{.name = names[i].string(), .type = types.at(i).string()};
        if (argument.name.empty()) argument.name = fmt::format("argument{}", i);
        const std::string base = base_types.at(i).string();
        const Node& type = debug_types.at(i + 1);
        if (base == "queue_t" || base == "image1d_buffer_t" || contains_word(qualifiers.at(i).string(), "pipe")) {
            argument.kind = ArgumentKind::unsupported;
        } else if (base.starts_with("image") && base.ends_with("_t") && access.at(i).string() != "none") {
            argument = {argument.name, base, ArgumentKind::image};
            argument.written = access[i].string() != "read_only";
            argument.read = access[i].string() != "write_only";
        } else if (base == "sampler_t") {
            argument.kind = ArgumentKind::sampler;
        } else if (const i64 space = spaces.at(i).integer(); space != ir::private_space) {
            argument.kind = space == ir::local_space ? ArgumentKind::local : ArgumentKind::buffer;
            argument.layout = layout_of(type.resolved().base_type());
            argument.in_constant_memory = space == ir::constant_space;
            argument.written = space == ir::global_space && !all_uses(LLVMGetParam(kernel, i), only_reads);
            argument.read = !all_uses(LLVMGetParam(kernel, i), only_writes);
        } else {
            argument.layout = layout_of(type);
        }
        signature.arguments.push_back(std::move(argument));
    }
    std::set<ir::Value> variables;
    for (const ir::Value instruction : ir::instructions(kernel))
        add_local_arrays(instruction, variables, signature.local_arrays);
    return signature;
}

}  // namespace wgx
