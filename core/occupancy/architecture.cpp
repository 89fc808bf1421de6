#include "core/occupancy/architecture.hpp"

#include <algorithm>

#include <toml++/toml.h>

#include "core/base/text.hpp"
#include "embedded/architectures_toml.hpp"

namespace wgx {
namespace {

template <class T>
void read_field(const toml::node& node, T& field) {
    field = node.value<T>().value();
}

template <class T>
void read_field(const toml::node& node, std::vector<T>& field) {
    field.clear();
    for (const toml::node& item : *node.as_array()) read_field(item, field.emplace_back());
}

const Architecture* lookup(const std::vector<Architecture>& all, const std::string& name) {
    const auto found = std::ranges::find_if(
        all, [&](const Architecture& each) { return each.name == name || std::ranges::count(each.aliases, name) > 0; });
    return found == all.end() ? nullptr : &*found;
}

std::vector<Architecture> read_architectures() {
    const std::vector<std::string> keys = split_list(Architecture::field_names);
    const toml::table file = toml::parse(embedded::architectures_toml);
    std::vector<Architecture> all;
    for (const toml::node& node : *file["architecture"].as_array()) {
        const toml::table& table = *node.as_table();
        const Architecture* const like = lookup(all, table["like"].value_or(std::string()));
        Architecture architecture = like != nullptr ? *like : Architecture{};
        architecture.aliases.clear();
        auto key = keys.begin();
        const auto read = [&](auto& field) {
            if (const toml::node* const value = table.get(*key++)) read_field(*value, field);
        };
        std::apply([&](auto&... field) { (read(field), ...); }, architecture.fields());
        all.push_back(std::move(architecture));
    }
    return all;
}

}  // namespace

const std::vector<Architecture>& architectures() {
    static const std::vector<Architecture> all = read_architectures();
    return all;
}

Architecture find_architecture(const std::string& name) {
    if (const Architecture* const found = lookup(architectures(), lower_case(name))) return *found;
    std::vector<std::string> names;
    for (const Architecture& each : architectures()) names.push_back(each.name);
    throw InputError("there is no architecture '{}'; choose from {}", name, join(names, ", "));
}

i64 units_of(const Device& device) {
    return std::max<i64>(
        1, device.compute_units / (device.architecture.starts_with("xe-") ? architecture_of(device).partitions : 1));
}

Architecture architecture_of(const Device& device) {
    const Architecture* known = lookup(architectures(), device.architecture);
    if (known != nullptr && device.warp_size == 64 && known->warp_size == 32)
        known = lookup(architectures(), known->name + "-wave64");
    if (known != nullptr) return *known;

    Architecture generic{.name = "generic",
                         .title = device.name,
                         .source = "The limits that its driver reports",
                         .is_generic = true,
                         .warp_size = device.warp_size.value_or(32)};
    if (device.type == DeviceType::cpu) {
        generic = find_architecture("cpu");
        generic.warp_size = std::max<i64>(1, device.native_float_lanes);
    }
    generic.warp_size = std::clamp<i64>(generic.warp_size, 1, 64);
    generic.max_group_size = device.max_work_group_size;
    generic.local_bytes_per_group = device.local_memory_bytes;
    if (is_power_of_two(device.cache_line_bytes) && device.cache_line_bytes >= 16)
        generic.sector_bytes = generic.line_bytes = device.cache_line_bytes;
    return generic;
}

}  // namespace wgx
