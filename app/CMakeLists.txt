find_library(WGX_QSCINTILLA qscintilla2_qt6 REQUIRED)

wgx_library(engine PUBLIC wgx_report wgx_capture)
wgx_library(plots PUBLIC wgx_report Qt6::Widgets Qt6::Charts PRIVATE Qt6::Svg)
wgx_library(cli PUBLIC wgx_engine PRIVATE CLI11::CLI11)
wgx_library(gui PUBLIC wgx_engine wgx_plots ${WGX_QSCINTILLA} PRIVATE Qt6::Svg)
wgx_embed(${PROJECT_SOURCE_DIR}/resources/workgroup-explorer.svg icon_svg)
set_target_properties(wgx_plots wgx_gui PROPERTIES AUTOMOC ON)
foreach(target wgx_plots wgx_gui)
    # What moc writes is not ours to tidy. clang-tidy needs one check to be on.
    file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/${target}_autogen/.clang-tidy "Checks: '-*,misc-unused-using-decls'\n")
endforeach()
target_compile_definitions(wgx_engine PUBLIC WGX_VERSION="${PROJECT_VERSION}")

function(wgx_program name folder library destination component)
    add_executable(${name} ${folder}/main.cpp)
    target_link_libraries(${name} PRIVATE ${library})
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${destination})
    install(TARGETS ${name} DESTINATION ${destination} COMPONENT ${component})
endfunction()

wgx_program(wgx-worker worker wgx_opencl ${helper_folder} worker)
wgx_program(wgx-analyzer analyzer wgx_analysis ${helper_folder} app)
wgx_program(wgx-renderer renderer wgx_plots ${helper_folder} app)
wgx_program(wgx cli wgx_cli bin app)
wgx_program(workgroup-explorer gui wgx_gui bin app)

target_compile_definitions(workgroup-explorer PRIVATE WGX_APPLICATION_ID="${application_id}")

# It is loaded into other people's programs, so it shows them only the layer's two entry points.
add_library(wgx-capture MODULE capture/layer.cpp capture/saving.cpp)
target_link_libraries(wgx-capture PRIVATE wgx_capture)
target_link_options(wgx-capture PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/capture/exports.map)
set_target_properties(wgx-capture PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${helper_folder})
install(TARGETS wgx-capture DESTINATION ${helper_folder} COMPONENT app)
add_dependencies(wgx wgx-capture)
