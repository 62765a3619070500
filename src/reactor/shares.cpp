#include "reactor/shares.hpp"

#include <algorithm>

namespace reactor {

std::size_t Shares::room(Instant now) const {
  std::size_t weight = 0;
  for (const auto& [name, lane] : lanes_) {
    if (now < slow_from(lane)) weight += lane.weight;
  }
  if (weight >= limits_.limit || jobs_ >= limits_.ceiling) return 0;
  return std::min(limits_.limit - weight, limits_.ceiling - jobs_);
}

bool Shares::admits(std::string_view lane, Instant now) const {
  const auto found = lanes_.find(lane);
  if (found == lanes_.end()) return true;
  if (jobs_ + limits_.reserve >= limits_.ceiling) return false;
  if (now < slow_from(found->second)) return true;
  // Every lane is slow when the server is, and it must not then be given the whole ceiling.
  return found->second.weight < limits_.limit &&
         jobs_ < std::max(limits_.limit, limits_.ceiling / 4);
}

bool Shares::is_slow(std::string_view lane, Instant now) const {
  const auto found = lanes_.find(lane);
  return found != lanes_.end() && now >= slow_from(found->second);
}

Instant Shares::next_change(Instant now) const {
  Instant next = never;
  for (const auto& [name, lane] : lanes_) {
    if (now < slow_from(lane)) next = std::min(next, slow_from(lane));
  }
  return next;
}

Shares::Ticket Shares::start(std::string_view lane, Instant now, std::size_t weight) {
  const auto entry = lanes_.try_emplace(std::string(lane)).first;
  std::list<Job>& jobs = entry->second.jobs;
  entry->second.weight += weight;
  ++jobs_;
  return {entry, jobs.insert(jobs.end(), {now, weight})};
}

void Shares::set_weight(Ticket ticket, std::size_t weight) {
  Lane& lane = ticket.lane->second;
  lane.weight = lane.weight - ticket.job->weight + weight;
  ticket.job->weight = weight;
}

void Shares::end(Ticket ticket) {
  Lane& lane = ticket.lane->second;
  lane.weight -= ticket.job->weight;
  lane.jobs.erase(ticket.job);
  --jobs_;
  if (lane.jobs.empty()) lanes_.erase(ticket.lane);
}

std::size_t Shares::prompt_jobs(Instant now) const {
  std::size_t count = 0;
  for (const auto& [name, lane] : lanes_) {
    if (now < slow_from(lane)) count += lane.jobs.size();
  }
  return count;
}

std::size_t Shares::jobs_beside(Ticket ticket, Instant now) const {
  const Lane& lane = ticket.lane->second;
  return now < slow_from(lane) ? prompt_jobs(now) : lane.jobs.size();
}

}  // namespace reactor
