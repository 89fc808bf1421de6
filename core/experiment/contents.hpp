#pragma once

#include <span>

#include "core/experiment/launch.hpp"

namespace wgx {

/// Fills `out` with whole elements, from element `first` on. `data` holds the blob that `contents` names, if any.
void generate(const Contents& contents, std::string_view data, i64 first, std::span<std::byte> out);

/// As `generate`, on several threads where that pays.
void generate_in_parallel(const Contents& contents, std::string_view data, i64 first, std::span<std::byte> out);

}  // namespace wgx
