find_program(WGX_LLVM_CONFIG NAMES llvm-config-16 llvm-config-19 llvm-config-18 llvm-config-17 llvm-config-15 llvm-config
             REQUIRED DOC "Chooses the LLVM, version 15 or later")
foreach(part includedir libdir bindir version)
    execute_process(COMMAND ${WGX_LLVM_CONFIG} --${part} OUTPUT_VARIABLE llvm_${part}
                    OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endforeach()
# Bitcode is read only by the LLVM of the clang that wrote it, so both come from one installation.
find_library(llvm_library LLVM PATHS ${llvm_libdir} NO_DEFAULT_PATH NO_CACHE REQUIRED)
find_program(clang_program clang PATHS ${llvm_bindir} NO_DEFAULT_PATH NO_CACHE REQUIRED)

wgx_library(base PUBLIC fmt::fmt Threads::Threads nlohmann_json::nlohmann_json)
wgx_library(expression PUBLIC wgx_base)
wgx_library(experiment PUBLIC wgx_expression PRIVATE tomlplusplus::tomlplusplus)
wgx_library(capture PUBLIC wgx_experiment)
wgx_library(device PUBLIC wgx_experiment)
wgx_library(occupancy PUBLIC wgx_device PRIVATE tomlplusplus::tomlplusplus)
wgx_library(memory PUBLIC wgx_occupancy)
wgx_library(statistics PUBLIC wgx_base)
wgx_library(protocol PUBLIC wgx_memory wgx_statistics)
wgx_library(opencl PUBLIC wgx_protocol PRIVATE OpenCL::OpenCL)
wgx_library(analysis PUBLIC wgx_protocol PRIVATE ${llvm_library})
wgx_library(inference PUBLIC wgx_protocol)
wgx_library(results PUBLIC wgx_occupancy wgx_statistics)
wgx_library(advice PUBLIC wgx_results wgx_memory)
wgx_library(sweep PUBLIC wgx_inference wgx_advice)
wgx_library(hosting PUBLIC wgx_results)
wgx_library(report PUBLIC wgx_sweep wgx_hosting)

# The capture layer is a shared library made of these.
set_target_properties(wgx_base wgx_expression wgx_experiment wgx_capture PROPERTIES POSITION_INDEPENDENT_CODE ON)

wgx_embed(${CMAKE_CURRENT_SOURCE_DIR}/opencl/support.cl support_cl)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS opencl/ptx_builtins.cl)
execute_process(COMMAND ${clang_program} --target=nvptx64-nvidia-nvcl -march=sm_50 -nocudalib -O2 -S
                        -include ptx_builtins.cl support.cl -o ${CMAKE_CURRENT_BINARY_DIR}/support.ptx
                WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/opencl COMMAND_ERROR_IS_FATAL ANY)
wgx_embed(${CMAKE_CURRENT_BINARY_DIR}/support.ptx support_ptx)
foreach(language c cpp py)
    wgx_embed(${PROJECT_SOURCE_DIR}/resources/host/launcher.${language}.in launcher_${language})
endforeach()
wgx_embed(${PROJECT_SOURCE_DIR}/resources/architectures.toml architectures_toml)
# The interpreter's loops over lanes gain from the fuller vectoriser.
target_compile_options(wgx_analysis PRIVATE $<$<AND:$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU>>:-fvect-cost-model=dynamic>)
target_include_directories(wgx_analysis SYSTEM PRIVATE ${llvm_includedir})
target_compile_definitions(wgx_analysis PRIVATE WGX_CLANG_PATH="${clang_program}")
set(clang_program ${clang_program} PARENT_SCOPE)
string(REGEX MATCH "^[0-9]+" llvm_major ${llvm_version})
set(llvm_major ${llvm_major} PARENT_SCOPE)
