#include "core/experiment/experiment.hpp"

#include <algorithm>
#include <filesystem>

#include "core/base/extent.hpp"
#include "core/base/text.hpp"
#include "core/experiment/arguments/spec_syntax.hpp"

namespace wgx {

std::string Experiment::locate(const std::string& path) const {
    return (std::filesystem::path(folder) / path).lexically_normal().string();
}

Experiment suited_to(Experiment experiment, bool is_gpu) {
    if (is_gpu && !experiment.gpu_global.empty()) experiment.global = experiment.gpu_global;
    experiment.gpu_global.clear();
    return experiment;
}

std::vector<std::string> data_files_of(const Experiment& experiment) {
    std::vector<std::string> paths;
    for (const auto* const specs : {&experiment.arguments, &experiment.expected})
        for (const auto& entry : *specs)
            with_paths_mapped(entry.second,
                              [&](const std::string& path) { return paths.emplace_back(experiment.locate(path)); });
    return paths;
}

const std::string* find_text(const ArgumentTexts& texts, const std::string& kernel, const std::string& name) {
    auto found = texts.find(kernel + "." + name);
    if (found == texts.end()) found = texts.find(name);
    return found == texts.end() ? nullptr : &found->second;
}

void override_text(ArgumentTexts& texts, const std::string& key, const std::string& text) {
    std::erase_if(texts, [&](const auto& entry) { return entry.first.ends_with("." + key); });
    texts[key] = text;
}

std::pair<std::string, std::string> split_assignment(std::string_view text, std::string_view shape) {
    const auto equals = text.find('=');
    if (equals == std::string_view::npos || trim(text.substr(0, equals)).empty() ||
        trim(text.substr(equals + 1)).empty())
        throw InputError("'{}' is not of the form {}", text, shape);
    return {trim(text.substr(0, equals)), trim(text.substr(equals + 1))};
}

void add_parameter(Experiment& experiment, std::string_view text) {
    blaming("parameters", "parameter", [&] {
        const auto [name, list] = split_assignment(text, "NAME=1,2,4");
        std::vector<i64> values;
        for (const std::string& item : split_list(list)) {
            const auto value = parse_number<i64>(item);
            if (!value) throw InputError("{} takes whole numbers, and '{}' is not one", name, item);
            values.push_back(*value);
        }
        experiment.parameters[name] = values;
    });
}

void validate(const Experiment& experiment) {
    blaming("local", "local size", [&] {
        for (const std::string& size : experiment.local)
            if (size != "driver") parse_extent(size);
    });
    blaming("current", "current size", [&] {
        if (!experiment.current.empty() && experiment.current != "driver") parse_extent(experiment.current);
    });
    if (experiment.offset.size() > 3 || std::ranges::any_of(experiment.offset, [](i64 each) { return each < 0; }))
        blaming("offset", "offset", [] { throw InputError("give up to three whole numbers, none negative"); });
    blaming("reference", "reference", [&] {
        if (!experiment.reference.empty()) parse_extent(experiment.reference);
    });
    blaming("parameters", "parameter", [&] {
        for (const auto& [name, values] : experiment.parameters) {
            if (!is_identifier(name)) throw InputError("'{}' is not a name; write it as NAME=1,2,4", name);
            if (values.empty()) throw InputError("{} has no values; give at least one", name);
        }
    });
    for (const auto& [setting, seconds] :
         {std::pair("timeout", experiment.timeout_seconds), std::pair("budget", experiment.budget_seconds.value_or(1))})
        if (!(seconds > 0) || seconds > 86400)
            blaming(setting, setting, [given = seconds] {
                throw InputError("{} is out of range; give more than 0 and at most 86400 seconds", given);
            });
    blaming("tolerance", "tolerance", [&] {
        if (experiment.tolerance && (!(*experiment.tolerance >= 0) || *experiment.tolerance >= 1))
            throw InputError("{} is out of range; give a fraction from 0 up to 1, such as 1e-4", *experiment.tolerance);
    });
}

}  // namespace wgx
