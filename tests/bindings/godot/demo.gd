extends "test.gd"
## Plays the demo through its input actions, on the exported level. The relay goes down for a while in the second match.


func run() -> void:
	var demo: Node = load("res://arena.tscn").instantiate()
	root.add_child(demo)
	var client: TidepoolClient = demo.get_node("TidepoolClient")
	var story: Array[String] = []
	var shots: Array[TidepoolActor] = []
	client.match_started.connect(story.append)
	client.link_lost.connect(story.append.bind("lost"))
	client.resumed.connect(story.append.bind("resumed"))
	client.actor_activated.connect(func(actor: TidepoolActor) -> void:
		if actor.pool == "Bullet" and actor.owner == client.player:
			shots.append(actor))
	await until(func() -> bool: return client.pawn != null and client.get_stats().predicted_steps > 45, "a pawn")
	var pawn := client.pawn
	expect(pawn.node.position.round(), Vector3(10, 1, 0), "where the marker put the pawn")
	expect(pawn.node.get_node("head").get_child_count(), 1, "the hats on its head")

	var before := client.get_stats()
	Input.action_press("forward")
	await seconds(4)
	Input.action_release("forward")
	var after := client.get_stats()
	print("%d corrections in %d steps" % [after.corrections - before.corrections, after.predicted_steps - before.predicted_steps])
	expect(after.corrections, before.corrections, "the corrections")
	expect(pawn.node.position.snappedf(0.1).is_equal_approx(Vector3(10, 0.9, -13)), true, "whether it stands at the wall")

	var lift: Node3D = client.level.scene.get_node("Lift")
	await until(func() -> bool: return lift.position.y > 1, "the lift's rise")
	expect(lift.basis.get_scale().snappedf(0.01), Vector3(2, 0.2, 4).snappedf(0.01), "the lift's scale")
	expect(snappedf(lift.rotation.y, 0.05), 0.5, "the lift's yaw")

	Input.action_press("fire")
	await until(func() -> bool: return shots.size() >= 3, "three shots")
	Input.action_release("fire")
	expect(pawn.get_field("ammo") < 12, true, "whether it has spent ammunition")

	await until(func() -> bool: return story.size() == 3, "the outage")
	var kept := client.pawn
	await until(func() -> bool: return story.size() == 4, "the resume")
	expect(story, ["Meadow", "Yard", "lost", "resumed"], "the story")
	expect(kept != null and client.pawn == kept and kept.node.visible, true, "whether it has the same pawn")
	expect(client.level.scene is MeshInstance3D, true, "whether the server's mesh is drawn")
