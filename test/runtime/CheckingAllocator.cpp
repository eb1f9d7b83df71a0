// The allocator of code lowered with `use-generic-functions`, for the tests
// that run programs. It ends the process at the first fault, and names it.
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <sys/mman.h>

namespace {
struct Heap {
  ~Heap() {
    std::fprintf(stderr, "allocations=%zu\n", sizes.size());
    if (numFreed != sizes.size())
      std::fputs("fault=leak\n", stderr);
  }

  /// Zero once freed. Addresses are never reused.
  std::map<char *, size_t> sizes;
  size_t numFreed = 0;
} heap;

[[noreturn]] void stop(const char *fault) {
  std::fprintf(stderr, "fault=%s\n", fault);
  std::_Exit(1);
}
} // namespace

// NOLINTBEGIN(readability-identifier-naming, bugprone-reserved-identifier)
extern "C" void *_mlir_memref_to_llvm_alloc(size_t size) {
  // The runner installs its own handler after it loads this library.
  if (heap.sizes.empty())
    std::signal(SIGSEGV, [](int) { stop("use-after-free"); });
  void *memory = mmap(nullptr, size + 1, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED)
    stop("out-of-memory");
  heap.sizes[static_cast<char *>(memory)] = size + 1;
  return memory;
}

extern "C" void _mlir_memref_to_llvm_free(void *memory) {
  auto block = heap.sizes.find(static_cast<char *>(memory));
  if (block == heap.sizes.end())
    stop("invalid-free");
  if (block->second == 0)
    stop("double-free");
  mprotect(memory, block->second, PROT_NONE);
  block->second = 0;
  ++heap.numFreed;
}
// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier)
