class_name TidepoolActor
extends TidepoolEntity
## One actor, for one stay in this client's view.

## [param cause] is such as "expired", "hit", "killed" or "out_of_view".
signal removed(cause: String)
## A part has come or gone, so [member body_style] may be another.
signal parts_changed

var pool: String:
	get: return declaration.name
## The pooled node that shows it, or null. Do not keep or free it.
var node: Node3D:
	get: return _client._pools.node_of(id) if active else null
## Where it is drawn, relative to the client's node.
var transform: Transform3D:
	get:
		var raw: Dictionary = _detail("render_transform", TidepoolAxes.transform_to_server(Transform3D()))
		return TidepoolAxes.transform_to_godot(raw)
var velocity: Vector3:
	get:
		var raw: Vector3 = _detail("velocity", Vector3.ZERO)
		return TidepoolAxes.to_godot(raw)
## The player who owns it, or null.
var owner: TidepoolPlayer:
	get:
		var player_id: int = _detail("owner", 0)
		return _client._linked_player(player_id)
## The actor that it is attached to, or null.
var parent: TidepoolActor:
	get:
		var parent_id: int = _detail("parent", 0)
		return _client._linked_actor(parent_id)
var team: int:
	get: return _detail("team", 0)
## Seconds since its activation.
var age: float:
	get: return _detail("age", 0.0)
## As the game's body rules choose it from the parts.
var body_style: String:
	get: return _detail("body_style", "")
var part_tags: PackedStringArray:
	get:
		var bits: PackedByteArray = _detail("part_tags", PackedByteArray())
		return _client.game.tag_names(bits) if bits else PackedStringArray()


## Each has its [code]part_class[/code] and its [code]socket[/code].
func get_parts() -> Dictionary[int, Dictionary]:
	return get_items("$parts")


## For this client's own pawn, a field as prediction has it, such as the ammunition after this frame's shot.
func get_predicted_field(field: String) -> Variant:
	var raw: Variant = TidepoolSdk.predicted_field_get(_handle, field) if active and _client.pawn == self else null
	return declaration.decode(field, raw) if raw != null else get_field(field)


func _detail(member: String, otherwise: Variant) -> Variant:
	var raw: Variant = _checked(TidepoolSdk.actor_get(_handle, id))
	return raw[member] if raw != null else otherwise
