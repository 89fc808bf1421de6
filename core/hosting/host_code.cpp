#include "core/hosting/host_code.hpp"

#include <algorithm>
#include <filesystem>

#include <fmt/format.h>

#include "core/base/text.hpp"
#include "embedded/launcher_c.hpp"
#include "embedded/launcher_cpp.hpp"
#include "embedded/launcher_py.hpp"

namespace wgx {
namespace {

/// A literal that all three languages read alike.
std::string string_literal(std::string_view text) {
    std::string literal = "\"";
    for (const char c : text) {
        if (c == '"' || c == '\\') literal += '\\';
        // Two question marks could start a trigraph.
        const bool is_plain = (c < 0 || c >= ' ') && (c != '?' || literal.back() != '?');
        literal += is_plain ? std::string(1, c) : c == '\n' ? "\\n" : fmt::format("\\{:03o}", c);
    }
    return literal + '"';
}

/// Nothing in it can end the comment, or carry it on to the next line.
std::string comment_text(std::string text) {
    std::ranges::replace_if(
        text, [](char c) { return (c >= 0 && c < ' ') || c == '\\' || c == '?'; }, ' ');
    return text;
}

/// A name that means nothing else in any of the three languages, or in our own code round it.
std::string host_name(std::string name) {
    constexpr std::string_view taken =
        "alignas alignof and as assert async await axis bitand bitor catch Choice choice choices cl class compl "
        "concept "
        "consteval constexpr context decltype def del delete device elif error event except explicit export False "
        "finally "
        "friend from getattr import in is is_limit kernel_ lambda launcher len limits local_limit local_used macros "
        "MemoryError mutable namespace new next_ noexcept None nonlocal not np nullptr operator or pass problem "
        "program "
        "protected public queue raise range requires self source_ status std template this throw True try typeid "
        "typename using ValueError virtual with xor yield zip";
    std::ranges::replace_if(name, std::not_fn(is_identifier_character), '_');
    return contains_word(taken, name) || !is_identifier(name) ? "arg_" + name : name;
}

std::string c_type(Scalar scalar, i64 count = 1) {
    return "cl_" + name_of(scalar) + (count > 1 ? std::to_string(count) : "");
}

std::string numpy_type(Scalar scalar) {
    return fmt::format("np.{}{}",
                       is_real(scalar)             ? "float"
                       : is_signed_integer(scalar) ? "int"
                                                   : "uint",
                       8 * size_of(scalar));
}

class HostWriter {
public:
    HostWriter(const KernelResults& kernel, HostLanguage language)
        : name_(is_identifier(kernel.name) ? kernel.name : host_name(kernel.name)),
          recipe_(kernel.recipe.value()),
          language_(language) {}

    std::map<std::string, std::string> parts() const {
        std::vector<std::string> files;
        for (const std::string& file : recipe_.files) files.push_back(std::filesystem::path(file).filename().string());
        const auto each_axis = [&](std::string_view array) {
            std::vector<std::string> items;
            for (int axis = 0; axis < recipe_.problem.dimensions; ++axis)
                items.push_back(fmt::format("{}[{}]", array, axis));
            return join(items, ", ");
        };
        const bool pads = recipe_.may_pad && recipe_.choices.at(0).local;
        return {
            {"name", name_},
            {"files", comment_text(join(files, ", then "))},
            {"dimensions", std::to_string(recipe_.problem.dimensions)},
            {"problem", fmt::to_string(fmt::join(recipe_.problem.list(), ", "))},
            {"options", string_literal(recipe_.options)},
            {"rounded_c", pads ? "(problem[axis] + choice->local[axis] - 1) / choice->local[axis] * choice->local[axis]"
                               : "problem[axis] /* rounding up was not shown to be safe */"},
            {"rounded_python", pads ? "[-(-size // step) * step for size, step in zip(problem, local)]" : "problem"},
            {"range_list", each_axis("range")},
            {"local_list", each_axis("choice->local")},
            {"structs", for_each(&HostWriter::struct_for)},
            {"choice_fields", for_each(&HostWriter::choice_field)},
            {"parameters", for_each(&HostWriter::parameter) + "\n" + indent(0)},
            {"set_arguments", for_each(&HostWriter::set_argument)},
            {"guard", guard()},
            {"choices", choices()}};
    }

private:
    bool is_python() const { return language_ == HostLanguage::python; }
    std::string indent(int in_c) const { return std::string(language_ == HostLanguage::c ? in_c : in_c + 4, ' '); }

    std::string for_each(std::string (HostWriter::*write)(const RecipeArgument&) const) const {
        std::string text;
        for (const RecipeArgument& argument : recipe_.arguments) text += (this->*write)(argument);
        return text;
    }

    std::string struct_name(const Argument& declared) const { return name_ + "_" + host_name(declared.name); }

    std::string type_of(const Argument& declared) const {
        const bool is_c = language_ == HostLanguage::c;
        if (declared.kind == ArgumentKind::buffer) return is_c ? "cl_mem" : "const cl::Buffer&";
        if (declared.kind == ArgumentKind::image) return is_c ? "cl_mem" : "const cl::Image&";
        if (declared.kind == ArgumentKind::sampler) return is_c ? "cl_sampler" : "const cl::Sampler&";
        if (declared.kind == ArgumentKind::local) return "size_t";
        const Layout& layout = declared.layout;
        return layout.is_struct() ? struct_name(declared) : c_type(layout.members[0].scalar, layout.members[0].count);
    }

    /// The device's own offsets, with the gaps written out.
    std::string struct_for(const RecipeArgument& argument) const {
        const Layout& layout = argument.declared.layout;
        if (argument.declared.kind != ArgumentKind::value || !layout.is_struct()) return "";
        std::vector<std::string> fields;
        i64 end = 0;
        const auto add = [&](const std::string& name, Scalar scalar, i64 count) {
            fields.push_back(is_python() ? fmt::format("(\"{}\", {}{})", name, numpy_type(scalar),
                                                       count > 1 ? fmt::format(", {}", count) : "")
                                         : fmt::format("    {} {}{};\n", c_type(scalar), name,
                                                       count > 1 ? fmt::format("[{}]", count) : ""));
            end += count * size_of(scalar);
        };
        for (const Member& member : layout.members) {
            if (member.offset > end) add(fmt::format("gap_{}", end), Scalar::uint8, member.offset - end);
            if (member.offset == end) add(host_name(member.name), member.scalar, member.count);
        }
        if (layout.size > end) add(fmt::format("gap_{}", end), Scalar::uint8, layout.size - end);
        return is_python() ? fmt::format("\n{} = np.dtype([{}])\n", struct_name(argument.declared), join(fields, ", "))
                           : fmt::format("\ntypedef struct __attribute__((packed)) {{\n{}}} {};\n", join(fields, ""),
                                         struct_name(argument.declared));
    }

    std::string choice_field(const RecipeArgument& argument) const {
        if (!argument.follows_choice) return "";
        return fmt::format("{}{} {};{}\n", indent(4), type_of(argument.declared), host_name(argument.declared.name),
                           argument.declared.kind == ArgumentKind::local ? "  // bytes of __local memory" : "");
    }

    /// The comma leads, so that each line can end in a comment.
    std::string parameter(const RecipeArgument& argument) const {
        if (argument.follows_choice) return "";
        const Argument& declared = argument.declared;
        std::string note = comment_text(declared.type);
        if (declared.kind == ArgumentKind::buffer)
            note += fmt::format(", {} at the swept size", counted(argument.elements, "element"));
        const bool is_last =
            std::all_of(&argument + 1, &recipe_.arguments.back() + 1, std::mem_fn(&RecipeArgument::follows_choice));
        const bool is_first =
            std::all_of(recipe_.arguments.data(), &argument, std::mem_fn(&RecipeArgument::follows_choice));
        return fmt::format("{}\n{}{}{}{}  {} {}", is_first ? "," : "", indent(4),
                           is_python() ? "" : type_of(declared) + " ", host_name(declared.name), is_last ? "" : ",",
                           is_python() ? "#" : "//", note);
    }

    std::string python_value(const RecipeArgument& argument) const {
        const Argument& declared = argument.declared;
        std::string value = argument.follows_choice ? fmt::format("choice[\"{}\"]", host_name(declared.name))
                                                    : host_name(declared.name);
        if (declared.kind == ArgumentKind::local) return fmt::format("cl.LocalMemory({})", value);
        if (declared.kind != ArgumentKind::value) return value;
        if (declared.layout.is_struct()) return fmt::format("np.array({}, {})", value, struct_name(declared));
        const Member& member = declared.layout.members[0];
        if (member.count == 1) return fmt::format("{}({})", numpy_type(member.scalar), value);
        return fmt::format("np.resize(np.array({}, {}), {})", value, numpy_type(member.scalar),
                           declared.layout.size / size_of(member.scalar));
    }

    std::string set_argument(const RecipeArgument& argument) const {
        const auto index = &argument - recipe_.arguments.data();
        if (is_python())
            return fmt::format("{}self.kernel.set_arg({}, {})\n", indent(12), index, python_value(argument));
        const std::string value = (argument.follows_choice ? "choice->" : "") + host_name(argument.declared.name);
        const bool is_local = argument.declared.kind == ArgumentKind::local;
        if (language_ == HostLanguage::cpp)
            return fmt::format("{}kernel_.setArg({}, {});\n", indent(12), index,
                               is_local ? "cl::Local(" + value + ")" : value);
        return fmt::format("        if (!status) status = clSetKernelArg(launcher->kernel, {}, {});\n", index,
                           is_local ? value + ", NULL" : fmt::format("sizeof {0}, &{0}", value));
    }

    std::string guard() const {
        if (!recipe_.is_problem_fixed) return "";
        constexpr const char* why = "its macros and __local sizes were worked out for one problem size";
        std::vector<std::string> tests;
        for (int axis = 0; axis < recipe_.problem.dimensions; ++axis)
            tests.push_back(fmt::format("problem[{}] != {}", axis, recipe_.problem[axis]));
        if (is_python())
            return fmt::format("        if {}:\n            raise ValueError(\"{}\")\n", join(tests, " or "), why);
        return language_ == HostLanguage::c
                   ? fmt::format("    if ({}) return CL_INVALID_GLOBAL_WORK_SIZE;  // {}\n", join(tests, " || "), why)
                   : fmt::format("        if ({}) throw cl::Error(CL_INVALID_GLOBAL_WORK_SIZE, \"{}\");\n",
                                 join(tests, " || "), why);
    }

    std::string choices() const {
        std::string text;
        for (const RecipeChoice& choice : recipe_.choices) {
            const std::string sizes = choice.local ? fmt::to_string(fmt::join(choice.local->list(), ", ")) : "0";
            std::string values;
            std::size_t next = 0;
            for (const RecipeArgument& argument : recipe_.arguments)
                if (argument.follows_choice)
                    values += fmt::format(", {}{}",
                                          is_python() ? string_literal(host_name(argument.declared.name)) + ": " : "",
                                          choice.values.at(next++));
            text += is_python()
                        ? fmt::format("        {{\"local\": {}, \"macros\": {}{}}},\n",
                                      choice.local ? "[" + sizes + "]" : "None", string_literal(choice.macros), values)
                        : fmt::format("{}{{{{{}}}, {}{}}},\n", indent(language_ == HostLanguage::c ? 4 : 8), sizes,
                                      string_literal(choice.macros), values);
        }
        return text;
    }

    std::string name_;
    const Recipe& recipe_;
    HostLanguage language_;
};

}  // namespace

std::string host_code(const KernelResults& kernel, const std::string& device, HostLanguage language) {
    if (!kernel.best || !kernel.recipe)
        throw InputError("there is no host code for {}, as its sweep did not finish with a winner", kernel.name);
    std::map<std::string, std::string> parts = HostWriter(kernel, language).parts();
    parts["summary"] = comment_text(fmt::format(
        "Launches {} with {}{}, which took {} on {}.", kernel.name, kernel.best->local ? "local size " : "the ",
        to_string(kernel.best->configuration()), format_duration(kernel.best->median_ns.value_or(0)), device));
    // One pass, so that nothing from the user is taken for a place to fill.
    constexpr std::array forms{embedded::launcher_c, embedded::launcher_cpp, embedded::launcher_py};
    std::string code;
    std::string_view form = forms.at(static_cast<std::size_t>(language));
    for (bool is_place = false; !form.empty(); is_place = !is_place) {
        const std::string piece(form.substr(0, form.find('@')));
        code += is_place ? parts.at(piece) : piece;
        form.remove_prefix(std::min(form.size(), piece.size() + 1));
    }
    return code;
}

}  // namespace wgx
