# What is installed, and the two Debian packages made of it. The paths of the programs, the layer and the
# examples are fixed: core/base/installation.h finds each from the others, wherever the prefix is.
install(TARGETS clscope DESTINATION bin)
install(TARGETS clscope_layer DESTINATION lib/clscope)
install(DIRECTORY docs DESTINATION share/doc/clscope)
install(FILES README.md CHANGELOG.md DESTINATION share/doc/clscope OPTIONAL)
install(FILES resources/completion.bash DESTINATION share/bash-completion/completions RENAME clscope)
install(FILES resources/completion.zsh DESTINATION share/zsh/vendor-completions RENAME _clscope)

install(CODE "
    set(CLSCOPE_PROGRAM \"$<TARGET_FILE:clscope>\")
    set(CLSCOPE_VERSION ${PROJECT_VERSION})
    set(CLSCOPE_TEMPLATE \"${PROJECT_SOURCE_DIR}/resources/clscope.1.in\")
    include(\"${PROJECT_SOURCE_DIR}/cmake/InstallManual.cmake\")")

if(TARGET clscope-gui)
    install(TARGETS clscope-gui DESTINATION bin COMPONENT gui)
    install(FILES resources/clscope.desktop DESTINATION share/applications COMPONENT gui)
    install(FILES resources/clscope.xml DESTINATION share/mime/packages COMPONENT gui)
    install(FILES resources/clscope.svg DESTINATION share/icons/hicolor/scalable/apps COMPONENT gui)
    install(FILES resources/clscope-gui.1 DESTINATION share/man/man1 COMPONENT gui)
    install(FILES resources/completion.bash DESTINATION share/bash-completion/completions RENAME clscope-gui
            COMPONENT gui)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The clscope project" CACHE STRING "The packages' Maintainer field")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

set(CPACK_DEBIAN_CLI_PACKAGE_NAME clscope)
# The loader is named because a vendor's may have no layers, and clscope then puts this one in its place.
set(CPACK_DEBIAN_CLI_PACKAGE_DEPENDS ocl-icd-libopencl1)
set(CPACK_DEBIAN_CLI_PACKAGE_SUGGESTS "clscope-gui, pocl-opencl-icd | opencl-icd")
set(CPACK_DEBIAN_CLI_DESCRIPTION
    "The command line: records unmodified programs, names their mistakes, runs\nkernels and exports sessions. It needs no Qt and no display.")

set(CPACK_DEBIAN_GUI_PACKAGE_NAME clscope-gui)
# Qt loads these at run time, so no scan of the program finds them.
set(CPACK_DEBIAN_GUI_PACKAGE_DEPENDS "clscope (= ${PROJECT_VERSION}), qt6-qpa-plugins, libqt6svg6")
set(CPACK_DEBIAN_GUI_PACKAGE_RECOMMENDS "fonts-dejavu-core, shared-mime-info, hicolor-icon-theme")
set(CPACK_DEBIAN_GUI_DESCRIPTION
    "The desktop app: timeline, objects, memory and findings of a running or\nrecorded program, and a lab for trying kernels.")
include(CPack)
