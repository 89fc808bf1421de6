#include "app/engine/examples.hpp"

#include <algorithm>

#include "core/base/files.hpp"
#include "core/experiment/experiment_file.hpp"

namespace wgx {
namespace {

std::vector<Example> read_examples() {
    std::vector<Example> found;
    std::error_code absent;
    for (const auto& entry :
         std::filesystem::directory_iterator(installed_path("share/workgroup-explorer/kernels"), absent)) {
        try {
            const Experiment experiment = load_experiment(entry.path().string());
            if (!experiment.title.empty())
                found.push_back({entry.path().string(), experiment.title, experiment.description});
        } catch (const InputError&) {
            // A damaged example must not keep the app from starting. Opening it by name says what is wrong.
        }
    }
    std::ranges::sort(found, {}, [](const Example& each) {
        return std::tuple(each.title.find("RMS") == std::string::npos, each.title.find('?') == std::string::npos,
                          each.path);
    });
    return found;
}

}  // namespace

const std::vector<Example>& examples() {
    static const std::vector<Example> all = read_examples();
    return all;
}

bool is_example(const std::string& path) {
    return std::ranges::count(examples(), path, &Example::path) > 0;
}

}  // namespace wgx
