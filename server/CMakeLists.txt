find_package(Threads REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/server/tools/[^/]*$")
add_library(BufferlensServer STATIC ${sources})
target_include_directories(BufferlensServer PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(BufferlensServer PUBLIC BufferlensCore Threads::Threads)
target_precompile_headers(BufferlensServer REUSE_FROM BufferlensCore)
configure_file(Version.h.in generated/Version.h)
target_include_directories(BufferlensServer PRIVATE
  ${CMAKE_CURRENT_BINARY_DIR}/generated)

add_executable(bufferlens tools/bufferlens.cpp)
target_link_libraries(bufferlens PRIVATE BufferlensServer)

add_library(BufferlensPlugin MODULE tools/PassPlugin.cpp)
target_link_libraries(BufferlensPlugin PRIVATE BufferlensCore)
set_target_properties(BufferlensPlugin PROPERTIES PREFIX "")

include(Install.cmake)
