// Third-party headers that most files need. Each file still includes its own.
#pragma once

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/BufferizableOpInterface.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Dominance.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

#include <chrono>
#include <deque>
#include <list>
#include <nlohmann/json.hpp>
#include <set>

/// Never called: the templates that it uses are then instantiated only once.
inline std::string instantiateJsonTemplates(const std::string &text) {
  using nlohmann::json;
  json value = {{"parsed", json::parse(text)}, {"text", text}, {"flag", true}};
  value["list"].push_back(json::from_msgpack(json::to_msgpack(value)));
  value["size"] = value.at("size").get<size_t>() + value.at(0).get<bool>();
  return value.dump() + value.get<std::string>();
}
