// Waits for descriptors and timers, on the one thread that owns all state.
#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <memory>

namespace bufferlens {

/// Dropping the last copy cancels what it was returned for.
using Handle = std::shared_ptr<void>;
using Clock = std::chrono::steady_clock;

class EventLoop {
public:
  struct Watch {
    int descriptor = -1;
    std::function<void()> onReady;
    bool wantsToWrite = false;
  };

  [[nodiscard]] std::shared_ptr<Watch> watch(int descriptor,
                                             std::function<void()> onReady);
  [[nodiscard]] Handle after(Clock::duration delay, std::function<void()> run);
  void runUntil(const std::function<bool()> &isDone);

private:
  void runTimers();
  void waitForDescriptors();

  std::vector<std::weak_ptr<Watch>> watches;
  std::multimap<Clock::time_point, std::weak_ptr<std::function<void()>>> timers;
};

} // namespace bufferlens
