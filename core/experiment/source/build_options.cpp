#include "core/experiment/source/build_options.hpp"

#include <regex>

#include "core/base/text.hpp"

namespace wgx {
namespace {

std::vector<std::string> option_words(const std::string& options) {
    std::vector<std::string> words(1);
    bool is_quoted = false;
    for (const char c : options) {
        if (c == '"') is_quoted = !is_quoted;
        if (std::isspace(static_cast<unsigned char>(c)) != 0 && !is_quoted) {
            words.emplace_back();
        } else if (c != '"') {
            words.back() += c;
        }
    }
    std::erase(words, "");
    return words;
}

/// None can hold a path. A number is the value of a vendor's option before it.
bool is_harmless(const std::string& option) {
    constexpr std::size_t longest_option = 100;
    static const std::regex forms(
        R"(-(cl|nv)-[\w.=+-]+|\d+|-[wg]|-O[0-3s]|-W[\w=+-]+|-U\w+|)"
        R"(-f(no-)?(fast-math|unroll-loops|fp-contract=\w+|bin-\w+)|-m(no-)?(wavefrontsize64|cumode))");
    return option.size() <= longest_option && std::regex_match(option, forms);
}

}  // namespace

BuildOptions parse_build_options(const std::string& text) {
    BuildOptions options;
    const std::vector<std::string> words = option_words(text);
    for (std::size_t i = 0; i < words.size(); ++i) {
        const std::string& word = words[i];
        if (word.starts_with("-U")) {
            const std::string name = word.size() > 2 || i + 1 == words.size() ? word.substr(2) : words[++i];
            const auto defines_it = [&](const std::string& each) {
                return each.substr(0, each.find_first_of("=(")) == name;
            };
            if (std::erase_if(options.defines, defines_it) == 0)
                (is_harmless("-U" + name) ? options.harmless : options.refused).push_back("-U" + name);
        } else if (!word.starts_with("-D") && !word.starts_with("-I")) {
            (is_harmless(word) ? options.harmless : options.refused).push_back(word);
        } else if (word.size() > 2 || i + 1 < words.size()) {
            (word[1] == 'D' ? options.defines : options.include_folders)
                .push_back(word.size() > 2 ? word.substr(2) : words[++i]);
        }
    }
    return options;
}

std::string with_folders_mapped(const std::string& text, const std::function<std::string(const std::string&)>& map) {
    if (parse_build_options(text).include_folders.empty()) return text;
    std::vector<std::string> words = option_words(text);
    for (std::size_t i = 0; i < words.size(); ++i) {
        if (words[i] == "-I" && i + 1 < words.size()) {
            ++i;
            words[i] = map(words[i]);
        } else if (words[i].starts_with("-I")) {
            words[i] = "-I" + map(words[i].substr(2));
        }
    }
    for (std::string& word : words)
        if (word.find_first_of(" \t") != std::string::npos) word = '"' + word + '"';
    return join(words, " ");
}

}  // namespace wgx
