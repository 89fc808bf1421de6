#include "app/engine/capture.hpp"

#include <algorithm>

#include "app/engine/captured_experiment.hpp"
#include "core/base/text.hpp"
#include "core/capture/ledger.hpp"
#include "core/experiment/experiment_file.hpp"

namespace wgx {
namespace {

namespace fs = std::filesystem;

/// A private folder for the layer's files, inside the user's so that they can be moved into place.
class Staging {
public:
    explicit Staging(const fs::path& parent) : path_((parent / ".capture-XXXXXX").string()) {
        std::error_code failure;
        if (fs::create_directories(parent, failure)) fs::permissions(parent, fs::perms::owner_all, failure);
        if (::mkdtemp(path_.data()) == nullptr)
            throw InputError("cannot write in {}: {}", parent.string(), last_system_error());
    }
    Staging(const Staging&) = delete;
    Staging& operator=(const Staging&) = delete;
    ~Staging() {
        std::error_code absent;
        fs::remove_all(path_, absent);
    }

    const std::string& path() const { return path_; }

private:
    std::string path_;
};

std::vector<std::string> layer_variables(const CaptureOptions& options, const std::string& staging) {
    const char* const others = std::getenv("OPENCL_LAYERS");
    return {"OPENCL_LAYERS=" + helper_path("capture.so") + (others != nullptr ? std::string(":") + others : ""),
            // PyOpenCL would otherwise build from a binary of its own.
            "PYOPENCL_NO_CACHE=1", fmt::format("{}={}", capture_folder_variable, staging),
            fmt::format("{}={}", capture_kernels_variable, join(options.kernels, ",")),
            fmt::format("{}={}", capture_launch_variable, options.launch),
            fmt::format("{}={}", capture_bytes_variable, checked_multiply(options.most_mebibytes, 1 << 20))};
}

std::vector<CapturedKernel> kernels_in(const Ledger& ledger) {
    std::map<std::string, CapturedKernel> kernels;
    for (const Ledger::Entry& entry : ledger.entries) {
        if (entry.launches == 0) continue;
        CapturedKernel& kernel = kernels[entry.kernel.data()];
        kernel.name = entry.kernel.data();
        if (entry.dimensions == 0) {
            kernel.launches = entry.launches;
            continue;
        }
        const auto extent = [&](const std::array<i64, 3>& sizes) {
            return Extent::of({sizes.begin(), sizes.begin() + entry.dimensions});
        };
        const double time_ns = ratio(entry.timed_ns, entry.timed_launches) * static_cast<double>(entry.launches);
        kernel.sizes.push_back({extent(entry.global),
                                entry.local[0] > 0 ? std::optional(extent(entry.local)) : std::nullopt, entry.launches,
                                time_ns});
        kernel.device_ns += time_ns;
        kernel.is_sampled = kernel.is_sampled || entry.timed_launches < entry.launches;
    }
    std::vector<CapturedKernel> listed;
    for (auto& [name, kernel] : kernels) {
        std::ranges::sort(kernel.sizes, std::greater(), &CapturedSizes::device_ns);
        listed.push_back(kernel);
    }
    std::ranges::stable_sort(listed, std::greater(), &CapturedKernel::device_ns);
    return listed;
}

/// An earlier capture may have been edited since, so it is moved aside.
void make_way_for(const fs::path& experiment, const fs::path& data) {
    if (!fs::exists(experiment) && !fs::exists(data)) return;
    fs::path aside;
    for (int number = 1; aside.empty() || !fs::create_directory(aside); ++number)
        aside = data.parent_path() / fmt::format("earlier-{}-{}", data.filename().string(), number);
    for (const fs::path& each : {experiment, data})
        if (fs::exists(each)) fs::rename(each, aside / each.filename());
}

std::string save_kernel(const CapturedKernel& kernel, const CaptureOptions& options, const fs::path& staging,
                        Engine& engine) {
    if (kernel.launches < options.launch)
        throw InputError("it was launched only {}; give a lower --launch", counted(kernel.launches, "time"));
    const std::optional<RecordedLaunch> launch = load_record(staging / kernel.name);
    if (!launch)
        throw InputError(
            "no launch could be saved: the disk was full, the program ended meanwhile, or it always held a user event "
            "open");
    if (!launch->problem.empty()) throw InputError("{}", launch->problem);
    const fs::path draft = staging / (kernel.name + ".wgx.toml");
    save_experiment(experiment_of(*launch, kernel.name, staging, engine), draft);
    fs::permissions(draft, fs::perms::owner_read | fs::perms::owner_write);
    fs::remove(staging / kernel.name / "launch.json");

    const fs::path folder = options.folder;
    make_way_for(folder / draft.filename(), folder / kernel.name);
    fs::rename(staging / kernel.name, folder / kernel.name);
    fs::rename(draft, folder / draft.filename());
    return folder / draft.filename();
}

}  // namespace

CaptureReport capture(const CaptureOptions& options, Engine& engine, const std::stop_token& stop) {
    const Staging staging(fs::absolute(options.folder).lexically_normal());
    const std::unique_ptr<Ledger, decltype(std::mem_fn(&Ledger::release))> ledger(&Ledger::open(staging.path()),
                                                                                  std::mem_fn(&Ledger::release));
    CaptureReport report{.exit_status = run_attached(options.command, layer_variables(options, staging.path()), stop),
                         .kernels = kernels_in(*ledger)};
    if (!ledger->layer_was_loaded)
        report.problem =
            "The layer was never loaded. Either the program made no OpenCL call, or its OpenCL loader has no layers: "
            "use ocl-icd 2.3 or Khronos's loader of 2021 or later, by putting its folder first in LD_LIBRARY_PATH.";
    for (CapturedKernel& kernel : report.kernels) {
        try {
            if (options.kernels.empty() || std::ranges::count(options.kernels, kernel.name) > 0)
                kernel.experiment = save_kernel(kernel, options, staging.path(), engine);
        } catch (const std::exception& error) {
            kernel.problem = error.what();
        }
    }
    for (const std::string& name : options.kernels)
        if (report.problem.empty() && std::ranges::count(report.kernels, name, &CapturedKernel::name) == 0)
            report.problem = fmt::format("The program launched no kernel named {}.", name);
    return report;
}

}  // namespace wgx
