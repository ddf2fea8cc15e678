extends "test.gd"
## Plays against kit_rules.hpp: every type, a request, a step of the game's own, a transfer and a recording.


func run() -> void:
	var client := add_client()
	client.options = {record = arguments[1]}
	client.set_step("movement", _move)
	await until(func() -> bool: return client.pawn != null, "a pawn")
	client.options = {}
	expect([client.world.get_field("weather"), client.world.get_field("wind")], ["heavy rain", Vector3(-2, 3, -1)], "the world")
	var heard := []
	client.world.field_changed.connect(func(field: String, was: Variant, now: Variant) -> void: heard.append([field, was, now]))
	client.world.items_added.connect(func(list: String, items: Dictionary) -> void: heard.append([list, items.values()]))
	client.event_received.connect(func(event: String, members: Dictionary, _actor: TidepoolActor) -> void: heard.append([event, members]))
	var asked := {
		"flag": true, "big": 8000000000, "id": -1, "real": 0.5, "place": Vector3(1, 2, 3), "mood": "angry",
		"tags": PackedStringArray(["Mood.Calm", "Size.Big"]), "text": "\u4f53", "bytes": PackedByteArray([0, 255]),
		"actor": client.pawn.id, "player": client.player.id,
	}
	expect((await client.request("echo", asked)).members, asked, "the reply")
	expect((await client.request("echo", {text = "no"})).error, "not today", "the refusal")
	await until(func() -> bool: return heard.size() == 3, "what the request caused")
	for each: Array in [["weather", "heavy rain", "clear"], ["notes", [{"text": "\u4f53", "big": 8000000000}]], ["noted", {"mood": "angry"}]]:
		expect(each in heard, true, "whether %s is in %s" % [each, heard])

	expect(client.control("move", {dahs = true}), false, "a misspelt member")
	expect_error('did you mean "dash"')
	expect(client.control("move", {x = "fast"}), false, "a member of the wrong type")
	expect_error("is of type float")
	expect(client.pawn.get_field("stamna"), null, "a misspelt field")
	expect_error("stamna")

	await _play(client, {}, 30)
	var before: int = client.get_stats().corrections
	await _play(client, {x = -1, dash = true}, 45)
	expect(client.get_stats().corrections, before, "the corrections")
	expect([client.get_actors("Dust").size(), roundi(client.pawn.node.position.x)], [3, -6], "the dust and the dashes")
	expect(client.pawn.node.transform.is_equal_approx(client.pawn.transform), true, "whether the node is where the actor is")
	expect(client.get_actors("Mover")[0].node.get_aabb().size.round(), Vector3(4, 0, 2), "the lift's shape")

	var first := client.player.id
	var first_pawn := client.pawn
	var owners := [first_pawn.owner == client.player]
	var ask := func(_left: TidepoolPlayer) -> void: owners.append_array([first_pawn.owner, client.find_player(first)])
	client.player_left.connect(ask, CONNECT_ONE_SHOT)
	client.send_event("travel", {address = arguments[0]})
	await until(func() -> bool: return client.pawn != null and client.player.id != first, "the transfer")
	expect(owners, [true, null, null], "a pawn's owner before and after it has left")
	client.play_recording(arguments[1])
	await until(func() -> bool: return client.pawn != null, "the recording's pawn")
	expect(client.player.id, first, "the recording's player")

	var reasons: Array[String] = []
	client.disconnected.connect(func(reason: String, _message: String) -> void: reasons.append(reason))
	var pawn := client.pawn
	pawn.removed.connect(reasons.append)
	var mapped := TidepoolScenes.new()
	mapped.pools["Runner"] = load("res://scenes/bullet.tscn")
	client.scenes = mapped
	await client.placed
	expect(pawn.node.scene_file_path, "res://scenes/bullet.tscn", "the pawn's scene after a new map")
	client.address = "no port"
	client.connect_to_server()
	expect([reasons, pawn.active], [["disconnected"], false], "what a new connection says at once")
	await process_frame
	await process_frame
	expect([reasons, client.pools.get_stats().active], [["disconnected", "bad_options"], 0], "a bad address, and the nodes shown")
	expect(pawn.get_field("stamina"), null, "a removed actor's field")
	expect_error("this Runner has been removed")
	client.free()


func _play(client: TidepoolClient, input: Dictionary, steps: int) -> void:
	var last: int = client.get_stats().predicted_steps + steps
	await until(func() -> bool: return client.control("move", input) and client.get_stats().predicted_steps > last, "those steps")
	await client.placed


func _move(pawn: TidepoolStep) -> void:
	pawn.walk(pawn.get_input("x"), 0, false, {speed = 4})
	if not pawn.get_input("dash") or pawn.get_field("stamina") == 0:
		return
	pawn.set_field("stamina", pawn.get_field("stamina") - 1)
	pawn.activate("Dust", pawn.position)
	pawn.move_by(Vector3(0, 2, 0))
