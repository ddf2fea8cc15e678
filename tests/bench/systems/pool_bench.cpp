// What activation costs in a small pool and a large one, and what one change in a long list costs.
#include <algorithm>

#include "tests/bench/systems/harness.hpp"
#include "tests/support/rig.hpp"

namespace tidepool::bench {
namespace {

constexpr std::uint32_t kPairsPerTick = 250;

/// A pool of which a fraction is active, and that swaps random active actors for new ones.
class Churn {
 public:
  Churn(std::uint32_t size, double active_fraction) : rig_(declare(size)) {
    active_.resize(std::max(static_cast<std::uint32_t>(size * active_fraction), kPairsPerTick));
    for (ActorId& id : active_) id = activate();
    rig_.step();
  }

  /// Nanoseconds for one deactivation and one activation.
  double run_tick() {
    // Distinct victims, fetched before the clock starts: the caller's own memory is not the pool's cost.
    std::array<ActorId, kPairsPerTick> victims;
    for (std::uint32_t i = 0; i < kPairsPerTick; ++i) {
      std::swap(active_[i], active_[i + random_.below(static_cast<std::uint32_t>(active_.size()) - i)]);
      victims.at(i) = active_[i];
    }
    const double start = thread_seconds();
    for (std::uint32_t i = 0; i < kPairsPerTick; ++i) {
      if (!rig_.world().deactivate(victims.at(i))) detail::fail("the benchmark lost an actor");
      active_[i] = activate();
    }
    const double seconds = thread_seconds() - start;
    rig_.step();
    return seconds * 1e9 / kPairsPerTick;
  }

 private:
  static Schema declare(std::uint32_t size) {
    Schema schema;
    schema.field<int>(schema.pool("Thing", {.size = size, .max = size, .lifespan = 100'000}), "health", {.max = 100});
    return schema;
  }
  ActorId activate() {
    const Vec3 place{random_.between(-900, 900), random_.between(-900, 900), 0};
    return rig_.world().activate(PoolId("Thing"), {.transform = {.position = place}})->id();
  }

  testing::Rig rig_;
  Random random_{1};
  std::vector<ActorId> active_;
};

/// The two pools take turns, so that the machine's other work falls on both. The large one uses each slot once.
double compare_churn(double active_fraction, const std::string& state) {
  Churn small(1000, active_fraction);
  Churn large(1'000'000, active_fraction);
  std::vector<double> in_small, in_large;
  for (int tick = 0; tick < 4000; ++tick) {
    in_small.push_back(small.run_tick());
    in_large.push_back(large.run_tick());
  }
  report("1,000 slots, " + state, median(in_small), "ns");
  report("1,000,000 slots, " + state, median(in_large), "ns");
  return median(in_large) / median(in_small);
}

struct Stack {
  std::uint64_t item = 0;
  int count = 0;
  float wear = 0;
};

}  // namespace

void bench_activation() {
  report_at_most("large over small", compare_churn(0, "250 active"), "x", 3);
  // The small pool is in the cache. In the large one, the slot, the entity, its timer and their neighbours in two lists
  // each cost a wait for memory. Work that grew with the pool would give hundreds.
  report_at_most("large over small", compare_churn(0.5, "half active, ended at random"), "x", 6);
}

void bench_list_change() {
  Schema schema;
  const PoolId chest = schema.pool("Chest", {.size = 1});
  const auto stacks = schema.list<Stack>(
      chest, "stacks", {{&Stack::item, "item"}, {&Stack::count, "count", {.max = 9999}}, {&Stack::wear, "wear"}},
      {.max = 10'000});
  testing::Rig rig(schema);
  testing::Seat& seat = rig.join({.delay = std::chrono::milliseconds(50)});
  seat.keeps_heard = false;
  const Actor actor = *rig.world().activate(chest);
  Random random(1);
  const auto any_stack = [&] {
    return Stack{random.next(), static_cast<int>(random.below(10'000)), random.between(0, 1)};
  };
  std::vector<ItemId> ids(10'000);
  for (ItemId& id : ids) id = *actor.list(stacks).add(any_stack());

  std::size_t largest = 0;
  for (int change = 0; change < 1000; ++change) {
    if (!rig.settle()) detail::fail("the list did not settle");
    const ItemId id = ids[random.below(10'000)];
    const Stack stack = any_stack();
    actor.list(stacks).change(id, stack);
    const std::vector<Bytes> packets = rig.step_and_withhold(seat);
    rig.deliver(seat, packets);
    rig.step(3);
    const auto items = seat->find(actor.id())->items(stacks);
    const auto mirrored = std::ranges::find(items, id, &ItemView::id);
    if (packets.size() != 1 || mirrored->get(stacks).item != stack.item)
      detail::fail("the change did not arrive in one packet");
    largest = std::max(largest, packets[0].size());
  }
  report_at_most("largest packet, header and all, for one of 10,000 items", static_cast<double>(largest), "bytes", 39);
}

}  // namespace tidepool::bench
