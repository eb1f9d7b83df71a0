// What is known of every buffer: its aliases, owner, uses and frees.
#pragma once

#include "Buffers/Bounds.h"
#include "Buffers/Faults.h"
#include "Buffers/Summary.h"
#include "Buffers/Trace.h"
#include "Buffers/Uninitialized.h"
#include "Parse/Subject.h"

#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/CallInterfaces.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

#include <memory>

namespace bufferlens {

/// All the buffers that one result or argument brings into a function, however
/// many iterations of a loop make one. Each list is in order and has no
/// repeats.
struct Allocation {
  Value origin;
  Storage storage = Storage::Unknown;
  /// The other values that may stand for it or for a view of it.
  SmallVector<Value> views;
  /// The ops that may read, write, return or keep it.
  SmallVector<Operation *> uses;
  /// Deallocs, reallocs, and calls that free it.
  SmallVector<Operation *> frees;
  /// On some path the caller becomes its owner.
  bool isReturned = false;
  /// It goes where the model cannot follow, so the lists may lack something.
  bool escapes = false;
  /// It goes from one iteration of a loop to the next.
  bool isCarried = false;
  /// A path is known on which nobody frees it.
  bool leaks = false;
};

struct FunctionModel {
  /// Arguments first, then in the order in which they are made.
  std::vector<Allocation> getAllocations() const;

  Trace trace;
  std::vector<MemoryFault> faults;
  std::vector<OutOfBounds> outOfBounds;
  std::vector<UninitializedRead> uninitializedReads;
};

class BufferModel {
public:
  explicit BufferModel(const Subject &subject);

  /// The subject's function bodies, and its regions outside any function.
  ArrayRef<FunctionModel *> getFunctions() const { return functions; }
  /// The one that holds `op`, or whose body `op` has; null if there is none.
  FunctionModel *lookup(Operation *op) const;

  /// What callers need to know of a function, for `kSummaryAttr`. It does not
  /// depend on names or positions.
  std::string encodeSummary(FunctionOpInterface function);

  const Summary &getCalleeSummary(CallOpInterface call) {
    return getSummary(resolve(call));
  }
  /// The model of a changed copy of `function`'s body, which has no module of
  /// its own. Its callees are those of the original. No faults are looked for.
  std::unique_ptr<FunctionModel> analyzeCopy(Region &body, Operation *function);
  /// What `name` refers to where `user` stands, or null.
  Operation *lookUpSymbol(Operation *user, SymbolRefAttr name);

  struct CallNode;

private:
  void analyze(ArrayRef<Region *> bodies);
  void analyzeCycle(ArrayRef<CallNode *> cycle);
  /// Returns whether the summary changed.
  bool trace(Region &body);
  void completeSummary(Region &body);
  /// The name is looked up from `user`, or else from the call.
  FunctionOpInterface resolve(CallOpInterface call, Operation *user = nullptr);
  const Summary &getSummary(Operation *callee);

  SymbolTableCollection symbols;
  DenseMap<Region *, std::unique_ptr<FunctionModel>> models;
  DenseMap<Operation *, Summary> summaries;
  SmallVector<FunctionModel *> functions;
};

/// Whether `after`, a model of the same functions once they are edited, has
/// more faults of some kind than `before`.
bool addsFault(const BufferModel &before, const BufferModel &after);

} // namespace bufferlens
