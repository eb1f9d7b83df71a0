// Modules, functions and symbols in generic form are cut into units too.
// RUN: %check-rules %s | FileCheck %s

// CHECK: "memref.cast"(%g)
"builtin.module"() ({
  "memref.global"() {"sym_name" = "table", "type" = memref<2xi8>, "sym_visibility" = "public"} : () -> ()
  "gpu.module"() ({
    "func.func"() <{sym_name = "inner", sym_visibility = "private", function_type = () -> ()}> ({}) : () -> ()
  }) {sym_name = "kernels"} : () -> ()
  "func.func"() ({
    %g = "memref.get_global"() <{name = @table}> : () -> memref<2xi8>
    %h = "memref.get_global"() <{name = @other}> : () -> memref<2xi8> // error: verifier
    %same = "memref.cast"(%g) : (memref<2xi8>) -> memref<2xi8> // warning: redundant-cast
    "func.return"(%same) : (memref<2xi8>) -> ()
  }) {function_type = () -> memref<2xi8>, sym_name = "get"} : () -> ()
}) : () -> ()
