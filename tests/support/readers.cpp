#include "tests/support/readers.hpp"

#include "app/cli/report_text.hpp"
#include "app/engine/exports.hpp"
#include "core/base/files.hpp"
#include "core/base/text.hpp"
#include "core/device/compiler_report.hpp"
#include "core/experiment/arguments/contents.hpp"
#include "core/experiment/arguments/data_file.hpp"
#include "core/experiment/experiment_file.hpp"
#include "core/experiment/source/build_log.hpp"
#include "core/experiment/source/missing_names.hpp"
#include "core/hosting/command.hpp"
#include "core/protocol/message.hpp"
#include "core/report/contrast.hpp"
#include "core/report/json_files.hpp"
#include "tests/support/support.hpp"

namespace wgx::test {
namespace {

std::string written(const std::string& name, const std::string& bytes) {
    static const Scratch scratch;
    write_file(scratch.path(name), bytes, Durability::cache);
    return scratch.path(name);
}

Number small_value(const std::string& name) {
    return std::ssize(name);
}

const Layout& mixed_struct() {
    static const Layout layout{32,
                               {{"a", 0, Scalar::float32, 3},
                                {"b.c", 16, Scalar::uint64},
                                {"d", 24, Scalar::int8, 2},
                                {"h", 26, Scalar::half}}};
    return layout;
}

void read_expression(const std::string& text) {
    looks_like_extent(text) ? static_cast<void>(parse_extent(text))
                            : static_cast<void>(evaluate_whole(text, small_value));
}

/// Reads it for every kind of argument, and makes the last element of any buffer.
void read_spec(const std::string& text) {
    const SpecContext context{small_value, [](const std::string&, const Layout& layout) {
                                  return LoadedData{1, 6 * layout.size};
                              }};
    std::vector<Argument> arguments{{"x", "image2d_t", ArgumentKind::image}, {"x", "sampler_t", ArgumentKind::sampler}};
    for (const Layout& layout :
         {Layout::of(Scalar::int32), Layout::of(Scalar::uint64), Layout::of(Scalar::float32, 3), mixed_struct()})
        for (const ArgumentKind kind : {ArgumentKind::value, ArgumentKind::buffer, ArgumentKind::local})
            arguments.push_back({"x", "T", kind, layout});
    const auto is_taken = [&](const Argument& argument) {
        try {
            const Contents contents = bind_spec(argument, text, context).contents;
            std::vector<std::byte> element(contents.layout.size);
            if (contents.count > 0)
                generate(
                    contents, [](BlobId, i64, std::span<std::byte>) {}, contents.count - 1, element);
            return true;
        } catch (const InputError&) {
            return false;
        }
    };
    if (std::ranges::count_if(arguments, is_taken) == 0) throw InputError("no argument takes it");
}

void read_experiment(const std::string& text) {
    const Experiment experiment = load_experiment(written("e.wgx.toml", text));
    validate(experiment);
    data_files_of(experiment);
    command_for(experiment, "");
    const std::string copy = written("copy.wgx.toml", "");
    save_experiment(experiment, copy, Durability::cache);
    load_experiment(copy);
}

void read_array(const std::string& bytes) {
    BlobStore blobs;
    for (const Layout& layout : {Layout::of(Scalar::float32), Layout::of(Scalar::int16, 3), mixed_struct()}) {
        const LoadedData data = load_data_file(written("d.npy", bytes), layout, blobs);
        if (std::ssize(blobs.read(data.blob, 0, data.bytes)) != data.bytes) throw std::logic_error("data is missing");
    }
}

void read_source(const std::string& text) {
    written("a.h", text.substr(text.size() / 2));
    const Source source = load_source({.source = written("k.cl", text)});
    with_missing_macros_gathered({{.message = "use of undeclared identifier 'TILE'"}}, source);
}

void read_options(const std::string& text) {
    load_source({.source = written("k.cl", ""), .options = text});
}

void read_log(const std::string& text) {
    KernelLimits limits;
    read_compiler_report(text, "light", limits);
    read_code_object(text, "light", limits);
    with_missing_macros_gathered(build_errors(text), {});
}

void read_report(const std::string& text) {
    Report report = parse_report(text, "the report");
    add_contrasts(report, Report(report), "itself");
    verdict_of(report);
    report_text(report);
    for (const ExportFormat format :
         {ExportFormat::csv, ExportFormat::t4, ExportFormat::host_c, ExportFormat::host_python})
        export_bytes(report, format);
    for (const Architecture& architecture : {architecture_of(report.device), find_architecture("xe-hpg")})
        for (const KernelResults& kernel : report.kernels) report_text(answer({architecture}, &report.device, &kernel));
}

void read_message(const std::string& bytes) {
    encode(decode(bytes));
}

struct Reader {
    void (*read)(const std::string&);
    std::vector<std::string> seeds;
};

const std::vector<Reader>& readers() {
    static const std::vector<Reader> all{
        {read_expression, {"32 x 8×2", "max(1, n/4) << 2 ? ceil_div(global.x, 0x10) : -1.5e3f % !log2(3)"}},
        {read_spec,
         {"{a={1, 2, 3}, b=0xff, d=-1}", "members(n, a=random(0, 9), d=ramp(0), h=4)", "ramp(9, 2, -1)",
          "bytes(0a0b0c0d)", "transposed(file(\"a, b\"), 2, 3)", "image(4, 4, rg, unorm8, fill(16, 1))",
          "sampler(linear, repeat)", "same(y, 4)", "local(n*n)"}},
        {read_experiment, {contents_of(project_file("tests/data/experiment-format-1.wgx.toml"))}},
        {read_array,
         {npy_file("{'descr': '>i2', 'fortran_order': True, 'shape': (3, 7), }", std::string(42, '\0')),
          npy_file("{'descr': '<f4', 'fortran_order': False, 'shape': (21,), }", std::string(84, '\0'))}},
        {read_source,
         {"#ifndef G /* a\n*/\n#define G\n#include <a.h>\n#if 0\n#undef G\n#else\n#pragma once\n#include \"b.h\" // "
          "'\"\n#endif\nlocal int t[TILE];\n#endif"}},
        {read_options, {"-D A=\"b c\" -I . -cl-std=CL2.0 -Werror"}},
        {read_log,
         {contents_of(project_file("tests/data/h100-build.log")),
          "k.cl:3:1: error: unknown type name 'T'\n\xa7.symbol\xa8light.kd .vgpr_count\xcd\x01\x02"}},
        {read_report, {replace_all(contents_of(project_file("tests/data/report-format-1.json")), "  ", "")}},
        {read_message,
         {encode(Check{{.program = {7, "m"}, .local = Extent::of({4, 2}), .arguments = {{"a"}}},
                       {{"a", {Comparison::sum}}}})}}};
    return all;
}

}  // namespace

bool feed_reader(const std::string& input) {
    try {
        if (!input.empty()) readers()[static_cast<unsigned char>(input[0]) % readers().size()].read(input.substr(1));
        return true;
    } catch (const Error&) {
        return false;
    }
}

std::vector<std::string> reader_seeds() {
    std::vector<std::string> seeds;
    for (std::size_t i = 0; i < readers().size(); ++i)
        for (const std::string& seed : readers()[i].seeds) seeds.push_back(static_cast<char>(i) + seed);
    return seeds;
}

}  // namespace wgx::test
