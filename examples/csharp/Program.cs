// Plays the arena with typed code. Usage: ArenaClient [HOST:PORT [SECONDS]]
// Arena.g.cs comes from: tidepool-ctl generate csharp ../arena/game/game.toml --out Arena.g.cs
using System.Globalization;
using Arena;
using Tidepool;

var seconds = args.Length > 1 ? double.Parse(args[1], CultureInfo.InvariantCulture) : 30;
using var client = new Client(new ClientOptions
{
    Address = args.Length > 0 ? args[0] : "127.0.0.1:7777",
    Name = "Sharp",
    Schema = GameSchema.Create(),
    Log = (_, line) => Console.WriteLine(line),
});

var shots = 0;
client.MatchStarted += match => Console.WriteLine($"match {match.Number} in {match.Level}");
client.ActorActivated += actor => shots += actor.Pool == Bullet.Pool && actor.Owner == client.PlayerId ? 1 : 0;
client.On<KillEvent>(kill => Console.WriteLine($"{NameOf(kill.Killer)} killed {NameOf(kill.Victim)}"));
client.OnChange(Pawn.Health, (pawn, was, now) =>
{
    if (pawn.Owner == client.PlayerId) Console.WriteLine($"health went from {was} to {now}");
});

for (var start = Client.Now; Client.Now < start + seconds; Thread.Sleep(16))
{
    client.Poll();
    if (client.State == ConnectionState.Disconnected) return 1;
    // It walks in a circle, and shoots ahead.
    var heading = Math.IEEERemainder(Client.Now - start, 2 * Math.PI);
    client.Control(new MoveInput { X = (float)Math.Cos(heading), Y = (float)Math.Sin(heading), Aim = (float)heading, Fire = true });
}

foreach (var (_, row) in client.Items(World.Scoreboard)) Console.WriteLine($"{NameOf(row.Player)} has {row.Score} points");
Console.WriteLine($"fired {shots} shots in {client.Stats.PredictedSteps} predicted steps");
return 0;

string NameOf(PlayerId id) => client.Find(id)?.Name ?? "an enemy";
