// What is known of every buffer: its aliases, owner, uses and frees.
#pragma once

#include "Analysis/Subject.h"

#include "mlir/Interfaces/FunctionInterfaces.h"

namespace bufferlens {

class BufferModel {
public:
  explicit BufferModel(const Subject &subject) : subject(subject) {}

  /// What callers need to know of a function, for `kSummaryAttr`. It does not
  /// depend on names or positions.
  std::string encodeSummary(FunctionOpInterface function);

private:
  [[maybe_unused]] const Subject &subject;
};

} // namespace bufferlens
