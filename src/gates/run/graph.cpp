#include "gates/run/graph.hpp"

#include <algorithm>
#include <bit>
#include <unordered_set>

#include <boost/container_hash/hash.hpp>

#include "targets/gate_kinds.hpp"
#include "targets/target_set.hpp"

namespace gates {
namespace {

/// Each of them costs a walk of its own.
constexpr std::size_t max_opening_in_cycle = 32;

/// Hashes and compares targets by the objects that they select.
struct BySelection {
  std::size_t operator()(const targets::Target* target) const {
    std::size_t hash = boost::hash_value(target->selection.ns);
    boost::hash_combine(hash, target->selection.name);
    for (const k8s::Requirement& term : target->selection.labels.requirements) {
      boost::hash_combine(hash, term.key);
      boost::hash_combine(hash, term.values);
    }
    return hash;
  }
  bool operator()(const targets::Target* a, const targets::Target* b) const {
    return a->selection == b->selection && a->kind == b->kind;
  }
};

}  // namespace

/// Visits each gate and each distinct selection behind some targets once.
class Graph::Walk {
 public:
  /// A gate, and the index of the first target that leads to it.
  struct Found {
    Node* node;
    std::size_t through;
  };

  Walk(Graph& graph, const targets::TargetSet& asker)
      : graph_(graph), asker_(asker), id_(graph.loop_.tick()), now_(graph.loop_.wall_now()) {}

  /// Stops at the first doubt.
  void run(const targets::TargetSet& from, targets::TargetMask mask) {
    for (; mask != 0 && !trace.doubt; mask &= mask - 1) {
      through_ = std::countr_zero(mask);
      follow(from, targets::only(through_));
      while (!unvisited_.empty() && !trace.doubt) {
        Node* node = unvisited_.back();
        unvisited_.pop_back();
        visit(*node);
      }
    }
    trace.doubted = through_;
  }

  Trace trace;
  Node* unsettled = nullptr;
  std::vector<Found> opening;

 private:
  void follow(const targets::TargetSet& set, targets::TargetMask mask) {
    for (; mask != 0 && !trace.doubt; mask &= mask - 1) {
      const targets::TargetWatch& watch = set.watches()[std::countr_zero(mask)];
      trace.changed_at = std::max(trace.changed_at, watch.changed_at());
      if (++trace.links > max_links) trace.doubt = Doubt::TooMany;
      if (!selections_.insert(&watch.target()).second) continue;
      trace.watches.push_back(&watch);
      if (!targets::is_gate_kind(watch.target().kind)) continue;
      watch.subscription().each_object([this](const k8s::Object& object) {
        ++trace.links;
        Node* node = graph_.find_(object.key());
        if (node != nullptr && std::exchange(node->visited_by_, id_) != id_) {
          unvisited_.push_back(node);
        }
      });
    }
  }

  void visit(Node& node) {
    trace.nested = true;
    if (node.targets_ == &asker_) {
      trace.cyclic = true;
      return;
    }
    const Standing& standing = node.standing_;
    if (++visited_ > graph_.max_gates_) {
      trace.doubt = Doubt::TooMany;
    } else if (node.targets_ == nullptr || standing.status == Standing::Status::Unsettled ||
               node.awaited_echo_ != 0 || now_ >= standing.valid_until) {
      trace.doubt = Doubt::Unsettled;
      unsettled = &node;
    } else {
      if (standing.status == Standing::Status::Opening) opening.push_back({&node, through_});
      trace.changed_at = std::max(trace.changed_at, node.changed_at_);
      follow(*node.targets_, standing.support);
    }
  }

  Graph& graph_;
  const targets::TargetSet& asker_;
  reactor::Tick id_;
  reactor::WallTime now_;
  std::size_t through_ = 0;
  std::size_t visited_ = 0;
  std::vector<Node*> unvisited_;
  std::unordered_set<const targets::Target*, BySelection, BySelection> selections_;
};

void Graph::Node::publish(const targets::TargetSet& targets, const Standing& standing,
                          reactor::Tick now) {
  const bool was_invalid = std::exchange(targets_, &targets) == nullptr;
  const bool changed = std::exchange(standing_, standing) != standing;
  if (changed) changed_at_ = now;
  // Waking for less would let the gates of a cycle wake each other without end.
  if (changed || was_invalid) wake_waiters();
}

void Graph::Node::note_echo(std::string_view version) {
  if (awaited_echo_ == 0 || (!version.empty() && hash_of(version) != awaited_echo_)) return;
  awaited_echo_ = 0;
  wake_waiters();
}

void Graph::Node::wake_waiters() {
  while (!waiters_.empty()) {
    const Waiter& waiter = waiters_.front();
    waiters_.pop_front();
    waiter.wake();
  }
}

Graph::Trace Graph::trace(const targets::TargetSet& set, targets::TargetMask mask, Waiter& waiter) {
  Walk walk(*this, set);
  walk.run(set, mask);
  Trace& trace = walk.trace;
  for (std::size_t i = 0; i < walk.opening.size() && !trace.doubt; ++i) {
    const auto [node, through] = walk.opening[i];
    // Gates in a cycle that each waited for the other to open would wait for ever.
    if (trace.cyclic && i < max_opening_in_cycle && trace.links <= max_links) {
      Walk back(*this, set);
      back.run(*node->targets_, node->standing_.support);
      trace.links += back.trace.links;
      if (back.trace.cyclic) continue;
    }
    trace.doubt = Doubt::Unsettled;
    trace.doubted = through;
    walk.unsettled = node;
  }
  if (walk.unsettled != nullptr) walk.unsettled->waiters_.push_back(waiter);
  return std::move(trace);
}

}  // namespace gates
