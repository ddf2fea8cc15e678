#include "common/manifest/catalog.hpp"

#include "common/base/text.hpp"
#include "common/manifest/validate.hpp"

namespace tidepool::detail {
namespace {

/// Identity, age and two lines; and identity and age alone.
constexpr std::uint32_t kUsualActorBytes = 18;
constexpr std::uint32_t kUsualItemBytes = 6;

FieldDesc byte_field(std::string name) { return {.name = std::move(name), .type = FieldType::integer, .max = 255}; }

std::vector<FieldDesc> actor_built_ins() {
  FieldDesc scale = FieldDesc::of("$scale", FieldType::vector);
  scale.initial = Vec3{1, 1, 1};
  return {FieldDesc::of("$owner", FieldType::player), FieldDesc::of("$parent", FieldType::actor), byte_field("$socket"),
          scale};
}

std::vector<FieldDesc> player_built_ins() {
  return {FieldDesc::of("$pawn", FieldType::actor),
          byte_field("$team"),
          {.name = "$name", .type = FieldType::string, .max_length = kMaxPlayerNameBytes}};
}

std::vector<Word> initial_words(const FieldDesc& field, const Manifest& manifest) {
  const FieldCodec codec(field, manifest.tags.size());
  std::vector<Word> words(codec.words());
  codec.store(field.type == FieldType::tags ? *make_tags(manifest, field.names) : field.initial, words.data());
  return words;
}

bool same_fields(std::span<const FieldDesc> a, std::span<const FieldDesc> b) { return std::ranges::equal(a, b); }

/// What changed that cannot change while clients are connected, or nothing.
std::string frozen_change(const Manifest& was, const Manifest& now) {
  if (was.tick_rate != now.tick_rate || was.bounds != now.bounds || was.position_precision != now.position_precision ||
      was.rotation_precision != now.rotation_precision) {
    return "the tick rate, bounds or precision";
  }
  if (was.tags != now.tags || was.inputs != now.inputs) return "the tags or inputs";
  if (!same_fields(was.world_fields, now.world_fields) || !same_fields(was.player_fields, now.player_fields)) {
    return "the fields of the world or of players";
  }
  for (std::size_t i = 0; i < was.pools.size(); ++i) {
    const PoolDesc& pool = was.pools[i];
    if (i >= now.pools.size() || now.pools[i].name != pool.name) return "the place of pool " + quote(pool.name);
    if (!same_fields(pool.fields, now.pools[i].fields)) return "the fields of pool " + quote(pool.name);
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
         (a.type == FieldType::tags || a.names == b.names) && initial_words(a, manifest) == initial_words(b, manifest);
}

const Column* Archetype::find(std::string_view name) const {
  for (const Layout& part : layouts) {
    const auto found = std::ranges::find(part.columns, name, &Column::name);
    if (found != part.columns.end()) return &*found;
  }
  return nullptr;
}

Result<std::unique_ptr<Catalog>> Catalog::create(Manifest manifest) {
  if (auto valid = validate(manifest); !valid) return valid.error();
  return std::unique_ptr<Catalog>(new Catalog(std::move(manifest)));
}

Catalog::Catalog(Manifest manifest) : manifest_(std::move(manifest)), space_(manifest_) {
  pools_.push_back(build(kWorldPoolNumber, kWorldPool, {}, manifest_.world_fields, false));
  pools_.push_back(build(kPlayerPoolNumber, kPlayerPool, player_built_ins(), manifest_.player_fields, false));
  for (InputDesc input : manifest_.inputs) {
    for (FieldDesc& member : input.members) member.owner_only = false;
    inputs_.push_back(build(inputs_.size(), input_pool(input.name), {}, input.members, false));
  }
  take_pools();
}

Result<void> Catalog::update(Manifest next) {
  if (auto valid = validate(next); !valid) return valid;
  if (const std::string what = frozen_change(manifest_, next); !what.empty()) {
    return Error{ErrorCode::mismatch, what + " cannot change while the game runs"};
  }
  manifest_ = std::move(next);
  take_pools();
  return {};
}

void Catalog::take_pools() {
  while (pools_.size() < kFirstActorPoolNumber + manifest_.pools.size()) {
    const PoolDesc& pool = manifest_.pools[pools_.size() - kFirstActorPoolNumber];
    pools_.push_back(build(pools_.size(), PoolId(pool.name), actor_built_ins(), pool.fields, true));
    actor_pools_[pools_.back()->id.key()] = pools_.back().get();
  }
  for (const auto& pool : pools_) {
    if (pool->is_actor()) pool->asset = std::make_shared<const std::string>(desc(*pool).asset);
  }
}

std::unique_ptr<Archetype> Catalog::build(std::size_t number, PoolId id, std::vector<FieldDesc> fields,
                                          std::span<const FieldDesc> declared, bool has_motion) {
  auto archetype = std::make_unique<Archetype>(Archetype{.number = static_cast<std::uint32_t>(number), .id = id});
  fields.insert(fields.end(), declared.begin(), declared.end());
  std::vector<Word>& row = archetype->initial;
  for (const Part part : {Part::shared, Part::secret}) {
    Layout& layout = archetype->layouts[static_cast<std::size_t>(part)];
    layout = {archetype.get(), part, has_motion && part == Part::shared, static_cast<std::uint32_t>(row.size())};
    std::uint32_t bits = 0;
    for (const FieldDesc& field : fields) {
      if (field.owner_only != (part == Part::secret)) continue;
      const Column& column = layout.columns.emplace_back(
          Column{FieldCodec(field, manifest_.tags.size()), archetype.get(), field.name,
                 field_key(id, field.name, field.type), static_cast<std::uint32_t>(row.size()), field.name[0] == '$'});
      std::vector<Word> words = initial_words(field, manifest_);
      row.insert(row.end(), words.begin(), words.end());
      column.codec.snap(&row[column.offset], words.data());
      layout.initial.insert(layout.initial.end(), words.begin(), words.end());
      if (!column.built_in) bits += column.codec.max_bits();
    }
    layout.usual_bytes = (layout.has_motion ? kUsualActorBytes : kUsualItemBytes) + bits / 8;
    for (const Column& column : layout.columns) columns_[column.key] = &column;
  }
  return archetype;
}

Transform Catalog::socket_offset(const Archetype& pool, std::uint64_t socket) const {
  const std::vector<SocketDesc>& sockets = desc(pool).sockets;
  return socket >= 1 && socket <= sockets.size() ? sockets[socket - 1].offset : Transform{};
}

const Archetype* Catalog::find_actor_pool(PoolId id) const {
  const auto found = actor_pools_.find(id.key());
  return found != actor_pools_.end() ? found->second : nullptr;
}

const Archetype* Catalog::find_input(PoolId id) const {
  const auto found = std::ranges::find(inputs_, id, &Archetype::id);
  return found != inputs_.end() ? found->get() : nullptr;
}

const Column* Catalog::find_column(const Archetype& archetype, std::uint64_t key) const {
  const auto found = columns_.find(key);
  return found != columns_.end() && found->second->archetype == &archetype ? found->second : nullptr;
}

}  // namespace tidepool::detail
