extends "test.gd"
## Replicates 500 moving objects, and says how far the client's are from their paths.
##
## Arguments: ADDRESS MOTION ROLE, and "compressed" for ENet's range coder. MOTION is "lines" or "circles", as in
## server.cpp. ROLE is "server" or "client" for Godot's own replication, or "tidepool".

const COUNT := 500
const TICK_RATE := 30

var _objects: Array[Node3D] = []


func run() -> void:
	if arguments[2] == "tidepool":
		var client := add_client()
		await seconds(14)
		var tick: float = client.get_status().render_time
		var actors := client.get_actors("Object")
		actors.sort_custom(func(a: TidepoolActor, b: TidepoolActor) -> bool: return a.id < b.id)
		_objects.assign(actors.map(func(actor: TidepoolActor) -> Node3D: return actor.node))
		_expect_paths_near(tick)
		await seconds(2)
		return

	var peer := ENetMultiplayerPeer.new()
	var port := arguments[0].get_slice(":", 1).to_int()
	peer.set_bind_ip("127.0.0.1")
	expect(peer.create_server(port) if arguments[2] == "server" else peer.create_client("127.0.0.1", port), OK, "the peer")
	if "compressed" in arguments:
		peer.host.compress(ENetConnection.COMPRESS_RANGE_CODER)
	get_multiplayer().multiplayer_peer = peer
	_add_objects()
	if arguments[2] == "client":
		await seconds(14)
		# The first object's height is never set otherwise, so it carries the tick.
		_expect_paths_near(_objects[0].position.y)
		await seconds(2)
		return

	printerr("listening on 127.0.0.1:%d" % peer.host.get_local_port())
	Engine.max_fps = TICK_RATE
	for tick in 60 * TICK_RATE:
		for index in COUNT:
			_objects[index].transform = _place(index, tick)
		_objects[0].position.y = tick
		await process_frame


## Each sends its position and its yaw in each of the server's frames.
func _add_objects() -> void:
	var config := SceneReplicationConfig.new()
	config.add_property(":position")
	config.add_property(":rotation:y")
	for index in COUNT:
		var object := Node3D.new()
		object.name = str(index)
		var synchronizer := MultiplayerSynchronizer.new()
		synchronizer.name = "Synchronizer"
		synchronizer.replication_config = config
		object.add_child(synchronizer)
		root.add_child(object)
		_objects.append(object)


func _place(index: int, tick: float) -> Transform3D:
	var circles := arguments[1] == "circles"
	var reach := 3.0 + index % 7
	var phase := index + tick / TICK_RATE * (2 + index % 5) / reach
	var lap := fmod(phase, 4)
	var along := 1.0 if circles else 1 - absf(lap - 2)
	var bearing := phase if circles else float(index)
	var centre := Vector3(3 * (index % 25) - 36, 3 * floori(index / 25.0) - 30, 0)
	var at := centre + Vector3(cos(bearing), sin(bearing), 0) * reach * along
	return Transform3D(Basis(Vector3.UP, bearing + PI * (0.5 if circles else floorf(lap / 2))), TidepoolAxes.to_godot(at))


## Half a metre is a few ticks of the fastest, so this shows only that all of them are being replicated.
func _expect_paths_near(tick: float) -> void:
	expect(_objects.size(), COUNT, "the objects")
	for index in range(1, _objects.size()):
		expect(_objects[index].position.distance_to(_place(index, tick).origin) < 0.5, true, "whether object %d is on its path" % index)
