#pragma once

#include <stdexcept>
#include <string>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include "cel/program.hpp"
#include "k8s/cache/projection.hpp"

namespace cel {

inline const boost::json::value& sample_object() {
  static const boost::json::value object = boost::json::parse(R"({
    "metadata": {"name": "db", "generation": 2, "labels": {"app.example/tier": "data"}},
    "spec": {"replicas": 3, "size": "10Gi", "ports": [80, 443], "ratio": 0.5, "nothing": null},
    "status": {"phase": "Upgrading", "readyReplicas": 1, "since": "2030-01-31T09:00:00Z",
      "conditions": [
        {"type": "Ready", "status": "False", "reason": "Busy", "observedGeneration": 2},
        {"type": "Synced", "status": true, "message": "in step"},
        {"type": "Old", "status": "True", "reason": "Fine", "observedGeneration": 1},
        {"type": "Twice", "status": "True"}, {"type": "Twice", "status": "False"}]}})");
  return object;
}

inline std::shared_ptr<const Program> compiled(std::string_view text) {
  const auto program = Program::compile(text);
  if (!program) throw std::invalid_argument(program.error().message);
  return *program;
}

/// The type and value, or the error, as text.
inline std::string outcome_of(const Program& program, const boost::json::value& object) {
  Budget budget;
  const auto output = program.evaluate(object, budget);
  if (!output) return "error: " + output.error().message;
  return std::string(output->type) + " " + boost::json::serialize(output->value);
}

/// What the store would keep of an object named `db`.
inline boost::json::value projected(const boost::json::value& object, const k8s::Fields& fields) {
  const std::string text = boost::json::serialize(object);
  k8s::Projected kept;
  k8s::Projection(fields).read(text, kept);
  return k8s::parse_projected(kept.fields, "", "db").value();
}

}  // namespace cel
