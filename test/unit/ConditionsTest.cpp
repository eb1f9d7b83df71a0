#include "Buffers/Conditions.h"

#include <gtest/gtest.h>
#include <random>

using namespace bufferlens;

namespace {
struct PathConditions : testing::Test {
  PathConditions() { table.setBudget(1'000'000); }

  Cond input(unsigned id, int64_t low = 1, int64_t high = 1) {
    return table.get({.term = {.id = id, .inputs = uint64_t{1} << id},
                      .low = low,
                      .high = high});
  }
  Cond unsure(unsigned id) {
    return table.get({.term = {.id = id, .trust = Trust::Unsure}});
  }

  Conditions table;
};
} // namespace

TEST_F(PathConditions, AgreeWithTruthTables) {
  // Bit n of a table is the value where predicate k is bit k of n.
  std::vector<std::pair<Cond, uint16_t>> pool = {{input(1), 0xAAAA},
                                                 {input(2), 0xCCCC},
                                                 {input(3), 0xF0F0},
                                                 {input(4), 0xFF00}};
  std::mt19937 random(1);
  for (int step = 0; step < 300; ++step) {
    auto [a, x] = pool[random() % pool.size()];
    auto [b, y] = pool[random() % pool.size()];
    pool.emplace_back(a - b, x & ~y);
    pool.emplace_back(a | b, x | y);
    uint16_t low = (x | x >> 8) & 0xFF;
    pool.emplace_back(a.forgetTermsAfter(3), low | low << 8);
  }
  for (auto [a, x] : pool) {
    for (auto [b, y] : ArrayRef(pool).take_front(60)) {
      ASSERT_EQ(a == b, x == y);
      ASSERT_EQ(a.implies(b), (x & ~y) == 0);
    }
  }
}

TEST_F(PathConditions, ListTheirPathsUpToALimit) {
  Cond either = input(1) | input(2);
  Cond rebuilt;
  for (const Witness &path : table.listPaths(either, 2)) {
    Cond all = Cond::always();
    for (const auto &[test, passes] : path)
      all = all & (passes ? table.get(test) : !table.get(test));
    rebuilt |= all;
  }
  EXPECT_EQ(rebuilt, either);
  EXPECT_TRUE(table.listPaths(either | input(3), 2).empty());
}

TEST_F(PathConditions, HaveNoWitnessInRangesThatExcludeEachOther) {
  EXPECT_FALSE(
      table.findWitness(input(1, 0, 3) & input(1, 9, 20), Cond::always()));
  EXPECT_TRUE(
      table.findWitness(input(1, 0, 9) & input(1, 9, 20), Cond::always()));
}

TEST_F(PathConditions, HaveNoWitnessThatNeedsOneOutcomeOfAnUnsureTest) {
  Cond p = input(1);
  Cond maybe = unsure(2);
  EXPECT_FALSE(table.findWitness(p & maybe, Cond::always()));
  std::optional<Witness> witness = table.findWitness(p | maybe, Cond::always());
  ASSERT_TRUE(witness);
  ASSERT_EQ(witness->size(), 1U);
  EXPECT_EQ(witness->front().test.term.id, 1U);
  EXPECT_TRUE(witness->front().passes);
}

TEST_F(PathConditions, SayWhenTheirBudgetIsSpent) {
  table.setBudget(3);
  Cond all = Cond::always();
  for (unsigned id = 1; id <= 2; ++id)
    all = all & input(id);
  EXPECT_FALSE(table.isExhausted());
  for (unsigned id = 3; id <= 8; ++id)
    all = all & input(id);
  EXPECT_TRUE(table.isExhausted());
}
