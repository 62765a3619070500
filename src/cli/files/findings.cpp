#include "cli/files/findings.hpp"

#include <algorithm>
#include <tuple>

#include <fmt/core.h>

#include "targets/spec/field.hpp"

namespace cli {

std::string Finding::text() const {
  return fmt::format("{}:{}: {}: {}{}{}", file, line, warning ? "warning" : "error", object,
                     object.empty() ? "" : ": ", message);
}

void add_findings(Findings& findings, const Origin& origin, const std::string& object,
                  const targets::Problems& problems) {
  constexpr std::size_t max_bytes = 2048;
  for (const auto& [pointer, message, warning] : problems) {
    findings.push_back(
        {origin.file, origin.place.find(pointer).line, warning, object, pointer,
         pointer.empty() ? message : targets::describe_errors({{pointer, message}}, max_bytes)});
  }
}

void sort_findings(Findings& findings) {
  std::ranges::sort(findings, [](const Finding& a, const Finding& b) {
    return std::tie(a.file, a.line, a.message) < std::tie(b.file, b.line, b.message);
  });
}

std::size_t count_errors(const Findings& findings) {
  return std::ranges::count(findings, false, &Finding::warning);
}

}  // namespace cli
