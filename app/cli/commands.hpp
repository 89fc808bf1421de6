#pragma once

namespace wgx {

/// Exit status: 0 done; 1 it ran, but nothing usable came of it; 2 bad usage or input.
int run_command_line(int argc, const char* const* argv);

}  // namespace wgx
