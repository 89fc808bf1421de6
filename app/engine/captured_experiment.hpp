#pragma once

#include "app/engine/engine.hpp"
#include "core/capture/record.hpp"

namespace wgx {

/// The experiment that repeats a recorded launch, whose files are in `folder`/`kernel`. Throws Error.
Experiment experiment_of(const RecordedLaunch& launch, const std::string& kernel, const std::string& folder,
                         Engine& engine);

}  // namespace wgx
