#include "core/analysis/analyzer.hpp"

int main() {
    wgx::run_analyzer();
}
