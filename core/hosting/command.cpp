#include "core/hosting/command.hpp"

#include <algorithm>
#include <filesystem>

#include <fmt/format.h>

#include "core/base/text.hpp"
#include "core/experiment/experiment_file.hpp"

namespace wgx {

std::string command_for(const Experiment& written, const std::string& device) {
    Experiment placed = written;
    placed.folder = std::filesystem::absolute(written.locate(".")).lexically_normal().string();
    const Experiment experiment = moved_to(placed, "");
    const Experiment defaults;
    std::string command = "wgx sweep " + shell_word(experiment.source);
    const auto add = [&](std::string_view flag, const std::string& value) {
        if (!value.empty())
            command += fmt::format(" {}{}{}", flag, value.starts_with('-') ? "=" : " ", shell_word(value));
    };
    const auto add_each = [&](std::string_view flag, const std::vector<std::string>& values) {
        for (const std::string& value : values) add(flag, value);
    };
    const auto add_texts = [&](std::string_view flag, const ArgumentTexts& texts) {
        for (const auto& [name, text] : texts) add(flag, name + "=" + text);
    };
    const auto add_number = [&]<class T>(std::string_view flag, T Experiment::*member) {
        if (experiment.*member != defaults.*member)
            add(flag, fmt::to_string(std::optional(experiment.*member).value()));
    };

    add("--device", device);
    add_each("--kernel", experiment.kernels);
    add("--global", experiment.global);
    add_each("--other-global", experiment.other_globals);
    add("--offset", fmt::to_string(fmt::join(experiment.offset, ",")));
    add("--current", experiment.current);
    add("--local", join(experiment.local, ","));
    if (experiment.padding != defaults.padding) add("--pad", name_of(experiment.padding));
    add_texts("--arg", experiment.arguments);
    add_each("-D", experiment.defines);
    add_each("-I", experiment.include_folders);
    add_each("--before", experiment.before);
    add_each("--after", experiment.after);
    add("--options", experiment.options);
    for (const auto& [name, values] : experiment.parameters)
        add("--param", fmt::format("{}={}", name, fmt::join(values, ",")));
    add_each("--where", experiment.where);
    add("--reference", experiment.reference);
    add_texts("--expect", experiment.expected);
    add_texts("--compare", experiment.compare);
    add_number("--tolerance", &Experiment::tolerance);
    add_number("--timeout", &Experiment::timeout_seconds);
    add_number("--budget", &Experiment::budget_seconds);
    add_number("--seed", &Experiment::seed);
    if (experiment.allow_races) command += " --allow-races";
    if (experiment.thorough) command += " --thorough";
    if (experiment.cold_cache) command += " --cold-cache";
    return command;
}

}  // namespace wgx
