#include "app/cli/commands.hpp"

int main(int argc, char** argv) {
    return wgx::run_command_line(argc, argv);
}
