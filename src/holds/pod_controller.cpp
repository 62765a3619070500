#include "holds/pod_controller.hpp"

#include <algorithm>
#include <list>

#include <fmt/core.h>

#include "holds/scheduling_gates.hpp"

namespace holds {

using namespace std::chrono_literals;

namespace {

/// A pod and its gate are often applied together, in either order.
constexpr reactor::Duration missing_gate_grace = 1s;

/// The coroutine of one held pod.
class PodReconciler final : public k8s::ObjectReconciler, targets::TargetSet::Owner {
 public:
  PodReconciler(const gates::Controller& gates, k8s::Controller& controller,
                const k8s::Identity& id)
      : ObjectReconciler(controller, id), gates_(gates), seen_at_(loop().now()) {}

 private:
  /// One scheduling gate. Its target has the entry's name.
  struct Hold {
    targets::Target target;
    std::optional<targets::TargetSet> gate;
    bool reported_missing = false;
  };

  void update(const boost::json::value& pod, bool /*new_spec*/) override {
    std::vector<std::string> entries = scheduling_gates_of(pod);
    std::erase_if(holds_,
                  [&](const Hold& hold) { return std::erase(entries, hold.target.name) == 0; });
    for (const std::string& entry : entries) {
      holds_.emplace_back().target = gate_target(identity().ns, entry);
    }
  }

  void reconcile() override {
    // A standby confirms nothing. It asks for a turn to write, which comes when it leads.
    if (!releases().empty() || (!is_leading() && std::ranges::any_of(holds_, is_open))) {
      request_write(k8s::Writer::Priority::State);
    }
    report_missing_gates();
  }

  std::optional<Write> make_write() override {
    const std::vector<Release> due = releases();
    if (due.empty()) return std::nullopt;
    Write write = guarded_write(release_request(identity(), due));
    write.purpose = "release a pod";
    return write;
  }

  void on_targets_changed() override { wake(); }
  void on_confirmation() override { wake(); }

  static bool is_open(const Hold& hold) { return hold.gate->truths().is_true != 0; }

  /// The holds whose gates are confirmed open.
  std::vector<Release> releases() {
    std::vector<Release> due;
    for (Hold& hold : holds_) {
      Owner& self = *this;
      if (!hold.gate) hold.gate.emplace(gates_.context(), std::span(&hold.target, 1), 1min, self);
      const k8s::Selection& gate = hold.target.selection;
      if (!is_open(hold) || !is_leading() || !gates_.serves(k8s::object_key(gate.ns, gate.name))) {
        hold.gate->cancel();
        continue;
      }
      const auto answer = hold.gate->confirm({targets::all_are_true(1), changed_at()});
      if (const auto* proof = std::get_if<targets::Proof>(&answer)) {
        due.push_back({hold.target.name, *proof});
      }
    }
    return due;
  }

  void report_missing_gates() {
    const reactor::Instant now = loop().now();
    reactor::Instant again = reactor::never;
    for (Hold& hold : holds_) {
      const targets::TargetView view = hold.gate->watches().front().view();
      const bool missing = view.availability == k8s::Availability::Synced && view.tally.found == 0;
      if (!missing || hold.reported_missing) continue;
      // A standby leaves the Event to the leader, and looks again in case it becomes that.
      if (now < seen_at_ + missing_gate_grace || !is_leading()) {
        again = now + missing_gate_grace;
        continue;
      }
      hold.reported_missing = true;
      record("Hold", "GateNotFound",
             fmt::format("{} {} does not exist. The pod stays unscheduled until it is created and "
                         "opens.",
                         hold.target.kind.name, hold.target.selection.name),
             true);
    }
    wake_at(again);
  }

  const gates::Controller& gates_;
  reactor::Instant seen_at_;
  std::list<Hold> holds_;
};

}  // namespace

PodController::PodController(k8s::Runtime& runtime, const gates::Controller& gates)
    : controller_(runtime, pod_resource,
                  {.fields = scheduling_gate_fields(),
                   .make =
                       [&gates](k8s::Controller& controller, const k8s::Identity& id) {
                         return std::make_unique<PodReconciler>(gates, controller, id);
                       },
                   .wants = is_held}) {}

}  // namespace holds
