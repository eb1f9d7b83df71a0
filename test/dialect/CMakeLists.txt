add_library(PoolDialect OBJECT Pool.cpp)
target_include_directories(PoolDialect SYSTEM PUBLIC
  ${MLIR_INCLUDE_DIRS} ${LLVM_INCLUDE_DIRS})
target_link_libraries(PoolDialect PUBLIC MLIR LLVM)

add_library(PoolPlugin MODULE Plugin.cpp)
target_link_libraries(PoolPlugin PRIVATE PoolDialect)
set_target_properties(PoolPlugin PROPERTIES PREFIX "")

add_executable(pool-bufferlens Main.cpp)
target_link_libraries(pool-bufferlens PRIVATE PoolDialect BufferlensServer)
