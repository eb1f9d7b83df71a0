#include "Buffers/Accesses.h"
#include "ParsedFunction.h"

#include <gtest/gtest.h>
#include <random>
#include <set>

using namespace bufferlens;

TEST(Elements, NeverContradictTheSetsThatTheyStandFor) {
  MLIRContext context;
  constexpr std::array<int64_t, 3> kShape = {3, 4, 6};
  Elements all =
      Elements::allOf(MemRefType::get(kShape, IndexType::get(&context)));
  std::mt19937 random(1);
  std::vector<std::pair<Elements, std::set<int64_t>>> slices;
  while (slices.size() < 150) {
    SmallVector<IndexRange> ranges;
    std::set<int64_t> addresses{0};
    for (int64_t size : kShape) {
      IndexRange range{static_cast<int64_t>(random() % size), 1,
                       static_cast<int64_t>(random() % 3)};
      range.count +=
          random() %
          ((size - 1 - range.first) / std::max<int64_t>(range.step, 1) + 1);
      ranges.push_back(range);
      for (int64_t outer : std::exchange(addresses, {}))
        for (int64_t index = 0; index < range.count; ++index)
          addresses.insert(outer * size + range.first + index * range.step);
    }
    slices.emplace_back(all.slice(ranges), addresses);
  }

  size_t apart = 0, provedApart = 0, inside = 0, provedInside = 0;
  for (const auto &[a, x] : slices) {
    ASSERT_EQ(a.count().value_or(x.size()), x.size());
    for (const auto &[b, y] : slices) {
      size_t common =
          llvm::count_if(y, [&](int64_t n) { return x.contains(n); });
      ASSERT_TRUE(!a.isDisjointFrom(b) || common == 0);
      ASSERT_TRUE(!a.contains(b) || common == y.size());
      apart += common == 0;
      provedApart += a.isDisjointFrom(b);
      inside += common == y.size();
      provedInside += a.contains(b);
    }
  }
  EXPECT_GT(provedApart, apart * 9 / 10);
  EXPECT_GT(provedInside, inside * 9 / 10);
}

TEST(Elements, AreFollowedThroughViews) {
  ParsedFunction parsed(R"(
    func.func @f(%v: f32, %step: index, %mask: vector<8xi1>, %all: vector<8xf32>) {
      %c0 = arith.constant 0 : index
      %c3 = arith.constant 3 : index
      %a = memref.alloca() : memref<2x4xf32>
      %right = memref.subview %a[0, 2] [2, 2] [1, 1]
          : memref<2x4xf32> to memref<2x2xf32, strided<[4, 1], offset: 2>>
      linalg.fill ins(%v : f32) outs(%right : memref<2x2xf32, strided<[4, 1], offset: 2>>) loc("right")
      %flat = memref.collapse_shape %a [[0, 1]] : memref<2x4xf32> into memref<8xf32>
      memref.store %v, %flat[%c3] : memref<8xf32> loc("third")
      memref.store %v, %flat[%c0] : memref<8xf32> loc("first")
      vector.store %all, %flat[%c0] : memref<8xf32>, vector<8xf32> loc("all")
      vector.maskedstore %flat[%c0], %mask, %all : memref<8xf32>, vector<8xi1>, vector<8xf32> loc("masked")
      %same = memref.subview %flat[0] [8] [%step] : memref<8xf32> to memref<8xf32, strided<[?]>>
      linalg.fill ins(%v : f32) outs(%same : memref<8xf32, strided<[?]>>) loc("stepped")
      return
    })");
  auto access = [&](StringRef name) {
    return getAccess(parsed.findEvent(name));
  };
  EXPECT_EQ(access("right").elements.count(), 4);
  EXPECT_TRUE(access("right").elements.contains(access("third").elements));
  EXPECT_TRUE(
      access("right").elements.isDisjointFrom(access("first").elements));
  EXPECT_EQ(access("all").elements.extent, Extent::Whole);
  EXPECT_TRUE(access("all").isExact);
  EXPECT_FALSE(access("masked").isExact);
  EXPECT_EQ(access("stepped").elements.extent, Extent::Unsure);
  EXPECT_FALSE(access("stepped").elements.isDistinct);
}
