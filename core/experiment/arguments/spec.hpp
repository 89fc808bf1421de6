#pragma once

#include <functional>

#include "core/experiment/arguments/launch.hpp"

namespace wgx {

struct LoadedData {
    BlobId blob = 0;
    i64 bytes = 0;
};

/// What a spec needs from its surroundings.
struct SpecContext {
    Lookup lookup;
    std::function<LoadedData(const std::string& path, const Layout& layout)> load;
    u64 seed = 0;
};

/// Works out an argument from a spec such as `n/2`, `{2.0, 100}`, `random(n)` or `local(local.size)`.
BoundArgument bind_spec(const Argument& argument, const std::string& spec, const SpecContext& context);

/// Works out a buffer's spec.
Contents bind_contents(const Layout& layout, const std::string& spec, const SpecContext& context);

/// A spec that shows the form that this argument takes.
std::string example_spec(const Argument& argument);

}  // namespace wgx
