#include "core/experiment/binder.hpp"

#include <algorithm>
#include <span>

#include "core/base/text.hpp"
#include "core/experiment/arguments/data_file.hpp"

namespace wgx {
namespace {

/// The owner's memory is the one that is restored and checked, whichever name the kernel writes it by.
void join_with_owner(BoundArgument& alias, Launch& launch) {
    const auto owner = std::ranges::find(launch.arguments, alias.same_as, &BoundArgument::name);
    if (owner == launch.arguments.end() || owner->kind != ArgumentKind::buffer || !owner->has_memory())
        throw InputError("{} is not a buffer with memory of its own", alias.same_as);
    if (alias.same_offset < 0 || alias.same_offset >= owner->contents.bytes())
        throw InputError("byte {} is outside {}", alias.same_offset, alias.same_as);
    owner->written = std::exchange(alias.written, false) || owner->written;
    owner->affects_time = true;
}

}  // namespace

std::string to_string(const Configuration& configuration) {
    std::string text = configuration.local ? to_string(*configuration.local) : "driver's choice";
    for (const auto& [name, value] : configuration.parameters) text += fmt::format(", {}={}", name, value);
    return text;
}

LoadedData Materials::load(const std::string& path, const Layout& layout) {
    const std::scoped_lock lock(mutex_);
    for (const auto& [known_path, known_layout, data] : loaded_)
        if (known_path == path && known_layout == layout) return data;
    return std::get<LoadedData>(loaded_.emplace_back(path, layout, load_data_file(path, layout, blobs_)));
}

Number Binder::evaluate_here(std::string_view text) {
    return evaluate(text, [this](const std::string& name) { return value_of(name); });
}

Number Binder::value_of(const std::string& name) {
    if (const auto known = values_.find(name); known != values_.end()) return known->second;
    if (const auto parameter = configuration_.parameters.find(name); parameter != configuration_.parameters.end())
        return parameter->second;
    if (std::ranges::find(in_progress_, name) != in_progress_.end())
        throw InputError("{} depends on itself, through {}; give one of them a number", name, prose_list(in_progress_));
    in_progress_.push_back(name);
    const auto dot = name.find('.');
    const std::string range = name.substr(0, dot);
    const bool is_range = dot != std::string::npos && (range == "global" || range == "local" || range == "groups");
    const Number value = is_range ? size_of_range(range, name.substr(dot + 1)) : scalar_argument(name);
    in_progress_.pop_back();
    return values_[name] = value;
}

Number Binder::size_of_range(const std::string& range, const std::string& part) {
    Extent extent;
    if (range == "global") {
        extent = global();
    } else if (configuration_.local) {
        extent = range == "local" ? *configuration_.local : group_counts(global(), *configuration_.local);
    } else {
        NeedsLocalSize error("the set-up uses {}.{}, which is not known when the driver chooses the size", range, part);
        error.setting = "local";
        throw NeedsLocalSize(std::move(error));
    }
    if (part == "size") return extent.items();
    if (part.size() != 1 || axis_names.find(part) == std::string_view::npos)
        throw InputError("there is no {0}.{1}; use {0}.x, {0}.y, {0}.z or {0}.size", range, part);
    return extent[static_cast<int>(axis_names.find(part))];
}

Number Binder::scalar_argument(const std::string& name) {
    const auto dot = name.find('.');
    const Argument* const declared = kernel_.find(name.substr(0, dot));
    if (declared != nullptr && declared->kind == ArgumentKind::value) {
        const std::string member_name = dot == std::string::npos ? "" : name.substr(dot + 1);
        const auto member = std::ranges::find(declared->layout.members, member_name, &Member::name);
        if (member != declared->layout.members.end() && member->count == 1) {
            const Bytes bytes = argument(*declared).value;
            return load_scalar(member->scalar, &std::as_bytes(std::span(bytes))[member->offset]);
        }
    }
    // Another kernel's scalar serves too, and so does any before the signature is known.
    const std::string* const text = find_text(experiment_.arguments, kernel_.name, name);
    if (declared == nullptr && text != nullptr) return evaluate_here(*text);
    throw InputError("'{}' is not a scalar argument, a parameter or a size such as global.x, local.size or groups.x",
                     name);
}

Extent Binder::global() {
    if (global_) return *global_;
    global_ = blaming("global", "problem size", [&] {
        if (trim(experiment_.global).empty()) throw InputError("none is given; give one such as 4096 or 318x319");
        if (looks_like_extent(experiment_.global)) return parse_extent(experiment_.global);
        std::vector<i64> sizes;
        for (const std::string& text : split_list(experiment_.global))
            sizes.push_back(evaluate_whole(text, [this](const std::string& name) { return value_of(name); }));
        return Extent::of(sizes);
    });
    return *global_;
}

bool Binder::is_wanted() {
    return std::ranges::all_of(experiment_.where, [&](const std::string& condition) {
        return blaming("where", "condition " + condition, [&] { return as_real(evaluate_here(condition)) != 0; });
    });
}

bool Binder::may_be_wanted() {
    try {
        return is_wanted();
    } catch (const InputError&) {
        return true;
    }
}

std::string Binder::expand_braces(const std::string& text) {
    std::string expanded;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const bool brace = text[i] == '{' || text[i] == '}';
        if (brace && text[i + 1] == text[i]) {
            expanded += text[i++];
        } else if (text[i] == '{') {
            const auto close = text.find('}', i);
            if (close == std::string::npos) throw InputError("a brace is not closed; write {{{{ for a literal one");
            expanded += number_text(evaluate_here(text.substr(i + 1, close - i - 1)));
            i = close;
        } else {
            expanded += text[i] == '\n' ? ' ' : text[i];
        }
    }
    return expanded;
}

Program Binder::program() {
    Program program{.source = materials_.source_id, .options = materials_.source.options};
    std::map<std::string, std::string> macros;
    for (const auto& [name, value] : configuration_.parameters) {
        const bool sets_argument =
            std::ranges::any_of(experiment_.arguments, [&, &parameter = name](const auto& entry) {
                return entry.first == parameter || entry.first.ends_with("." + parameter);
            });
        if (!sets_argument && contains_word(materials_.source.text, name)) macros[name] = std::to_string(value);
    }
    for (const std::string& define : materials_.source.defines)
        blaming("defines", "macro " + define, [&] {
            const auto equals = define.find('=');
            const std::string name = trim(define.substr(0, equals));
            if (!is_identifier(name.substr(0, name.find('(')))) throw InputError("write NAME or NAME=TEXT");
            macros[name] = equals == std::string::npos ? "1" : expand_braces(define.substr(equals + 1));
        });
    for (const auto& [name, text] : macros) program.macros += fmt::format("#define {} {}\n", name, text);
    // As macros, an offset means the same to the driver, the analyzer and the user's own host code.
    if (std::vector<i64> offset = experiment_.offset; !offset.empty()) {
        offset.resize(3);
        program.macros += fmt::format(
            "#define get_global_offset(axis) ((size_t)((axis) == 0 ? {} : (axis) == 1 ? {} : (axis) == 2 ? {} : 0))\n"
            "#define get_global_id(axis) (get_global_id(axis) + get_global_offset(axis))\n",
            offset[0], offset[1], offset[2]);
    }
    return program;
}

SpecContext Binder::context_for(const std::string& name) {
    return {[this](const std::string& each) { return value_of(each); },
            [this](const std::string& path, const Layout& layout) {
                return materials_.load(experiment_.locate(path), layout);
            },
            scramble(hash_bytes(name) + static_cast<u64>(experiment_.seed))};
}

BoundArgument Binder::argument(const Argument& argument) {
    const std::string* const spec = find_text(experiment_.arguments, kernel_.name, argument.name);
    const std::string label = spec == nullptr ? argument.name : argument.name + "=" + *spec;
    return blaming("arg:" + argument.name, "argument " + label, [&] {
        if (spec == nullptr) throw InputError("it has no value; give it one such as {}", example_spec(argument));
        return bind_spec(argument, *spec, context_for(argument.name));
    });
}

Launch Binder::launch() {
    Launch launch{.program = program(), .kernel = kernel_.name, .global = global(), .local = configuration_.local};
    for (const Argument& each : kernel_.arguments) launch.arguments.push_back(argument(each));
    for (BoundArgument& each : launch.arguments)
        if (!each.same_as.empty())
            blaming("arg:" + each.name, "argument " + each.name, [&] { join_with_owner(each, launch); });
    return launch;
}

std::optional<Contents> Binder::expected(const BoundArgument& argument) {
    const std::string* const spec = find_text(experiment_.expected, kernel_.name, argument.name);
    if (spec == nullptr) return std::nullopt;
    return blaming("expected", "expected " + argument.name, [&] {
        if (!argument.written) throw InputError("the kernel does not write it; name one of its outputs");
        return bind_contents(argument.contents.layout, *spec, context_for(argument.name));
    });
}

}  // namespace wgx
