#include "Preview/Names.h"

using namespace bufferlens;

/// Visits definitions in the order in which MLIR's parser meets them, and so
/// knows which names are in scope at each.
class Names::Assigner {
public:
  Assigner(Names &names, Operation *root, function_ref<bool(Value)> isPrinted)
      : names(names), root(root), isPrinted(isPrinted) {}

  void visitRegions(Operation *op) {
    for (Region &region : op->getRegions()) {
      for (Block &block : region)
        visit(block);
      for (const std::string &name : scopes[&region])
        visible.erase(name);
      scopes.erase(&region);
    }
  }

private:
  void visit(Block &block) {
    for (Value argument : block.getArguments())
      define(argument);
    for (Operation &op : block) {
      // A use before its definition already brings the name into scope.
      for (Value operand : op.getOperands())
        define(operand);
      visitRegions(&op);
      if (op.getNumResults() > 0)
        define(op.getResult(0));
    }
  }

  /// Names a block argument, or all results of an op.
  void define(Value value) {
    Identity &identity = names.provenance.get(value);
    if (!defined.insert(&identity).second)
      return;
    Operation *op = value.getDefiningOp();
    ValueRange values = op ? ValueRange(op->getResults()) : ValueRange(value);
    if (llvm::none_of(values, isPrinted))
      return;
    if (identity.names.empty())
      identity.names = suggest(values);
    for (NameGroup &group : identity.names) {
      if (!identity.ownsNames)
        group.name = names.reserveLike(identity.function, group.name);
      while (!visible.insert(group.name).second)
        group.name = names.reserveLike(identity.function, group.name);
      scopes[value.getParentRegion()].push_back(group.name);
    }
    identity.ownsNames = true;
  }

  /// The names that MLIR would print, without what it adds to tell them apart.
  SmallVector<NameGroup, 1> suggest(ValueRange values) {
    if (!defaults)
      defaults.emplace(root, OpPrintingFlags().assumeVerified());
    SmallVector<NameGroup, 1> groups;
    for (Value value : values) {
      std::string spelling = getSpelling(value, *defaults);
      auto [name, index] = StringRef(spelling).drop_front().split('#');
      if (!index.empty() && index != "0") {
        ++groups.back().size;
        continue;
      }
      StringRef stem = name.rtrim("0123456789");
      if (stem.empty())
        name = "0";
      else if (stem == "arg")
        name = "arg0";
      else if (stem != name && stem.size() > 1 && stem.consume_back("_"))
        name = stem;
      groups.push_back({name.str()});
    }
    return groups;
  }

  Names &names;
  Operation *root;
  function_ref<bool(Value)> isPrinted;
  std::optional<AsmState> defaults;
  DenseSet<Identity *> defined;
  llvm::StringSet<> visible;
  DenseMap<Region *, std::vector<std::string>> scopes;
};

Names::Names(Provenance &provenance, Operation *root) : provenance(provenance) {
  auto reserveAll = [&](const Identity &identity) {
    for (const NameGroup &group : identity.names)
      reserve(identity.function, group.name);
  };
  root->walk([&](Block *block) {
    for (Value argument : block->getArguments())
      reserveAll(provenance.get(argument));
    for (Operation &op : *block)
      reserveAll(provenance.get(&op));
  });
}

void Names::reserve(unsigned function, StringRef name) {
  functions[function].names.insert(name);
  allNames.insert(name);
}

std::string Names::reserveLike(unsigned function, StringRef wanted) {
  Reserved &own = functions[function];
  // A name outside functions is in scope inside them too.
  const llvm::StringSet<> &others = function ? functions[0].names : allNames;
  StringRef letters = wanted.rtrim("0123456789");
  std::string stem =
      letters.empty() || letters == "arg" ? letters.str() : wanted.str() + "_";
  std::string name = wanted.str();
  while (own.names.contains(name) || others.contains(name))
    name = stem + std::to_string(own.nextSuffixes[stem]++);
  reserve(function, name);
  return name;
}

void Names::assign(Operation *root, function_ref<bool(Value)> isPrinted) {
  Assigner(*this, root, isPrinted).visitRegions(root);
}

std::string Names::getUse(Value value) const {
  auto result = dyn_cast<OpResult>(value);
  unsigned index = result ? result.getResultNumber() : 0;
  for (const NameGroup &group : provenance.get(value).names) {
    if (index < group.size)
      return spellUse(group, index);
    index -= group.size;
  }
  return "<unnamed value>";
}

std::string Names::getResultList(Operation *op) const {
  return spellResults(provenance.get(op).names);
}

SmallVector<std::string> Names::chooseLabels(Region &region) const {
  // A block has the label that its first old op stood under. Constants do not
  // count, since they are moved to the entry.
  SmallVector<std::string> labels;
  llvm::StringSet<> used;
  for (Block &block : region) {
    auto tellsLabel = [&](Operation &op) {
      const std::string &label = provenance.get(&op).label;
      return !op.hasTrait<OpTrait::ConstantLike>() && !label.empty() &&
             used.insert(label).second;
    };
    auto first = llvm::find_if(block, tellsLabel);
    labels.push_back(first == block.end() ? "" : provenance.get(&*first).label);
  }

  unsigned next = 0;
  for (auto [block, label] : llvm::zip(region, labels)) {
    if (label.empty())
      do
        label = "bb" + std::to_string(next++);
      while (used.contains(label));
    for (Operation &op : block)
      provenance.get(&op).label = label;
  }
  return labels;
}
