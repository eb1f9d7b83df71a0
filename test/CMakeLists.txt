find_package(GTest REQUIRED)
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(bufferlens-unit-tests ${unit_sources})
target_link_libraries(bufferlens-unit-tests BufferlensCore GTest::gtest_main)
target_precompile_headers(bufferlens-unit-tests PRIVATE <gtest/gtest.h>
  <nlohmann/json.hpp> <llvm/ADT/STLExtras.h>)
add_test(NAME unit COMMAND bufferlens-unit-tests)

add_library(checking-allocator MODULE runtime/CheckingAllocator.cpp)

add_subdirectory(dialect)
add_subdirectory(fuzz)

# The suites below find what was built through these variables.
set(test_environment
  BUFFERLENS_BUILD_DIR=${PROJECT_BINARY_DIR}
  LLVM_TOOLS_DIR=${LLVM_TOOLS_BINARY_DIR}
  PYTHONDONTWRITEBYTECODE=1)

add_test(NAME lit COMMAND ${CMAKE_COMMAND} -E env ${test_environment}
  ${LLVM_TOOLS_BINARY_DIR}/lit -sv ${CMAKE_CURRENT_SOURCE_DIR}/lit)

file(GLOB python_suites CONFIGURE_DEPENDS python/test_*.py)
foreach(suite ${python_suites})
  get_filename_component(module ${suite} NAME_WE)
  add_test(NAME ${module} COMMAND ${CMAKE_COMMAND} -E env ${test_environment}
    ${Python3_EXECUTABLE} -m unittest ${module}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/python)
endforeach()
