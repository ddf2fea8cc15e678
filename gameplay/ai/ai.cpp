#include "tidepool/ai.hpp"

#include "gameplay/ai/ai_system.hpp"
#include "gameplay/ai/faults.hpp"
#include "gameplay/ai/tree_executor.hpp"

namespace tidepool {
namespace {

Error no_mind(const detail::AiSystem& system, ActorId actor) {
  if (system.world().find_actor(actor) == nullptr) return {ErrorCode::stale_id, "that life of the actor is over"};
  return {ErrorCode::invalid_argument, R"(the actor is no AI: give its pool kind = "ai")"};
}

}  // namespace

Ai& World::ai() { return detail::AiSystem::of(state_).front(); }

Blackboard Ai::blackboard(ActorId actor) const {
  detail::AiState* mind = system_.find_mind(actor);
  return mind != nullptr ? Blackboard(*mind, actor) : Blackboard();
}

Result<void> Ai::set_tree(ActorId actor, std::string_view tree) {
  detail::AiState* mind = system_.find_mind(actor);
  if (mind == nullptr) return no_mind(system_, actor);
  const detail::Tree* found = system_.find_tree(tree);
  if (found == nullptr && !tree.empty()) {
    return Error{ErrorCode::invalid_argument, detail::unknown_name("tree", tree, detail::names_of(system_.trees()))};
  }
  mind->wanted = found;
  mind->changes_tree = true;
  return {};
}

std::string_view Ai::tree(ActorId actor) const {
  const detail::AiState* mind = system_.find_mind(actor);
  return mind != nullptr && mind->wanted != nullptr ? mind->wanted->name : std::string_view();
}

Result<void> Ai::set_paused(ActorId actor, bool paused) {
  detail::AiState* mind = system_.find_mind(actor);
  if (mind == nullptr) return no_mind(system_, actor);
  mind->paused = paused;
  return {};
}

bool Ai::paused(ActorId actor) const {
  const detail::AiState* mind = system_.find_mind(actor);
  return mind != nullptr && mind->paused;
}

std::string Ai::doing(ActorId actor) const {
  detail::AiState* mind = system_.find_mind(actor);
  std::string names;
  if (mind == nullptr || mind->tree == nullptr) return names;
  const detail::TreeExecutor thought(system_.world().front(), *mind);
  for (std::uint32_t i = 0; i < mind->tree->nodes.size(); ++i) {
    if (mind->tree->nodes[i].leaf && thought.is_running(i)) names += (names.empty() ? "" : ", ") + mind->tree->names[i];
  }
  return names;
}

}  // namespace tidepool
