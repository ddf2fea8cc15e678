// Trees over leaves whose answers a test sets, and whose calls it reads.
#pragma once

#include <map>

#include "tests/systems/ai/ai_game.hpp"

namespace tidepool::testing {

/// Writes "+a" when it starts, "a" when it is ticked on and "-a" when it is stopped.
struct TracedLeaf {
  std::string name;
  std::string* trace;
  const Status* answer;

  Status tick(Agent& agent) const {
    *trace += (agent.starting() ? " +" : " ") + name;
    return *answer;
  }
  void stop(Agent& /*agent*/) const { *trace += " -" + name; }
};

struct CountingLeaf {
  std::vector<int>* seen;
  int by = 1;
  struct Memory {
    int count = 100;
  };

  void read(LeafParameters& given) { given.read("by", by, {.min = 1, .max = 50}); }
  Status tick(Agent& /*agent*/, Memory& memory) const {
    seen->push_back(memory.count += by);
    return Status::success;
  }
};

class Trees : public AiGame {
 protected:
  Trees() {
    for (const char* name : {"a", "b", "c"}) {
      rules.own.add(name, TracedLeaf{name, &trace, &(answers[name] = Status::running)});
    }
    rules.own.add("ready", [this](Agent& /*agent*/) { return ready; });
    rules.own.add("count", CountingLeaf{&counts});
  }

  /// A pool of one, so that each actor reuses the slot of the one before.
  Actor run(const std::string& tree) {
    start("[pools.Bot]\nkind = 'ai'\nsize = 1\ntree = 'T'\n[pools.Rock]\nsize = 1\n[trees.T]\n" + tree);
    return activate();
  }
  /// What the leaves did in those ticks.
  std::string next(int ticks = 1) {
    step(ticks);
    return trace.empty() ? "" : std::exchange(trace, "").substr(1);
  }

  std::map<std::string, Status> answers;
  bool ready = true;
  std::string trace;
  std::vector<int> counts;
};

}  // namespace tidepool::testing
