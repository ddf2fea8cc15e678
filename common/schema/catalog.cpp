#include "common/schema/catalog.hpp"

#include "common/base/text.hpp"
#include "common/schema/validate.hpp"

namespace tidepool::detail {
namespace {

/// Typical bytes of an actor's id, age and two motion segments, and of an item's id and age.
constexpr std::uint32_t kUsualActorBytes = 18;
constexpr std::uint32_t kUsualItemBytes = 6;

FieldDesc byte_field(std::string name) { return {.name = std::move(name), .type = FieldType::integer, .max = 255}; }

/// Its range is so wide that it takes fewer bits the smaller it is.
FieldDesc count_field(std::string name) { return {.name = std::move(name), .type = FieldType::integer, .max = 0x1p40}; }

/// A raw id. It has the player type because clients do not resolve that type to an actor in view.
FieldDesc name_field(std::string name) { return FieldDesc::of(std::move(name), FieldType::player); }

std::vector<FieldDesc> actor_built_ins(bool is_effect) {
  FieldDesc scale = FieldDesc::of("$scale", FieldType::vector);
  scale.initial = Vec3{1, 1, 1};
  std::vector fields{FieldDesc::of("$owner", FieldType::player), FieldDesc::of("$parent", FieldType::actor),
                     count_field("$socket"), scale,
                     FieldDesc{.name = "$teleports", .type = FieldType::integer, .max = kTeleportCycle - 1}};
  if (!is_effect) return fields;
  fields.insert(fields.end(), {count_field("$length"),
                               FieldDesc::of("$reset", FieldType::boolean),
                               name_field("$part"),
                               {.name = "$playing", .type = FieldType::boolean, .initial = true},
                               count_field("$delay")});
  return fields;
}

ListDesc parts_list_desc() {
  return {{.max = 2 * limits::kMaxParts},
          "$parts",
          {count_field("$class"), count_field("$socket"), FieldDesc::of("$collision", FieldType::boolean)}};
}

std::vector<FieldDesc> player_built_ins() {
  return {FieldDesc::of("$pawn", FieldType::actor),
          byte_field("$team"),
          {.name = "$name", .type = FieldType::string, .max_length = kMaxPlayerNameBytes}};
}

/// These follow the declared fields, so that the rows of a 0.1.0 recording differ only in lacking them.
std::vector<FieldDesc> with_later_built_ins(const Manifest& manifest, std::vector<FieldDesc> fields,
                                            std::initializer_list<FieldDesc> later) {
  if (manifest.row_version > 0) fields.insert(fields.end(), later);
  return fields;
}

bool is_silent(std::string_view name) {
  return name == "$teleports" || name == "$key" || name == "$bot" || name == "$round_trip" || name == "$loss";
}

std::vector<Word> initial_words(const FieldDesc& field, const Manifest& manifest) {
  const FieldCodec codec(field, manifest.tags.size());
  std::vector<Word> words(codec.words());
  codec.store(field.type == FieldType::tags ? *make_tags(manifest, field.values) : field.initial, words.data());
  return words;
}

/// Whether a step may activate the pool, or it is the muzzle effect of one that a step may.
bool is_predicted(const Manifest& manifest, const std::string& pool) {
  return std::ranges::count(manifest.projectiles, pool, &ProjectileDesc::muzzle_effect) > 0 ||
         std::ranges::any_of(manifest.steps,
                             [&](const StepDesc& step) { return std::ranges::count(step.activates, pool) > 0; });
}

/// The numbers of the inputs that steps take, each once, in the order of the steps.
std::vector<std::size_t> command_inputs(const Manifest& manifest) {
  std::vector<std::size_t> inputs;
  for (const StepDesc& step : manifest.steps) {
    const std::size_t input = number_of(manifest.inputs, step.input) - 1;
    if (std::ranges::count(inputs, input) == 0) inputs.push_back(input);
  }
  return inputs;
}

/// Names the first difference that is not allowed while clients are connected. Empty if there is none.
std::string frozen_change(const Manifest& was, const Manifest& now) {
  if (was.row_version != now.row_version) return "the built-in fields";
  if (was.tick_rate != now.tick_rate || was.bounds != now.bounds || was.position_precision != now.position_precision ||
      was.rotation_precision != now.rotation_precision) {
    return "the tick rate, bounds or precision";
  }
  if (was.tags != now.tags || was.inputs != now.inputs) return "the tags or inputs";
  if (was.steps != now.steps || was.projectiles != now.projectiles) return "the pawn's steps or their projectiles";
  if (was.sections != now.sections) return "the settings that clients predict by";
  if (was.events != now.events || was.part_classes != now.part_classes) return "the events or part classes";
  if (was.world_lists != now.world_lists || was.player_lists != now.player_lists) {
    return "the lists of the world or of players";
  }
  if (was.world_fields != now.world_fields || was.player_fields != now.player_fields) {
    return "the fields of the world or of players";
  }
  for (std::size_t i = 0; i < was.pools.size(); ++i) {
    const PoolDesc& pool = was.pools[i];
    if (i >= now.pools.size() || now.pools[i].name != pool.name) return "the place of pool " + quote(pool.name);
    if (pool.fields != now.pools[i].fields) return "the fields of pool " + quote(pool.name);
    if (pool.lists != now.pools[i].lists || pool.parts != now.pools[i].parts)
      return "the lists of pool " + quote(pool.name);
    if ((pool.kind == PoolKind::effect) != (now.pools[i].kind == PoolKind::effect)) {
      return "whether pool " + quote(pool.name) + " is of effects";
    }
  }
  return {};
}

}  // namespace

bool same_field(const FieldDesc& a, const FieldDesc& b, const Manifest& manifest) {
  if (check_field(a, manifest) || check_field(b, manifest)) return false;
  const auto same = [](double x, double y) { return x == y || std::abs(x - y) < 1e-7 * std::abs(x); };
  const bool is_integer = a.type == FieldType::integer;
  // A float literal in C++ and the same digits in a file differ in their last bits.
  return a.type == b.type &&
         (is_integer ? a.min == b.min && a.max == b.max : same(a.min, b.min) && same(a.max, b.max)) &&
         same(a.precision, b.precision) && a.max_length == b.max_length && a.owner_only == b.owner_only &&
         a.saturate == b.saturate && a.server_only == b.server_only &&
         (a.type == FieldType::tags || a.values == b.values) &&
         initial_words(a, manifest) == initial_words(b, manifest);
}

void snap_input(const Archetype& shape, const std::vector<Word>& exact, std::vector<Word>& snapped) {
  snapped.resize(exact.size());
  for (const Column& column : shape.layout(Part::shared).columns)
    column.codec.snap(&exact[column.offset], &snapped[column.offset]);
}

const Column* Archetype::find(std::string_view field) const {
  for (const Layout& part : layouts) {
    const auto found = std::ranges::find(part.columns, field, &Column::name);
    if (found != part.columns.end()) return &*found;
  }
  return nullptr;
}

const Column* Archetype::find(std::uint64_t key) const {
  for (const Layout& part : layouts) {
    const auto found = std::ranges::find(part.columns, key, &Column::key);
    if (found != part.columns.end()) return &*found;
  }
  return nullptr;
}

const Archetype* Archetype::find_list(ListId which) const {
  const auto found = std::ranges::find(lists, PoolId(which.key()), &Archetype::id);
  return found != lists.end() ? *found : nullptr;
}

std::vector<std::string> predicted_fields(const Manifest& manifest) {
  std::vector<std::string> names;
  for (const StepDesc& step : manifest.steps) {
    for (const std::string& name : step.fields) {
      if (std::ranges::count(names, name) == 0) names.push_back(name);
    }
  }
  return names;
}

std::vector<FieldDesc> command_members(const Manifest& manifest) {
  std::vector<FieldDesc> members;
  for (const std::size_t input : command_inputs(manifest))
    members.insert(members.end(), manifest.inputs[input].members.begin(), manifest.inputs[input].members.end());
  // Two inputs may have members of one name.
  for (std::size_t i = 0; i < members.size(); ++i) members[i].name = "member" + std::to_string(i);
  return members;
}

void Catalog::build_command() {
  command_offsets_.resize(inputs_.size());
  const std::vector<std::size_t> inputs = command_inputs(manifest_);
  if (inputs.empty()) return;
  std::vector<std::unique_ptr<Archetype>> built;
  build(built, {.id = input_pool("$command"), .role = Role::input}, {}, command_members(manifest_));
  command_ = std::move(built.front());
  command_->number = static_cast<std::uint32_t>(inputs.front());
  for (std::uint32_t offset = 0; const std::size_t input : inputs) {
    command_offsets_[input] = offset;
    offset += static_cast<std::uint32_t>(inputs_[input]->initial.size());
  }
}

const Archetype* Catalog::sent_as(std::size_t input) const {
  if (!command_offsets_[input]) return inputs_[input].get();
  return input == command()->number ? command() : nullptr;
}

Result<std::unique_ptr<Catalog>> Catalog::create(Manifest manifest) {
  if (auto valid = validate(manifest); !valid) return valid.error();
  return std::unique_ptr<Catalog>(new Catalog(std::move(manifest)));
}

Catalog::Catalog(Manifest manifest) : manifest_(std::move(manifest)), space_(manifest_) {
  Archetype& world =
      build(pools_, {.id = kWorldPool, .role = Role::world, .name = "$world"}, {}, manifest_.world_fields);
  Archetype& players =
      build(pools_, {.id = kPlayerPool, .role = Role::player, .name = "$players"}, player_built_ins(),
            with_later_built_ins(manifest_, manifest_.player_fields,
                                 {FieldDesc::of("$bot", FieldType::boolean), FieldDesc::of("$away", FieldType::boolean),
                                  count_field("$round_trip"), count_field("$loss"), name_field("$spectating")}));
  build_lists(world, manifest_.world_lists);
  build_lists(players, manifest_.player_lists);
  for (const InputDesc& input : manifest_.inputs) {
    build(inputs_, {.id = input_pool(input.name), .role = Role::input, .name = input.name}, {}, input.members);
  }
  build_command();
  for (const EventDesc& event : manifest_.events) {
    build(events_, {.id = event_pool(event.name), .role = Role::event, .name = event.name}, {}, event.members);
  }
  for (const PartClass& part : manifest_.part_classes) part_tags_.push_back(*make_tags(manifest_, part.tags));
  take_pools();
}

Result<void> Catalog::check_update(const Manifest& next) const {
  if (auto valid = validate(next); !valid) return valid;
  const std::string what = frozen_change(manifest_, next);
  if (!what.empty()) return Error{ErrorCode::mismatch, what + " cannot change while the game runs"};
  return {};
}

Result<void> Catalog::update(Manifest next) {
  if (auto allowed = check_update(next); !allowed) return allowed;
  manifest_ = std::move(next);
  take_pools();
  return {};
}

void Catalog::build_lists(Archetype& holder, std::span<const ListDesc> lists) {
  for (const ListDesc& list : lists) {
    Archetype head{.id = list_pool(holder.id, list.name),
                   .role = Role::item,
                   .index = static_cast<std::uint32_t>(holder.lists.size()),
                   .name = list.name,
                   .holder = &holder,
                   .list = static_cast<const ListOptions&>(list)};
    holder.lists.push_back(&build(pools_, std::move(head), {name_field("$holder")}, list.members));
  }
}

/// Each pool's lists follow it, so that a client that joins after pools were added numbers them as the server does.
void Catalog::take_pools() {
  while (actor_pools_.size() < manifest_.pools.size()) {
    const auto index = static_cast<std::uint32_t>(actor_pools_.size());
    const PoolDesc& given = manifest_.pools[index];
    const bool is_effect = given.kind == PoolKind::effect;
    std::vector<FieldDesc> fields = given.fields;
    if (is_predicted(manifest_, given.name)) {
      fields.push_back({.name = "$key", .type = FieldType::integer, .max = kMaxPredictionKey});
    }
    if (!is_effect) fields = with_later_built_ins(manifest_, std::move(fields), {byte_field("$team")});
    Archetype& pool =
        build(pools_, {.id = PoolId(given.name), .is_effect = is_effect, .index = index, .name = given.name},
              actor_built_ins(is_effect), fields);
    pool.prediction_key = pool.find("$key");
    pool.own_team = pool.find("$team");
    pool.predicted = {pool.find("$teleports")};
    for (const std::string& name : predicted_fields(manifest_)) {
      if (const Column* column = pool.find(name)) pool.predicted.push_back(column);
    }
    actor_pools_[pool.id.key()] = &pool;
    build_lists(pool, given.lists);
    if (given.parts) build_lists(pool, std::array{parts_list_desc()});
  }
  for (const auto& pool : pools_) {
    if (!pool->is_actor()) continue;
    pool->asset = std::make_shared<const std::string>(desc(*pool).asset);
    const auto projectile = std::ranges::find(manifest_.projectiles, pool->name, &ProjectileDesc::pool);
    pool->projectile = projectile != manifest_.projectiles.end() ? &*projectile : nullptr;
  }
}

Archetype& Catalog::build(std::vector<std::unique_ptr<Archetype>>& into, Archetype head,
                          std::vector<FieldDesc> built_ins, std::span<const FieldDesc> declared) {
  head.number = static_cast<std::uint32_t>(into.size());
  const auto& archetype = into.emplace_back(std::make_unique<Archetype>(std::move(head)));
  const bool has_motion = archetype->is_actor();
  const bool has_owner = has_motion || archetype->role == Role::player;
  std::vector<FieldDesc> fields = std::move(built_ins);
  fields.insert(fields.end(), declared.begin(), declared.end());
  std::vector<Word>& row = archetype->initial;
  for (const Part part : {Part::shared, Part::owner_only}) {
    Layout& layout = archetype->layouts[static_cast<std::size_t>(part)];
    layout = {archetype.get(), part, has_motion && part == Part::shared, static_cast<std::uint32_t>(row.size())};
    std::uint32_t bits = 0;
    for (const FieldDesc& field : fields) {
      if ((has_owner && field.owner_only) != (part == Part::owner_only)) continue;
      const Column& column = layout.columns.emplace_back(
          Column{FieldCodec(field, manifest_.tags.size()), archetype.get(), field.name,
                 field_key(archetype->id, field.name, field.type), static_cast<std::uint32_t>(row.size()),
                 field.name[0] == '$', is_silent(field.name), field.server_only});
      std::vector<Word> words = initial_words(field, manifest_);
      row.insert(row.end(), words.begin(), words.end());
      column.codec.snap(&row[column.offset], words.data());
      layout.initial.insert(layout.initial.end(), words.begin(), words.end());
      if (!column.built_in && !column.server_only) bits += column.codec.max_bits();
    }
    layout.usual_bytes = (layout.has_motion ? kUsualActorBytes : kUsualItemBytes) + bits / 8;
    for (const Column& column : layout.columns) columns_[column.key] = &column;
  }
  return *archetype;
}

Transform Catalog::socket_offset(const Archetype& pool, std::uint64_t socket) const {
  const SocketPath path = SocketPath::of(socket);
  const SocketDesc* own = numbered(desc(pool).sockets, path.socket);
  const Transform offset = own != nullptr ? own->offset : Transform{};
  const PartClass* part = numbered(manifest_.part_classes, path.part_class);
  const SocketDesc* further = part != nullptr ? numbered(part->sockets, path.part_socket) : nullptr;
  return further != nullptr ? compose(offset, further->offset) : offset;
}

const PartClass* Catalog::part_class(const Word* row) const {
  return numbered(manifest_.part_classes, row[kPartClassWord]);
}

CharacterPart Catalog::part(const Archetype& pool, const Word* row) const {
  CharacterPart part{.collision = row[kCollisionWord] != 0 ? PartCollision::own : PartCollision::none};
  if (const PartClass* found = part_class(row)) part.part_class = found->name;
  if (const SocketDesc* socket = numbered(desc(pool).sockets, row[kPartSocketWord])) part.socket = socket->name;
  return part;
}

TagSet Catalog::part_tags(const Word* row) const {
  const TagSet* tags = numbered(part_tags_, row[kPartClassWord]);
  return tags != nullptr ? *tags : TagSet();
}

const Archetype* Catalog::find_actor_pool(PoolId id) const {
  const auto found = actor_pools_.find(id.key());
  return found != actor_pools_.end() ? found->second : nullptr;
}

const Archetype* Catalog::find_input(PoolId id) const {
  const auto found = std::ranges::find(inputs_, id, &Archetype::id);
  return found != inputs_.end() ? found->get() : nullptr;
}

const Archetype* Catalog::find_event(PoolId id) const {
  const auto found = std::ranges::find(events_, id, &Archetype::id);
  return found != events_.end() ? found->get() : nullptr;
}

const Column* Catalog::find_column(const Archetype& archetype, std::uint64_t key) const {
  const auto found = columns_.find(key);
  return found != columns_.end() && found->second->archetype == &archetype ? found->second : nullptr;
}

}  // namespace tidepool::detail

tidepool::Value tidepool::initial_value(const Manifest& manifest, const FieldDesc& field) {
  return detail::FieldCodec(field, manifest.tags.size()).load(detail::initial_words(field, manifest).data());
}
