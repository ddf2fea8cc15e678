// What must not allocate once it is warm.
#include <memory_resource>

#include "tests/scenario/game.hpp"
#include "tests/support/allocations.hpp"
#include "tidepool/init_states.hpp"

namespace tidepool::testing {
namespace {

/// The default memory resource takes aligned memory, which the replaced allocator does not count.
class CountedResource : public std::pmr::memory_resource {
 public:
  CountedResource() { std::pmr::set_default_resource(this); }
  ~CountedResource() override { std::pmr::set_default_resource(nullptr); }

  [[nodiscard]] std::size_t allocation_count() const { return allocations_so_far() + count_; }

 private:
  void* do_allocate(std::size_t bytes, std::size_t alignment) override {
    ++count_;
    return std::pmr::new_delete_resource()->allocate(bytes, alignment);
  }
  void do_deallocate(void* memory, std::size_t bytes, std::size_t alignment) override {
    std::pmr::new_delete_resource()->deallocate(memory, bytes, alignment);
  }
  [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  std::size_t count_ = 0;
};

class WarmInit : protected CountedResource, public Scenario {};

TEST_F(WarmInit, TicksInWhichEntitiesComeWaitBecomeReadyAndGoAllocateNothing) {
  InitStates& init = world().init_states();
  const PlayerId owner = world().add_player("Bot")->id();
  ASSERT_TRUE(init.add(pawn, {.name = "A feature with a long name", .coordinates = true, .gate = [](const InitStep& s) {
                                return s.others_reached(s.to);
                              }}));
  const auto hurt = [this](const InitStep& s) {
    return Gate::need(world().find(s.actor)->get(health) < 100, "the first wound of its life");
  };
  const FeatureId wounds = *init.define({.name = "Wounds", .gate = hurt});
  int ready = 0;
  const auto heard = *init.listen({.feature = "A feature with a long name", .state = kGameplayReady},
                                  [&](const InitStep& /*s*/) { ++ready; });
  rig().rules.ticking = [&] {
    for (const Actor actor : world().actors(pawn)) {
      if (init.ready(actor.id())) actor.deactivate();
      actor.set(health, 50);
    }
    for (int i = 0; i < 20; ++i) (void)init.add(spawn(pawn, kNear, owner).id(), wounds);
  };

  const std::size_t cold = allocation_count();
  // Long enough for replication's history to fill too.
  step(120 * kSecond);
  const std::size_t warm = allocation_count();
  ready = 0;
  step(100);
  EXPECT_EQ(allocation_count(), warm);
  EXPECT_GT(warm, cold);
  EXPECT_EQ(ready, 20 * 100);
}

}  // namespace
}  // namespace tidepool::testing
