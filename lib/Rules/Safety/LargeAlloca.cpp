#include "Rules/Safety/Allocas.h"
#include "Support/Bytes.h"

using namespace bufferlens;

namespace {
/// The allocas that have surely run by some point.
struct Frame {
  uint64_t bytes = 0;
  uint64_t largestBytes = 0;
  const Event *largest = nullptr;
  bool isReported = false;
};
} // namespace

static void report(RuleContext &context, const Trace &trace, const Event &event,
                   uint64_t own, uint64_t total) {
  Report &report = context.report(
      kLargeAlloca, event.op,
      context.quote(event.value) + " takes " + formatBytes(own) + " of stack" +
          (own == total ? "" : " in a frame of " + formatBytes(total)) +
          ", which is over the limit of " +
          formatBytes(context.getSubject().options.stackLimit));
  offerHeap(context, report, trace.buffers[event.buffer]);
}

/// What a block starts with: the frame of the blocks that it is entered from.
static Frame inherit(const DenseMap<Block *, Frame> &frames, Block *block,
                     Region *body) {
  while (block != &body->front() && !frames.contains(block)) {
    if (block->isEntryBlock() && isParallelLoop(block->getParentOp()))
      return {};
    block = block->isEntryBlock() ? block->getParentOp()->getBlock()
                                  : &block->getParent()->front();
  }
  return frames.lookup(block);
}

static void checkFunction(RuleContext &context, Trace &trace) {
  uint64_t limit = context.getSubject().options.stackLimit;
  Reachability reachability(trace);
  DenseMap<Block *, Frame> frames;
  DenseSet<const Event *> reported;
  forEachAlloca(trace, [&](memref::AllocaOp alloca, const Event &event) {
    std::optional<uint64_t> bytes = getAllocaBytes(alloca);
    if (!bytes || alloca.getType().getMemorySpace())
      return;
    if (*bytes > limit) {
      if (reachability.isReachedAtAll(alloca))
        report(context, trace, event, *bytes, *bytes);
      return;
    }
    Frame frame = inherit(frames, alloca->getBlock(), trace.body);
    frame.bytes += *bytes;
    if (*bytes >= frame.largestBytes) {
      frame.largestBytes = *bytes;
      frame.largest = &event;
    }
    if (frame.bytes > limit && !std::exchange(frame.isReported, true) &&
        reachability.isReachedAtAll(alloca) &&
        reported.insert(frame.largest).second)
      report(context, trace, *frame.largest, frame.largestBytes, frame.bytes);
    frames[alloca->getBlock()] = frame;
  });
}

static void check(RuleContext &context) {
  for (FunctionModel *function :
       context.getAnalysis<BufferModel>().getFunctions())
    checkFunction(context, function->trace);
}

const Rule bufferlens::kLargeAlloca = {
    .name = "large-alloca",
    .category = Category::Fault,
    .summary = "A function takes more stack than the setting `stackLimit`.",
    .explanation = R"(
A thread has from half a MiB to 8 MiB of stack, and a program that takes more
crashes with no message. The limit is 1 MiB unless `stackLimit` gives another.

An alloca is reported if it is over the limit alone, or is the largest of
several that are together. Those in different arms of a branch are not added up,
nor are those of callees, of a dynamic size, or with a memory space.

The fix is unsafe. It moves the buffer to the heap, and frees it where its block
ends.
)",
    .example = R"(
func.func private @use(memref<2048x2048xf32>)
func.func @scratch() {
  %image = memref.alloca() : memref<2048x2048xf32>
  call @use(%image) : (memref<2048x2048xf32>) -> ()
  return
}
)",
    .check = check,
};
