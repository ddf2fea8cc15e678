class_name TidepoolClient
extends Node3D
## A connection to a Tidepool server. It shows the level, and a pooled scene for each actor, as its children.
##
## It polls the server before other nodes process, and places its nodes after them. Call [method control] between, from
## your own [code]_process[/code].

## The server has admitted this client. [member game] and [member world] are here from now on.
signal joined
## [param reason] is such as "unreachable", "refused" or "shutdown", and [param message] is for people.
signal disconnected(reason: String, message: String)
## The link has dropped, and the client is trying to go on as the same player.
signal link_lost
signal resumed
## The level is loaded, if it is a new one.
signal match_started(level_name: String)
signal actor_activated(actor: TidepoolActor)
## The actor's last state can still be read.
signal actor_removed(actor: TidepoolActor, cause: String)
signal player_joined(player: TidepoolPlayer)
signal player_left(player: TidepoolPlayer)
## For every entity. Each also has a signal of its own.
signal field_changed(entity: TidepoolEntity, field: String, was: Variant, now: Variant)
## Items of the list have been added, changed or removed. The entity's own signals say which.
signal list_changed(entity: TidepoolEntity, list: String)
## [param actor] is the one that the event is about, or null.
signal event_received(event: String, members: Dictionary, actor: TidepoolActor)
## Every node is where this frame draws it. Move a camera here.
signal placed

enum State { CONNECTING, JOINED, RESUMING, DISCONNECTED }

@export var address := "127.0.0.1:7777"
@export var player_name := ""
## Fill it in before the client connects, or else assign a new one.
@export var scenes: TidepoolScenes:
	set(value):
		scenes = value if value else TidepoolScenes.new()
		_pools._restart(_handle)
## Whether it connects as soon as it is ready.
@export var auto_connect := true
@export_group("Admission")
## From tidepool-ctl public-key: talk to no server that lacks that key.
@export var server_key := ""
## It must be the server's, if the server has one.
@export var build := ""
@export_group("")
## Whether the game calls [method level_loaded] itself, after [signal match_started].
@export var loads_levels := false

## For a server that has a key. It is a secret, so it is not saved with the scene.
var token := ""
## Other members of [code]tp_client_options[/code] in tidepool.h, such as [code]timeout[/code] or [code]payload[/code].
var options := {}

## What the server declares. Null until the client has joined.
var game: TidepoolDeclaration
## The world's own fields and lists. Null until the client has joined.
var world: TidepoolEntity
var level := TidepoolLevel.new()
var pools: TidepoolPools:
	get: return _pools
var state: State:
	get: return get_status().get("state", State.DISCONNECTED)
## This client's own player and pawn. Each is null while there is none.
var player: TidepoolPlayer:
	get: return _players.get(get_status().get("player", 0))
var pawn: TidepoolActor:
	get: return _actors.get(get_status().get("pawn", 0))
## For the camera: the pawn of the player whom this client spectates, or else its own.
var viewed_pawn: TidepoolActor:
	get: return _actors.get(get_status().get("viewed_pawn", 0))

var _handle := 0
var _pools := TidepoolPools.new(self)
var _actors: Dictionary[int, TidepoolActor] = {}
var _players: Dictionary[int, TidepoolPlayer] = {}
var _replies: Dictionary[int, TidepoolReply] = {}
var _steps: Dictionary[String, TidepoolStep] = {}


func _init() -> void:
	# A paused game must still answer its server.
	process_mode = PROCESS_MODE_ALWAYS
	process_priority = -1000
	level.process_mode = PROCESS_MODE_PAUSABLE
	_pools.process_mode = PROCESS_MODE_PAUSABLE
	physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF
	add_child(level, false, INTERNAL_MODE_FRONT)
	add_child(_pools, false, INTERNAL_MODE_FRONT)


func _notification(what: int) -> void:
	# These work even in a script that extends this one and has its own _ready or _process.
	match what:
		NOTIFICATION_READY:
			set_process_internal(true)
			if auto_connect:
				_connect_unless_connected.call_deferred()
		NOTIFICATION_INTERNAL_PROCESS:
			_poll()
			_place.call_deferred()
		NOTIFICATION_PREDELETE:
			TidepoolSdk.pools_destroy(_pools._handle)
			TidepoolSdk.client_destroy(_handle)
			for entity: TidepoolEntity in _actors.values() + _players.values():
				entity.active = false


## Starts to connect, and drops any connection that it had. Every failure ends in [signal disconnected].
func connect_to_server() -> void:
	_start({address = address, token = token})


## Plays a recording in place of a server. [method seek] and [method set_replay_speed] control it.
func play_recording(path: String) -> void:
	var bytes := FileAccess.get_file_as_bytes(path)
	if bytes.is_empty():
		_end.call_deferred("bad_recording", "%s is empty, or cannot be read" % path)
		return
	_start({replay_bytes = bytes})


## In the next frame every actor and player is removed, and [signal disconnected] follows.
func disconnect_from_server() -> void:
	TidepoolSdk.client_disconnect(_handle)


## Gives the function for one of the game's own predicted steps, before connecting. It takes a [TidepoolStep].
func set_step(step: String, function: Callable) -> void:
	_steps[step] = TidepoolStep.new(self, step, function)


## Call it in each frame with what the player is doing now, and the pawn answers in this frame. Members that are left
## out have their initial values. It returns false, and does nothing, while the client is not joined.
func control(input: String, members: Dictionary) -> bool:
	return _sent(TidepoolSdk.control(_handle, input, _declared(TidepoolSdk.DECLARES_INPUT, input).encode_all(members)))


## It returns false while the client is not joined, and above the event's rate.
func send_event(event: String, members := {}) -> bool:
	var encoded := _declared(TidepoolSdk.DECLARES_CLIENT_EVENT, event).encode_all(members)
	return _sent(TidepoolSdk.send_event(_handle, event, encoded))


## Asks the server: [code]var reply := await client.request("buy", {item = 3})[/code].
func request(request_name: String, members := {}, timeout := 10.0) -> TidepoolReply:
	var reply := TidepoolReply.new()
	var encoded := _declared(TidepoolSdk.DECLARES_CLIENT_EVENT, request_name).encode_all(members)
	var id: Variant = TidepoolSdk.request(_handle, request_name, encoded, timeout)
	if id == null:
		reply.result = TidepoolSdk.last_result() if _handle else TidepoolSdk.NOT_CONNECTED
		reply.error = TidepoolSdk.last_error() if _handle else "the client has not joined"
		return reply
	_replies[id] = reply
	await reply._ended
	return reply


## Null unless it is in the mirror.
func find_actor(id: int) -> TidepoolActor:
	return _actors.get(id)


func find_player(id: int) -> TidepoolPlayer:
	return _players.get(id)


## Those of one pool, or of all.
func get_actors(pool := "") -> Array[TidepoolActor]:
	if not pool or not game:
		return _actors.values()
	var found: Array[TidepoolActor] = []
	for id in _ids(_checked(TidepoolSdk.actors(_handle, pool))):
		found.append(_actor(id))
	return found


func get_players() -> Array[TidepoolPlayer]:
	return _players.values()


## Plays one of the pools' effects on this client alone, for the pool's lifespan, and returns its id for
## [method stop_effect]. With a parent, [param at] is relative to the socket.
func play_effect(pool: String, at := Transform3D(), parent: TidepoolActor = null, socket := "") -> int:
	var given := {transform = TidepoolAxes.transform_to_server(at), parent = parent.id if parent else 0, socket = socket}
	var effect: Variant = _checked(TidepoolSdk.scene_play(_pools._scene, pool, given))
	return effect if effect != null else 0


func stop_effect(effect: int) -> void:
	TidepoolSdk.scene_stop(_pools._scene, effect)


## With [member loads_levels]: tells the server that the present level is in.
func level_loaded() -> void:
	TidepoolSdk.client_level_loaded(_handle, get_status().get("level", ""))


## For a countdown to a timestamp. It is negative once the moment is past.
func seconds_until(tick: int) -> float:
	var status := get_status()
	return (tick - status.server_time) / status.tick_rate if status.get("server_time") else 0.0


## The members of [code]tp_client_status[/code] in tidepool.h, such as [code]level[/code] and [code]tick[/code].
func get_status() -> Dictionary:
	return TidepoolSdk.client_get_status(_handle) if _handle else {}


## The members of [code]tp_client_stats[/code], such as [code]round_trip[/code], [code]loss[/code] and
## [code]corrections[/code].
func get_stats() -> Dictionary:
	return TidepoolSdk.client_get_stats(_handle) if _handle else {}


## Simulates a bad link in both directions: seconds, and a loss from 0 to 1.
func simulate_link(delay: float, jitter: float, loss: float) -> void:
	_checked(TidepoolSdk.client_simulate(_handle, delay, jitter, loss))


## Goes to so many seconds from the start of a recording.
func seek(seconds: float) -> void:
	_checked(TidepoolSdk.replay_seek(_handle, seconds))


## Zero pauses a recording.
func set_replay_speed(speed: float) -> void:
	_checked(TidepoolSdk.replay_set_paused(_handle, speed == 0))
	if speed != 0:
		_checked(TidepoolSdk.replay_set_speed(_handle, speed))


## Reports a call of the SDK that has failed.
static func _checked(result: Variant) -> Variant:
	if result == null:
		push_error("Tidepool: %s" % TidepoolSdk.last_error())
	return result


static func _sent(result: Variant) -> bool:
	var harmless := [TidepoolSdk.BAD_HANDLE, TidepoolSdk.NOT_CONNECTED, TidepoolSdk.LIMIT_REACHED]
	return TidepoolSdk.last_result() not in harmless and _checked(result) != null


static func _ids(raw: Variant) -> PackedInt64Array:
	var bytes: PackedByteArray = raw if raw != null else PackedByteArray()
	return bytes.to_int64_array()


func _connect_unless_connected() -> void:
	if not _handle:
		connect_to_server()


func _start(source: Dictionary) -> void:
	if _checked(TidepoolSdk.client_destroy(_handle) if _handle else true) == null:
		return
	_handle = 0
	_forget_connection()
	if _handle:
		return  # A signal's handler has connected again.
	if not scenes:
		scenes = TidepoolScenes.new()
	var schema: int = TidepoolSdk.schema_create()
	for step in _steps:
		TidepoolSdk.schema_step(schema, step, _steps[step].get_instance_id())
	var fixed := {schema = schema, loads_levels = true}
	var usual := {name = player_name, server_key = server_key, build = build, on_render_time = true}
	var made: Variant = TidepoolSdk.client_create(fixed.merged(source).merged(options).merged(usual))
	var why: String = TidepoolSdk.last_error()
	var reason := "unreachable" if TidepoolSdk.last_result() == TidepoolSdk.NETWORK else "bad_options"
	TidepoolSdk.schema_destroy(schema)
	if made == null:
		_end.call_deferred(reason, why)
		return
	_handle = made
	_pools._follow(_handle)


func _forget_connection() -> void:
	var entities := _actors.values() + _players.values()
	var waiting := _replies.values()
	_actors.clear()
	_players.clear()
	_replies.clear()
	game = null
	world = null
	level._unload()
	for entity: TidepoolEntity in entities:
		_announce_removal(entity, "disconnected")
	for reply: TidepoolReply in waiting:
		reply.result = TidepoolSdk.NOT_CONNECTED
		reply.error = "the client has connected again"
		reply._ended.emit.call_deferred()


func _announce_removal(entity: TidepoolEntity, cause: String) -> void:
	entity.active = false
	var actor := entity as TidepoolActor
	if actor:
		actor.removed.emit(cause)
		actor_removed.emit(actor, cause)
	else:
		player_left.emit(entity)


func _end(reason: String, message: String) -> void:
	if not disconnected.has_connections() and reason != "left":
		push_warning("Tidepool: disconnected (%s): %s" % [reason, message])
	disconnected.emit(reason, message)


## The SDK calls the pools and the steps during a poll, before that poll's events are read.
func _current_game() -> TidepoolDeclaration:
	if not game:
		game = TidepoolDeclaration.read_game(_handle)
	return game


## A pool or a part class. One that is not known has come with this poll's new manifest.
func _find_pool(kind: int, pool: String) -> TidepoolDeclaration:
	if _handle and not _current_game().find(kind, pool):
		game = TidepoolDeclaration.read_game(_handle)
	return game.find(kind, pool) if game else null


## One that the game lacks has no members, and the SDK then says what is wrong.
func _declared(kind: int, declared_name: String) -> TidepoolDeclaration:
	var found := game.find(kind, declared_name) if game else null
	return found if found else TidepoolDeclaration.new()


func _actor(id: int) -> TidepoolActor:
	if not _actors.has(id):
		var pool: String = TidepoolSdk.actor_get(_handle, id).pool
		_actors[id] = TidepoolActor.new(self, id, pool)
	return _actors[id]


func _player(id: int) -> TidepoolPlayer:
	if not _players.has(id):
		_players[id] = TidepoolPlayer.new(self, id, "$players")
	return _players[id]


# For an id that another entity holds. The mirror may have lost what it stands for, or not have it yet.
func _linked_actor(id: int) -> TidepoolActor:
	if _actors.has(id):
		return _actors[id]
	var raw: Variant = TidepoolSdk.actor_get(_handle, id) if id else null
	return _actor(id) if raw != null and raw.active else null


func _linked_player(id: int) -> TidepoolPlayer:
	return _player(id) if _players.has(id) or (id and id in _ids(TidepoolSdk.players(_handle))) else null


func _entity(event: Dictionary) -> TidepoolEntity:
	var actor_id: int = event.actor
	if actor_id:
		return _actor(actor_id)
	var player_id: int = event.player
	return _player(player_id) if player_id else world


func _place() -> void:
	_pools._update()
	placed.emit()


func _poll() -> void:
	var handle := _handle
	var count: Variant = _checked(TidepoolSdk.client_poll(handle, TidepoolSdk.now())) if handle else null
	for index: int in count if count != null else 0:
		# A signal's handler may have connected again.
		if handle == _handle:
			var event: Dictionary = TidepoolSdk.event_get(handle, index)
			_take(event, func(member: String) -> Variant: return TidepoolSdk.event_member(handle, index, member))


func _take(event: Dictionary, read_member: Callable) -> void:
	var event_name: String = event.name
	match event.kind:
		TidepoolSdk.EVENT_JOINED:
			scenes._warn_of_unknown_names(_current_game())
			world = TidepoolEntity.new(self, 0, "$world")
			joined.emit()
		TidepoolSdk.EVENT_MANIFEST:
			game = TidepoolDeclaration.read_game(_handle)
		TidepoolSdk.EVENT_MATCH:
			_start_match()
		TidepoolSdk.EVENT_LINK_LOST:
			link_lost.emit()
		TidepoolSdk.EVENT_RESUMED:
			resumed.emit()
		TidepoolSdk.EVENT_DISCONNECTED:
			_take_disconnect()
		TidepoolSdk.EVENT_ACTIVATE:
			actor_activated.emit(_entity(event))
		TidepoolSdk.EVENT_REMOVE, TidepoolSdk.EVENT_PLAYER_LEAVE:
			var entity := _entity(event)
			var cause: String = TidepoolSdk.cause_name(event.cause)
			_actors.erase(entity.id)
			_players.erase(entity.id)
			_announce_removal(entity, cause)
		TidepoolSdk.EVENT_PLAYER_JOIN:
			player_joined.emit(_entity(event))
		TidepoolSdk.EVENT_CHANGE:
			var entity := _entity(event)
			var was: Variant = entity.declaration.decode(event_name, event.was)
			var now: Variant = entity.declaration.decode(event_name, event.now)
			entity.field_changed.emit(event_name, was, now)
			field_changed.emit(entity, event_name, was, now)
		TidepoolSdk.EVENT_ITEMS_ADDED:
			_take_items(event, _entity(event).items_added)
		TidepoolSdk.EVENT_ITEMS_CHANGED:
			_take_items(event, _entity(event).items_changed)
		TidepoolSdk.EVENT_ITEMS_REMOVED:
			_take_items(event, _entity(event).items_removed)
		TidepoolSdk.EVENT_LIST_RECEIVED:
			list_changed.emit(_entity(event), event_name)
		TidepoolSdk.EVENT_GAME_EVENT:
			var declared := _declared(TidepoolSdk.DECLARES_SERVER_EVENT, event_name)
			if not declared.find(TidepoolSdk.DECLARES_FIELD, "request.id"):
				event_received.emit(event_name, declared.decode_all(read_member), _actors.get(event.actor))
		TidepoolSdk.EVENT_ANSWER:
			var reply: TidepoolReply = _replies[event.request]
			_replies.erase(event.request)
			reply.result = event.result
			reply.error = event.error
			if reply.result == TidepoolSdk.OK:
				reply.members = _declared(TidepoolSdk.DECLARES_SERVER_EVENT, event_name + ".reply").decode_all(read_member)
			reply._ended.emit()


func _take_items(event: Dictionary, to: Signal) -> void:
	var list: String = event.name
	if to.has_connections():
		to.emit(list, _entity(event)._read_items(list, event.items))


func _start_match() -> void:
	var status := get_status()
	var level_name: String = status.level
	var asset: String = status.level_asset
	if status.new_level:
		level._load(_handle, scenes, level_name, asset)
	if not loads_levels:
		level_loaded()
	match_started.emit(level_name)


func _take_disconnect() -> void:
	var status := get_status()
	var reason: String = TidepoolSdk.reason_name(status.reason)
	var message: String = status.message
	if status.reason == TidepoolSdk.REASON_TRANSFERRED:
		_start({address = status.transfer_address, token = status.transfer_token})
	else:
		_end(reason, message)
