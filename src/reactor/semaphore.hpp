#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "reactor/fair_queue.hpp"
#include "reactor/loop.hpp"
#include "reactor/shares.hpp"
#include "reactor/task.hpp"

namespace reactor {

/// Hands out permits by the rules of `Shares`, with lanes taking turns. It must outlive them.
class Semaphore {
 public:
  /// A place in the queue, and then a share of the capacity. Destroying it gives up either.
  class Permit : public Linked {
   public:
    /// Unless it is held once constructed, `on_held` is called when it comes to be.
    Permit(Semaphore& semaphore, std::string lane, std::size_t weight,
           std::function<void()> on_held);
    Permit(const Permit&) = delete;
    Permit& operator=(const Permit&) = delete;
    ~Permit();

    bool is_held() const { return ticket_.has_value(); }

    /// Corrects the weight of a permit that is held.
    void set_weight(std::size_t weight);

   private:
    friend class Semaphore;

    Semaphore& semaphore_;
    std::string lane_;
    std::size_t weight_;
    std::function<void()> on_held_;
    std::optional<Shares::Ticket> ticket_;
  };

  Semaphore(Loop& loop, Shares::Limits limits);

  /// Waits for a permit of weight 1.
  Task<std::unique_ptr<Permit>> acquire(std::string lane);

 private:
  void grant_soon();
  void grant();

  Loop& loop_;
  Shares shares_;
  FairQueue<Permit> waiting_;
  Alarm alarm_;
};

}  // namespace reactor
