# What is installed beside the programs, and the Debian packages.
function(wgx_install_file file destination name)
    install(FILES ${file} DESTINATION share/${destination} RENAME ${name} COMPONENT app)
endfunction()

set(generated man bash zsh fish)
foreach(kind IN LISTS generated)
    add_custom_command(OUTPUT ${kind} COMMAND wgx generate ${kind} > ${kind} DEPENDS wgx)
endforeach()
add_custom_command(OUTPUT wgx.1.gz COMMAND gzip -9n < man > wgx.1.gz DEPENDS man)
add_custom_command(OUTPUT workgroup-explorer.1.gz DEPENDS workgroup-explorer.1
                   COMMAND gzip -9n < ${CMAKE_CURRENT_SOURCE_DIR}/workgroup-explorer.1 > workgroup-explorer.1.gz)
add_custom_target(manuals ALL DEPENDS ${generated} wgx.1.gz workgroup-explorer.1.gz)
configure_file(app.desktop.in app.desktop @ONLY)
configure_file(app.metainfo.xml.in app.metainfo.xml @ONLY)

set(made ${CMAKE_CURRENT_BINARY_DIR})
wgx_install_file(${made}/wgx.1.gz man/man1 wgx.1.gz)
wgx_install_file(${made}/workgroup-explorer.1.gz man/man1 workgroup-explorer.1.gz)
wgx_install_file(${made}/bash bash-completion/completions wgx)
wgx_install_file(${made}/fish fish/vendor_completions.d wgx.fish)
# Debian's zsh looks in the first under /usr, and every zsh in the second under /usr/local.
wgx_install_file(${made}/zsh zsh/vendor-completions _wgx)
wgx_install_file(${made}/zsh zsh/site-functions _wgx)
wgx_install_file(${made}/app.desktop applications ${application_id}.desktop)
wgx_install_file(${made}/app.metainfo.xml metainfo ${application_id}.metainfo.xml)
wgx_install_file(mime.xml mime/packages ${application_id}.xml)
wgx_install_file(${PROJECT_SOURCE_DIR}/resources/workgroup-explorer.svg icons/hicolor/scalable/apps ${application_id}.svg)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md ${PROJECT_SOURCE_DIR}/LICENSE
        DESTINATION share/doc/workgroup-explorer COMPONENT app)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION share/doc/workgroup-explorer COMPONENT app)
install(FILES copyright DESTINATION share/doc/workgroup-explorer COMPONENT app)
install(FILES copyright DESTINATION share/doc/workgroup-explorer-worker COMPONENT worker)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Work-Group Explorer developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "finds the work-group size that an OpenCL kernel should use")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_APP_PACKAGE_NAME workgroup-explorer)
set(CPACK_DEBIAN_APP_DESCRIPTION "The desktop app and wgx. They time and check a kernel at many local sizes,
with no host code, and show its occupancy and its memory accesses.")
set(CPACK_DEBIAN_APP_PACKAGE_DEPENDS
    "workgroup-explorer-worker (= ${PROJECT_VERSION}), clang-${llvm_major}, qt6-qpa-plugins, fonts-dejavu-core")
set(CPACK_DEBIAN_WORKER_PACKAGE_NAME workgroup-explorer-worker)
set(CPACK_DEBIAN_WORKER_DESCRIPTION "The helper that builds and launches kernels. It is all that a machine needs
for its devices to be swept from another.")
set(CPACK_DEBIAN_WORKER_PACKAGE_RECOMMENDS "pocl-opencl-icd | opencl-icd")
include(CPack)
