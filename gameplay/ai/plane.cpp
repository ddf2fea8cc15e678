#include "gameplay/ai/plane.hpp"

#include <algorithm>

namespace tidepool::detail {

Vec3 random_point_near(Vec3 centre, float radius, Random& random) {
  // Rejection sampling, since sine and cosine differ between standard libraries.
  for (;;) {
    const Vec3 offset{random.between(-1, 1), random.between(-1, 1), 0};
    if (dot(offset, offset) <= 1) return centre + offset * radius;
  }
}

// The epsilon keeps a distance of a whole number of steps from rounding up to one more.
float steps_for(float distance, float pace) { return std::clamp(std::ceil(distance / pace - 1e-3F), 1.0F, 1e9F); }

}  // namespace tidepool::detail
