#include "reactor/semaphore.hpp"

#include "reactor/signal.hpp"

namespace reactor {

Semaphore::Permit::Permit(Semaphore& semaphore, std::string lane, std::size_t weight,
                          std::function<void()> on_held)
    : semaphore_(semaphore), lane_(std::move(lane)), weight_(weight), on_held_(std::move(on_held)) {
  const Instant now = semaphore_.loop_.now();
  Shares& shares = semaphore_.shares_;
  if (semaphore_.waiting_.peek() == nullptr && shares.room(now) > 0 && shares.admits(lane_, now)) {
    ticket_ = shares.start(lane_, now, weight_);
    return;
  }
  semaphore_.waiting_.push(lane_, *this);
  semaphore_.grant_soon();
}

Semaphore::Permit::~Permit() {
  if (!ticket_) return;
  semaphore_.shares_.end(*ticket_);
  semaphore_.grant_soon();
}

void Semaphore::Permit::set_weight(std::size_t weight) {
  if (!ticket_) return;
  Shares::set_weight(*ticket_, weight);
  semaphore_.grant_soon();
}

Semaphore::Semaphore(Loop& loop, Shares::Limits limits)
    : loop_(loop), shares_(limits), alarm_(loop, [this] { grant(); }) {}

Task<std::unique_ptr<Semaphore::Permit>> Semaphore::acquire(std::string lane) {
  Signal held(loop_);
  auto permit = std::make_unique<Permit>(*this, std::move(lane), 1, [&held] { held.notify(); });
  if (!permit->is_held()) co_await held.wait();
  co_return permit;
}

/// Not at once, so that nobody is called from within another's constructor or destructor.
void Semaphore::grant_soon() {
  if (waiting_.peek() != nullptr) alarm_.set(loop_.now());
}

void Semaphore::grant() {
  const Instant now = loop_.now();
  const auto admitted = [&](std::string_view lane) { return shares_.admits(lane, now); };
  while (shares_.room(now) > 0) {
    Permit* permit = waiting_.pop(admitted);
    if (permit == nullptr) break;
    permit->ticket_ = shares_.start(permit->lane_, now, permit->weight_);
    std::exchange(permit->on_held_, nullptr)();
  }
  if (waiting_.peek() != nullptr && !alarm_.is_set()) alarm_.set(shares_.next_change(now));
}

}  // namespace reactor
