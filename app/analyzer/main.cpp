#include "core/analysis/analyzer.hpp"

int main() {  // NOLINT(bugprone-exception-escape): the front end reports a helper that dies
    wgx::run_analyzer();
}
