using Tidepool;

namespace Tests;

internal sealed class Prop(string pool)
{
    public string Pool { get; } = pool;
    public bool Shown { get; set; }
    public Vec3 Position { get; set; }
}

internal sealed class CountingEngine : IEngine<Prop>
{
    public Action? OnHide { get; set; }
    public int Alive { get; private set; }
    public long Shows { get; private set; }
    public long Places { get; private set; }

    public Prop Create(ObjectDesc desc)
    {
        Alive++;
        return new Prop(desc.Name);
    }

    public void Show(Prop item) => (item.Shown, Shows) = (true, Shows + 1);

    public void Hide(Prop item)
    {
        item.Shown = false;
        OnHide?.Invoke();
    }

    public void Destroy(Prop item) => Alive--;
    public void Place(Prop item, in Placement world, in Placement relative) => (item.Position, Places) = (world.Position, Places + 1);
}
