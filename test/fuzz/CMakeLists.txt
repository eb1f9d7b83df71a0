# Built only on request, since it compiles these layers again with sanitizers.
file(GLOB fuzzed_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/lib/Support/*.cpp
  ${PROJECT_SOURCE_DIR}/lib/Syntax/*.cpp ${PROJECT_SOURCE_DIR}/lib/Dialects/*.cpp
  ${PROJECT_SOURCE_DIR}/lib/Parse/*.cpp ${PROJECT_SOURCE_DIR}/lib/TableGen/Form*.cpp)
list(FILTER fuzzed_sources EXCLUDE REGEX "/(Bytecode|Diff)\\.cpp$")
add_executable(bufferlens-fuzz EXCLUDE_FROM_ALL FuzzSource.cpp ${fuzzed_sources})
target_include_directories(bufferlens-fuzz PRIVATE ${PROJECT_SOURCE_DIR}/lib ../unit)
target_include_directories(bufferlens-fuzz SYSTEM PRIVATE
  ${MLIR_INCLUDE_DIRS} ${LLVM_INCLUDE_DIRS})
target_link_libraries(bufferlens-fuzz PRIVATE MLIR LLVM nlohmann_json::nlohmann_json)
set(sanitizers -fsanitize=fuzzer,address)
target_compile_options(bufferlens-fuzz PRIVATE ${sanitizers} -O1 -UNDEBUG)
target_compile_definitions(bufferlens-fuzz PRIVATE _GLIBCXX_ASSERTIONS)
target_link_options(bufferlens-fuzz PRIVATE ${sanitizers})
# Or clang-tidy would check the library's files twice.
set_target_properties(bufferlens-fuzz PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
