// The tree of objects that a scene shows. It makes every call to the engine about them.
//
// The engine and observers may start and stop local effects from inside any call. So only adding a node happens at
// once. All else is queued, and done by the outermost call.
#pragma once

#include <unordered_map>

#include "common/base/listeners.hpp"
#include "common/base/ring.hpp"
#include "tidepool/scene.hpp"

namespace tidepool::detail {

/// The bits of an actor's or an item's id, or the number of a local effect or a prediction's node, which is lower than
/// any of those.
using NodeKey = std::uint64_t;

/// One actor, character part, local effect or prediction in the scene.
struct SceneNode {
  enum class Kind : std::uint8_t { actor, part, local_effect, prediction };

  // What it is.
  NodeKey key = 0;
  Kind kind = Kind::actor;
  ActorView actor{};    ///< Itself, or a part's pawn.
  std::string asset{};  ///< Of a part or a prediction.
  PredictionId prediction{};
  NodeKey anchor = 0;  ///< What a part or a local effect is attached to.
  std::string socket{};
  Transform socket_offset{};
  Transform offset{};
  PartCollision collision = PartCollision::none;
  bool stays = false;
  bool reset = false;
  double lifespan = 0;
  bool is_effect = false;  ///< Of a prediction.

  // Its current state.
  SceneNode* parent = nullptr;  ///< Always one that is shown.
  std::vector<SceneNode*> children{};
  std::size_t place = SIZE_MAX;  ///< Among its parent's children, or the roots.
  LocalId use{};
  EngineObject attached_to = 0;
  Placement placement{};
  std::optional<Time> ends{};
  bool shown = false;
  bool played = false;
  bool orphaned = false;  ///< Its parent is not there. If it is shown already, it stays where it was.
  bool ending = false;
  bool adopted = false;   ///< Observers are still to hear that the server's actor has taken it over.
  bool quiet = false;     ///< Of a part: observers are not to hear of its end.
  bool restyled = false;  ///< Of a pawn: observers are still to hear that an instance of a part came or went.
};

/// Acquires, attaches, places, shows and releases the engine's object for each node, parents before children.
class SceneGraph {
 public:
  enum class Notification : std::uint8_t { shown, hiding, adopted, parts_changed };

  SceneGraph(SceneEngine& engine, LocalPools& pools, bool by_name)
      : engine_(engine), pools_(pools), by_name_(by_name) {}
  SceneGraph(const SceneGraph&) = delete;
  SceneGraph& operator=(const SceneGraph&) = delete;
  /// Ends everything, and tells no observer.
  void clear();

  /// Null if there is none.
  [[nodiscard]] SceneNode* find(NodeKey key);
  [[nodiscard]] EngineObject object_of(NodeKey key);
  [[nodiscard]] SceneStats stats() const;
  Subscription listen(Notification notification, std::function<void(const SceneObject&)> callback) {
    return listeners_.add(static_cast<std::uint64_t>(notification), std::move(callback));
  }

  /// Does nothing if its key is there already.
  void add(SceneNode&& node);
  /// Brings the engine up to date with the node's parent, socket and playing.
  void review(NodeKey key);
  /// Makes a prediction's node the actor's, with its object as it is.
  void adopt(NodeKey key, const ActorView& actor);
  /// False if it is not there, or is ending already.
  bool end(NodeKey key, bool quiet = false);
  /// Calls `on_parts_changed` observers, if this pawn's parts have changed since they were last called.
  void announce_parts(NodeKey pawn);
  void update(Time now, std::optional<double> tick);

 private:
  void run();
  void reconcile(SceneNode& node);
  [[nodiscard]] SceneNode* find_parent(SceneNode& node);
  void link(SceneNode& node, SceneNode* parent);
  void unlink(SceneNode& node);
  void show(SceneNode& node);
  void play_if_due(SceneNode& node);
  void attach_to_parent(SceneNode& node);
  void move(SceneNode& node, bool first);
  void move_tree(SceneNode& node, Time now);
  void remove(SceneNode& node);
  void note_instance(const SceneNode& node);
  void notify(Notification notification, const SceneNode& node);

  SceneEngine& engine_;
  LocalPools& pools_;
  bool by_name_;
  std::unordered_map<NodeKey, SceneNode> nodes_;
  std::vector<SceneNode*> roots_;
  Ring<NodeKey> due_, restyled_;
  Listeners<SceneObject> listeners_;
  std::optional<double> tick_;
  SceneStats stats_;
  bool busy_ = false;
  bool updating_ = false;
};

}  // namespace tidepool::detail
