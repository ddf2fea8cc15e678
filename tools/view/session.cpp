#include "tools/view/session.hpp"

#include "tools/shared/stock_names.hpp"

namespace tidepool::view {
namespace {

template <class T>
void drop_old(std::deque<T>& entries, Time now) {
  while (!entries.empty() && (entries.size() > T::kMost || now - entries.front().at > T::kLife)) entries.pop_front();
}

/// Members named `killer` and `victim...` read as "killer » victim", with the first that tells who the victim was.
void shorten_kill(std::vector<FieldText>& field_texts) {
  const auto of_victim = [](const FieldText& field_text) { return field_text.label.starts_with("victim"); };
  const auto victim = std::ranges::find_if(field_texts, of_victim);
  if (victim == field_texts.end()) return;
  victim->label = "»";
  std::erase_if(field_texts, of_victim);
  if (field_texts.front().label == "killer") field_texts.front().label.clear();
}

}  // namespace

Session::Session(Client client)
    : client_(std::move(client)),
      scene_(client_, sprites_),
      showing_(scene_.on_show([this](const SceneObject& object) { sprites_.identify(object); })) {}

void Session::take_poll(Time now) {
  client_.poll(now);
  // Fades follow the recording's time, so that they stop during a pause.
  const Replay* replay = client_.replay();
  const Time position = replay != nullptr ? replay->position() : now;
  now_ = replay != nullptr ? now_ + std::max(position - std::exchange(position_, position), Time::zero()) : now;
  for (const Event& event : client_.events()) handle_event(event);
}

void Session::poll(Time now) {
  draw_items_.clear();
  sprites_.set_time(client_.replay() != nullptr ? now_ : now);
  take_poll(now);
  // A seek takes two polls, and there is nothing to draw between them.
  if (client_.replay() != nullptr && client_.replay()->seeking()) take_poll(now);
  settled_ = client_.state() == ConnectionState::joined && !client_.players().empty();
  drop_old(feed_, now_);
  drop_old(health_changes_, now_);
  stats_history_.update(client_, now_);
}

void Session::control(const PlayerIntent& intent) {
  input_error_.clear();
  for (const InputBinding& binding : bindings_) {
    const Result<void> given = client_.control(binding.input, binding.values(intent));
    if (!given && given.error().code != ErrorCode::not_connected) input_error_ = given.error().message;
  }
}

void Session::show() {
  scene_.update(now_);
  draw_items_ = sprites_.draw_items(client_);
}

void Session::handle_event(const Event& event) {
  switch (event.kind) {
    case EventKind::joined:
    case EventKind::manifest:
      sprites_.learn(*client_.manifest());
      if (client_.replay() == nullptr) bindings_ = bind_inputs(*client_.manifest());
      break;
    case EventKind::sought:
      feed_.clear();
      health_changes_.clear();
      settled_ = false;
      break;
    case EventKind::match:
      level_ = LevelMap(*client_.match().mesh);
      settled_ = false;
      break;
    case EventKind::change:
      if (event.field_name == apps::health_field(*client_.manifest()) && event.actor.id() &&
          std::holds_alternative<std::int64_t>(event.now)) {
        health_changes_.push_back({now_, event.actor.id(), event.actor.render_transform().position,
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
      handle_game_event(event);
      break;
    default:
      break;
  }
}

void Session::handle_game_event(const Event& event) {
  const std::vector<EventDesc>& kinds = client_.manifest()->events;
  const auto kind = std::ranges::find(kinds, event.message.name(), &EventDesc::name);
  if (kind == kinds.end()) return;
  const auto read = [&](std::string_view member) { return event.message.value(member); };
  FeedLine line{now_, kind->name, field_texts_of(client_, kind->members, read)};
  if (!kind->members.empty() && kind->members.front().name == "killer") shorten_kill(line.field_texts);
  if (event.actor.id())
    line.field_texts.insert(line.field_texts.begin(), {.text = actor_text(client_, event.actor.id())});
  feed_.push_back(std::move(line));
}

ActorId Session::actor_at(Vec3 place, float reach) const {
  ActorId nearest;
  for (const DrawItem& item : draw_items_) {
    const float gap = length(flat(item.transform.position - place)) - item.look.radius;
    if (!item.actor.id() || item.actor.effect() || gap > reach) continue;
    nearest = item.actor.id();
    reach = gap;
  }
  return nearest;
}

}  // namespace tidepool::view
