#pragma once

#include <string>

#include "core/base/files.hpp"
#include "core/experiment/experiment.hpp"

namespace wgx {

inline constexpr int experiment_format = 1;

bool is_experiment_file(const std::string& path);

/// Reads a `*.wgx.toml` file, or starts a blank experiment on a kernel source file.
Experiment load_experiment(const std::string& path);

/// The same experiment, with its relative paths rewritten to start at `folder`.
Experiment moved_to(Experiment experiment, const std::string& folder);

void save_experiment(const Experiment& experiment, const std::string& path,
                     Durability durability = Durability::lasting);

}  // namespace wgx
