#include "Rules/Bufferization/TensorDestinations.h"

#include "Rules/Bufferization/TensorFunction.h"

using namespace bufferlens;

void bufferlens::checkTensorDestinations(RuleContext &context) {
  for (TensorFunction &function : context.getAnalysis<TensorFunctions>())
    for (OpOperand *source : function.getPlan().subsetCopies)
      if (function.isCuredByEliminatingEmptyTensors(source))
        context.report(kCopyIntoDestination, source->getOwner(),
                       context.quote(source->get()) +
                           " is copied into its destination, where it could "
                           "be computed");
}
