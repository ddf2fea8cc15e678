#include "common/schema/binding.hpp"

#include <algorithm>

#include "common/base/text.hpp"
#include "common/base/wording.hpp"
#include "common/schema/catalog.hpp"
#include "common/schema/validate.hpp"

namespace tidepool::detail {
namespace {

std::string placed(const std::string& origin, const std::string& message) {
  return origin.empty() ? message : origin + ": " + message;
}

std::string describe_initial(const Value& value) {
  if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "true" : "false";
  if (const auto* whole = std::get_if<std::int64_t>(&value)) return std::to_string(*whole);
  if (const auto* id = std::get_if<std::uint64_t>(&value)) return std::to_string(*id);
  if (const auto* real = std::get_if<float>(&value)) return number(*real);
  if (const auto* text = std::get_if<std::string>(&value)) return quote(*text);
  if (const auto* v = std::get_if<Vec3>(&value)) return number(v->x) + " " + number(v->y) + " " + number(v->z);
  return {};
}

std::string describe(const FieldDesc& field) {
  std::string text(to_string(field.type));
  if (field.min != 0 || field.max != 0) text += " from " + number(field.min) + " to " + number(field.max);
  if (field.precision != 0) text += ", precision " + number(field.precision);
  if (field.max_length != 0) text += ", at most " + number(field.max_length) + " bytes";
  for (const std::string& name : field.values) text += " " + quote(name);
  if (const std::string initial = describe_initial(field.initial); !initial.empty()) text += ", initial " + initial;
  if (field.saturate) text += ", saturating";
  if (field.server_only) text += ", server only";
  return field.owner_only ? text + ", owner only" : text;
}

std::string describe(const ListOptions& list) {
  return "at most " + number(list.max) + " items" + (list.owner_only ? ", owner only" : "");
}

std::string describe(Sender sender, const EventOptions& event) {
  const std::string text =
      std::string(event.reliable ? "reliable" : "unreliable") + ", from the " + std::string(to_string(sender));
  return sender == Sender::client ? text + ", " + number(event.rate) + " a second" : text;
}

/// Walks a schema over a manifest. On a server, what the manifest lacks is added; on a client, that is an error.
class Binder {
 public:
  Binder(Manifest& manifest, bool on_server)
      : manifest_(manifest),
        on_server_(on_server),
        ours_(on_server ? "the program" : "the client"),
        theirs_(on_server ? "the game" : "the server") {}

  Result<void> bind(const Declarations& declared) {
    Result<void> bound = bind_names(declared);
    const auto each = [&](const auto& all, auto bind_one) {
      for (const auto& one : all) {
        if (bound) bound = bind_one(one);
      }
    };
    // Those with options go first, so that one without finds them whatever the order of declaration.
    for (const bool with_options : {true, false}) {
      each(declared.fields, [&](const auto& field) {
        return field.decl.has_options == with_options ? bind_field(field) : Result<void>();
      });
    }
    each(declared.inputs, [this](const auto& input) { return bind_input(input); });
    each(declared.lists, [this](const auto& list) { return bind_list(list); });
    each(declared.events, [this](const auto& event) { return bind_event(event); });
    if (on_server_) manifest_.steps.clear();
    each(declared.steps, [&](const Declarations::Step& step) {
      const auto& first = *std::ranges::find(declared.steps, step.name, &Declarations::Step::name);
      if (&step == &first) return bind_step(step);
      return Result<void>(error(ErrorCode::bad_declaration, step.origin,
                                "step " + quote(step.name) + " is already declared at " + first.origin));
    });
    return bound;
  }

 private:
  Result<void> bind_names(const Declarations& declared) {
    for (const std::string& tag : declared.tags) {
      if (std::ranges::count(manifest_.tags, tag) > 0) continue;
      if (!on_server_) return missing("", "tag " + quote(tag));
      manifest_.tags.push_back(tag);
    }
    for (const auto& pool : declared.pools) {
      if (on_server_ && pool.has_options) manifest_.pools.push_back(pool.desc);
    }
    for (const auto& pool : declared.pools) {
      if (manifest_.find_pool(pool.desc.name) == nullptr)
        return missing(pool.desc.origin, "pool " + quote(pool.desc.name),
                       suggestion(pool.desc.name, names_of(manifest_.pools)));
    }
    return {};
  }

  static Error error(ErrorCode code, const std::string& origin, const std::string& message) {
    return {code, placed(origin, message)};
  }

  Error missing(const std::string& origin, const std::string& what, const std::string& hint = {}) const {
    return error(ErrorCode::mismatch, origin,
                 ours_ + " declares " + what + ", which " + theirs_ + " does not have" + hint);
  }

  Result<void> bind_field(const Declarations::Field& field) {
    const auto& [pool_id, decl, origin] = field;
    if (pool_id == kWorldPool) return bind_to(manifest_.world_fields, decl, "the world", origin);
    if (pool_id == kPlayerPool) return bind_to(manifest_.player_fields, decl, "players", origin);
    for (PoolDesc& pool : manifest_.pools) {
      if (PoolId(pool.name) == pool_id) return bind_to(pool.fields, decl, "pool " + quote(pool.name), origin);
    }
    return missing(origin, "field " + quote(decl.desc.name) + " of a pool");
  }

  Result<void> bind_input(const Declarations::Input& input) {
    const std::string subject = "input " + quote(input.name);
    auto found = std::ranges::find(manifest_.inputs, input.name, &InputDesc::name);
    if (found == manifest_.inputs.end()) {
      if (!on_server_) return missing(input.origin, subject);
      found = manifest_.inputs.insert(found, {.name = input.name});
    }
    return bind_members(found->members, input.members, subject, input.origin);
  }

  Result<void> bind_list(const Declarations::List& list) {
    if (list.holder == kWorldPool) return bind_list_to(manifest_.world_lists, list, "the world");
    if (list.holder == kPlayerPool) return bind_list_to(manifest_.player_lists, list, "players");
    for (PoolDesc& pool : manifest_.pools) {
      if (PoolId(pool.name) == list.holder) return bind_list_to(pool.lists, list, "pool " + quote(pool.name));
    }
    return missing(list.origin, "list " + quote(list.name) + " of a pool");
  }

  Result<void> bind_list_to(std::vector<ListDesc>& lists, const Declarations::List& list,
                            const std::string& holder) const {
    const std::string subject = "list " + quote(list.name) + " of " + holder;
    auto found = std::ranges::find(lists, list.name, &ListDesc::name);
    if (found == lists.end()) {
      if (!on_server_) return missing(list.origin, subject);
      found = lists.insert(found, {list.options.value_or(ListOptions()), list.name});
    }
    if (const ListOptions& theirs = *found; list.options && *list.options != theirs) {
      return differs(list.origin, subject, describe(*list.options), describe(theirs));
    }
    return bind_members(found->members, list.members, subject, list.origin);
  }

  Result<void> bind_event(const Declarations::Event& event) {
    const std::string subject = "event " + quote(event.name);
    auto found = std::ranges::find(manifest_.events, event.name, &EventDesc::name);
    if (found == manifest_.events.end()) {
      if (!on_server_) return missing(event.origin, subject);
      found = manifest_.events.insert(found, {event.options.value_or(EventOptions()), event.name, event.sender});
    }
    const std::string mine = describe(event.sender, event.options.value_or(*found));
    if (const std::string theirs = describe(found->sender, *found); mine != theirs) {
      return differs(event.origin, subject, mine, theirs);
    }
    return bind_members(found->members, event.members, subject, event.origin);
  }

  /// Empty if no pool has it.
  std::string name_of_field(FieldId id) const {
    for (const PoolDesc& pool : manifest_.pools) {
      for (const FieldDesc& field : pool.fields) {
        if (field_key(PoolId(pool.name), field.name, field.type) == id.key) return field.name;
      }
    }
    return {};
  }

  Result<StepDesc> describe_step(const Declarations::Step& step, const StepOptions& options) const {
    const std::string subject = " of step " + quote(step.name);
    StepDesc desc{.name = step.name,
                  .hits = options.hits,
                  .moves = options.moves,
                  .while_dead = options.while_dead,
                  .compensate = options.compensate};
    for (const InputDesc& input : manifest_.inputs) {
      if (input_pool(input.name) == step.input) desc.input = input.name;
    }
    if (desc.input.empty()) return missing(step.origin, "the input" + subject);
    for (const FieldId field : options.fields) {
      if (desc.fields.emplace_back(name_of_field(field)).empty()) return missing(step.origin, "a field" + subject);
    }
    for (const PoolId id : options.activates) {
      const auto pool = std::ranges::find(manifest_.pools, id, [](const PoolDesc& one) { return PoolId(one.name); });
      if (pool == manifest_.pools.end()) return missing(step.origin, "a pool" + subject);
      desc.activates.push_back(pool->name);
    }
    return desc;
  }

  Result<void> bind_step(const Declarations::Step& step) {
    const std::string subject = step.name == kMovementStep ? "a movement function" : "step " + quote(step.name);
    const StepDesc* theirs = numbered(manifest_.steps, number_of(manifest_.steps, step.name));
    if (theirs == nullptr && (!on_server_ || !step.options))
      return missing(step.origin, subject, suggestion(step.name, names_of(manifest_.steps)));
    if (!step.options) return {};
    const auto mine = describe_step(step, *step.options);
    if (!mine) return mine.error();
    if (theirs == nullptr) manifest_.steps.push_back(*mine);
    if (theirs == nullptr || *theirs == *mine) return {};
    return missing(step.origin, subject + " with that input and those options");
  }

  Result<void> bind_members(std::vector<FieldDesc>& members, const std::vector<FieldDecl>& decls,
                            const std::string& owner, const std::string& origin) const {
    for (const FieldDecl& decl : decls) {
      if (auto bound = bind_to(members, decl, owner, origin); !bound) return bound;
    }
    return {};
  }

  Error differs(const std::string& origin, const std::string& subject, const std::string& mine,
                const std::string& theirs) const {
    return error(ErrorCode::mismatch, origin,
                 subject + " differs: " + ours_ + " has " + mine + "; " + theirs_ + " has " + theirs);
  }

  Result<void> bind_to(std::vector<FieldDesc>& fields, const FieldDecl& decl, const std::string& owner,
                       const std::string& origin) const {
    const FieldDesc& mine = decl.desc;
    const std::string subject = "field " + quote(mine.name) + " of " + owner;
    auto found = std::ranges::find(fields, mine.name, &FieldDesc::name);
    if (found == fields.end() && !on_server_) return missing(origin, subject, suggestion(mine.name, names_of(fields)));
    if (on_server_ && (found == fields.end() || decl.has_options)) {
      if (auto flaw = check_field(mine, manifest_)) {
        return error(ErrorCode::bad_declaration, origin, subject + ": " + flaw->message);
      }
    }
    if (found == fields.end()) found = fields.insert(found, mine);

    std::string given;
    if (decl.has_options ? !same_field(mine, *found, manifest_) : mine.type != found->type) {
      given = decl.has_options ? describe(mine) : std::string(to_string(mine.type));
    } else if (!decl.has_options && std::ranges::mismatch(mine.values, found->values).in1 != mine.values.end()) {
      given = describe(FieldDesc{.type = mine.type, .values = mine.values});
    } else if (found->min < decl.type_min || found->max > decl.type_max) {
      given = "a C++ type that holds " + number(decl.type_min) + " to " + number(decl.type_max);
    } else {
      return {};
    }
    return differs(origin, subject, given, describe(*found));
  }

  Manifest& manifest_;
  bool on_server_;
  std::string ours_;
  std::string theirs_;
};

}  // namespace

std::string origin_of(const std::source_location& where) {
  if (where.line() == 0) return {};
  const std::string_view path = where.file_name();
  return std::string(path.substr(path.find_last_of("/\\") + 1)) + ":" + std::to_string(where.line());
}

Result<void> merge(const Schema& schema, Manifest& manifest) {
  return Binder(manifest, true).bind(schema.declarations());
}

std::vector<std::string> likely_slips(const Schema& schema, const Manifest& file) {
  const auto& declared = schema.declarations().fields;
  std::vector<std::string> warnings;
  const auto look_in = [&](PoolId owner, const std::vector<FieldDesc>& fields) {
    WordList unbound = names_of(fields);
    for (const auto& field : declared) {
      if (field.pool == owner) std::erase(unbound, field.decl.desc.name);
    }
    for (const auto& [pool, decl, origin] : declared) {
      const std::string& name = decl.desc.name;
      if (pool != owner || decl.has_options || std::ranges::count(fields, name, &FieldDesc::name) > 0) continue;
      if (const std::string hint = suggestion(name, unbound); !hint.empty())
        warnings.push_back(placed(origin, "the game has no field " + quote(name) + hint + ", so the program adds it"));
    }
  };
  look_in(kWorldPool, file.world_fields);
  look_in(kPlayerPool, file.player_fields);
  for (const PoolDesc& pool : file.pools) look_in(PoolId(pool.name), pool.fields);
  return warnings;
}

Result<Manifest> with_pools(Manifest manifest, std::span<const PoolDesc> pools) {
  ++manifest.number;
  for (const PoolDesc& given : pools) {
    const auto present = std::ranges::find(manifest.pools, given.name, &PoolDesc::name);
    // A name given twice is added twice, for the catalog to report with both places.
    if (present == manifest.pools.end() || &*std::ranges::find(pools, given.name, &PoolDesc::name) != &given) {
      manifest.pools.push_back(given);
      continue;
    }
    const auto frozen = [&](const std::string& what) {
      return Error{ErrorCode::mismatch,
                   what + " of pool " + quote(given.name) + " cannot be added or changed while the game runs"};
    };
    for (const FieldDesc& field : given.fields) {
      const auto had = std::ranges::find(present->fields, field.name, &FieldDesc::name);
      if (had == present->fields.end() || !same_field(field, *had, manifest))
        return frozen("field " + quote(field.name));
    }
    for (const ListDesc& list : given.lists) {
      if (std::ranges::count(present->lists, list) == 0) return frozen("list " + quote(list.name));
    }
    PoolOptions options = static_cast<const PoolOptions&>(given);
    options.parts |= present->parts;
    // A table's row has none of these.
    if (options.sockets.empty()) options.sockets = present->sockets;
    if (options.shape == Shape()) options.shape = present->shape;
    if (options.layer.empty()) options.layer = present->layer;
    *present =
        PoolDesc{std::move(options), given.name, std::move(present->fields), given.origin, std::move(present->lists)};
  }
  return manifest;
}

Result<void> check_against(const Schema& schema, const Manifest& manifest) {
  Manifest copy = manifest;
  return Binder(copy, false).bind(schema.declarations());
}

}  // namespace tidepool::detail
