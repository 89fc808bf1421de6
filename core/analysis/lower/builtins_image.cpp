#include <algorithm>
#include <cmath>

#include "core/analysis/lower/builtins.hpp"

namespace wgx {
namespace {

using Colour = std::array<double, 4>;

/// Marks a pixel off the image, as far as the fault finder can tell.
constexpr i64 off_the_image = -1;

/// What 1.0 is stored as.
double full_scale(Channel channel) {
    if (channel == Channel::unorm8) return 255;
    return channel == Channel::unorm16 ? 65535 : 1;
}

Colour read_pixel(Region& image, const ImageShape& shape, i64 offset) {
    const Scalar scalar = channel_scalar(shape.channel);
    Colour colour{0, 0, 0, shape.channels == 4 ? 0.0 : 1.0};
    for (int i = 0; offset >= 0 && i < shape.channels; ++i) {
        const auto bytes =
            std::bit_cast<std::array<std::byte, 8>>(image.read(offset + i * size_of(scalar), size_of(scalar), 0));
        colour[i] = as_real(load_scalar(scalar, bytes.data())) / full_scale(shape.channel);
    }
    return colour;
}

bool write_pixel(Region& image, const ImageShape& shape, i64 offset, const Colour& colour) {
    const Scalar scalar = channel_scalar(shape.channel);
    const int bits = 8 * size_of(scalar);
    bool changed = false;
    for (int i = 0; i < shape.channels; ++i) {
        const u64 value = is_real(scalar) ? bits_of_real(colour[i], bits)
                                          : IntegerType{bits, is_signed_integer(scalar)}.from_real(
                                                std::rint(colour[i] * full_scale(shape.channel)));
        changed = image.write(offset + i * size_of(scalar), size_of(scalar), 0, value) || changed;
    }
    return changed;
}

/// Nothing for a pixel that takes the border's colour, or that the addressing mode leaves undefined.
std::optional<i64> pixel_index(const ImageShape& shape, Position at, u64 addressing) {
    for (int axis = 0; axis < shape.size.dimensions; ++axis) {
        const i64 size = shape.size[axis];
        const bool is_layer = shape.is_array && axis == shape.size.dimensions - 1;
        if (addressing == SamplerBits::repeat && !is_layer) {
            at[axis] = (at[axis] % size + size) % size;
        } else if (addressing == SamplerBits::mirrored_repeat && !is_layer) {
            const i64 phase = (at[axis] % (2 * size) + 2 * size) % (2 * size);
            at[axis] = std::min(phase, 2 * size - 1 - phase);
        } else if (addressing == SamplerBits::clamp_to_edge || is_layer) {
            at[axis] = std::clamp<i64>(at[axis], 0, size - 1);
        }
        if (at[axis] < 0 || at[axis] >= size) return std::nullopt;
    }
    return (at[2] * shape.size[1] + at[1]) * shape.size[0] + at[0];
}

/// The pixel at or before a coordinate, and how far past it the coordinate is, where a sampler blends.
struct Footing {
    Position pixel{};
    std::array<double, 3> fraction{};
    int blended_axes = 0;
};

Footing find_footing(Machine& machine, std::uint32_t lane, const ImageShape& shape, const Slots& coordinates,
                     bool are_real, u64 sampler) {
    Footing footing;
    const int spatial_axes = shape.size.dimensions - (shape.is_array ? 1 : 0);
    if (are_real && (sampler & SamplerBits::linear) != 0) footing.blended_axes = spatial_axes;
    for (int axis = 0; axis < std::min<int>(shape.size.dimensions, static_cast<int>(coordinates.size())); ++axis) {
        const u64 bits = machine.row(coordinates[axis])[lane];
        double position = are_real ? real_from_bits(bits, 32) : static_cast<int>(bits);
        if (are_real && axis < spatial_axes && (sampler & SamplerBits::normalized) != 0)
            position *= static_cast<double>(shape.size[axis]);
        if (axis < footing.blended_axes) position -= 0.5;
        if (axis == spatial_axes) position = std::rint(position);
        footing.pixel[axis] = static_cast<int>(IntegerType{}.from_real(std::floor(position)));
        footing.fraction[axis] = position - std::floor(position);
    }
    return footing;
}

Colour sample_image(Region& image, const ImageShape& shape, const Footing& footing, u64 addressing) {
    Colour blend{};
    for (int corner = 0; corner < 1 << footing.blended_axes; ++corner) {
        Position at = footing.pixel;
        double weight = 1;
        for (int axis = 0; axis < footing.blended_axes; ++axis) {
            const bool is_next = ((corner >> axis) & 1) != 0;
            at[axis] += is_next ? 1 : 0;
            weight *= is_next ? footing.fraction[axis] : 1 - footing.fraction[axis];
        }
        const Colour colour =
            read_pixel(image, shape, pixel_index(shape, at, addressing).value_or(off_the_image) * image.element_bytes);
        for (int i = 0; i < 4; ++i) blend[i] += weight * colour[i];
    }
    return blend;
}

const ImageShape& shape_of(const Region& region) {
    if (!region.image) throw Halt{{"unsupported", "the analyzer cannot tell which image is meant"}};
    return *region.image;
}

Slots lower_pixel_access(const Call& call) {
    Emitter& out = call.out;
    const bool writes = call.name.starts_with("write");
    const unsigned coordinate_index = !writes && call.arguments.size() == 3 ? 2 : 1;
    const Slot image = call.at(0);
    const Slot sampler = coordinate_index == 2 ? call.at(1) : out.constant(0);
    const Slots coordinates = call.arguments.at(coordinate_index);
    const bool real_coordinates = is_real_type(call.type(coordinate_index));
    const ir::Type colour_type = writes ? call.type(2) : call.result_type();
    const bool real_colour = is_real_type(colour_type);
    const IntegerType component{scalar_bits(colour_type), !call.name.ends_with("ui")};

    Slots inputs = coordinates;
    inputs.insert(inputs.end(), {image, sampler});
    const Slots colour = writes ? call.arguments.at(2) : call.each([&](std::size_t) { return out.fresh(); });
    if (writes) inputs.insert(inputs.end(), colour.begin(), colour.end());
    const Slot pointer = out.fresh();
    out.emit(inputs, [=, site = out.add_site(writes ? AccessKind::store : AccessKind::load, 1, 1)](Machine& machine) {
        for (const std::uint32_t lane : machine.active()) {
            Region& region = machine.region(region_of(machine.row(image)[lane]));
            const ImageShape& shape = shape_of(region);
            const u64 addressing = machine.row(sampler)[lane] & SamplerBits::addressing;
            const Footing footing =
                find_footing(machine, lane, shape, coordinates, real_coordinates, machine.row(sampler)[lane]);
            // Only a write off the image is a fault: a read there gives some colour and harms nothing.
            const auto index = pixel_index(shape, footing.pixel, writes ? 0 : SamplerBits::clamp_to_edge);
            machine.row(pointer)[lane] =
                machine.row(image)[lane] + index.value_or(off_the_image) * region.element_bytes;
            const Colour value = writes ? Colour{} : sample_image(region, shape, footing, addressing);
            for (std::size_t i = 0; !writes && i < colour.size(); ++i)
                machine.row(colour[i])[lane] =
                    real_colour ? bits_of_real(value[i], component.bits) : component.from_real(value[i]);
        }
        machine.access(site, pointer, [&](Region& region, const LaneAccess& item) {
            Colour value{};
            for (std::size_t i = 0; writes && i < colour.size(); ++i) {
                const u64 bits = machine.row(colour[i])[item.lane];
                value[i] =
                    real_colour ? real_from_bits(bits, component.bits) : static_cast<double>(component.widen(bits));
            }
            return writes && write_pixel(region, shape_of(region), item.offset, value);
        });
    });
    return writes ? Slots{} : colour;
}

}  // namespace

std::optional<Slots> lower_image_builtin(const Call& call) {
    if (call.name.starts_with("read_image") || call.name.starts_with("write_image")) return lower_pixel_access(call);
    if (!call.name.starts_with("get_image_")) return std::nullopt;
    const std::string query = call.name.substr(10);
    return call.each([&](std::size_t component) {
        return call.out.map_lanes(
            [=](Machine& machine, std::uint32_t, u64 image) -> u64 {
                constexpr std::array<u64, 5> orders{0, 0x10B0, 0x10B2, 0, 0x10B5};
                constexpr std::array<u64, 10> channel_types{0x10DE, 0x10DD, 0x10D2, 0x10D3, 0x10D7,
                                                            0x10D8, 0x10D9, 0x10DA, 0x10DB, 0x10DC};
                const ImageShape& shape = shape_of(machine.region(region_of(image)));
                if (query == "channel_order") return orders.at(shape.channels);
                if (query == "channel_data_type") return channel_types.at(static_cast<std::size_t>(shape.channel));
                if (query == "array_size") return shape.size[shape.size.dimensions - 1];
                if (query == "dim") return component < 3 ? shape.size.sizes.at(component) : 0;
                return query == "width" ? shape.size[0] : shape.size[query == "height" ? 1 : 2];
            },
            call.at(0));
    });
}

}  // namespace wgx
