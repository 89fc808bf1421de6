#pragma once

#include <string>
#include <vector>

namespace wgx {

struct Example {
    std::string path;
    std::string title;
    std::string description;
};

/// The bundled experiments: the RMS kernels first, then those that answer a question, and then the rest.
const std::vector<Example>& examples();

bool is_example(const std::string& path);

}  // namespace wgx
