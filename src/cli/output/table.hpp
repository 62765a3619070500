#pragma once

#include <array>
#include <string>

#include "cli/output/terminal.hpp"
#include "explain/model/gate.hpp"

namespace cli {

/// Gates, one to a line. Lines can be printed as they come: columns only ever widen.
class GateTable {
 public:
  struct Columns {
    bool ns = false;
    bool since = true;
    /// Cut each message at the edge of a terminal.
    bool fit = true;
  };

  GateTable(Terminal terminal, Columns columns) : terminal_(terminal), columns_(columns) {}

  /// The heading and a line for each gate.
  std::string whole(std::span<const explain::Gate> gates, reactor::WallTime now);

  std::string line(const explain::Gate& gate, reactor::WallTime now);

 private:
  using Row = std::array<std::string, 5>;

  void widen(const Row& row);
  std::string format(const Row& row, Style state) const;

  Terminal terminal_;
  Columns columns_;
  std::array<std::size_t, 4> widths_{};
};

}  // namespace cli
