#pragma once

#include <string>

#include "core/experiment/signature.hpp"

namespace wgx {

/// The elements in a raw or NumPy `.npy` file, as the device lays them out. An array of another numeric type,
/// byte order or Fortran order is converted. Throws InputError for anything that could be misread.
std::string read_data_file(const std::string& path, const Layout& layout);

}  // namespace wgx
