// Joins the stock arena. Put it on an empty object, and name each prefab after its pool, such as "Pawn" or "Bullet".
using System;
using Tidepool;
using UnityEngine;

public sealed class TidepoolQuickStart : MonoBehaviour, IEngine<GameObject>
{
    [SerializeField] private string address = "127.0.0.1:7777";
    [SerializeField] private GameObject[] prefabs = Array.Empty<GameObject>();

    private readonly Members move = new Members();
    private Client client;
    private Scene<GameObject> scene;

    private void OnEnable()
    {
        client = new Client(new ClientOptions { Address = address, Log = (_, line) => Debug.Log(line) });
        scene = new Scene<GameObject>(client, this, EngineSpace.Unity);
    }

    private void Update()
    {
        client.Poll();
        var way = new Vec3(Input.GetAxisRaw("Horizontal"), 0, Input.GetAxisRaw("Vertical")).FromEngine(EngineSpace.Unity);
        client.Control("move", move.Set("x", way.X).Set("y", way.Y).Set("fire", Input.GetButton("Fire1")));
        scene.Update();
    }

    private void OnDisable()
    {
        scene.Dispose();
        client.Dispose();
    }

    GameObject IEngine<GameObject>.Create(ObjectDesc desc)
    {
        var prefab = Array.Find(prefabs, one => one.name == desc.Name);
        var item = prefab != null ? Instantiate(prefab, transform) : GameObject.CreatePrimitive(PrimitiveType.Capsule);
        item.SetActive(false);
        return item;
    }

    void IEngine<GameObject>.Show(GameObject item) => item.SetActive(true);

    // Unity may have destroyed it already, when its own scene is unloaded.
    void IEngine<GameObject>.Hide(GameObject item)
    {
        if (item != null) item.SetActive(false);
    }

    void IEngine<GameObject>.Destroy(GameObject item) => Destroy(item);

    void IEngine<GameObject>.Place(GameObject item, in Placement world, in Placement relative)
    {
        var (p, r) = (world.Position, world.Rotation);
        item.transform.SetPositionAndRotation(new Vector3(p.X, p.Y, p.Z), new Quaternion(r.X, r.Y, r.Z, r.W));
    }
}
