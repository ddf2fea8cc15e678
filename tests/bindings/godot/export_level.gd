extends "test.gd"
## Builds a level as a designer would, saves it as a scene, and exports it to the path given as the editor's menu does.


func run() -> void:
	var level := Node3D.new()
	level.name = "Meadow"
	root.add_child(level)
	_add_box(level, "Floor", Vector3(0, -0.5, 0), Vector3(80, 1, 80))
	_add_box(level, "Wall", Vector3(10, 2, -14), Vector3(8, 4, 1))
	_add_box(level, "Lift", Vector3(-20, 0.1, 5), Vector3(2, 0.2, 4)).rotation.y = 0.5
	var start := Marker3D.new()
	start.name = "Start"
	start.position = Vector3(10, 1, 0)
	for node: Node in [start, DirectionalLight3D.new()]:
		level.add_child(node)
		node.owner = level
	var packed := PackedScene.new()
	expect(packed.pack(level), OK, "packing")
	expect(ResourceSaver.save(packed, "res://meadow.tscn"), OK, "saving")
	var document := GLTFDocument.new()
	var state := GLTFState.new()
	expect(document.append_from_scene(level, state), OK, "converting")
	expect(document.write_to_filesystem(state, arguments[0]), OK, "exporting")


func _add_box(level: Node3D, name: String, position: Vector3, size: Vector3) -> Node3D:
	var box := MeshInstance3D.new()
	box.name = name
	box.mesh = BoxMesh.new()
	box.position = position
	box.scale = size
	level.add_child(box)
	box.owner = level
	return box
