find_package(Threads REQUIRED)

bufferlens_add_layer(Process USES Parse)
bufferlens_add_layer(Engine USES Process Check Memory Preview Navigation)
configure_file(Version.h.in generated/Version.h)
target_include_directories(BufferlensEngine PUBLIC ${CMAKE_CURRENT_BINARY_DIR}/generated)
bufferlens_add_layer(Cli USES Engine)
bufferlens_add_layer(Lsp USES Engine)

bufferlens_archive_layers(BufferlensServer Main.cpp ServeCommand.cpp)
target_include_directories(BufferlensServer PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
# libseccomp goes by its run-time name, so that a project which links the
# installed library needs no package beyond those that every system has.
target_link_libraries(BufferlensServer PUBLIC BufferlensCore Threads::Threads
  -l:libseccomp.so.2)
target_precompile_headers(BufferlensServer REUSE_FROM BufferlensSupport)

add_executable(bufferlens tools/bufferlens.cpp)
target_link_libraries(bufferlens PRIVATE BufferlensServer)

add_library(BufferlensPlugin MODULE tools/PassPlugin.cpp)
target_link_libraries(BufferlensPlugin PRIVATE BufferlensCore)
set_target_properties(BufferlensPlugin PROPERTIES PREFIX "")

include(Install.cmake)
