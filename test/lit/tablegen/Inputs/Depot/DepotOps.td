include "Depot/DepotBase.td"

def Depot_BorrowOp : Depot_Op<"borrow"> {
  let summary = "Borrows a buffer";
  let description = [{
    The buffer must go back through `depot.give_back`.

    See <b>no</b> [link](https://example.com).
  }];
  let arguments = (ins Variadic<Index>:$sizes);
  let results = (outs Res<AnyMemRef, "the loan", [MemAlloc]>:$buffer);
  let assemblyFormat = "(`[` $sizes^ `]`)? attr-dict `:` type($buffer)";
}

def Depot_GiveBackOp : Depot_Op<"give_back"> {
  let summary = "Ends a loan";
  let arguments = (ins Arg<AnyMemRef, "", [MemFree]>:$buffer);
  let assemblyFormat = "$buffer attr-dict `:` type($buffer)";
}

// The text has the operands in another order than the definition.
def Depot_SortOp : Depot_Op<"sort", [AllTypesMatch<["target", "source"]>]> {
  let summary = "Sorts one buffer into another";
  let arguments = (ins Arg<AnyMemRef, "", [MemWrite]>:$target,
                       Arg<AnyMemRef, "", [MemRead]>:$source,
                       Optional<I32>:$limit, Depot_Order:$order, UnitAttr:$stable);
  let assemblyFormat = [{
    $order $source `into` $target oilist(`limit` $limit | `stable` $stable)
    attr-dict `:` type($source)
  }];
}

def Depot_FirstOp : Depot_Op<"first", [TypesMatchWith<"", "buffer", "result",
    "::llvm::cast<MemRefType>($_self).getElementType()">]> {
  let arguments = (ins Arg<AnyMemRef, "", [MemRead]>:$buffer);
  let results = (outs AnyType:$result);
  let assemblyFormat = "$buffer attr-dict `:` type($buffer)";
}

def Depot_PackOp : Depot_Op<"pack", [Pure]> {
  let arguments = (ins Variadic<AnyType>:$items, OptionalAttr<F32Attr>:$weight);
  let results = (outs Depot_Crate:$crate);
  let assemblyFormat = [{
    `(` $items `)` (`weight` $weight^)? attr-dict `:` type($items) `->` type($crate)
  }];
}

def Depot_ApplyOp : Depot_Op<"apply"> {
  let arguments = (ins FlatSymbolRefAttr:$rule, Variadic<AnyType>:$inputs);
  let results = (outs Variadic<AnyType>:$outputs);
  let assemblyFormat = "$rule `(` operands `)` attr-dict `:` functional-type(operands, results)";
}

def Depot_ScrubOp : Depot_Op<"scrub"> {
  let arguments = (ins Arg<AnyMemRef, "", [MemWrite]>:$buffer, Variadic<Index>:$offsets,
                       DenseI64ArrayAttr:$static_offsets);
  let assemblyFormat = [{
    custom<Offsets>($offsets, $static_offsets) `of` $buffer attr-dict `:` type($buffer)
  }];
}

def Depot_SwapOp : Depot_Op<"swap"> {
  let arguments = (ins Arg<AnyMemRef, "", [MemFree]>:$old, Arg<AnyMemRef, "", [MemRead]>:$new);
  let hasCustomAssemblyFormat = 1;
}

// Its author has marked the output as only read.
def Depot_BlurOp : Depot_Op<"blur"> {
  let arguments = (ins Arg<AnyMemRef, "", [MemRead]>:$output);
  let assemblyFormat = "$output attr-dict `:` type($output)";
}

def Depot_ShiftOp : Depot_Op<"shift", [IsolatedFromAbove, Symbol]> {
  let arguments = (ins SymbolNameAttr:$sym_name);
  let regions = (region AnyRegion:$body);
  let assemblyFormat = "$sym_name attr-dict-with-keyword $body";
}

def Depot_JumpOp : Depot_Op<"jump", [Terminator]> {
  let successors = (successor VariadicSuccessor<AnySuccessor>:$targets);
  let assemblyFormat = "$targets attr-dict";
}
