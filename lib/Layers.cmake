# Makes the target Bufferlens<FOLDER> of a folder's sources. Its include path
# leads only to that folder and the layers that it USES, with theirs in turn, so
# an include that goes against the layering does not compile.
function(bufferlens_add_layer folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" USES)
  set(target Bufferlens${folder})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_library(${target} OBJECT ${sources})

  set(include_root ${CMAKE_CURRENT_BINARY_DIR}/layers/${folder})
  file(MAKE_DIRECTORY ${include_root})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${folder} ${include_root}/${folder} SYMBOLIC)
  target_include_directories(${target} PUBLIC ${include_root})

  list(TRANSFORM arg_USES PREPEND Bufferlens)
  target_link_libraries(${target} PUBLIC ${arg_USES})
  if(NOT folder STREQUAL Support)
    target_precompile_headers(${target} REUSE_FROM BufferlensSupport)
  endif()
  set(layers ${layers} ${target} PARENT_SCOPE)
endfunction()

# Archives the layers that the current CMakeLists.txt has added, as one library.
function(bufferlens_archive_layers target)
  list(TRANSFORM layers REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
  list(TRANSFORM layers REPLACE ".+" "$<BUILD_INTERFACE:\\0>" OUTPUT_VARIABLE usage)
  add_library(${target} STATIC ${objects} ${ARGN})
  target_link_libraries(${target} PUBLIC ${usage})
endfunction()
