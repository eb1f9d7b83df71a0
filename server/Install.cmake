# What `cmake --install` installs, and the Debian package that CPack makes of it.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# Debian keeps libMLIR.so outside the loader's search path. The build uses the
# same path, or CMake would pad it with an empty entry: the working directory.
set_target_properties(bufferlens BufferlensPlugin PROPERTIES
  INSTALL_RPATH ${LLVM_LIBRARY_DIR} BUILD_WITH_INSTALL_RPATH ON)
set_target_properties(BufferlensCore PROPERTIES EXPORT_NAME Core)
set_target_properties(BufferlensServer PROPERTIES EXPORT_NAME Server)

install(TARGETS bufferlens)
install(TARGETS BufferlensPlugin DESTINATION ${CMAKE_INSTALL_LIBDIR}/bufferlens)
install(TARGETS BufferlensCore BufferlensServer EXPORT BufferlensTargets
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/ TYPE INCLUDE)
install(FILES ../LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/bufferlens
  RENAME copyright)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/Bufferlens)
configure_file(BufferlensConfig.cmake.in package/BufferlensConfig.cmake @ONLY)
write_basic_package_version_file(package/BufferlensConfigVersion.cmake
  COMPATIBILITY SameMinorVersion)
install(DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/package/ DESTINATION ${package_dir})
install(EXPORT BufferlensTargets NAMESPACE Bufferlens:: DESTINATION ${package_dir})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Bufferlens project <bufferlens@example.org>")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "Finds leaks, faults and needless clones, casts and copies in MLIR, fixes them,
and previews pass pipelines, in an editor or on the command line.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# dpkg-shlibdeps finds libLLVM.so only as a link, and leaves it out.
set(CPACK_DEBIAN_PACKAGE_DEPENDS libllvm22)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "mlir-22-tools, libmlir-22-dev, llvm-22-dev")
include(CPack)
