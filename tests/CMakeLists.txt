find_package(GTest REQUIRED)
find_package(Qt6 REQUIRED COMPONENTS Test)
include(GoogleTest)

wgx_library(support PUBLIC wgx_cli GTest::gtest GTest::gmock)
target_compile_definitions(wgx_support PRIVATE WGX_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

add_executable(captured_host hosts/captured_host.c)
target_link_libraries(captured_host PRIVATE OpenCL::OpenCL Threads::Threads)
# So that it has the sanitizers' runtime whenever the layer needs that.
set_target_properties(captured_host PROPERTIES LINKER_LANGUAGE CXX)

# Makes the program <folder>_tests, which sits one folder below the prefix so that it finds the helpers.
function(wgx_tests folder)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    add_executable(${folder}_tests ${sources})
    target_link_libraries(${folder}_tests PRIVATE wgx_support ${ARGN})
    add_dependencies(${folder}_tests wgx wgx-worker wgx-analyzer wgx-renderer captured_host)
endfunction()

wgx_tests(core GTest::gtest_main)
wgx_tests(end_to_end GTest::gtest_main)
wgx_tests(gui wgx_gui Qt6::Test)
foreach(fault bad_timer pretend_gpu)
    add_library(${fault} MODULE faults/${fault}.cpp)
    # It is preloaded into every program that the test starts, sanitized or not.
    target_compile_options(${fault} PRIVATE -fno-sanitize=all)
endforeach()
add_dependencies(end_to_end_tests bad_timer pretend_gpu manuals workgroup-explorer)
target_compile_definitions(end_to_end_tests PRIVATE WGX_BAD_TIMER="$<TARGET_FILE:bad_timer>"
                                                    WGX_PRETEND_GPU="$<TARGET_FILE:pretend_gpu>")
target_compile_definitions(core_tests PRIVATE WGX_CLANG_PATH="${clang_program}")

if(WGX_FUZZ)
    add_executable(fuzz_readers fuzz/main.cpp)
    target_link_libraries(fuzz_readers PRIVATE wgx_support)
    target_link_options(fuzz_readers PRIVATE -fsanitize=fuzzer)
else()
    # So that it is linted, and keeps compiling.
    add_library(fuzz_readers OBJECT fuzz/main.cpp)
    target_link_libraries(fuzz_readers PRIVATE wgx_support)
endif()

# These are not tests: they print times, and assert nothing about them.
function(wgx_benchmark name)
    add_executable(benchmark_${name} benchmarks/${name}.cpp)
    target_link_libraries(benchmark_${name} PRIVATE ${ARGN})
    add_dependencies(benchmark_${name} wgx wgx-worker wgx-analyzer)
endfunction()
wgx_benchmark(plain_loop wgx_opencl OpenCL::OpenCL)
wgx_benchmark(launches wgx_opencl OpenCL::OpenCL)
wgx_benchmark(tracing wgx_support wgx_plots)
wgx_benchmark(window wgx_support wgx_gui)
wgx_benchmark(features wgx_support wgx_gui)

# CUDA's own occupancy calculator is an oracle, where it is installed.
find_path(WGX_CUDA_INCLUDE cuda_occupancy.h PATHS /usr/local/cuda/include)
if(WGX_CUDA_INCLUDE)
    target_compile_options(core_tests PRIVATE -idirafter ${WGX_CUDA_INCLUDE})
    target_compile_definitions(core_tests PRIVATE WGX_HAS_CUDA_OCCUPANCY)
endif()

gtest_discover_tests(core_tests DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 120)
gtest_discover_tests(end_to_end_tests DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 300)
add_test(NAME Window COMMAND xvfb-run --auto-servernum "--server-args=-screen 0 1400x900x24" $<TARGET_FILE:gui_tests>)
set_tests_properties(Window PROPERTIES TIMEOUT 600 COST 100 ENVIRONMENT QT_QPA_PLATFORM=xcb)
