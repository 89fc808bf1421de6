#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>

#include "core/base/error.hpp"

/// Lists a struct's members once, for JSON and CBOR alike, without including a JSON library.
/// The members' names are the keys, so renaming one changes the format.
#define WGX_FIELDS(...)                                           \
    static constexpr std::string_view field_names = #__VA_ARGS__; \
    auto fields() {                                               \
        return std::tie(__VA_ARGS__);                             \
    }                                                             \
    auto fields() const {                                         \
        return std::tie(__VA_ARGS__);                             \
    }

namespace wgx {

/// An enum with an `enum_names` overload that lists its enumerators' names in order.
template <class E>
concept NamedEnum = requires(E value) { enum_names(value); };

template <NamedEnum E>
std::string name_of(E value) {
    return enum_names(value).at(static_cast<std::size_t>(value));
}

template <NamedEnum E>
std::optional<E> find_enum(std::string_view name) {
    const auto names = enum_names(E{});
    for (std::size_t i = 0; i < names.size(); ++i)
        if (name == names[i]) return static_cast<E>(i);
    return std::nullopt;
}

template <NamedEnum E>
E parse_enum(std::string_view name) {
    if (const auto value = find_enum<E>(name)) return *value;
    std::string choices;
    for (const std::string_view choice : enum_names(E{})) choices.append(choices.empty() ? "" : ", ").append(choice);
    throw InputError("'{}' is not one of: {}", name, choices);
}

}  // namespace wgx
