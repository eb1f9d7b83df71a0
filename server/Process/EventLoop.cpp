#include "Process/EventLoop.h"

#include <poll.h>

using namespace bufferlens;

std::shared_ptr<EventLoop::Watch>
EventLoop::watch(int descriptor, std::function<void()> onReady) {
  auto added = std::make_shared<Watch>(Watch{descriptor, std::move(onReady)});
  watches.push_back(added);
  return added;
}

Handle EventLoop::after(Clock::duration delay, std::function<void()> run) {
  auto timer = std::make_shared<std::function<void()>>(std::move(run));
  timers.emplace(Clock::now() + delay, timer);
  return timer;
}

void EventLoop::runTimers() {
  Clock::time_point now = Clock::now();
  while (!timers.empty() && timers.begin()->first <= now)
    if (auto timer = timers.extract(timers.begin()).mapped().lock())
      (*timer)();
}

void EventLoop::waitForDescriptors() {
  std::erase_if(watches, [](const auto &watch) { return watch.expired(); });
  std::vector<pollfd> descriptors;
  for (const auto &weak : watches) {
    std::shared_ptr<Watch> watch = weak.lock();
    descriptors.push_back(
        {watch->descriptor,
         static_cast<short>(POLLIN | (watch->wantsToWrite ? POLLOUT : 0)), 0});
  }
  int timeout = -1;
  if (!timers.empty())
    timeout = static_cast<int>(
        std::max<int64_t>(0, std::chrono::ceil<std::chrono::milliseconds>(
                                 timers.begin()->first - Clock::now())
                                 .count()));
  if (poll(descriptors.data(), descriptors.size(), timeout) <= 0)
    return;
  for (size_t i = 0; i < descriptors.size(); ++i)
    if (auto watch = watches[i].lock(); watch && descriptors[i].revents)
      watch->onReady();
}

void EventLoop::runUntil(const std::function<bool()> &isDone) {
  while (!isDone()) {
    waitForDescriptors();
    runTimers();
  }
}
