#include "tools/view/session.hpp"

#include "tools/shared/stock_names.hpp"
#include "tools/view/camera.hpp"

namespace tidepool::view {
namespace {

template <class T>
void drop_old(std::deque<T>& news, Time now) {
  while (!news.empty() && (news.size() > T::kMost || now - news.front().at > T::kLife)) news.pop_front();
}

/// Members named `killer` and `victim...` read as "killer » victim", with the first that tells who the victim was.
void shorten_kill(std::vector<Caption>& captions) {
  const auto of_victim = [](const Caption& caption) { return caption.label.starts_with("victim"); };
  const auto victim = std::ranges::find_if(captions, of_victim);
  if (victim == captions.end()) return;
  victim->label = "»";
  std::erase_if(captions, of_victim);
  if (captions.front().label == "killer") captions.front().label.clear();
}

}  // namespace

Session::Session(Client client)
    : client_(std::move(client)),
      scene_(client_, sprites_),
      showing_(scene_.on_show([this](const SceneObject& object) { sprites_.identify(object); })) {}

void Session::take_poll(Time now) {
  client_.poll(now);
  // What fades goes by the recording's time, so that it stands still in a pause.
  const Replay* replay = client_.replay();
  const Time position = replay != nullptr ? replay->position() : now;
  now_ = replay != nullptr ? now_ + std::max(position - std::exchange(position_, position), Time::zero()) : now;
  for (const Event& event : client_.events()) hear(event);
}

void Session::poll(Time now) {
  figures_.clear();
  sprites_.set_time(client_.replay() != nullptr ? now_ : now);
  take_poll(now);
  // Between the two halves of a seek there is nothing to draw.
  if (client_.replay() != nullptr && client_.replay()->seeking()) take_poll(now);
  settled_ = client_.state() == ConnectionState::joined && !client_.players().empty();
  drop_old(feed_, now_);
  drop_old(wounds_, now_);
  meters_.update(client_, now_);
}

void Session::control(const Gesture& gesture) {
  input_error_.clear();
  for (const InputBinding& binding : bindings_) {
    const Result<void> given = client_.control(binding.input, binding.values(gesture));
    if (!given && given.error().code != ErrorCode::not_connected) input_error_ = given.error().message;
  }
}

void Session::show() {
  scene_.update(now_);
  figures_ = sprites_.figures(client_);
}

void Session::hear(const Event& event) {
  switch (event.kind) {
    case EventKind::joined:
    case EventKind::manifest:
      sprites_.learn(*client_.manifest());
      if (client_.replay() == nullptr) bindings_ = bind_inputs(*client_.manifest());
      break;
    case EventKind::sought:
      feed_.clear();
      wounds_.clear();
      settled_ = false;
      break;
    case EventKind::match:
      level_ = LevelMap(*client_.match().mesh);
      settled_ = false;
      break;
    case EventKind::change:
      if (event.field_name == apps::health_field(*client_.manifest()) && event.actor.id() &&
          std::holds_alternative<std::int64_t>(event.now)) {
        wounds_.push_back({now_, event.actor.id(), event.actor.render_transform().position,
                           value_as<std::int64_t>(event.now) - value_as<std::int64_t>(event.was)});
      }
      break;
    case EventKind::player_join:
    case EventKind::player_leave:
      if (settled_ && event.cause != Cause::disconnected && event.cause != Cause::sought) {
        const char* title = event.kind == EventKind::player_join ? "joined" : "left";
        feed_.push_back({now_, title, {{.text = printable(event.player.name())}}});
      }
      break;
    case EventKind::game_event:
      hear_game_event(event);
      break;
    default:
      break;
  }
}

void Session::hear_game_event(const Event& event) {
  const std::vector<EventDesc>& kinds = client_.manifest()->events;
  const auto kind = std::ranges::find(kinds, event.message.name(), &EventDesc::name);
  if (kind == kinds.end()) return;
  const auto read = [&](std::string_view member) { return event.message.value(member); };
  FeedLine line{now_, kind->name, captions_of(client_, kind->members, read)};
  if (!kind->members.empty() && kind->members.front().name == "killer") shorten_kill(line.captions);
  if (event.actor.id()) line.captions.insert(line.captions.begin(), {.text = actor_text(client_, event.actor.id())});
  feed_.push_back(std::move(line));
}

ActorId Session::actor_at(Vec3 place, float reach) const {
  ActorId nearest;
  for (const Figure& figure : figures_) {
    const float gap = length(flat(figure.transform.position - place)) - figure.look.radius;
    if (!figure.actor.id() || figure.actor.effect() || gap > reach) continue;
    nearest = figure.actor.id();
    reach = gap;
  }
  return nearest;
}

}  // namespace tidepool::view
