#include "Dialects/RenamedOps.h"

#include "mlir/IR/MLIRContext.h"
#include "mlir/IR/OperationSupport.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"

#include <gtest/gtest.h>

using namespace bufferlens;

TEST(RenamedOps, OnlyTheNewNamesExist) {
  DialectRegistry registry;
  registerAllDialects(registry);
  registerAllExtensions(registry);
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  context.loadAllAvailableDialects();
  ASSERT_FALSE(listRenamedOps().empty());
  for (auto [before, now] : listRenamedOps()) {
    EXPECT_FALSE(context.isOperationRegistered(before)) << before.str();
    EXPECT_TRUE(context.isOperationRegistered(now)) << now.str();
  }
}
