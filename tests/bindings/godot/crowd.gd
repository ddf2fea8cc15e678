extends "test.gd"
## Among the 1,000 actors of crowd.toml, no node is created once the pools are warm.


func run() -> void:
	var client := add_client()
	await until(func() -> bool: return client.get_actors("Walker").size() == 1000 and client.pools.get_stats().cold == 0, "warm pools")
	var added: Array[Node] = []
	node_added.connect(added.append)
	var before := client.pools.get_stats()
	var nodes := Performance.get_monitor(Performance.OBJECT_NODE_COUNT)
	await seconds(20)
	var after := client.pools.get_stats()
	print("%d nodes added in %d activations, with %d active" % [added.size(), after.activations - before.activations, after.active])
	expect([added.size(), Performance.get_monitor(Performance.OBJECT_NODE_COUNT)], [0, nodes], "the nodes added, and all nodes")
	expect(after.activations - before.activations >= 2000, true, "whether actors came and went")
