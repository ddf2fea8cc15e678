#include "gameplay/ai/stock_leaves.hpp"

namespace tidepool::detail {
namespace {

struct WaitLeaf {
  double seconds = 1;
  double up_to = 0;
  struct Memory {
    Tick until = 0;
  };

  void read(LeafParameters& given) {
    given.read("seconds", seconds, kLeafSeconds);
    given.read("up_to", up_to, {seconds, kLeafSeconds.max});
  }
  Status tick(Agent& agent, Memory& memory) const {
    if (agent.starting()) {
      const double extra = up_to > seconds ? (up_to - seconds) * agent.world().random().unit() : 0;
      memory.until = agent.tick_after(seconds + extra);
    }
    return agent.world().tick() < memory.until ? Status::running : Status::success;
  }
};

/// This is not a condition, or it would be rolled again in every tick while a later sibling runs.
struct ChanceLeaf {
  double probability = 0.5;

  void read(LeafParameters& given) { given.read("probability", probability, {0, 1}); }
  Status tick(Agent& agent) const {
    return agent.world().random().chance(probability) ? Status::success : Status::failure;
  }
};

struct IsSetLeaf {
  BlackboardKey<bool> key;

  void read(LeafParameters& given) {
    std::string name;
    if (!given.read("key", name)) given.refuse("key", R"(it has no key, expected one such as key = "alarm")");
    key = BlackboardKey<bool>(name);
  }
  bool tick(Agent& agent) const { return agent.blackboard().get(key).value_or(false); }
};

}  // namespace

void add_plain_leaves(Leaves& leaves) {
  leaves.add("wait", WaitLeaf()).add("chance", ChanceLeaf()).add("is_set", IsSetLeaf{});
  leaves.add("deactivate", [](Agent& agent) {
    agent.actor().deactivate();
    return Status::success;
  });
}

}  // namespace tidepool::detail
