#include "core/experiment/arguments/spec.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "core/base/text.hpp"
#include "core/experiment/arguments/spec_syntax.hpp"

namespace wgx {
namespace {

constexpr i64 default_integer_limit = 100;

struct Slot {
    Scalar scalar;
    i64 offset;
};

/// The scalars of the members that `label` names: one member, a nested struct, or with no label all.
std::vector<Slot> slots_of(const Layout& layout, const std::string& label) {
    std::vector<Slot> slots;
    std::vector<std::string> names;
    for (const Member& member : layout.members) {
        names.push_back(member.name);
        if (label.empty() || member.name == label || member.name.starts_with(label + ".") ||
            member.name.starts_with(label + "["))
            for (i64 i = 0; i < member.count; ++i) slots.push_back({member.scalar, member.offset_of(i)});
    }
    if (slots.empty() && !label.empty())
        throw InputError("there is no member '{}'{}", label,
                         layout.is_struct() ? "; there are " + prose_list(names) : "");
    return slots;
}

bool is_braced(const std::string& text) {
    return text.starts_with('{') && text.ends_with('}');
}

std::vector<std::string> flat_values(std::string_view text) {
    return split_list(replace_all(replace_all(text, "{", " "), "}", " "));
}

void encode_scalar(const Slot& slot, const std::string& text, const Lookup& lookup, Bytes& bytes) {
    std::byte* const place = &std::as_writable_bytes(std::span(bytes))[slot.offset];
    if (slot.scalar == Scalar::uint64) {
        // Expressions are signed, so the top half of ulong's range is open to plain literals only.
        const bool hexadecimal = text.starts_with("0x");
        if (const auto bits = parse_number<u64>(text.substr(hexadecimal ? 2 : 0), hexadecimal ? 16 : 10))
            return store_scalar(slot.scalar, static_cast<i64>(*bits), place);
    }
    const Number value = is_real(slot.scalar) ? evaluate(text, lookup) : evaluate_whole(text, lookup);
    require_fit(slot.scalar, value);
    store_scalar(slot.scalar, value, place);
}

/// One value is given to every slot.
void encode_slots(const std::vector<Slot>& slots, const std::string& text, const Lookup& lookup, Bytes& bytes) {
    const std::vector<std::string> values = is_braced(text) ? flat_values(text) : std::vector{text};
    if (values.size() != 1 && values.size() != slots.size())
        throw InputError("it takes {}, but {} were given", counted(std::ssize(slots), "value"), values.size());
    for (std::size_t i = 0; i < slots.size(); ++i) encode_scalar(slots[i], values[i % values.size()], lookup, bytes);
}

Bytes encode_value(const Layout& layout, const std::string& text, const Lookup& lookup) {
    Bytes bytes(layout.size);
    const auto items = is_braced(text) ? split_list(text.substr(1, text.size() - 2)) : std::vector<std::string>{};
    if (!items.empty() && !split_label(items[0]).first.empty()) {
        for (const std::string& item : items) {
            const auto [label, value] = split_label(item);
            if (label.empty()) throw InputError("'{}' has no member's name; name every value or none", item);
            encode_slots(slots_of(layout, label), value, lookup, bytes);
        }
    } else if (layout.is_struct() && !items.empty() && items.size() == layout.members.size()) {
        for (std::size_t i = 0; i < items.size(); ++i)
            encode_slots(slots_of(layout, layout.members[i].name), items[i], lookup, bytes);
    } else {
        if (layout.is_struct() && items.size() == 1 && flat_values(text).size() == 1)
            throw InputError("it has {}, but one value was given", counted(std::ssize(layout.members), "member"));
        encode_slots(slots_of(layout, ""), text, lookup, bytes);
    }
    return bytes;
}

i64 element_count(const Layout& layout, const std::string& text, const Lookup& lookup) {
    const i64 count = evaluate_whole(text, lookup);
    if (count < 1) throw InputError("its length is {}, but must be at least 1", count);
    checked_multiply(count, layout.size);
    return count;
}

/// `call` is `random` or `ramp`, with the length taken off its operands.
Series make_series(const Contents& contents, i64 member, const SpecCall& call, const Lookup& lookup) {
    const Scalar scalar = contents.layout.members[member].scalar;
    const auto operand = [&](std::size_t index, double otherwise) {
        return index < call.operands.size() ? as_real(evaluate(call.operands[index], lookup)) : otherwise;
    };
    const auto require_value = [&](double value) { require_fit(scalar, is_real(scalar) ? value : std::floor(value)); };
    Series series{.member = member, .random = call.name == "random"};
    if (series.random) {
        if (!call.operands.empty() && call.operands.size() != 2)
            throw InputError("write random(N) or random(N, LOW, HIGH)");
        series.low = operand(0, 0);
        series.high = operand(1, is_real(scalar) ? 1 : default_integer_limit);
        if (!(series.low < series.high))
            throw InputError("random needs LOW below HIGH, but they are {} and {}", series.low, series.high);
        require_value(std::nextafter(series.high, series.low));
    } else {
        if (call.operands.size() > 2) throw InputError("write ramp(N, STEP) or ramp(N, STEP, START)");
        series.step = operand(0, 1);
        series.low = operand(1, 0);
        require_value(series.low + series.step * static_cast<double>(contents.count - 1));
    }
    require_value(series.low);
    return series;
}

bool is_series(const std::optional<SpecCall>& call) {
    return call && (call->name == "random" || call->name == "ramp");
}

void add_member_data(Contents& contents, const std::string& operand, const Lookup& lookup) {
    const auto [label, text] = split_label(operand);
    if (label.empty()) throw InputError("'{}' names no member; write members(N, NAME=random(0, 9), NAME=4)", operand);
    const std::vector<Slot> slots = slots_of(contents.layout, label);
    const auto call = parse_spec_call(text);
    if (!call || !is_series(call)) {
        contents.element.resize(contents.layout.size);
        encode_slots(slots, text, lookup, contents.element);
    }
    for (i64 member = 0; member < std::ssize(contents.layout.members); ++member) {
        if (std::ranges::find(slots, contents.layout.members[member].offset, &Slot::offset) == slots.end()) continue;
        std::erase_if(contents.series, [&](const Series& series) { return series.member == member; });
        if (call && is_series(call)) contents.series.push_back(make_series(contents, member, *call, lookup));
    }
}

Contents bind_transposed(const Layout& layout, const SpecCall& call, const SpecContext& context) {
    call.require_operands(3, 3, "transposed(SPEC, ROWS, COLUMNS)");
    if (call.operands[0].starts_with("transposed")) throw InputError("a matrix can be transposed only once");
    Contents contents = bind_contents(layout, call.operands[0], context);
    contents.transposed_rows = element_count(layout, call.operands[1], context.lookup);
    const i64 columns = element_count(layout, call.operands[2], context.lookup);
    if (checked_multiply(contents.transposed_rows, columns) != contents.count)
        throw InputError("{} rows of {} are not the {} elements of {}", contents.transposed_rows, columns,
                         contents.count, call.operands[0]);
    return contents;
}

void bind_image(const Argument& argument, const SpecCall& call, const SpecContext& context, BoundArgument& bound) {
    ImageShape shape{.is_array = argument.is_image_array()};
    const std::size_t dimensions = argument.image_dimensions();
    call.require_operands(dimensions + 2, dimensions + 3, example_spec(argument));
    std::vector<i64> sizes;
    for (std::size_t axis = 0; axis < dimensions; ++axis)
        sizes.push_back(evaluate_whole(call.operands[axis], context.lookup));
    shape.size = Extent::of(sizes);
    const std::string order = lower_case(call.operands[dimensions]);
    if (order != "r" && order != "rg" && order != "rgba") throw InputError("'{}' is not one of: r, rg, rgba", order);
    shape.channels = static_cast<int>(order.size());
    shape.channel = parse_enum<Channel>(lower_case(call.operands[dimensions + 1]));

    const Layout pixel = Layout::of(channel_scalar(shape.channel), shape.channels);
    const i64 pixels = shape.size.items();
    const bool normalized = shape.channel == Channel::unorm8 || shape.channel == Channel::unorm16;
    std::string data = normalized
                           ? fmt::format("random({}, 0, {})", pixels, 1 << (8 * size_of(pixel.members[0].scalar)))
                           : fmt::format("random({})", pixels);
    if (call.operands.size() > dimensions + 2) data = call.operands.back();
    bound.contents = bind_contents(pixel, data, context);
    if (bound.contents.count != pixels)
        throw InputError("{} has {} pixels, but the image has {}", data, bound.contents.count, pixels);
    bound.image = shape;
}

Bytes bytes_from(const SpecCall& call, const Layout& layout) {
    call.require_operands(1, 1, "bytes(HEX)");
    const std::string_view digits = call.operands[0];
    Bytes bytes;
    for (std::size_t i = 0; i + 1 < digits.size(); i += 2)
        if (const auto byte = parse_number<std::uint8_t>(digits.substr(i, 2), 16)) bytes.push_back(*byte);
    if (std::ssize(bytes) != layout.size || digits.size() != 2 * bytes.size())
        throw InputError("it takes {} hexadecimal digits", 2 * layout.size);
    return bytes;
}

std::uint8_t sampler_bits(const SpecCall& call) {
    const std::map<std::string, unsigned> words{{"nearest", 0},
                                                {"linear", SamplerBits::linear},
                                                {"normalized", SamplerBits::normalized},
                                                {"none", 0},
                                                {"clamp_to_edge", SamplerBits::clamp_to_edge},
                                                {"clamp", SamplerBits::clamp},
                                                {"repeat", SamplerBits::repeat},
                                                {"mirrored_repeat", SamplerBits::mirrored_repeat}};
    unsigned bits = 0;
    for (const std::string& word : call.operands) {
        const auto found = words.find(lower_case(word));
        if (found == words.end() ||
            ((bits & SamplerBits::addressing) != 0 && (found->second & SamplerBits::addressing) != 0))
            throw InputError(
                "'{}' does not fit here; a sampler takes nearest or linear; one of clamp_to_edge, clamp, "
                "repeat, mirrored_repeat and none; and normalized",
                word);
        bits |= found->second;
    }
    return static_cast<std::uint8_t>((bits & SamplerBits::linear) != 0 ? bits : bits | SamplerBits::nearest);
}

}  // namespace

Contents bind_contents(const Layout& layout, const std::string& spec, const SpecContext& context) {
    auto call = parse_spec_call(spec);
    if (call && call->name == "transposed") return bind_transposed(layout, *call, context);
    if (call && call->name == "file") {
        const LoadedData data = context.load(call->operands[0], layout);
        return {.layout = layout, .count = data.bytes / layout.size, .data = data.blob};
    }
    if (!call || call->operands.empty() ||
        (!is_series(call) && call->name != "zeros" && call->name != "fill" && call->name != "members"))
        throw InputError(
            "a buffer takes zeros(N), fill(N, V), ramp(N, STEP), random(N), random(N, LOW, HIGH) or file(PATH)");

    Contents contents{.layout = layout, .count = element_count(layout, call->operands[0], context.lookup)};
    if (call->name == "zeros") {
        call->require_operands(1, 1, "zeros(N)");
    } else if (call->name == "fill") {
        call->require_operands(2, 2, "fill(N, V)");
        contents.element = encode_value(layout, call->operands[1], context.lookup);
    } else {
        contents.seed = context.seed;
        call->operands.erase(call->operands.begin());
        const bool by_member = call->name == "members";
        for (i64 member = 0; member < std::ssize(layout.members); ++member)
            contents.series.push_back(
                make_series(contents, member, by_member ? SpecCall{"random", {}} : *call, context.lookup));
        if (by_member)
            for (const std::string& operand : call->operands) add_member_data(contents, operand, context.lookup);
    }
    return contents;
}

BoundArgument bind_spec(const Argument& argument, const std::string& spec, const SpecContext& context) {
    BoundArgument bound{
        .name = argument.name, .kind = argument.kind, .written = argument.written, .affects_time = argument.read};
    const SpecCall call = parse_spec_call(spec).value_or(SpecCall{});
    const auto require_form = [&](bool holds) {
        if (!holds)
            throw InputError("it is of type {}, so it takes a spec such as {}", argument.type, example_spec(argument));
    };
    switch (argument.kind) {
        case ArgumentKind::value:
            require_form(
                !contains_word("zeros fill ramp random file local members", call.name.empty() ? "?" : call.name));
            bound.value = call.name == "bytes" ? bytes_from(call, argument.layout)
                                               : encode_value(argument.layout, trim(spec), context.lookup);
            break;
        case ArgumentKind::buffer:
            if (trim(spec) == "null") return {.name = argument.name, .value = Bytes(sizeof(void*))};
            if (call.name == "same") {
                call.require_operands(1, 2, "same(NAME) or same(NAME, BYTES)");
                bound.same_as = call.operands[0];
                bound.same_offset = call.operands.size() > 1 ? evaluate_whole(call.operands[1], context.lookup) : 0;
                bound.contents.layout = argument.layout;
            } else {
                bound.contents = bind_contents(argument.layout, spec, context);
            }
            break;
        case ArgumentKind::local:
            if (call.name != "local")
                throw InputError(
                    "the host gives a __local argument a size and cannot fill it. Write local(N); to start "
                    "it with data, pass a __global buffer too and copy it with async_work_group_copy");
            call.require_operands(1, 1, "local(N)");
            bound.contents = {.layout = argument.layout,
                              .count = element_count(argument.layout, call.operands[0], context.lookup)};
            break;
        case ArgumentKind::image:
            require_form(call.name == "image");
            bind_image(argument, call, context, bound);
            break;
        case ArgumentKind::sampler:
            require_form(call.name == "sampler");
            bound.value = {sampler_bits(call)};
            break;
        case ArgumentKind::unsupported: throw InputError("arguments of type {} are not supported", argument.type);
    }
    return bound;
}

std::string example_spec(const Argument& argument) {
    switch (argument.kind) {
        case ArgumentKind::buffer: return argument.written ? "zeros(global.size)" : "random(global.size)";
        case ArgumentKind::local: return "local(local.size)";
        case ArgumentKind::sampler: return "sampler(nearest, clamp_to_edge)";
        case ArgumentKind::image:
            if (argument.type == "image1d_t") return "image(global.x, rgba, float)";
            return argument.type == "image3d_t" || argument.type == "image2d_array_t"
                       ? "image(global.x, global.y, global.z, rgba, float)"
                       : "image(global.x, global.y, rgba, float)";
        default: break;
    }
    if (!argument.layout.is_struct()) return "1";
    std::vector<std::string> members;
    members.reserve(argument.layout.members.size());
    for (const Member& member : argument.layout.members) members.push_back(member.name + "=1");
    return "{" + join(members, ", ") + "}";
}

}  // namespace wgx
