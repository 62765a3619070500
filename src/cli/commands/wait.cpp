#include <algorithm>
#include <list>

#include <fmt/core.h>

#include "cli/commands/commands.hpp"
#include "cli/live/gate_watch.hpp"
#include "cli/output/terminal.hpp"
#include "k8s/api/duration.hpp"

namespace cli {
namespace {

using namespace std::chrono_literals;

constexpr reactor::Duration poll_period = 1s;
/// A new RoleBinding, or an API server that has just started, refuses for a moment too.
constexpr reactor::Duration patience_with_refusals = 30s;

/// One gate that is waited for: by a watch while that works, and else by asking again and again.
class Awaited {
 public:
  Awaited(Cluster& cluster, explain::GateId id) : cluster_(cluster), id_(std::move(id)) {}

  void refresh(reactor::Duration timeout) {
    if (watch_) watch_->take_changes();
    if (watch_ && watch_->availability() == k8s::Availability::Synced) {
      const auto found = watch_->gates().find(id_);
      learn(found != watch_->gates().end() ? std::optional(found->second) : std::nullopt);
    } else if (cluster_.loop().now() >= next_poll_) {
      poll(timeout);
    }
  }

  /// Asks the API server itself, where the caller may.
  void confirm(reactor::Duration timeout) {
    Fetched fetched = cluster_.get(id_.path(), timeout);
    if (fetched.reply.ok()) learn(explain::Gate(std::move(fetched.object)));
    if (is_missing_object(fetched.reply)) learn(std::nullopt);
  }

  void start_watching() { watch_.emplace(cluster_, id_); }
  bool has_news() const { return watch_ && watch_->has_news(); }

  /// A `state_word`, or empty if the gate is missing or cannot be read.
  std::string_view state() const {
    return gate_ ? explain::state_word(*gate_, cluster_.loop().wall_now()) : "";
  }

  /// How it stands, as a sentence.
  std::string progress() const {
    if (!error_.empty()) return fmt::format("cannot read {}: {}", id_.label(), error_);
    if (!gate_) return id_.label() + " does not exist yet";
    return fmt::format("{} is {}: {}", id_.label(), state(),
                       explain::state_message(*gate_, cluster_.loop().wall_now()));
  }

  bool is_unreadable() const { return !error_.empty(); }

  bool is_refused_for_good() const {
    return refused_since_ && cluster_.loop().now() - *refused_since_ >= patience_with_refusals;
  }

  const explain::GateId& id() const { return id_; }
  const std::optional<explain::Gate>& gate() const { return gate_; }

 private:
  void poll(reactor::Duration timeout) {
    Fetched fetched = cluster_.get(id_.path(), timeout);
    const k8s::Reply& reply = fetched.reply;
    next_poll_ = cluster_.loop().now() + poll_period;
    if (reply.ok()) return learn(explain::Gate(std::move(fetched.object)));
    if (is_missing_object(reply)) return learn(std::nullopt);
    gate_.reset();
    error_ = cluster_.describe(reply);
    const bool refused = reply.code == 401 || reply.code == 403;
    refused_since_ =
        refused ? std::optional(refused_since_.value_or(cluster_.loop().now())) : std::nullopt;
  }

  void learn(std::optional<explain::Gate> gate) {
    gate_ = std::move(gate);
    error_.clear();
    refused_since_.reset();
  }

  Cluster& cluster_;
  explain::GateId id_;
  std::optional<GateWatch> watch_;
  std::optional<explain::Gate> gate_;
  std::string error_ = "there was no time to ask";
  reactor::Instant next_poll_{};
  std::optional<reactor::Instant> refused_since_;
};

class Wait {
 public:
  Wait(Cluster& cluster, const Options& options)
      : cluster_(cluster),
        options_(options),
        deadline_(options.timeout ? reactor::after(now(), *options.timeout) : reactor::never) {
    for (const explain::GateId& id : cluster.named()) all_.emplace_back(cluster, id);
  }

  Exit run() {
    for (bool first = true;; first = false) {
      for (Awaited& one : all_) {
        if (first || now() < deadline_) one.refresh(request_timeout());
      }
      // After an outage the watches resume one by one, so one of several may be behind.
      if (!first && all_.size() > 1 &&
          std::ranges::all_of(all_, [&](const Awaited& one) { return is_met(one); })) {
        for (Awaited& one : all_) one.confirm(request_timeout());
      }
      report_progress();
      if (const auto exit = outcome()) return *exit;
      if (first) std::ranges::for_each(all_, &Awaited::start_watching);
      cluster_.idle(std::min(deadline_, now() + poll_period),
                    [&] { return std::ranges::any_of(all_, &Awaited::has_news); });
    }
  }

  /// The gates as last seen.
  std::vector<explain::Gate> gates() const {
    std::vector<explain::Gate> seen;
    for (const Awaited& one : all_) {
      if (one.gate()) seen.push_back(*one.gate());
    }
    return seen;
  }

 private:
  reactor::Instant now() const { return cluster_.loop().now(); }

  reactor::Duration request_timeout() const {
    if (options_.timeout == 0s) return Cluster::request_timeout;
    return std::clamp<reactor::Duration>(deadline_ - now(), 2s, Cluster::request_timeout);
  }

  bool is_met(const Awaited& one) const {
    if (!options_.wait_for_closed) return one.state() == "Opened";
    return one.state() == "Closed" || one.state() == "Stalled";
  }

  void report_progress() {
    for (const Awaited& one : all_) {
      const std::string line = one.progress();
      if (std::exchange(reported_[one.id()], line) == line) continue;
      if (options_.output.empty() && is_met(one)) {
        print(Terminal::standard_output().show(line, Style::Good) + '\n');
      } else {
        remark(line);
      }
    }
  }

  std::optional<Exit> outcome() const {
    const Awaited* unmet = nullptr;
    for (const Awaited& one : all_) {
      if (is_met(one)) continue;
      if (one.state() == "Stalled") return give_up(one.id().label() + " is Stalled", one);
      if (one.is_refused_for_good()) return fail(one.progress());
      // One gate that is known not to be there is an answer, whatever the others are.
      if (unmet == nullptr || unmet->is_unreadable()) unmet = &one;
    }
    if (unmet == nullptr) return Exit::Yes;
    if (now() < deadline_) return std::nullopt;
    const std::string timed_out = "timed out after " + k8s::format_duration(*options_.timeout);
    if (unmet->is_unreadable()) return fail(timed_out + "; " + unmet->progress());
    return give_up(timed_out + " waiting for " + unmet->id().label(), *unmet);
  }

  static Exit give_up(const std::string& why, const Awaited& one) {
    return fail(one.gate() ? why + "; see: kubectl gate why " + one.id().argument() : why,
                Exit::No);
  }

  Cluster& cluster_;
  const Options& options_;
  reactor::Instant deadline_;
  std::list<Awaited> all_;
  std::map<explain::GateId, std::string> reported_;
};

}  // namespace

Exit run_wait(const Options& options) {
  const auto cluster = Cluster::open(options);
  if (!cluster) return fail(cluster.error().message);
  Wait wait(**cluster, options);
  const Exit exit = wait.run();
  if (!options.output.empty()) print_document(explain::as_list(wait.gates()), options.output);
  return exit;
}

}  // namespace cli
