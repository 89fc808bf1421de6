#pragma once

#include "core/experiment/arguments/launch.hpp"

namespace wgx {

// The layer finds its orders in these variables, and leaves a folder for each kernel in the first.
inline constexpr const char* capture_folder_variable = "WGX_CAPTURE_FOLDER";
inline constexpr const char* capture_kernels_variable = "WGX_CAPTURE_KERNELS";
inline constexpr const char* capture_launch_variable = "WGX_CAPTURE_LAUNCH";
inline constexpr const char* capture_bytes_variable = "WGX_CAPTURE_BYTES";

/// What the host gave one argument. Only the source can say what it means.
struct RecordedArgument {
    Bytes value;
    /// Of an argument that was given a size and no value.
    i64 size = 0;
    /// In the kernel's folder: a buffer's or an image's contents.
    std::string file;
    /// Its memory starts this many bytes into that of another argument.
    std::optional<std::pair<i64, i64>> within;
    /// The operands of `image` but for its data; or those of `sampler`.
    std::string image;
    std::string sampler;

    WGX_FIELDS(value, size, file, within, image, sampler)
};

/// One launch of a program's, as it was just before it ran. Paths start in the kernel's folder.
struct RecordedLaunch {
    /// Why it could not be saved, and what to do about it. If set, nothing else is.
    std::string problem;
    Extent global;
    std::optional<Extent> local;
    std::vector<i64> offset;
    std::vector<std::string> defines;
    std::vector<std::string> include_folders;
    std::string options;
    std::string refused_options;
    std::vector<RecordedArgument> arguments;

    WGX_FIELDS(problem, global, local, offset, defines, include_folders, options, refused_options, arguments)
};

inline constexpr const char* recorded_source = "source.cl";

/// Readable by its owner alone, as is any folder that has to be made for it.
void write_private_file(const std::string& path, std::string_view contents, bool appends = false);

void save_record(const RecordedLaunch& launch, const std::string& folder);
/// Nothing if the program ended before it was whole.
std::optional<RecordedLaunch> load_record(const std::string& folder);

/// Saves a program's source in `folder`, with every header that it includes, and sorts its options into `launch`.
void record_source(const std::string& source, const std::string& options, const std::string& folder,
                   RecordedLaunch& launch);

}  // namespace wgx
