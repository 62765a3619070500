#include "cli/output/table.hpp"

#include <algorithm>

#include "reactor/text.hpp"

namespace cli {
namespace {

enum Column : std::size_t { NamespaceColumn, NameColumn, StateColumn, SinceColumn, MessageColumn };

std::array<std::string, 5> gate_cells(const explain::Gate& gate, reactor::WallTime now) {
  const std::string_view state = explain::state_word(gate, now);
  // An open gate waits for nothing, but one that is held open is worth a word.
  const bool plainly_open = state == "Opened" && !gate.status.latched &&
                            gate.status.reason == gates::reasons::gate_condition_met;
  return {gate.id.ns.empty() ? "-" : gate.id.ns,
          gate.id.cluster_scoped ? gate.id.argument() : gate.id.name, std::string(state),
          state == "Pending" ? "-" : age(gate.status.since, now),
          plainly_open ? "" : explain::state_message(gate, now)};
}

}  // namespace

std::string GateTable::whole(std::span<const explain::Gate> gates, reactor::WallTime now) {
  const Row heading{"NAMESPACE", "NAME", "STATE", "SINCE", "MESSAGE"};
  widen(heading);
  widen({"", "", "Pending"});
  for (const explain::Gate& gate : gates) widen(gate_cells(gate, now));
  std::string text = format(heading, Style::Plain);
  for (const explain::Gate& gate : gates) text += line(gate, now);
  return text;
}

std::string GateTable::line(const explain::Gate& gate, reactor::WallTime now) {
  const Row row = gate_cells(gate, now);
  widen(row);
  return format(row, style_of_state(row[StateColumn]));
}

void GateTable::widen(const Row& row) {
  for (std::size_t i = 0; i < widths_.size(); ++i) widths_[i] = std::max(widths_[i], row[i].size());
}

std::string GateTable::format(const Row& row, Style state) const {
  constexpr std::size_t gap = 3;
  constexpr std::size_t least_message = 30;
  std::string text;
  std::size_t used = 0;
  for (std::size_t i = 0; i < widths_.size(); ++i) {
    if ((i == NamespaceColumn && !columns_.ns) || (i == SinceColumn && !columns_.since)) continue;
    text += terminal_.show(row[i], i == StateColumn ? state : Style::Plain);
    text.append(widths_[i] + gap - row[i].size(), ' ');
    used += widths_[i] + gap;
  }
  const std::string message = terminal_.show(row[MessageColumn]);
  const bool cut = columns_.fit && terminal_.width >= used + least_message;
  text += cut ? reactor::shorten(message, terminal_.width - used) : message;
  text.erase(text.find_last_not_of(' ') + 1);
  return text + '\n';
}

}  // namespace cli
