#pragma once

#include "core/experiment/arguments/spec.hpp"

namespace wgx {

/// Adds the elements in a raw or NumPy `.npy` file to `blobs`, as the device lays them out. An array of another numeric
/// type, byte order or Fortran order is converted. Throws InputError for anything that could be misread.
LoadedData load_data_file(const std::string& path, const Layout& layout, BlobStore& blobs);

}  // namespace wgx
