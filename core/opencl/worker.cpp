#include "core/opencl/worker.hpp"

#include "core/opencl/launcher.hpp"
#include "core/opencl/platforms.hpp"

namespace wgx {
namespace {

class Worker {
public:
    explicit Worker(Server& server) : server_(server), found_(find_devices()) {}

    void handle(const ListDevices& /*request*/) { server_.send(DeviceList{found_.descriptions}); }

    void handle(const OpenDevice& request) {
        const Device& device = choose_device(found_.descriptions, request.wanted);
        server_.send(device);
        if (launcher_ && launcher_->device_index() == device.index) return;
        try {
            launcher_.emplace(device, found_.handles[device.index], server_);
        } catch (const cl::Error& error) {
            why_not_open_ = fmt::format("cannot open {}: {}", device.name, error_text(error));
        }
    }

    template <class Request>
    void handle(const Request& request) {
        if constexpr (requires(Launcher& launcher) { launcher.answer(request); }) {
            if (!launcher_) throw InputError("{}", why_not_open_);
            try {
                server_.send(launcher_->answer(request));
            } catch (const cl::Error& error) {
                throw RequestFailed(FailureKind::device_fault, error_text(error));
            }
        } else {
            throw Error("the worker does not take this request");
        }
    }

private:
    Server& server_;
    FoundDevices found_;
    std::optional<Launcher> launcher_;
    std::string why_not_open_ = "no device is open";
};

}  // namespace

void run_worker() {
    // One queue needs one of NVIDIA's channels. Opening the usual eight doubles the time that a context takes.
    ::setenv("CUDA_DEVICE_MAX_CONNECTIONS", "1", 0);
    Server server;
    Worker worker(server);
    server.run(
        [&](const Message& message) { std::visit([&](const auto& request) { worker.handle(request); }, message); });
}

}  // namespace wgx
