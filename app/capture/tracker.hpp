#pragma once

#include <deque>
#include <map>
#include <mutex>
#include <set>
#include <unordered_map>

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

#include "core/capture/ledger.hpp"
#include "core/capture/record.hpp"

namespace wgx {

struct ProgramText {
    std::string source;
    std::string options;
    /// Those that were given as programs, by name.
    std::map<std::string, std::string> headers;
};

struct TrackedArgument {
    Bytes value;
    std::size_t size = 0;
    bool is_shared_memory = false;
};

struct TrackedKernel {
    std::string name;
    std::vector<TrackedArgument> arguments;
    Ledger::Entry* total = nullptr;
    bool is_wanted = false;
};

/// One call of clEnqueueNDRangeKernel.
struct Enqueueing {
    cl_command_queue queue;
    cl_kernel kernel;
    cl_uint dimensions;
    const std::size_t* offset;
    const std::size_t* global;
    const std::size_t* local;
    cl_uint wait_count;
    const cl_event* wait_list;
};

/// What the layer knows of the program's objects, which OpenCL cannot be asked.
struct Tracker {
    /// The calls below the layer.
    const cl_icd_dispatch* next = nullptr;
    Ledger* ledger = nullptr;
    std::string folder;
    std::vector<std::string> wanted_kernels;
    i64 wanted_launch = 1;
    i64 most_bytes = 0;

    /// Is never held across a call that may block.
    std::mutex mutex;
    std::unordered_map<cl_program, ProgramText> programs;
    std::unordered_map<cl_kernel, TrackedKernel> kernels;
    std::set<const void*> memories;
    std::set<const void*> samplers;
    std::set<cl_event> open_user_events;
    std::deque<std::pair<cl_event, Ledger::Entry*>> timed;

    /// One value of any of OpenCL's queries.
    template <class T, class Query, class Object>
    static T info(Query query, Object object, cl_uint name) {
        T value{};
        query(object, name, sizeof value, &value, nullptr);  // NOLINT(bugprone-sizeof-expression): handles are pointers
        return value;
    }

    template <class Query, class Object>
    static std::string text(Query query, Object object, cl_uint name) {
        std::size_t size = 0;
        query(object, name, 0, nullptr, &size);
        std::string value(size, '\0');
        query(object, name, size, value.data(), nullptr);
        return value.substr(0, value.find('\0'));
    }
};

/// Saves the launch that is about to be made, or why it cannot be saved. Waits for the commands before it.
void save_launch(Tracker& tracker, const TrackedKernel& kernel, const Enqueueing& call);

}  // namespace wgx
