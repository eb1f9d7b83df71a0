// The allocator of code lowered with `use-generic-functions`, for the tests
// that run programs. It counts faults and carries on, so that a test can tell
// whether a fix made one rarer.
//
// Each block has pages of its own, which are protected once it is freed. It
// holds poison at first, and is aligned for an i32 and no more.
//
// `runIsolated` runs a function in a child process, so that one compiled module
// can hold many versions of a program. After the function's output it prints:
//
//   # allocations=12 peak=256 leak=0 double-free=1 ...
#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

namespace {
/// Bytes of poison before and after a block, which must stay as they are.
constexpr size_t frontMargin = 4, backMargin = 256;
constexpr unsigned secondsPerRun = 20;

struct Block {
  size_t size;
  bool isFreed = false;

  size_t mappedSize() const { return frontMargin + size + backMargin; }
};

/// By the start of their pages. Addresses are never reused.
std::map<char *, Block> blocks;
size_t liveBytes, peakBytes, numFreed;
size_t numDoubleFrees, numInvalidFrees, numUsedAfterFree, numOverrun;
char poison = 0x51;

void onSegmentationFault(int, siginfo_t *info, void *) {
  auto *address = static_cast<char *>(info->si_addr);
  auto next = blocks.upper_bound(address);
  if (next != blocks.begin()) {
    auto &[pages, block] = *std::prev(next);
    if (block.isFreed && address < pages + block.mappedSize()) {
      ++numUsedAfterFree;
      mprotect(pages, block.mappedSize(), PROT_READ | PROT_WRITE);
      return;
    }
  }
  std::_Exit(1);
}

bool isPoison(const char *start, size_t size) {
  return std::all_of(start, start + size, [](char c) { return c == poison; });
}

[[noreturn]] void runAndReport(void (*program)()) {
  // The runner's own handlers print a stack trace, which is slow.
  for (int number : {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGTRAP})
    std::signal(number, [](int) { std::_Exit(1); });
  struct sigaction action = {};
  action.sa_sigaction = onSegmentationFault;
  action.sa_flags = SA_SIGINFO;
  sigaction(SIGSEGV, &action, nullptr);
  alarm(secondsPerRun);
  program();
  std::printf("\n# allocations=%zu peak=%zu leak=%zu double-free=%zu "
              "invalid-free=%zu use-after-free=%zu out-of-bounds=%zu\n",
              blocks.size(), peakBytes, blocks.size() - numFreed,
              numDoubleFrees, numInvalidFrees, numUsedAfterFree, numOverrun);
  std::fflush(stdout);
  std::_Exit(0);
}
} // namespace

extern "C" void runIsolated(void (*program)()) {
  // A program that reads uninitialized memory prints something else each time.
  ++poison;
  pid_t child = fork();
  if (child == 0)
    runAndReport(program);
  int status = 1;
  waitpid(child, &status, 0);
  if (status != 0)
    std::puts("\n# allocations=0 peak=0 crash=1");
  std::fflush(stdout);
}

// NOLINTBEGIN(readability-identifier-naming, bugprone-reserved-identifier)
extern "C" void *_mlir_memref_to_llvm_alloc(size_t size) {
  Block block{size};
  void *pages = mmap(nullptr, block.mappedSize(), PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED)
    std::_Exit(1);
  std::memset(pages, poison, block.mappedSize());
  blocks.emplace(static_cast<char *>(pages), block);
  liveBytes += size;
  peakBytes = std::max(peakBytes, liveBytes);
  return static_cast<char *>(pages) + frontMargin;
}

extern "C" void _mlir_memref_to_llvm_free(void *memory) {
  auto found = blocks.find(static_cast<char *>(memory) - frontMargin);
  if (found == blocks.end()) {
    ++numInvalidFrees;
    return;
  }
  auto &[pages, block] = *found;
  if (block.isFreed) {
    ++numDoubleFrees;
    return;
  }
  if (!isPoison(pages, frontMargin) ||
      !isPoison(pages + frontMargin + block.size, backMargin))
    ++numOverrun;
  mprotect(pages, block.mappedSize(), PROT_NONE);
  block.isFreed = true;
  liveBytes -= block.size;
  ++numFreed;
}
// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier)
