#include "core/report/json_files.hpp"

#include "core/base/files.hpp"
#include "core/base/json.hpp"
#include "core/report/consistency.hpp"

namespace wgx {
namespace {

constexpr i64 max_report_bytes = 512 << 20;

/// Reading a report recurses, as does copying a JSON value.
void require_shallow_json(std::string_view text) {
    int depth = 0;
    bool in_string = false;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const char c = text[i];
        if (c == '\\') ++i;
        if (c == '"') in_string = !in_string;
        if (!in_string && (c == '[' || c == '{')) require_shallow(++depth);
        if (!in_string && (c == ']' || c == '}')) --depth;
    }
}

}  // namespace

std::string to_json_text(const Report& report) {
    return json_text(report);
}

std::string to_json_text(const DevicesReport& report) {
    return json_text(report);
}

std::string to_json_text(const CaptureReport& report) {
    return json_text(report);
}

std::string to_json_text(const InspectReport& report) {
    return json_text(report);
}

std::string to_json_text(const TraceReport& report) {
    Json json{{"format", report_format}};
    for (const Trace& trace : report.traces) {
        Json fields = trace;
        fields.erase("recording");
        if (json.contains("beside")) {
            json["beside"].push_back(std::move(fields));
        } else {
            json.update(fields);
            json["beside"] = Json::array();
        }
    }
    return json_text(json);
}

std::string to_json_text(const OccupancyReport& report) {
    Json json{{"format", report_format}};
    json.update(Json(report.current.occupancy));
    json.update(Json(report));
    return json_text(json);
}

OccupancyReport parse_occupancy_report(const std::string& text) {
    return ParsedJson::parse(text).get<OccupancyReport>();
}

std::string pack(const TraceReport& report) {
    std::string bytes;
    Json::to_cbor(report, bytes);
    return bytes;
}

TraceReport unpack_trace_report(const std::string& bytes) {
    return ParsedJson::from_cbor(bytes).get<TraceReport>();
}

Report parse_report(const std::string& text, const std::string& name) {
    try {
        require_shallow_json(text);
        const ParsedJson json = ParsedJson::parse(text);
        if (const int format = json.at("format").get<int>(); format > report_format)
            throw InputError("it is of format {}, and this version reads up to {}; use a later Work-Group Explorer",
                             format, report_format);
        if (!json.contains("device") || !json.contains("kernels")) throw InputError("it was not saved by a sweep");
        Report report = json.get<Report>();
        require_consistent(report);
        return report;
    } catch (const std::exception& error) {
        throw InputError("cannot read {} as a report: {}", name, error.what());
    }
}

std::string as_utf8(const std::string& text) {
    return ParsedJson::parse(json_text(text));
}

bool have_same_inputs(const Report& a, const Report& b) {
    const auto inputs = [](const Report& each) {
        return json_text(Json::array({each.experiments, each.sources, each.data_files}));
    };
    return inputs(a) == inputs(b);
}

bool is_report_file(const std::string& path) {
    return lower_case(path).ends_with(".json");
}

Report load_report(const std::string& path) {
    return parse_report(read_text_file(path, max_report_bytes), path);
}

Report load_baseline(const std::string& path) {
    Report report = load_report(path);
    if (fastest_kernel(report) == nullptr) throw InputError("the baseline {} has no winner to compare with", path);
    return report;
}

}  // namespace wgx
