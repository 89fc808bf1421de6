#include "core/experiment/outputs/comparison.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/base/parallel.hpp"
#include "core/base/text.hpp"

namespace wgx {
namespace {

/// The same scalar of every element of a buffer.
struct Column {
    std::span<const std::byte> bytes;
    i64 stride;
    i64 offset;
    Scalar scalar;

    i64 size() const { return std::ssize(bytes) / stride; }
    const std::byte* place(i64 index) const { return &bytes[index * stride + offset]; }
    Number operator[](i64 index) const { return load_scalar(scalar, place(index)); }
};

/// The median size of a sample of the values that are neither zero nor a marker such as FLT_MAX.
double typical_magnitude(const Column& column) {
    constexpr i64 sample_size = 1021;
    constexpr double marker = 1e29;
    std::vector<double> magnitudes;
    for (i64 i = 0; is_real(column.scalar) && i < column.size(); i += 1 + column.size() / sample_size)
        if (const double value = std::abs(as_real(column[i])); value > 0 && value < marker) magnitudes.push_back(value);
    if (magnitudes.empty()) return 0;
    std::ranges::sort(magnitudes);
    return magnitudes[(magnitudes.size() - 1) / 2];
}

bool agree(const Number& reference, const Number& actual, double tolerance, double typical) {
    if (reference == actual) return true;
    if (std::holds_alternative<i64>(reference)) return false;
    const double a = as_real(reference);
    const double b = as_real(actual);
    if (!std::isfinite(a) || !std::isfinite(b)) return std::isnan(a) && std::isnan(b);
    return std::abs(a - b) <= tolerance * std::max({std::abs(a), std::abs(b), typical});
}

/// Orders values of one type, NaN last.
bool precedes(const Number& a, const Number& b) {
    return !std::isnan(as_real(a)) && (a < b || std::isnan(as_real(b)));
}

std::string value_text(const Number& value) {
    return std::holds_alternative<i64>(value) ? number_text(value) : fmt::format("{:.8g}", as_real(value));
}

/// `Value` is a double, or an integer of the column's own type, whose sums wrap as the kernel's do.
template <class Value>
struct Running {
    Value sum{};
    Value min{};
    Value max{};
    double squares = 0;

    static Running of(Value value) {
        return {value, value, value, static_cast<double>(value) * static_cast<double>(value)};
    }

    void add(const Running& other) {
        if constexpr (std::is_integral_v<Value>) {
            sum = static_cast<Value>(static_cast<u64>(sum) + static_cast<u64>(other.sum));
        } else {
            sum += other.sum;
            squares += other.squares;
        }
        if (std::isnan(other.min) || other.min < min) min = other.min;
        if (std::isnan(other.max) || max < other.max) max = other.max;
    }
};

template <class Load>
Folded fold_with(const Column& column, Load load) {
    using Value = decltype(load(nullptr));
    using Wide = std::conditional_t<std::is_integral_v<Value>, i64, double>;
    // The parts do not depend on the number of threads, so neither does the rounding.
    constexpr i64 part_size = 1 << 18;
    std::vector<Running<Value>> parts(ceil_div(column.size(), part_size));
    parallel_for(parts.size(), [&](std::size_t index) {
        const i64 first = static_cast<i64>(index) * part_size;
        auto part = Running<Value>::of(load(column.place(first)));
        for (i64 i = first + 1, end = std::min(first + part_size, column.size()); i < end; ++i)
            part.add(Running<Value>::of(load(column.place(i))));
        parts[index] = part;
    });
    Running<Value> whole = parts.empty() ? Running<Value>{} : parts[0];
    for (std::size_t i = 1; i < parts.size(); ++i) whole.add(parts[i]);
    return {static_cast<Wide>(whole.sum), static_cast<Wide>(whole.min), static_cast<Wide>(whole.max), whole.squares};
}

/// Millions of partial results are folded for each size, so each type has a loop of its own.
template <class Stored>
Folded fold_as(const Column& column) {
    return fold_with(column, [](const std::byte* from) {
        Stored stored{};
        std::memcpy(&stored, from, sizeof stored);
        return static_cast<std::conditional_t<std::is_integral_v<Stored>, Stored, double>>(stored);
    });
}

Folded fold_halves(const Column& column) {
    return fold_with(column, [](const std::byte* from) { return as_real(load_scalar(Scalar::half, from)); });
}

/// One scalar of an element, and what follows the element's name to name it.
struct ElementPart {
    i64 offset;
    Scalar scalar;
    std::string suffix;
};

std::vector<ElementPart> parts_of(const Layout& layout) {
    std::vector<ElementPart> parts;
    for (const Member& member : layout.members)
        for (i64 component = 0; component < member.count; ++component)
            parts.push_back({member.offset_of(component), member.scalar,
                             (member.name.empty() ? "" : "." + member.name) +
                                 (member.count > 1 ? fmt::format("[{}]", component) : "")});
    return parts;
}

/// Whole elements are sorted, so that a key stays with its value.
std::vector<std::byte> sorted_elements(const Layout& layout, std::span<const std::byte> bytes) {
    std::vector<const std::byte*> elements(bytes.size() / layout.size);
    for (std::size_t i = 0; i < elements.size(); ++i) elements[i] = &bytes[i * layout.size];
    std::ranges::sort(elements, [&](const std::byte* a, const std::byte* b) {
        for (const Member& member : layout.members)
            for (i64 component = 0; component < member.count; ++component) {
                const Number x = load_scalar(member.scalar, a + member.offset_of(component));
                const Number y = load_scalar(member.scalar, b + member.offset_of(component));
                if (precedes(x, y) || precedes(y, x)) return precedes(x, y);
            }
        return false;
    });
    std::vector<std::byte> sorted(bytes.size());
    for (std::size_t i = 0; i < elements.size(); ++i) std::memcpy(&sorted[i * layout.size], elements[i], layout.size);
    return sorted;
}

std::optional<std::string> column_difference(const std::string& name, const std::string& suffix, double tolerance,
                                             const Column& reference, const Column& actual, BufferPart part) {
    const double typical = typical_magnitude(reference);
    constexpr i64 most_counted = 10'000;
    std::string first;
    i64 count = 0;
    i64 i = 0;
    for (; i < reference.size() && count < most_counted; ++i) {
        if (std::memcmp(reference.place(i), actual.place(i), size_of(reference.scalar)) == 0) continue;
        const Number a = reference[i];
        const Number b = actual[i];
        if (!agree(a, b, tolerance, typical) && count++ == 0)
            first = fmt::format("{}[{}]{} is {}, not {}", name, part.first + i, suffix, value_text(b), value_text(a));
    }
    if (count == 0) return std::nullopt;
    const i64 whole = std::max(part.whole_count, reference.size());
    return fmt::format("{} ({}{} of {} differ)", first, i < reference.size() || !part.is_last ? "at least " : "", count,
                       whole);
}

}  // namespace

double default_tolerance(Scalar scalar) {
    if (scalar == Scalar::half) return 4e-3;
    return scalar == Scalar::float32 ? 1e-4 : 1e-9;
}

std::optional<std::string> find_difference(const std::string& name, const Layout& layout, Comparison comparison,
                                           std::optional<double> tolerance, std::span<const std::byte> reference,
                                           std::span<const std::byte> actual, BufferPart part) {
    if (comparison == Comparison::ignore) return std::nullopt;
    if (comparison == Comparison::sorted)
        return find_difference("sorted, " + name, layout, Comparison::elements, tolerance,
                               sorted_elements(layout, reference), sorted_elements(layout, actual));
    for (const auto& [offset, scalar, suffix] : parts_of(layout))
        if (auto difference = column_difference(name, suffix, tolerance.value_or(default_tolerance(scalar)),
                                                {reference, layout.size, offset, scalar},
                                                {actual, layout.size, offset, scalar}, part))
            return difference;
    return std::nullopt;
}

Folds folds_of(const Layout& layout, std::span<const std::byte> bytes) {
    // In the order of Scalar.
    constexpr std::array folders{fold_as<std::int8_t>,   fold_as<std::uint8_t>, fold_as<std::int16_t>,
                                 fold_as<std::uint16_t>, fold_as<std::int32_t>, fold_as<std::uint32_t>,
                                 fold_as<i64>,           fold_as<u64>,          fold_halves,
                                 fold_as<float>,         fold_as<double>};
    Folds folds;
    for (const ElementPart& part : parts_of(layout))
        folds.push_back(
            folders.at(static_cast<std::size_t>(part.scalar))({bytes, layout.size, part.offset, part.scalar}));
    return folds;
}

std::optional<std::string> fold_difference(const std::string& name, const Layout& layout, Comparison comparison,
                                           std::optional<double> tolerance, const Folds& reference,
                                           const Folds& actual) {
    const std::vector<ElementPart> parts = parts_of(layout);
    const bool is_sum = comparison == Comparison::sum;
    const auto value = is_sum ? &Folded::sum : (comparison == Comparison::min ? &Folded::min : &Folded::max);
    for (std::size_t i = 0; i < parts.size(); ++i) {
        const Number& wanted = reference.at(i).*value;
        const Number& got = actual.at(i).*value;
        if (!agree(wanted, got, tolerance.value_or(default_tolerance(parts[i].scalar)),
                   is_sum ? std::sqrt(reference[i].squares) : 0))
            return fmt::format("the {} of {}{} is {}, not {}", name_of(comparison), name, parts[i].suffix,
                               value_text(got), value_text(wanted));
    }
    return std::nullopt;
}

bool wrote_only_nan(const Layout& layout, std::span<const std::byte> before, std::span<const std::byte> after) {
    bool any = false;
    for (const ElementPart& part : parts_of(layout)) {
        const Column old_values{before, layout.size, part.offset, part.scalar};
        const Column new_values{after, layout.size, part.offset, part.scalar};
        for (i64 i = 0; is_real(part.scalar) && i < new_values.size(); ++i) {
            if (std::memcmp(old_values.place(i), new_values.place(i), size_of(part.scalar)) == 0) continue;
            if (!std::isnan(as_real(new_values[i]))) return false;
            any = true;
        }
    }
    return any;
}

}  // namespace wgx
