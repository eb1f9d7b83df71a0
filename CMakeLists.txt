cmake_minimum_required(VERSION 3.21)
# MLIR's package files need the C language enabled.
project(Bufferlens VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "An MLIR language server that understands buffers")

option(BUFFERLENS_WERROR "Treat compiler warnings as errors" OFF)
option(BUFFERLENS_TESTS "Build the tests" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

find_package(MLIR CONFIG QUIET HINTS /usr/lib/llvm-22/lib/cmake/mlir)
if(NOT MLIR_FOUND OR NOT LLVM_VERSION_MAJOR EQUAL 22)
  message(FATAL_ERROR
    "Bufferlens needs MLIR 22. On Debian, install libmlir-22-dev, "
    "mlir-22-tools and llvm-22-dev; elsewhere, set MLIR_DIR.")
endif()
find_package(nlohmann_json 3.11 REQUIRED)

# libstdc++ 12's std::stable_sort calls a function that it marks deprecated.
add_compile_options(-Wall -Wextra -Wno-unused-parameter -Wno-deprecated-declarations
  -Wno-missing-field-initializers $<$<BOOL:${BUFFERLENS_WERROR}>:-Werror>)

if(CMAKE_CXX_COMPILER_ID MATCHES Clang)
  add_link_options(-fuse-ld=lld)
  # Without a timestamp, ccache can reuse the precompiled header.
  add_compile_options("SHELL:-Xclang -fno-pch-timestamp")
endif()
find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER env
    CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
    CCACHE_DEPEND=1 CCACHE_INODECACHE=1 ${CCACHE})
endif()

include(lib/Layers.cmake)
add_subdirectory(lib)
add_subdirectory(server)
if(BUFFERLENS_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
