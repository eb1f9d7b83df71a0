# Writes the assembler directives that put MLIR's TableGen files into Files.cpp.
set(lines "\".asciz \\\"${LLVM_INCLUDE_DIR}\\\"\\n\" // MLIR ${LLVM_PACKAGE_VERSION}\n")
foreach(folder IN LISTS MLIR_INCLUDE_DIRS)
  file(GLOB_RECURSE files RELATIVE ${folder} ${folder}/mlir/*.td)
  foreach(file IN LISTS files)
    string(APPEND lines "\".asciz \\\"${LLVM_INCLUDE_DIR}/${file}\\\"\\n"
      ".incbin \\\"${folder}/${file}\\\"\\n.byte 0\\n\"\n")
  endforeach()
endforeach()
file(CONFIGURE OUTPUT generated/UpstreamFiles.inc CONTENT "${lines}" @ONLY)
target_include_directories(BufferlensTableGen PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
