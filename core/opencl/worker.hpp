#pragma once

namespace wgx {

/// Serves the worker's requests on the standard streams until the front end goes.
[[noreturn]] void run_worker();

}  // namespace wgx
