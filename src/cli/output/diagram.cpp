#include "cli/output/diagram.hpp"

#include <algorithm>
#include <array>
#include <map>

#include <fmt/core.h>

#include "cli/model/dependencies.hpp"
#include "reactor/text.hpp"

namespace cli {
namespace {

struct Paint {
  std::string_view name, fill, border;
};

constexpr std::array<Paint, 4> paints{{{"opened", "#d3f0d9", "#1a7f37"},
                                       {"closed", "#fff1c2", "#9a6700"},
                                       {"stalled", "#ffd8d3", "#cf222e"},
                                       {"unknown", "#eaeef2", "#6e7781"}}};

const Paint& paint_of(std::string_view state) {
  const auto among = [&](std::initializer_list<std::string_view> words) {
    return std::ranges::count(words, state) > 0;
  };
  if (among({"Opened", "True", "Idle"})) return paints[0];
  if (among({"Closed", "False", "Crossing", "Verifying", "Suspended", "WindowClosed",
             "RequirementsNotMet"})) {
    return paints[1];
  }
  return among({"Stalled", "Failed", "NotVerified"}) ? paints[2] : paints[3];
}

std::string qualified(const std::string& ns, const std::string& name) {
  return ns.empty() ? name : ns + "/" + name;
}

Diagram::Box target_box(const Gate& gate, const targets::Target& target, reactor::WallTime now) {
  const k8s::Selection& selection = target.selection;
  Diagram::Box box{false, target.kind.name, qualified(selection.ns, selection.name), "Unknown"};
  if (selection.name.empty()) {
    box.name = selection.labels.to_string() + (selection.ns.empty() ? "" : " in " + selection.ns);
  }
  const k8s::Condition* condition = k8s::find_condition(gate.status.targets, target.name);
  if (condition != nullptr && gate.lag(now).empty()) {
    box.state =
        condition->reason == gates::reasons::failed ? "Failed" : to_string(condition->status);
  }
  return box;
}

/// Mermaid reads much punctuation as syntax or markup, even inside quotes.
std::string mermaid_text(std::string_view text) {
  std::string out;
  for (const char byte : reactor::printable(text)) {
    const bool special =
        std::string_view("\"#%&<>`\\|*$:;[]{}").find(byte) != std::string_view::npos;
    out += special ? fmt::format("#{};", static_cast<int>(byte)) : std::string(1, byte);
  }
  return out;
}

std::string dot_text(std::string_view text) {
  std::string out;
  for (const char byte : reactor::printable(text)) {
    if (byte == '"' || byte == '\\') out += '\\';
    out += byte == '&' ? "&amp;" : std::string(1, byte);
  }
  return out;
}

std::string arrow_label(const Diagram::Arrow& arrow) {
  return (arrow.inverted ? "not " : "") + arrow.target;
}

}  // namespace

Diagram draw(std::span<const Gate> gates, std::vector<std::size_t> roots, reactor::WallTime now) {
  const Dependencies dependencies(gates);
  Diagram diagram;
  std::map<std::size_t, std::size_t> gate_boxes;
  std::map<std::array<std::string, 4>, std::size_t> target_boxes;
  std::vector<std::size_t> drawn;
  const auto gate_box = [&](std::size_t index) {
    const auto [entry, added] = gate_boxes.emplace(index, diagram.boxes.size());
    if (added) {
      const Gate& gate = gates[index];
      diagram.boxes.push_back({true, gate.id.resource().kind.name,
                               qualified(gate.id.ns, gate.id.name),
                               std::string(state_word(gate, now))});
      drawn.push_back(index);
    }
    return entry->second;
  };

  for (const std::size_t root : roots) gate_box(root);
  for (std::size_t next = 0; next < drawn.size(); ++next) {
    const Gate& gate = gates[drawn[next]];
    const targets::Assignment wanted = gate.spec.expression.awaited({});
    for (std::size_t i = 0; i < gate.spec.targets.size(); ++i) {
      const targets::Target& target = gate.spec.targets[i];
      std::vector<std::size_t> ends = dependencies.selected_by(target);
      std::ranges::transform(ends, ends.begin(), gate_box);
      if (ends.empty()) {
        Diagram::Box box = target_box(gate, target, now);
        const auto [entry, added] =
            target_boxes.emplace(std::array{target.kind.api_version, box.kind, box.name, box.state},
                                 diagram.boxes.size());
        if (added) diagram.boxes.push_back(std::move(box));
        ends.push_back(entry->second);
      }
      const bool inverted = (wanted.is_false & ~wanted.is_true & targets::only(i)) != 0;
      for (const std::size_t end : ends) {
        diagram.arrows.push_back({gate_box(drawn[next]), end, target.name, inverted});
      }
    }
  }
  return diagram;
}

std::string to_mermaid(const Diagram& diagram) {
  std::string out = "flowchart LR\n";
  for (std::size_t i = 0; i < diagram.boxes.size(); ++i) {
    const Diagram::Box& box = diagram.boxes[i];
    const std::string text =
        fmt::format("\"{} {}<br>{}\"", mermaid_text(box.kind), mermaid_text(box.name), box.state);
    out += fmt::format("  n{}{}:::{}\n", i, box.is_gate ? "([" + text + "])" : "[" + text + "]",
                       paint_of(box.state).name);
  }
  for (const Diagram::Arrow& arrow : diagram.arrows) {
    out += fmt::format("  n{} {}|\"{}\"| n{}\n", arrow.from, arrow.inverted ? "-.->" : "-->",
                       mermaid_text(arrow_label(arrow)), arrow.to);
  }
  for (const Paint& paint : paints) {
    const auto has_it = [&](const Diagram::Box& box) { return &paint_of(box.state) == &paint; };
    if (std::ranges::none_of(diagram.boxes, has_it)) continue;
    out += fmt::format("  classDef {} fill:{},stroke:{},color:#1f2328\n", paint.name, paint.fill,
                       paint.border);
  }
  return out;
}

std::string to_dot(const Diagram& diagram) {
  std::string out = "digraph gates {\n  rankdir=LR;\n  node [shape=box];\n";
  for (std::size_t i = 0; i < diagram.boxes.size(); ++i) {
    const Diagram::Box& box = diagram.boxes[i];
    const Paint& paint = paint_of(box.state);
    out +=
        fmt::format("  n{} [label=\"{} {}\\n{}\", style=\"{}\", fillcolor=\"{}\", color=\"{}\"];\n",
                    i, dot_text(box.kind), dot_text(box.name), box.state,
                    box.is_gate ? "filled,rounded" : "filled", paint.fill, paint.border);
  }
  for (const Diagram::Arrow& arrow : diagram.arrows) {
    out += fmt::format("  n{} -> n{} [label=\"{}\"{}];\n", arrow.from, arrow.to,
                       dot_text(arrow_label(arrow)), arrow.inverted ? ", style=dashed" : "");
  }
  return out + "}\n";
}

json::value to_json(const Diagram& diagram) {
  json::array nodes;
  for (const Diagram::Box& box : diagram.boxes) {
    nodes.push_back(json::object{{"id", nodes.size()},
                                 {"type", box.is_gate ? "gate" : "target"},
                                 {"kind", box.kind},
                                 {"name", box.name},
                                 {"state", box.state}});
  }
  json::array edges;
  for (const Diagram::Arrow& arrow : diagram.arrows) {
    edges.push_back(json::object{{"from", arrow.from},
                                 {"to", arrow.to},
                                 {"target", arrow.target},
                                 {"inverted", arrow.inverted}});
  }
  return json::object{{"nodes", std::move(nodes)}, {"edges", std::move(edges)}};
}

}  // namespace cli
