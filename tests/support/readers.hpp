#pragma once

#include <string>
#include <vector>

namespace wgx::test {

/// Gives bytes to the reader that the first of them chooses, and puts what it makes to use. False if it refused them.
/// A crash, or any exception but an Error, is a fault.
bool feed_reader(const std::string& input);

/// Good inputs for `feed_reader`, to be damaged.
std::vector<std::string> reader_seeds();

}  // namespace wgx::test
