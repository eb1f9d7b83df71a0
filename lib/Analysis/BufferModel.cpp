#include "Analysis/BufferModel.h"

using namespace bufferlens;

std::string BufferModel::encodeSummary(FunctionOpInterface function) {
  return kUnknownSummary.str();
}
