file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(BufferlensCore STATIC ${sources})
target_include_directories(BufferlensCore PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_include_directories(BufferlensCore SYSTEM PUBLIC
  $<BUILD_INTERFACE:${MLIR_INCLUDE_DIRS}>
  $<BUILD_INTERFACE:${LLVM_INCLUDE_DIRS}>)
target_link_libraries(BufferlensCore PUBLIC MLIR LLVM
  $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
target_precompile_headers(BufferlensCore PRIVATE <Support/Precompiled.h>)
# Our own common headers are slow to parse too. A debug build leaves them
# out, so that editing one does not rebuild everything.
foreach(header Rules/Rule.h Source/Document.h Source/ParsedUnit.h Preview/Result.h)
  target_precompile_headers(BufferlensCore PRIVATE
    "$<$<CONFIG:Release>:<${header}$<ANGLE-R>>")
endforeach()
