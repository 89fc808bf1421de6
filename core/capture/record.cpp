#include "core/capture/record.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include "core/base/json.hpp"
#include "core/experiment/source/build_options.hpp"
#include "core/experiment/source/source.hpp"

namespace wgx {
namespace {

namespace fs = std::filesystem;

void make_private_folder(const fs::path& folder) {
    if (std::error_code absent; fs::exists(folder, absent)) return;
    make_private_folder(folder.parent_path());
    ::mkdir(folder.c_str(), 0700);
}

}  // namespace

void write_private_file(const std::string& path, std::string_view contents, bool appends) {
    make_private_folder(fs::path(path).parent_path());
    const Descriptor file(::open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | (appends ? O_APPEND : O_TRUNC), 0600));
    if (!file || !write_all(file.get(), contents)) throw InputError("cannot write {}: {}", path, last_system_error());
}

void save_record(const RecordedLaunch& launch, const std::string& folder) {
    write_private_file(folder + "/launch.json", json_text(launch));
}

std::optional<RecordedLaunch> load_record(const std::string& folder) {
    try {
        return ParsedJson::parse(read_file(folder + "/launch.json", 1 << 24)).get<RecordedLaunch>();
    } catch (const std::exception&) {
        return std::nullopt;
    }
}

void record_source(const std::string& source, const std::string& options, const std::string& folder,
                   RecordedLaunch& launch) {
    Experiment search{.source = folder + "/" + recorded_source};
    const BuildOptions given = parse_build_options(options);
    launch.options = join(given.harmless, " ");
    launch.refused_options = join(given.refused, " ");
    for (const std::string& define : given.defines)
        launch.defines.push_back(replace_all(replace_all(define, "{", "{{"), "}", "}}"));
    for (const std::string& each : given.include_folders)
        if (std::error_code absent; fs::is_directory(each, absent))
            search.include_folders.push_back(fs::absolute(each).lexically_normal().string());
    search.include_folders.push_back(fs::current_path().string());
    write_private_file(search.source, source);

    // Headers keep their whole paths under one folder, so that any way in which they name each other still works.
    const Source found = load_source(search);
    for (const auto& [path, text] : found.files)
        if (!path.starts_with(folder + "/")) write_private_file(folder + "/headers" + path, text);
    for (const std::string& searched : search.include_folders)
        if (found.header_folders.contains(searched)) {
            make_private_folder(folder + "/headers" + searched);
            launch.include_folders.push_back("headers" + searched);
        }
}

}  // namespace wgx
