#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "k8s/api/selector.hpp"
#include "k8s/cache/object.hpp"

namespace k8s {

/// A hash under which objects and the selections that may cover them meet. A collision costs one
/// needless comparison.
using Anchor = std::size_t;

/// A way to anchor objects: by a label's presence or value, in each namespace or across them.
/// With no key, every object has an anchor.
struct AnchorShape {
  std::string key;
  bool by_value = false;
  bool by_namespace = false;

  Anchor anchor(std::string_view ns, std::string_view value) const;
};

/// Finds objects by label. Only the shapes that some selection uses take any memory.
class LabelIndex {
 public:
  using Visit = std::function<void(const Object&)>;

  /// Counts a use of the shape. From now on `anchors_of` has it, but objects are not filed by it
  /// before `fill`.
  void retain(const AnchorShape& shape);

  /// Ends a use of the shape. Its entries linger, in case it is used again.
  void release(const AnchorShape& shape);

  /// Starts filing by a shape that is in use. The caller must pass every object to the result.
  Visit fill(const AnchorShape& shape);

  /// Whether every object is filed by this shape.
  bool has(const AnchorShape& shape) const;

  /// Drops one shape that nobody uses. False if there is none.
  bool drop_unused_shape();

  void insert(const Object& object);
  void erase(const Object& object);

  /// Appends the object's anchors, one for each shape that fits it.
  void anchors_of(const Object& object, std::vector<Anchor>& out);

  /// The index must have the shape.
  void each_object(const AnchorShape& shape, Anchor anchor, const Visit& visit) const;

 private:
  struct Shape {
    int uses = 0;
    bool filled = false;
    std::set<std::pair<Anchor, const Object*>> entries;
  };
  /// A key's four shapes.
  using Variants = std::array<Shape, 4>;

  template <class VisitAnchor>
  void each_anchor(const Object& object, VisitAnchor visit);

  std::map<std::string, Variants, std::less<>> shapes_;
  /// The key and variant of each shape whose last use has ended.
  std::set<std::pair<std::string, std::size_t>> unused_;
};

}  // namespace k8s
