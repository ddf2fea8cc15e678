using Crowd;
using Tidepool;
using static Tests.Program;

namespace Tests;

internal static class Garbage
{
    /// <summary>Each frame polls, sends an input, places every object and reads every actor, while actors come and go.</summary>
    public static void Measure(string address)
    {
        using var client = new Client(new ClientOptions { Address = address, Schema = GameSchema.Create() });
        var engine = new CountingEngine();
        using var scene = new Scene<Prop>(client, engine, EngineSpace.Unity, maxWarm: 1000);
        long events = 0, health = 0, frames = 0;
        client.ActorActivated += actor => events += actor.Pool.Length > 0 ? 1 : 0;
        client.ActorRemoved += (_, _) => events++;
        scene.Bound += (_, actor, _) => health += actor.Pool == Walker.Pool ? actor.Get(Walker.Health) : 0;

        void Frame()
        {
            client.Poll();
            client.Control(new MoveInput { X = frames++ / 500 % 2 == 0 ? 1 : -1 });
            scene.Update();
            foreach (var walker in client.Actors(Walker.Pool)) health += walker.Get(Walker.Health);
            health += client.Get(World.Round) + (long)client.Stats.Loss + (client.Pawn?.Team ?? 0);
            Thread.Sleep(1);
        }

        // It warms up until the pools are full, and actors have been replaced.
        client.PollUntil(() => client.Pawn != null);
        scene.Warm();
        while (events < 1500) Frame();

        var (eventsBefore, placesBefore) = (events, engine.Places);
        health = 0;
        var allocated = BytesAllocatedBy(Frame, 10_000);
        Expect(BytesAllocatedBy(() => GC.KeepAlive(new object()), 1) > 0, true, "whether the runtime counts one object");

        Console.WriteLine($"{allocated} bytes in 10,000 frames, with {health / 1_000_000} actors on average, " +
            $"{events - eventsBefore} events and {engine.Places - placesBefore} placements");
        Expect(health / 1_000_000 >= 950 && events > eventsBefore, true, "whether the crowd was there");
        Expect(allocated, 0, "the garbage");
    }

    private static long BytesAllocatedBy(Action work, int times)
    {
        var before = GC.GetAllocatedBytesForCurrentThread();
        for (var time = 0; time < times; time++) work();
        return GC.GetAllocatedBytesForCurrentThread() - before;
    }
}
