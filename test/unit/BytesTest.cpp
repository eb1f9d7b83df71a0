#include "Support/Bytes.h"

#include "mlir/AsmParser/AsmParser.h"
#include "mlir/IR/MLIRContext.h"

#include <gtest/gtest.h>

using namespace bufferlens;

static std::optional<uint64_t> getBytes(StringRef type) {
  MLIRContext context(MLIRContext::Threading::DISABLED);
  return getStaticBytes(parseType(type, &context));
}

TEST(Bytes, CountsPadding) {
  EXPECT_EQ(getBytes("memref<16xvector<3xf32>>"), 256U);
  EXPECT_EQ(getBytes("memref<2xvector<3x4xi24>>"), 96U);
  EXPECT_EQ(getBytes("memref<8xcomplex<f80>>"), 256U);
  EXPECT_EQ(getBytes("memref<2xvector<3x3xf32>>"), 96U);
  EXPECT_EQ(getBytes("memref<2xvector<f32>>"), 8U);
  EXPECT_EQ(getBytes("memref<3xi24>"), 12U);
  EXPECT_EQ(getBytes("tensor<3xi1>"), 3U);
  EXPECT_EQ(getBytes("memref<2xcomplex<f64>>"), 32U);
  EXPECT_EQ(getBytes("memref<index>"), 8U);
}

TEST(Bytes, KnowsNoSizeThatIsNotStatic) {
  for (StringRef type :
       {"memref<?xf32>", "memref<*xf32>", "memref<2xvector<[4]xf32>>",
        "memref<2xmemref<f32>>", "memref<4611686018427387904x4xf32>",
        "memref<vector<4611686018427387904x4xf32>>"})
    EXPECT_EQ(getBytes(type), std::nullopt) << type.str();
}
