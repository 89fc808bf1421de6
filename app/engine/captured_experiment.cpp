#include "app/engine/captured_experiment.hpp"

#include <cmath>

#include <fmt/format.h>

#include "core/base/text.hpp"
#include "core/experiment/arguments/spec_syntax.hpp"
#include "core/experiment/source/build_log.hpp"
#include "core/expression/expression.hpp"

namespace wgx {
namespace {

/// Numbers where they say exactly the same as the bytes.
std::string value_spec(const Layout& layout, const Bytes& value) {
    std::string exact = fmt::format("bytes({:02x})", fmt::join(value, ""));
    if (layout.is_struct() || std::ssize(value) != layout.size) return exact;
    const Member& member = layout.members[0];
    std::vector<std::string> numbers;
    for (i64 component = 0; component < member.count; ++component) {
        const Number number = load_scalar(member.scalar, &std::as_bytes(std::span(value))[member.offset_of(component)]);
        const double real = as_real(number);
        if (!std::isfinite(real) ||
            (std::signbit(real) && (real == 0 || member.scalar == Scalar::uint64 || real < -9e18)))
            return exact;
        numbers.push_back(member.scalar == Scalar::float32 ? fmt::format("{}", static_cast<float>(real))
                                                           : number_text(number));
    }
    return member.count == 1 ? numbers[0] : "{" + join(numbers, ", ") + "}";
}

std::string recorded_spec(const Signature& kernel, std::size_t index, const RecordedArgument& given,
                          const Experiment& experiment) {
    const Argument& argument = kernel.arguments[index];
    const std::string file = kernel.name + "/" + given.file;
    switch (argument.kind) {
        case ArgumentKind::value: return value_spec(argument.layout, given.value);
        case ArgumentKind::local: return fmt::format("local({})", ceil_div(given.size, argument.layout.size));
        case ArgumentKind::sampler: return fmt::format("sampler({})", given.sampler);
        case ArgumentKind::image:
            if (!given.image.empty()) return fmt::format("image({}, file({}))", given.image, file);
            break;
        case ArgumentKind::buffer:
            if (given.within)
                return fmt::format("same({}, {})", kernel.arguments.at(given.within->first).name, given.within->second);
            if (given.file.empty() && std::ranges::count(given.value, 0) == std::ssize(given.value)) return "null";
            if (given.file.empty()) break;
            // A buffer need not hold a whole number of elements.
            std::filesystem::resize_file(experiment.locate(file),
                                         round_up(OpenFile(experiment.locate(file)).size(), argument.layout.size));
            return fmt::format("file({})", file);
        default: break;
    }
    throw InputError("its argument {}, of type {}, is of a kind that cannot be saved", argument.name, argument.type);
}

/// The length in a guessed spec, if it changes with the local size and is no more than the program gave at its own.
std::optional<std::string> length_that_follows(const std::string& guess, i64 elements_given, Binder& at_own_size) {
    const auto call = parse_spec_call(guess);
    if (!call || call->operands.empty() ||
        !(contains_word(call->operands[0], "local") || contains_word(call->operands[0], "groups")))
        return std::nullopt;
    return as_integer(at_own_size.evaluate_here(call->operands[0])) <= elements_given ? std::optional(call->operands[0])
                                                                                      : std::nullopt;
}

/// Has the analyzer work out the lengths of the `__local` arguments and the pure outputs, as if they had not been
/// given.
void follow_local_size(Experiment& experiment, const Signature& kernel, const Extent& local, Engine& engine) {
    BlobStore blobs;
    Materials materials(experiment, blobs);
    const Experiment given = experiment;
    const Configuration own{local};
    Binder binder(given, materials, kernel, own);
    Experiment open = experiment;
    for (const Argument& each : kernel.arguments) {
        const bool is_shared = std::ranges::any_of(
            given.arguments, [&](const auto& other) { return other.second.starts_with("same(" + each.name + ","); });
        const bool is_pure_output =
            given.arguments.at(each.name).starts_with("file(") && each.written && !each.read && !is_shared;
        if (each.kind == ArgumentKind::local || is_pure_output) open.arguments.erase(each.name);
    }
    if (open.arguments.size() == given.arguments.size()) return;
    for (const InspectedKernel& inspected : engine.inspect(open, {}).kernels)
        for (const ArgumentSetup& guess :
             inspected.name == kernel.name ? inspected.arguments : std::vector<ArgumentSetup>{}) {
            if (guess.guess.empty()) continue;
            const Argument& argument = *kernel.find(guess.name);
            if (const auto length = length_that_follows(guess.spec, binder.argument(argument).contents.count, binder))
                experiment.arguments[guess.name] =
                    fmt::format("{}({})", argument.kind == ArgumentKind::local ? "local" : "zeros", *length);
        }
}

}  // namespace

Experiment experiment_of(const RecordedLaunch& launch, const std::string& kernel, const std::string& folder,
                         Engine& engine) {
    Experiment experiment{.folder = folder,
                          .source = kernel + "/" + recorded_source,
                          .kernels = {kernel},
                          .description = "Captured from a program, with its own data.",
                          .global = to_string(launch.global),
                          .offset = launch.offset,
                          .current = launch.local ? to_string(*launch.local) : "driver",
                          .defines = launch.defines,
                          .options = launch.options,
                          .reference = launch.local ? to_string(*launch.local) : ""};
    if (!launch.refused_options.empty())
        experiment.description +=
            " These build options are left out, as they may not be harmless: " + launch.refused_options;
    for (const std::string& each : launch.include_folders) experiment.include_folders.push_back(kernel + "/" + each);
    Signature signature;
    try {
        signature = engine.signature_of(experiment);
    } catch (const BuildError& error) {
        throw InputError("its source could not be read: {}", to_string(error.findings.at(0)));
    }
    if (signature.arguments.size() != launch.arguments.size())
        throw InputError("the program launched it without setting every argument");
    for (std::size_t i = 0; i < launch.arguments.size(); ++i)
        experiment.arguments[signature.arguments[i].name] =
            recorded_spec(signature, i, launch.arguments[i], experiment);
    if (launch.local) follow_local_size(experiment, signature, *launch.local, engine);
    return experiment;
}

}  // namespace wgx
