using Kit;
using Tidepool;
using static Tests.Program;

namespace Tests;

/// <summary>Plays against kit_rules.hpp.</summary>
internal static class KitTests
{
    public static void Run(string address)
    {
        foreach (var test in new[] { EveryTypeComesBack, ItsOwnStepAndWallArePredicted, AFeatureWaits, ExceptionsComeOutOfPoll, ARecordingPlays })
        {
            test(address);
            Console.WriteLine($"passed {test.Method.Name}");
        }
        ItsOwnTransportCarriesTheHandshake();
        Expect(Tokens.IsWellFormed(Tokens.Issue(Tokens.GenerateKey(), new TokenClaims { Player = "7" })), true, "whether a token is whole");
    }

    private static Client Join(ClientOptions options)
    {
        options.Schema ??= GameSchema.Create();
        var client = new Client(options);
        client.PollUntil(() => client.Pawn != null);
        return client;
    }

    private static void EveryTypeComesBack(string address)
    {
        using var client = Join(new ClientOptions { Address = address, Name = "Zo\u00eb" });
        var (notes, moods) = (new List<string?>(), new List<NotedEvent.MoodValue>());
        client.OnList(World.Notes, (_, item) => notes.Add(item.Value.Text));
        client.On<NotedEvent>(noted => moods.Add(noted.Mood));
        var asked = new EchoRequest
        {
            Flag = true,
            Big = 8_000_000_000,
            Id = ulong.MaxValue,
            Real = 0.1f,
            Place = new Vec3(1, 2, 3),
            Mood = EchoRequest.MoodValue.Angry,
            Tags = client.Game!.MakeTags(Tags.MoodCalm),
            Text = $"\u4f53 {client.PlayerId}",
            Bytes = [0, 255, 1],
            Actor = client.Pawn!.Value.Id,
            Player = client.PlayerId,
        };
        var (answered, refused) = (client.RequestAsync(asked), client.RequestAsync(new EchoRequest { Text = "no" }));
        client.PollUntil(() => refused.IsCompleted && notes.Contains(asked.Text) && moods.Count > 0);
        var reply = answered.Result;
        Expect((reply.Flag, reply.Big, reply.Id, reply.Real, reply.Place, reply.Text, reply.Actor, reply.Player),
            (true, asked.Big, asked.Id, asked.Real, asked.Place, asked.Text, asked.Actor, asked.Player), "the reply");
        Expect((reply.Mood, moods[0], BitConverter.ToString(reply.Bytes!)), (EchoReply.MoodValue.Angry, NotedEvent.MoodValue.Angry, "00-FF-01"), "the rest");
        Expect((client.Game.HasTag(reply.Tags, "Mood"), client.Game.HasTag(reply.Tags, "Size")), (true, false), "the tags");
        Expect(Throws<TidepoolException>(() => refused.GetAwaiter().GetResult()).Message, "not today", "the refusal");
        Expect((client.Get(World.Weather), client.Find(client.PlayerId)?.Name), (World.WeatherValue.Clear, "Zo\u00eb"), "the mirror");
        Expect(client.Get(World.Wind).ToEngine(EngineSpace.Unity), new Vec3(-2, 3, 1), "the wind in Unity's axes");
        Expect(client.GetMoverMesh(client.Actors("Mover")[0]).Corners.Length, 36, "the lift's corners");

        Expect(Throws<TidepoolException>(() => client.Control(new MoveInput { X = 7 })).Code, ErrorCode.InvalidArgument, "a member out of range");
        Throws<ArgumentException>(() => client.Actors("Mover")[0].Get(Runner.Stamina));
        Throws<InvalidCastException>(() => client["wind"].AsInt());
        var stale = client.Players;
        client.Poll();
        Throws<InvalidOperationException>(() => _ = stale[0]);

        Disconnect? end = null;
        client.Disconnected += why => end = why;
        client.Send(new TravelEvent { Address = "127.0.0.1:9" });
        client.PollUntil(() => end != null);
        Expect((end!.Reason, end.Address, client.Control(new MoveInput())), (DisconnectReason.Transferred, "127.0.0.1:9", false), "the transfer");
    }

    private static void Move(PawnStep pawn)
    {
        var input = pawn.Input.As<MoveInput>();
        pawn.Walk(input.X, 0, false, WalkSettings.Default with { Speed = 4 });
        if (!input.Dash || pawn.Get(Runner.Stamina) == 0) return;
        pawn.Set(Runner.Stamina.Name, pawn.Get(Runner.Stamina) - 1);
        pawn.Activate(Dust.Pool, new Placement(pawn.Position));
        pawn.MoveBy(new Vec3(0, 2, 0));
    }

    private static void ItsOwnStepAndWallArePredicted(string address)
    {
        using var client = Join(new ClientOptions { Address = address, Schema = GameSchema.Create().Step("movement", Move), System = new Wall() });
        var engine = new CountingEngine();
        var scene = new Scene<Prop>(client, engine, EngineSpace.Godot);
        var (dust, stamina) = (0, 3);
        scene.Bound += (prop, actor, _) => dust += prop.Pool == Dust.Pool && actor.Prediction != 0 ? 1 : 0;
        client.OnChange(Runner.Stamina, (runner, _, now) => stamina = runner.Owner == client.PlayerId ? now : stamina);
        void Play(MoveInput input, Func<bool> done) => client.PollUntil(() =>
        {
            client.Control(input);
            scene.Update();
            return done();
        });
        Play(default, () => client.Stats.PredictedSteps > 30);
        var before = client.Stats;
        Play(new MoveInput { X = 1, Dash = true }, () => client.Stats.PredictedSteps > before.PredictedSteps + 60);
        var drawn = scene.ObjectOf(client.Pawn!.Value.Id)!.Position;
        Expect((Math.Round(drawn.X, 1), Math.Round(drawn.Z, 1), dust, stamina), (-6, -2.5, 3, 0), "the pawn in Godot's axes, its dust and its stamina");
        // A stall of this process makes the server step with no input, and that costs a correction. A wrong step costs dozens.
        Expect(client.Stats.Corrections - before.Corrections < 5, true, "whether the prediction held");
        engine.OnHide = () => Expect(client.State, ConnectionState.Joined, "the state while objects are hidden");
        client.Dispose();
        scene.Dispose();
        Expect(engine.Alive, 0, "the objects left");
    }

    private static void AFeatureWaits(string address)
    {
        using var client = Join(new ClientOptions { Address = address });
        var (loaded, steps, pawn) = (false, 0, client.Pawn!.Value.Id);
        client.InitStates.Stepped += _ => steps++;
        client.InitStates.Add(pawn, new Feature("Hero")
        {
            Coordinates = true,
            Gate = step => loaded || step.To == InitStates.Spawned ? null : "its mesh",
            Handler = _ => Expect(client.RequestAsync(new EchoRequest()).IsFaulted, false, "whether a handler's request failed"),
        });
        client.Poll();
        Expect(client.InitStates.Waits().Single().Reason, "its mesh", "what it waits for");
        loaded = true;
        client.InitStates.Retry();
        client.Poll();
        Expect((client.InitStates.Ready(pawn), steps), (true, 4), "the feature");
    }

    private static void ExceptionsComeOutOfPoll(string address)
    {
        using var client = new Client(new ClientOptions { Address = address, Log = (_, _) => throw new FormatException() });
        var joined = false;
        client.Joined += () => joined = true;
        Throws<FormatException>(() => client.PollUntil(() => false));
        Expect(joined, true, "whether the poll went on");
        client.ActorActivated += _ => client.Poll();
        Throws<InvalidOperationException>(() => client.PollUntil(() => false));
        var abandoned = client.RequestAsync(new EchoRequest());
        client.Dispose();
        Expect(Throws<TidepoolException>(() => abandoned.GetAwaiter().GetResult()).Code, ErrorCode.NotConnected, "the request");
        Expect(Throws<TidepoolException>(() => client.Poll()).Code, ErrorCode.BadHandle, "a disposed client's poll");
    }

    private static void ARecordingPlays(string address)
    {
        using var recording = new MemoryStream();
        ActorId pawn;
        using (var live = Join(new ClientOptions { Address = address, Record = recording, OnRenderTime = false }))
        {
            var until = live.Tick + 30;
            pawn = live.Pawn!.Value.Id;
            live.PollUntil(() => live.ServerTime > until);
        }
        using var replay = Join(new ClientOptions { Replay = recording.ToArray() });
        Expect((replay.Pawn!.Value.Id, replay.Replay!.Length > 0.5), (pawn, true), "the replay");
    }

    private static void ItsOwnTransportCarriesTheHandshake()
    {
        var transport = new Babbler();
        using var client = new Client(new ClientOptions { Transport = transport });
        client.PollUntil(() => client.State == ConnectionState.Disconnected);
        Expect((transport.Sent >= 32, transport.Disposals), (true, 1), "whether a key was offered, and the disposals");
    }

    private sealed class Wall : ClientSystem
    {
        public override SweepHit? Sweep(in Sweep sweep)
        {
            var stop = 3 - sweep.Radius;
            if (sweep.To.X <= sweep.From.X || sweep.To.X < stop) return null;
            var fraction = Math.Max((stop - sweep.From.X) / (sweep.To.X - sweep.From.X), 0);
            return new SweepHit { Fraction = fraction, Point = sweep.From with { X = 3 }, Normal = new Vec3(-1, 0, 0) };
        }
    }

    /// <summary>It opens, and answers with what no server would.</summary>
    private sealed class Babbler : ITransport, IConnection
    {
        private int received;

        public int Sent { get; private set; }
        public int Disposals { get; private set; }
        public int MaxDatagram => 1200;
        public double Silence => 0;

        public IConnection Dial() => this;
        public void Send(bool reliable, ArraySegment<byte> bytes) => Sent += reliable ? bytes.Count : 0;
        public void Dispose() => Disposals++;

        public PacketKind Receive(out ArraySegment<byte> bytes)
        {
            bytes = new ArraySegment<byte>(new byte[8], 2, 4);
            return ++received switch { 1 => PacketKind.Opened, 2 => PacketKind.Reliable, _ => PacketKind.None };
        }
    }
}
