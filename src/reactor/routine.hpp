#pragma once

#include <coroutine>
#include <utility>

namespace reactor {

/// A coroutine that does no I/O of its own. Its frame is under a tenth of a `Task`'s, so there can
/// be one for each gate. It starts suspended, and ends when its owner destroys it.
class Routine {
 public:
  struct promise_type {
    Routine get_return_object() {
      return Routine(std::coroutine_handle<promise_type>::from_promise(*this));
    }
    static std::suspend_always initial_suspend() { return {}; }
    static std::suspend_always final_suspend() noexcept { return {}; }
    static void return_void() {}
    /// An exception is a bug, and leaves `Loop::run_until`.
    [[noreturn]] static void unhandled_exception() { throw; }
  };

  Routine(Routine&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  Routine& operator=(Routine&&) = delete;
  ~Routine() {
    if (handle_) handle_.destroy();
  }

  /// Runs it until it next suspends. It must not destroy its owner meanwhile.
  void resume() const { handle_.resume(); }

  bool done() const { return handle_.done(); }

 private:
  explicit Routine(std::coroutine_handle<> handle) : handle_(handle) {}

  std::coroutine_handle<> handle_;
};

}  // namespace reactor
