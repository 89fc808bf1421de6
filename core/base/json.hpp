#pragma once

// Slow to compile: include this in few source files, and in no other header.

#include <optional>
#include <string>
#include <variant>

#include <nlohmann/json.hpp>

#include "core/base/extent.hpp"
#include "core/base/fields.hpp"
#include "core/base/text.hpp"

namespace wgx {

/// For writing, with keys in their members' order.
using Json = nlohmann::ordered_json;
/// For reading. An ordered object would copy all that it holds each time that it grew.
using ParsedJson = nlohmann::json;

}  // namespace wgx

/// The library's own would cut a fraction short, or overflow.
template <class T>
    requires(std::is_integral_v<T> && !std::is_same_v<T, bool>)
struct nlohmann::adl_serializer<T, void> {
    static void to_json(auto& json, T value) { nlohmann::to_json(json, value); }
    static void from_json(const auto& json, T& value) {
        if (!json.is_number_integer())
            throw wgx::InputError("{:.40} stands where a whole number should",
                                  json.dump(-1, ' ', true, nlohmann::json::error_handler_t::replace));
        nlohmann::from_json(json, value);
    }
};

namespace wgx {

template <class T>
concept HasFields = requires { T::field_names; };

template <HasFields T>
const std::vector<std::string>& field_keys() {
    static const std::vector<std::string> keys = split_list(T::field_names);
    return keys;
}

template <HasFields T>
void to_json(Json& json, const T& value) {
    json = Json::object();
    auto& object = json.get_ref<Json::object_t&>();
    object.reserve(field_keys<T>().size());
    auto key = field_keys<T>().begin();
    std::apply([&](const auto&... field) { (object.emplace_back(*key++, field), ...); }, value.fields());
}

/// A missing key keeps its member's default, so that older files open once a member has been added.
template <HasFields T>
void from_json(const ParsedJson& json, T& value) {
    const auto& object = json.get_ref<const ParsedJson::object_t&>();
    auto key = field_keys<T>().begin();
    const auto read = [&](auto& field) {
        if (const auto found = object.find(*key++); found != object.end()) found->second.get_to(field);
    };
    std::apply([&](auto&... field) { (read(field), ...); }, value.fields());
}

inline void to_json(Json& json, const Extent& extent) {
    json = extent.list();
}

inline void from_json(const ParsedJson& json, Extent& extent) {
    extent = Extent::of(json.get<std::vector<i64>>());
}

/// Indented text. Bytes that are not UTF-8, as in a Latin-1 comment, become replacement characters.
inline std::string json_text(const Json& json) {
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace wgx

template <wgx::NamedEnum E>
struct nlohmann::adl_serializer<E, void> {
    static void to_json(wgx::Json& json, E value) { json = wgx::name_of(value); }
    static void from_json(const wgx::ParsedJson& json, E& value) {
        value = wgx::parse_enum<E>(json.get<std::string>());
    }
};

template <class T>
struct nlohmann::adl_serializer<std::optional<T>> {
    static void to_json(wgx::Json& json, const std::optional<T>& value) {
        if (value) json = *value;
    }
    static void from_json(const wgx::ParsedJson& json, std::optional<T>& value) {
        value.reset();
        if (!json.is_null()) json.get_to(value.emplace());
    }
};
