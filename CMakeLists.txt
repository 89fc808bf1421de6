cmake_minimum_required(VERSION 3.25)
project(workgroup-explorer VERSION 0.1.0 LANGUAGES C CXX)

option(WGX_BUILD_TESTS "Build the tests" OFF)
option(WGX_FUZZ "Build the fuzzer too, with Clang" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
# Designated initialisers leave members at their defaults on purpose.
add_compile_options(-Wall -Wextra -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers)

# Headers cost far more to compile than our own code, so each target's files are compiled together.
set(CMAKE_UNITY_BUILD ON CACHE BOOL "")
set(CMAKE_UNITY_BUILD_BATCH_SIZE 12)

find_package(fmt REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(CLI11 REQUIRED)
find_package(OpenCL REQUIRED)
find_package(Threads REQUIRED)
find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Charts Svg)

# The build tree is laid out as an installation is, so the programs find their helpers in the same way.
set(helper_folder libexec/workgroup-explorer)
set(application_id org.workgroup_explorer.WorkGroupExplorer)
set(data_folder share/workgroup-explorer)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${data_folder})
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/kernels ${PROJECT_BINARY_DIR}/${data_folder}/kernels SYMBOLIC)
install(DIRECTORY kernels DESTINATION ${data_folder} COMPONENT app)

# Makes the library wgx_<folder> of the sources in a folder and its subfolders.
function(wgx_library folder)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.hpp)
    list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
    add_library(wgx_${folder} STATIC ${sources})
    target_link_libraries(wgx_${folder} ${ARGN})
    target_include_directories(wgx_${folder} PUBLIC ${PROJECT_SOURCE_DIR} PRIVATE ${PROJECT_BINARY_DIR}/generated)
endfunction()

# Makes a file's text available as wgx::embedded::<name>, in "embedded/<name>.hpp".
function(wgx_embed file name)
    file(READ ${file} text)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/embedded/${name}.hpp @ONLY CONTENT [[
#pragma once
#include <string_view>
namespace wgx::embedded {
inline constexpr std::string_view @name@ = R"embedded(@text@)embedded";
}
]])
endfunction()

add_subdirectory(core)
add_subdirectory(app)
add_subdirectory(packaging)
if(WGX_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
