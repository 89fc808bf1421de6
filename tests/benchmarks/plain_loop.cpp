// The sweep that people write by hand: build, then time seven launches of each size, and check nothing.
// It takes a peer's arguments (see workloads.py), uses the first device of the first platform, and prints each size's
// median and then the seconds in its loop. With ROUNDS set, it makes that many shuffled passes, for the true times.
// With BARE set, it does only what no sweep of every size can leave out: one launch of each on ones, and no teardown.
#include <algorithm>
#include <chrono>
#include <map>
#include <numeric>
#include <random>

#include "core/base/files.hpp"
#include "core/base/text.hpp"
#include "core/opencl/api.hpp"
#include "core/statistics/summary.hpp"

namespace wgx::test {
namespace {

bool is_bare() {
    return std::getenv("BARE") != nullptr;
}

cl::Buffer make_buffer(const cl::Context& context, const cl::CommandQueue& queue, const std::string& spec,
                       std::vector<float>& values) {
    const std::size_t count = std::stoul(spec.substr(2));
    if (is_bare()) {
        cl::Buffer buffer(context, CL_MEM_READ_WRITE, count * sizeof(float));
        // A CPU reads untouched memory from a single page, far faster than it could read any data.
        if (spec[0] == 'r') queue.enqueueFillBuffer(buffer, 1.0F, 0, count * sizeof(float));
        return buffer;
    }
    values.resize(count);
    if (spec[0] == 'r')
        for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<float>(scramble(i) >> 40U) * 0x1p-24F;
    return {context, CL_MEM_COPY_HOST_PTR, values.size() * sizeof(float), values.data()};
}

class PlainLoop {
public:
    explicit PlainLoop(std::vector<std::string> words)
        : words_(std::move(words)),
          context_(first_device()),
          queue_(context_, CL_QUEUE_PROFILING_ENABLE),
          source_(read_text_file(words_.at(0), 1 << 20)) {
        for (std::size_t i = first_spec; i < words_.size(); ++i)
            if (words_[i][0] == 'r' || words_[i][0] == 'z')
                buffers_[i] = make_buffer(context_, queue_, words_[i], host_arrays_[i]);
    }

    void run(int rounds) {
        std::vector<std::string> sizes = split(words_.at(3), ',');
        std::map<std::string, std::vector<double>> times;
        std::mt19937 shuffler(rounds);
        kernel_for(parse_extent(sizes[0]));
        const auto start = std::chrono::steady_clock::now();
        for (int round = 0; round < rounds; ++round) {
            for (const std::string& size : sizes) time(parse_extent(size), times[size]);
            std::ranges::shuffle(sizes, shuffler);
        }
        const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
        for (const auto& [size, samples] : times) fmt::print("{} {}\n", size, median(samples));
        fmt::print("seconds {}\n", seconds.count());
        if (is_bare()) std::_Exit(std::fflush(stdout));
    }

private:
    static constexpr std::size_t first_spec = 5;

    static cl::Device first_device() {
        std::vector<cl::Device> devices;
        cl::Platform::getDefault().getDevices(CL_DEVICE_TYPE_ALL, &devices);
        return devices.at(0);
    }

    const cl::Kernel& kernel_for(const Extent& local) {
        const std::string options =
            words_.at(4) == "1" ? fmt::format("-DLOCAL_X={} -DLOCAL_Y={}", local[0], local[1]) : "";
        if (kernels_.contains(options)) return kernels_[options];
        const cl::Program program(context_, source_);
        program.build(options.c_str());
        cl::Kernel& kernel = kernels_[options] = cl::Kernel(program, words_.at(1).c_str());
        for (std::size_t i = first_spec; i < words_.size(); ++i) {
            const auto index = static_cast<cl_uint>(i - first_spec);
            if (words_[i][0] == 'i') kernel.setArg(index, std::stoi(words_[i].substr(2)));
            if (words_[i][0] == 'f') kernel.setArg(index, std::stof(words_[i].substr(2)));
            if (buffers_.contains(i)) kernel.setArg(index, buffers_[i]);
        }
        return kernel;
    }

    void time(const Extent& local, std::vector<double>& times) {
        const cl::NDRange global = to_range(padded_to(parse_extent(words_.at(2)), local));
        std::vector<cl::Event> events(is_bare() ? 1 : 7);
        for (cl::Event& event : events)
            queue_.enqueueNDRangeKernel(kernel_for(local), cl::NullRange, global, to_range(local), nullptr, &event);
        queue_.finish();
        for (const cl::Event& event : events)
            times.push_back(static_cast<double>(event.getProfilingInfo<CL_PROFILING_COMMAND_END>() -
                                                event.getProfilingInfo<CL_PROFILING_COMMAND_START>()));
    }

    std::vector<std::string> words_;
    cl::Context context_;
    cl::CommandQueue queue_;
    std::string source_;
    /// Freeing one would send a CPU's next buffer to the heap, at an arbitrary place in its page.
    std::map<std::size_t, std::vector<float>> host_arrays_;
    std::map<std::size_t, cl::Buffer> buffers_;
    std::map<std::string, cl::Kernel> kernels_;
};

}  // namespace
}  // namespace wgx::test

int main(int argc, char** argv) try {
    const char* const rounds = std::getenv("ROUNDS");
    wgx::test::PlainLoop({argv + 1, argv + argc}).run(rounds != nullptr ? std::stoi(rounds) : 1);
} catch (const std::exception& error) {
    static_cast<void>(std::fputs(error.what(), stderr));
    return 1;
}
