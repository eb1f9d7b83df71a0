#include "Engine/CallOrder.h"

#include "llvm/ADT/SCCIterator.h"

using namespace bufferlens;

static constexpr size_t kMaxCycleWithBodies = 16;

namespace {
struct CallNode {
  SmallVector<const CallNode *, 2> callees;
};
} // namespace

// NOLINTBEGIN(readability-identifier-naming)
template <>
struct llvm::GraphTraits<const CallNode *> {
  using NodeRef = const CallNode *;
  using ChildIteratorType = const NodeRef *;
  static NodeRef getEntryNode(NodeRef node) { return node; }
  static auto child_begin(NodeRef node) { return node->callees.begin(); }
  static auto child_end(NodeRef node) { return node->callees.end(); }
};
// NOLINTEND(readability-identifier-naming)

std::vector<OrderedUnit> bufferlens::orderByCalls(const Outline &outline) {
  size_t count = outline.units.size();
  std::vector<std::optional<UnitPlan>> plans(count);
  std::vector<CallNode> nodes(count);
  CallNode entry;
  for (unsigned unit = 0; unit < count; ++unit) {
    for (unsigned stub : plans[unit].emplace(outline, unit).getStubs())
      nodes[unit].callees.push_back(&nodes[outline.unitOf[stub]]);
    if (!nodes[unit].callees.empty())
      entry.callees.push_back(&nodes[unit]);
  }

  std::vector<unsigned> cycleOf(count, kNone);
  const CallNode *root = &entry;
  for (auto cycle = llvm::scc_begin(root); !cycle.isAtEnd(); ++cycle) {
    if (cycle->size() == 1)
      continue;
    unsigned id = cycle->front() - nodes.data();
    for (const CallNode *member : *cycle)
      cycleOf[member - nodes.data()] = id;
    if (cycle->size() > kMaxCycleWithBodies)
      continue;
    for (const CallNode *member : *cycle) {
      unsigned unit = member - nodes.data();
      plans[unit].emplace(outline, unit, [&](unsigned callee) {
        return cycleOf[callee] == id;
      });
    }
  }

  std::vector<OrderedUnit> ordered;
  ordered.reserve(count);
  for (auto [unit, plan] : llvm::enumerate(plans)) {
    OrderedUnit &next = ordered.emplace_back(OrderedUnit{std::move(*plan)});
    for (unsigned stub : next.plan.getStubs())
      if (unsigned callee = outline.unitOf[stub];
          cycleOf[unit] == kNone || cycleOf[unit] != cycleOf[callee])
        next.callees.push_back(callee);
  }
  return ordered;
}
