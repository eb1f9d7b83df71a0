#include "Buffers/Merge.h"
#include "ParsedFunction.h"

#include <gtest/gtest.h>

using namespace bufferlens;

/// The names of the deallocs that go with the clone `%b` of a new `%a`, or
/// "kept" if the clone must stay.
static std::string merge(StringRef rest) {
  ParsedFunction parsed((R"(
    !m = memref<f32>
    func.func @f(%v: f32, %p: i1, %n: index) {
      %a = memref.alloc() : !m
      memref.store %v, %a[] : !m
      %b = bufferization.clone %a : !m to !m loc("clone"))" +
                         rest + "\nreturn }")
                            .str());
  std::optional<Merge> plan =
      MergePlanner(parsed.getTrace()).plan(parsed.find("clone"));
  if (!plan)
    return "kept";
  std::string dropped;
  for (Operation *op : plan->dropped)
    dropped += cast<NameLoc>(op->getLoc()).getName().str();
  return dropped;
}

static const std::string kFrees = R"(
    memref.dealloc %b : !m loc("b")
    memref.dealloc %a : !m loc("a"))";

TEST(Merge, KeepsTheDeallocThatFollowsAllUses) {
  EXPECT_EQ(merge("%x = memref.load %b[] : !m" + kFrees), "b");
  EXPECT_EQ(merge(R"(
    memref.dealloc %a : !m loc("a")
    %x = memref.load %b[] : !m
    memref.dealloc %b : !m loc("b"))"),
            "a");
}

TEST(Merge, IsRefusedIfAWriteCouldShow) {
  EXPECT_EQ(merge(R"(
    memref.store %v, %a[] : !m
    %x = memref.load %b[] : !m)" +
                  kFrees),
            "kept");
  EXPECT_EQ(merge(R"(
    %x = memref.load %b[] : !m
    memref.store %v, %a[] : !m)" +
                  kFrees),
            "b");
}

TEST(Merge, TellsBranchesApartButNotIterations) {
  std::string branch = R"(
    scf.if %p {
      memref.store %v, %a[] : !m
    } else {
      %x = memref.load %b[] : !m
    })";
  EXPECT_EQ(merge(branch + kFrees), "b");
  EXPECT_EQ(merge("affine.for %i = 0 to %n {" + branch + "}" + kFrees), "kept");
}

TEST(Merge, ForgetsThePredicatesOfEarlierIterations) {
  EXPECT_EQ(merge(R"(
    %first = scf.while (%i = %n) : (index) -> i1 {
      %is = arith.cmpi eq, %i, %n : index
      scf.if %is {
        memref.store %v, %a[] : !m
      }
      scf.condition(%is) %is : i1
    } do {
    ^body(%flag: i1):
      %next = arith.addi %n, %n : index
      scf.yield %next : index
    }
    scf.if %first {
    } else {
      %x = memref.load %b[] : !m
    })" + kFrees),
            "kept");
}
