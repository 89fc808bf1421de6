#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "core/experiment/arguments/blobs.hpp"
#include "core/experiment/arguments/signature.hpp"

namespace wgx {

using Bytes = std::vector<std::uint8_t>;

/// What a compiler is given.
struct Program {
    /// Whole source text, with its headers in place.
    BlobId source = 0;
    /// `#define` lines that go before the source.
    std::string macros;
    std::string options;

    /// Source of our own, to go after the user's.
    std::string appendix;

    WGX_FIELDS(source, macros, options, appendix)
    auto operator<=>(const Program&) const = default;
};

/// Gives one member of every element a value: `low + index * step`, or a seeded one from `low` up to `high`.
struct Series {
    i64 member = 0;
    bool random = false;
    double low = 0;
    double high = 0;
    double step = 0;

    WGX_FIELDS(member, random, low, high, step)
    bool operator==(const Series&) const = default;
};

/// Says what a buffer holds, so that any part can be made where it is needed and none has to travel.
struct Contents {
    Layout layout;
    i64 count = 0;
    /// The bytes that every element starts from. Empty for zeros.
    Bytes element;
    std::vector<Series> series;
    u64 seed = 0;
    /// Replaces all of the above with these bytes.
    BlobId data = 0;
    /// If set, the elements above are a row-major matrix of this many rows, which is stored by columns.
    i64 transposed_rows = 0;

    WGX_FIELDS(layout, count, element, series, seed, data, transposed_rows)
    i64 bytes() const { return count * layout.size; }
    bool operator==(const Contents&) const = default;
};

enum class Channel : std::uint8_t { float32, half, unorm8, unorm16, int8, int16, int32, uint8, uint16, uint32 };

constexpr auto enum_names(Channel /*tag*/) {
    return std::array{"float", "half", "unorm8", "unorm16", "int8", "int16", "int32", "uint8", "uint16", "uint32"};
}

constexpr Scalar channel_scalar(Channel channel) {
    constexpr std::array scalars{Scalar::float32, Scalar::half,  Scalar::uint8, Scalar::uint16, Scalar::int8,
                                 Scalar::int16,   Scalar::int32, Scalar::uint8, Scalar::uint16, Scalar::uint32};
    return scalars.at(static_cast<std::size_t>(channel));
}

struct ImageShape {
    Extent size;
    /// The last dimension counts layers.
    bool is_array = false;
    int channels = 4;
    Channel channel = Channel::float32;

    WGX_FIELDS(size, is_array, channels, channel)
    bool operator==(const ImageShape&) const = default;
};

/// The bits of an OpenCL C sampler constant.
struct SamplerBits {
    static constexpr unsigned normalized = 1, clamp_to_edge = 2, clamp = 4, repeat = 6, mirrored_repeat = 8;
    static constexpr unsigned addressing = 14, nearest = 16, linear = 32;
};

struct BoundArgument {
    std::string name;
    ArgumentKind kind = ArgumentKind::value;
    /// A value's bytes, or a sampler's bits in one byte.
    Bytes value;
    /// Of a buffer or image. A `__local` argument has only a layout and a count.
    Contents contents;
    std::optional<ImageShape> image;
    bool written = false;
    /// Whether what an earlier launch left in it can change a launch's time.
    bool affects_time = true;
    /// A buffer with no memory of its own: it starts so many bytes into that of this other argument.
    std::string same_as;
    i64 same_offset = 0;
    /// Is left as untouched zeros, for a launch whose outcome does not matter.
    bool is_blank = false;

    WGX_FIELDS(name, kind, value, contents, image, written, affects_time, same_as, same_offset, is_blank)
    bool has_memory() const { return (kind == ArgumentKind::buffer && same_as.empty()) || kind == ArgumentKind::image; }
};

/// One launch with nothing left to work out.
struct Launch {
    Program program;
    std::string kernel;
    /// As launched, so with any padding.
    Extent global;
    /// Nothing lets the driver choose.
    std::optional<Extent> local;
    std::vector<BoundArgument> arguments;

    WGX_FIELDS(program, kernel, global, local, arguments)
};

inline bool same_arguments(const Launch& a, const Launch& b) {
    return a.program == b.program &&
           std::ranges::equal(a.arguments, b.arguments, [](const BoundArgument& x, const BoundArgument& y) {
               return x.value == y.value && x.contents == y.contents;
           });
}

}  // namespace wgx
