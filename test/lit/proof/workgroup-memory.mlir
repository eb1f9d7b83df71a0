// RUN: %check-rules %s > %t.mlir
// RUN: grep -v '^ *//' %s | diff - %t.mlir
// Some threads run each branch, so the two buffers must stay apart.
gpu.module @m {
  gpu.func @k(%in: memref<4xf32>, %out: memref<4xf32>, %v: f32) kernel {
    %c0 = arith.constant 0 : index
    %tid = gpu.thread_id x
    %first = arith.cmpi eq, %tid, %c0 : index
    %a = memref.alloc() : memref<4xf32, #gpu.address_space<workgroup>>
    %b = memref.alloc() : memref<4xf32, #gpu.address_space<workgroup>>
    linalg.fill ins(%v : f32) outs(%a : memref<4xf32, #gpu.address_space<workgroup>>)
    gpu.barrier
    memref.copy %a, %b : memref<4xf32, #gpu.address_space<workgroup>> to memref<4xf32, #gpu.address_space<workgroup>>
    gpu.barrier
    scf.if %first {
      %y = memref.load %in[%c0] : memref<4xf32>
      memref.store %y, %a[%c0] : memref<4xf32, #gpu.address_space<workgroup>>
    } else {
      %x = memref.load %b[%c0] : memref<4xf32, #gpu.address_space<workgroup>>
      memref.store %x, %out[%tid] : memref<4xf32>
    }
    gpu.return
  }
}
