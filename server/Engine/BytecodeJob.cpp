#include "Engine/BytecodeJob.h"

#include "Dialects/ForeignDialects.h"
#include "Parse/Bytecode.h"

using namespace bufferlens;

BytecodeJob::Result BytecodeJob::run(Worker &worker) const {
  // A context that has seen a resource would rename the next of that name.
  std::unique_ptr<MLIRContext> context = createContext(worker.getRegistry());
  llvm::Expected<std::string> output =
      direction == ToBytecode
          ? writeBytecode(input, name, *context)
          : printBytecode(input, direction == ToTextWithLocations, *context);
  if (!output)
    return {"", llvm::toString(output.takeError())};
  return {std::move(*output)};
}
