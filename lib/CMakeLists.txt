bufferlens_add_layer(Support)
target_include_directories(BufferlensSupport SYSTEM PUBLIC
  ${MLIR_INCLUDE_DIRS} ${LLVM_INCLUDE_DIRS})
target_link_libraries(BufferlensSupport PUBLIC nlohmann_json::nlohmann_json)
target_precompile_headers(BufferlensSupport PRIVATE Support/Precompiled.h)

bufferlens_add_layer(Options USES Support)
bufferlens_add_layer(Syntax USES Support)
bufferlens_add_layer(TableGen USES Support)
include(TableGen/UpstreamFiles.cmake)
bufferlens_add_layer(Dialects USES Syntax TableGen)
bufferlens_add_layer(Parse USES Dialects Options)
bufferlens_add_layer(Buffers USES Parse)
bufferlens_add_layer(Tensors USES Buffers)
bufferlens_add_layer(Rewrite USES Parse)
bufferlens_add_layer(Rules USES Tensors Rewrite)
bufferlens_add_layer(Check USES Rules)
bufferlens_add_layer(Memory USES Tensors)
bufferlens_add_layer(Preview USES Rules)
bufferlens_add_layer(Navigation USES Parse)

bufferlens_archive_layers(BufferlensCore)
# libLLVM.so lacks TableGen. As a target, its archive would bring a second copy
# of LLVMSupport.
target_link_libraries(BufferlensCore PUBLIC $<TARGET_FILE:LLVMTableGen> MLIR LLVM)
