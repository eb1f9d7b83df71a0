irdl.dialect @arena {
  irdl.operation @take attributes {bufferlens.effects = {buffer = "allocate"}} {
    %memref = irdl.base "!builtin.memref"
    irdl.results(buffer: %memref)
  }
  irdl.operation @give attributes {bufferlens.effects = {buffer = "free"}} {
    %memref = irdl.base "!builtin.memref"
    irdl.operands(buffer: %memref)
  }
  irdl.operation @add attributes {bufferlens.effects = {from = "read", to = ["read", "write"]}} {
    %memref = irdl.base "!builtin.memref"
    irdl.operands(from: %memref, to: %memref)
  }
  irdl.operation @keep {
    %memref = irdl.base "!builtin.memref"
    irdl.operands(buffer: %memref)
  }
}
