// On buffers, see Refill.cpp and WriteIntoSlice.cpp.
#include "Rules/Bufferization/TensorDestinations.h"
#include "Rules/Waste/MemoryPlan.h"

using namespace bufferlens;

const Rule bufferlens::kCopyIntoDestination = {
    .name = "copy-into-destination",
    .category = Category::Waste,
    .severity = Severity::Hint,
    .summary = "A value is computed in one buffer and copied to another, where "
               "it could have been computed.",
    .explanation = R"(
On buffers, the ops that build a temporary can write straight into the slice that
it is copied to, as they can for a pad or a concat, unless holding the destination
that early would raise the peak. And a copy of a filled buffer, or of a splat
constant, can be a fill, in a function that uses Linalg.

On tensors, `tensor.insert_slice`, `tensor.parallel_insert_slice`,
`bufferization.materialize_in_destination`, `tensor.pad` and `tensor.concat`
copy their source, unless it was computed in the very place that it goes to.

The rule follows the source back to the op that first writes all of it. Its fix
gives that op a slice of the destination to write into. It is reported only if
a new run of One-Shot's analysis finds the copy gone, and no other added.
)",
    .example = R"(
func.func @place(%x: tensor<4xf32>, %all: tensor<16xf32>) -> tensor<16xf32> {
  %new = tensor.empty() : tensor<4xf32>
  %y = linalg.exp ins(%x : tensor<4xf32>) outs(%new : tensor<4xf32>) -> tensor<4xf32>
  %r = tensor.insert_slice %y into %all[8] [4] [1] : tensor<4xf32> into tensor<16xf32>
  return %r : tensor<16xf32>
}
)",
    .check = reportSavings<kCopyIntoDestination>,
    .checkBufferization = checkTensorDestinations,
    .isSlow = true,
};
