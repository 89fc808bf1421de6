#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace wgx {

struct FlagHelp {
    /// Both are without their dashes. The letter may be empty.
    std::string name;
    std::string letter;
    /// Such as "FILE". Empty for a switch.
    std::string value;
    std::string text;
};

struct CommandHelp {
    std::string name;
    std::string text;
    std::string operands;
    std::vector<FlagHelp> flags;
};

enum class ManualKind : std::uint8_t { man, bash, zsh, fish };
constexpr auto enum_names(ManualKind /*tag*/) {
    return std::array{"man", "bash", "zsh", "fish"};
}

/// The man page or a shell's completions. They are made from the flags themselves, so they cannot fall behind.
std::string manual_of(const std::vector<CommandHelp>& commands, ManualKind kind);

}  // namespace wgx
