#ifndef DEPOT_BASE
#define DEPOT_BASE

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/EnumAttr.td"
include "mlir/IR/OpBase.td"
include "mlir/IR/SymbolInterfaces.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Depot_Dialect : Dialect {
  let name = "depot";
}

class Depot_Op<string mnemonic, list<Trait> traits = []>
    : Op<Depot_Dialect, mnemonic, traits>;

def Depot_Crate : TypeDef<Depot_Dialect, "Crate"> {
  let mnemonic = "crate";
  let parameters = (ins "unsigned":$size);
  let assemblyFormat = "`<` $size `>`";
}

def Depot_Order : I32EnumAttr<"Order", "the order of the elements", [
    I32EnumAttrCase<"Rising", 0, "rising">,
    I32EnumAttrCase<"Falling", 1, "falling">]>;

#endif
