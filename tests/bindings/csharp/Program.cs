// Usage: Tests layout, or Tests kit|garbage HOST:PORT
using Tidepool;

namespace Tests;

internal static class Program
{
    public static void Expect<T>(T actual, T expected, string what)
    {
        if (!EqualityComparer<T>.Default.Equals(actual, expected)) throw new InvalidOperationException($"{what} is {actual}, expected {expected}");
    }

    public static TError Throws<TError>(Action action) where TError : Exception
    {
        try { action(); }
        catch (TError error) { return error; }
        throw new InvalidOperationException($"expected a {typeof(TError).Name}");
    }

    public static void PollUntil(this Client client, Func<bool> done)
    {
        for (var deadline = Client.Now + 30; !done(); Thread.Sleep(5))
        {
            if (Client.Now > deadline) throw new TimeoutException();
            client.Poll();
        }
    }

    private static void Main(string[] args)
    {
        if (args[0] == "layout") Layout.Print();
        if (args[0] == "kit") KitTests.Run(args[1]);
        if (args[0] == "garbage") Garbage.Measure(args[1]);
    }
}
