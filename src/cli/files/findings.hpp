#pragma once

#include <string>
#include <vector>

#include "k8s/yaml/documents.hpp"
#include "targets/spec/problem.hpp"

namespace cli {

/// Where an object was written.
struct Origin {
  std::string file;
  k8s::Place place;
};

/// A mistake or a doubt about a file.
struct Finding {
  std::string file;
  int line = 0;
  bool warning = false;
  /// Such as `Gate shop/web`; empty if it is about no object.
  std::string object;
  /// The field within that object, as a JSON pointer.
  std::string pointer;
  /// Starts with the field's path, if it is about one.
  std::string message;

  /// `FILE:LINE: error: OBJECT: MESSAGE`, as editors expect of a compiler.
  std::string text() const;

  bool operator==(const Finding&) const = default;
};

using Findings = std::vector<Finding>;

/// Adds the problems of one object.
void add_findings(Findings& findings, const Origin& origin, const std::string& object,
                  const targets::Problems& problems);

/// Puts them in order of file and line.
void sort_findings(Findings& findings);

std::size_t count_errors(const Findings& findings);

}  // namespace cli
