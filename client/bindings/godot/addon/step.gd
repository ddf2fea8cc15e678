class_name TidepoolStep
extends RefCounted
## What one of the game's own predicted steps works on. Each member is as in the C++ [code]PawnStep[/code].
##
## Everything here is in the server's axes, so that the function can follow the server's line by line. The server's
## floats have 32 bits, like those of a [Vector3] and unlike a [float], so do arithmetic in vectors.

var position: Vector3:
	get: return _state().position
	set(value): _change("position", value)
var rotation: Quaternion:
	get: return _state().rotation
	set(value): _change("rotation", value)
var velocity: Vector3:
	get: return _state().velocity
	set(value): _change("velocity", value)
var grounded: bool:
	get: return _state().grounded != 0
	set(value): _change("grounded", value)
var dt: float:
	get: return _state().dt
var alive: bool:
	get: return _state().alive != 0
var tick: int:
	get: return TidepoolSdk.step_tick()

var _client: TidepoolClient
var _name: String
var _function: Callable


func _init(client: TidepoolClient, name: String, function: Callable) -> void:
	_client = client
	_name = name
	_function = function


func get_input(member: String) -> Variant:
	var game := _client._current_game()
	var input: String = game.find(TidepoolSdk.DECLARES_STEP, _name).details.text
	return _decode(game.find(TidepoolSdk.DECLARES_INPUT, input), member, TidepoolSdk.step_input(member))


func get_field(field: String) -> Variant:
	return _decode(_pool(), field, TidepoolSdk.step_get(field))


func get_world_field(field: String) -> Variant:
	var world := _client._current_game().find(TidepoolSdk.DECLARES_POOL, "$world")
	return _decode(world, field, TidepoolSdk.step_world_get(field))


func set_field(field: String, value: Variant) -> bool:
	return TidepoolSdk.step_set(field, _encode(_pool(), field, value)) != null


## One of this step's two numbers: 0 or 1.
func get_counter(index: int) -> int:
	return TidepoolSdk.step_counter(index, -1)


func set_counter(index: int, value: int) -> void:
	TidepoolSdk.step_counter(index, value & 0xffffffff)


## These three give the same bits as the server's.
static func exact_sin(angle: float) -> float:
	return TidepoolSdk.exact_sin(angle)


static func exact_cos(angle: float) -> float:
	return TidepoolSdk.exact_cos(angle)


static func exact_atan2(y: float, x: float) -> float:
	return TidepoolSdk.exact_atan2(y, x)


func random(low: float, high: float) -> float:
	return TidepoolSdk.step_random(low, high)


## Its [code]position[/code], [code]rotation[/code] and [code]scale[/code].
func get_socket(socket: String) -> Dictionary:
	return TidepoolSdk.step_socket(socket)


## Returns [code]hit[/code], [code]actor[/code], [code]distance[/code], [code]point[/code] and [code]normal[/code].
func ray(from: Vector3, to: Vector3) -> Dictionary:
	return TidepoolSdk.step_ray(from, to)


## Returns [code]hit[/code], [code]fraction[/code], [code]point[/code] and [code]normal[/code].
func sweep(from: Vector3, to: Vector3, radius: float, height: float) -> Dictionary:
	return TidepoolSdk.step_sweep({from = from, to = to, radius = radius, height = height})


## [param settings] may have [code]speed[/code], [code]gravity[/code], [code]jump_height[/code],
## [code]step_height[/code] and [code]max_slope[/code].
func walk(x: float, y: float, jump := false, settings := {}) -> void:
	var defaults: Dictionary = TidepoolSdk.walk_defaults()
	TidepoolClient._checked(TidepoolSdk.step_walk(settings.merged({x = x, y = y, jump = jump}).merged(defaults)))


func move_by(way: Vector3) -> void:
	TidepoolSdk.step_move_by(way)


func teleport(to: Vector3) -> bool:
	return TidepoolSdk.step_teleport(to) != null


func activate(pool: String, at: Vector3, turned := Quaternion.IDENTITY, launch_velocity := Vector3.ZERO) -> bool:
	return TidepoolSdk.step_activate(pool, {position = at, rotation = turned, scale = Vector3.ONE}, launch_velocity) != null


func raise(event: String, members := {}) -> bool:
	var declared := _client._declared(TidepoolSdk.DECLARES_SERVER_EVENT, event)
	var encoded := {}
	for member: String in members:
		encoded[member] = _encode(declared, member, members[member])
	return TidepoolSdk.step_raise(event, encoded) != null


func _run() -> void:
	_function.call(self)


func _pool() -> TidepoolDeclaration:
	var pool: String = TidepoolSdk.actor_get(_client._handle, TidepoolSdk.step_pawn()).pool
	return _client._current_game().find(TidepoolSdk.DECLARES_POOL, pool)


static func _state() -> Dictionary:
	return TidepoolSdk.step_state()


static func _change(member: String, value: Variant) -> void:
	TidepoolSdk.step_set_state(_state().merged({member: value}, true))


static func _decode(holder: TidepoolDeclaration, field: String, raw: Variant) -> Variant:
	return raw if TidepoolClient._checked(raw) == null or raw is Vector3 else holder.decode(field, raw)


static func _encode(holder: TidepoolDeclaration, field: String, value: Variant) -> Array:
	return [TidepoolSdk.VECTOR, value] if value is Vector3 else holder.encode(field, value)
