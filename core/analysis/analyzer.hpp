#pragma once

namespace wgx {

/// Serves the analyzer's requests on the standard streams until the front end goes.
[[noreturn]] void run_analyzer();

}  // namespace wgx
