#pragma once

#include <list>
#include <map>
#include <string>
#include <string_view>

#include "reactor/time.hpp"

namespace reactor {

/// Divides a limited capacity among lanes, such as namespaces, so that work which hangs in one lane
/// does not hold up the others. It only keeps the accounts: it does no waiting.
///
/// One lane alone may use the whole limit. Once a job has run for longer than `patience`, its lane
/// is slow, and what that lane holds stops counting against the others. The ceiling bounds it all.
class Shares {
  struct Job {
    Instant started;
    std::size_t weight;
  };
  struct Lane {
    /// Oldest first, and never empty.
    std::list<Job> jobs;
    std::size_t weight = 0;
  };
  using Lanes = std::map<std::string, Lane, std::less<>>;

 public:
  struct Limits {
    /// The weight that lanes which are not slow may hold together, and each slow lane by itself.
    /// The job that reaches it may also pass it.
    std::size_t limit = 1;
    /// The most jobs, of any weight.
    std::size_t ceiling = 1;
    /// The last jobs under the ceiling are only for lanes that have none.
    std::size_t reserve = 0;
    Duration patience = std::chrono::milliseconds(250);
  };

  /// A job that has started. It must be given to `end`, once.
  struct Ticket {
    Lanes::iterator lane;
    std::list<Job>::iterator job;
  };

  explicit Shares(Limits limits) : limits_(limits) {}

  void set_limit(std::size_t limit) { limits_.limit = limit; }

  /// How many more jobs could start now, if their lanes allow it.
  std::size_t room(Instant now) const;

  /// Whether this lane may use that room.
  bool admits(std::string_view lane, Instant now) const;

  bool is_slow(std::string_view lane, Instant now) const;

  /// When the next lane becomes slow, which makes room.
  Instant next_change(Instant now) const;

  Ticket start(std::string_view lane, Instant now, std::size_t weight = 1);
  static void set_weight(Ticket ticket, std::size_t weight);
  void end(Ticket ticket);

  std::size_t jobs() const { return jobs_; }

  /// The jobs of the lanes that are not slow.
  std::size_t prompt_jobs(Instant now) const;

  /// The jobs that count against the same limit as this one, itself included.
  std::size_t jobs_beside(Ticket ticket, Instant now) const;

 private:
  Instant slow_from(const Lane& lane) const { return lane.jobs.front().started + limits_.patience; }

  Limits limits_;
  Lanes lanes_;
  std::size_t jobs_ = 0;
};

}  // namespace reactor
