#pragma once

#include <array>
#include <string>

#include "world.hpp"

namespace sim {

/// What users and other controllers do. Names, labels and fields come from tiny sets, so that most
/// changes matter to some gate.
class Workload {
 public:
  /// Two objects of different kinds, and whether a gate wants them absent rather than ready.
  struct Turns {
    std::array<Table*, 2> kinds;
    bool absent;
  };

  /// No window opens or closes after this, for longer than any run lasts.
  static constexpr reactor::WallTime last_window_edge = World::midnight + std::chrono::seconds(64);

  explicit Workload(World& world);

  /// Creates, edits, deletes or recreates an object that gates read.
  void change_object();

  /// Creates, respecifies, overrides, deletes or recreates a gate.
  void change_gate() { change_gate(any_rank()); }
  void change_gate(std::size_t rank);

  /// Creates, deletes or recreates a pod that a gate holds.
  void change_pod();

  /// Makes a new pod, held by the gate of this rank.
  void create_pod(std::size_t rank);

  /// Makes an object that was ready fail every validator, or any other pass. Returns its selector.
  json::object flip_object(Table& kind);

  /// Makes a new gate, with one target on that object.
  void create_gate_on(std::size_t rank, const json::object& selector);

  /// Has a gate read a field that the operator is unlikely to keep yet.
  void read_rare_field(const Table& kind);

  /// Makes a gate that needs both objects, while neither obliges it.
  Turns begin_turns();

  /// Counting from 0: the first object obliges, then stops, then the second does the same.
  void take_turn(const Turns& turns, std::size_t turn);

  /// Installs the kind that comes and goes, or removes it.
  void toggle_definition();

  /// Serves that kind if its definition exists, and otherwise not.
  void follow_definition();

  std::size_t any_rank();

  /// Whether gates may read the kind that cannot be watched.
  bool polls() const { return polling_; }

  bool has_cycles() const { return cycles_; }

  /// One of the kinds that gates read, other than gates.
  Table& any_target_kind();

 private:
  /// Where the gate of one rank lives. Unless cycles are allowed, it reads only lower ranks.
  struct Place {
    Table& table;
    std::string ns;
    std::string name;
  };

  Place place_of(std::size_t rank);
  void set_object(Table& kind, std::string_view name, bool ready);
  void put_gate(std::size_t rank, json::object spec);
  void add_options(json::object& spec);
  json::value any_validator();
  json::object any_spec(std::size_t rank);
  json::object object_target(bool from_cluster_gate);
  json::object gate_target(std::size_t rank);
  json::object any_label_selector();
  json::object any_override();

  World& world_;
  Dice& dice_;
  /// Namespaced.
  Table& widgets_;
  /// Cluster-scoped, from a CRD that comes and goes.
  Table& gadgets_;
  /// Cannot be watched.
  Table& meters_;
  bool cycles_;
  bool polling_;
};

}  // namespace sim
