// The server of the bindings' tests, and of the comparison with Godot's own replication.
#include <cmath>

#include "tests/bindings/kit_rules.hpp"

namespace {

/// Moves 500 objects as godot/synchronizer.gd does.
class MotionRules : public tp::Rules {
 public:
  explicit MotionRules(bool circles) : circles_(circles) {}

  [[nodiscard]] tp::Schema schema() const override { return schema_; }

  void on_tick(tp::World& world) override {
    while (objects_.size() < 500) objects_.push_back(world.activate(pool_)->id());
    const double time = static_cast<double>(world.tick()) / world.manifest().tick_rate;
    for (std::size_t index = 0; index < objects_.size(); ++index) {
      const std::size_t row = index / 25, column = index % 25;
      const double speed = 2 + static_cast<double>(index % 5), reach = 3 + static_cast<double>(index % 7);
      const double phase = static_cast<double>(index) + time * speed / reach;
      // Along a line, it turns back after each 2 of its phase.
      const double lap = std::fmod(phase, 4), along = circles_ ? 1 : 1 - std::abs(lap - 2);
      const double bearing = circles_ ? phase : static_cast<double>(index);
      const double yaw = bearing + std::numbers::pi * (circles_ ? 0.5 : std::floor(lap / 2));
      tp::Actor object = *world.find(objects_[index]);
      object.set_position({static_cast<float>(3 * static_cast<double>(column) - 36 + reach * along * std::cos(bearing)),
                           static_cast<float>(3 * static_cast<double>(row) - 30 + reach * along * std::sin(bearing)),
                           0});
      object.set_rotation(tp::Quat::from_yaw(static_cast<float>(std::fmod(yaw, 2 * std::numbers::pi))));
    }
  }

 private:
  bool circles_;
  tp::Schema schema_;
  tp::PoolId pool_ = schema_.pool("Object", {.size = 500, .visibility = tp::Visibility::always});
  std::vector<tp::ActorId> objects_;
};

tp::RulesFactory motion(bool circles) {
  return [circles](const tp::GameConfig& /*game*/) {
    return std::unique_ptr<tp::Rules>(std::make_unique<MotionRules>(circles));
  };
}

}  // namespace

int main(int argc, char** argv) {
  return tp::run_server(
      argc, argv,
      {.named_rules = {
           {"kit", tp::rules_of<tp::testing::KitRules>}, {"lines", motion(false)}, {"circles", motion(true)}}});
}
