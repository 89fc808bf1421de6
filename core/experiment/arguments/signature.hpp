#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/base/extent.hpp"
#include "core/experiment/arguments/scalar.hpp"

namespace wgx {

/// A run of scalars inside a value: a whole scalar or vector (with no name), or one member of a struct.
struct Member {
    std::string name;
    i64 offset = 0;
    Scalar scalar = Scalar::float32;
    i64 count = 1;

    WGX_FIELDS(name, offset, scalar, count)
    i64 offset_of(i64 component) const { return offset + component * size_of(scalar); }
    bool operator==(const Member&) const = default;
};

/// A type as the compiler lays it out. Nested structs are flattened; bytes in no member are padding.
struct Layout {
    i64 size = 0;
    std::vector<Member> members;

    WGX_FIELDS(size, members)
    static Layout of(Scalar scalar, i64 count = 1) {
        return {size_of(scalar) * (count == 3 ? 4 : count), {{.scalar = scalar, .count = count}}};
    }
    bool is_struct() const { return members.size() != 1 || !members[0].name.empty(); }
    bool is_scalar() const { return !is_struct() && members[0].count == 1; }
    bool operator==(const Layout&) const = default;
};

enum class ArgumentKind : std::uint8_t { value, buffer, local, image, sampler, unsupported };

constexpr auto enum_names(ArgumentKind /*tag*/) {
    return std::array{"value", "buffer", "local", "image", "sampler", "unsupported"};
}

struct Argument {
    std::string name;
    /// As written, such as "float4*" or "image2d_t".
    std::string type;
    ArgumentKind kind = ArgumentKind::value;
    /// Of the value, or of what the pointer points to.
    Layout layout;
    bool in_constant_memory = false;
    /// False only where it is certain that the kernel never writes it.
    bool written = false;
    /// Likewise.
    bool read = true;

    WGX_FIELDS(name, type, kind, layout, in_constant_memory, written, read)
    bool operator==(const Argument&) const = default;

    /// One whole number, passed by value.
    bool is_integer() const {
        return kind == ArgumentKind::value && layout.is_scalar() && !is_real(layout.members[0].scalar);
    }
    bool is_image_array() const { return type.find("array") != std::string::npos; }
    /// From a type such as "image2d_array_t", whose layers count as a dimension.
    int image_dimensions() const { return type.at(5) - '0' + (is_image_array() ? 1 : 0); }
};

struct LocalArray {
    std::string name;
    i64 bytes = 0;
    i64 element_bytes = 1;

    WGX_FIELDS(name, bytes, element_bytes)
};

struct Signature {
    std::string name;
    std::vector<Argument> arguments;
    /// From `reqd_work_group_size`, in three dimensions.
    std::optional<Extent> required_local;
    std::string file;
    int line = 0;

    /// The `__local` variables that it declares and uses.
    std::vector<LocalArray> local_arrays;

    WGX_FIELDS(name, arguments, required_local, file, line, local_arrays)
    const Argument* find(std::string_view argument) const;
    std::vector<std::string> argument_names() const;
};

/// The layout of a built-in type such as "uint" or "float4".
std::optional<Layout> builtin_layout(std::string_view type);

}  // namespace wgx
