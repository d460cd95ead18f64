using System.Linq;

namespace Packhouse.Play.Figures
{
    /// <summary>Something that a skin's wearer does over and over, such as running.</summary>
    internal sealed class Activity
    {
        private readonly KeyedSource _clip;
        private readonly KeyedSource _shootingClip;
        private readonly Occurrences[] _events;

        public Activity(string name, JsonValue json, Rig rig)
        {
            Name = name;
            _clip = rig.Clip(Rig.BuiltinPrefix + json["clip"].AsText());
            _shootingClip = rig.Clip(Rig.BuiltinPrefix + (json.Find("shootingClip") ?? json["clip"]).AsText());
            Malformed.Unless(_clip.Length > 0 && _shootingClip.Length > 0 && rig.WearerLoop > 0, $"the activity {name} takes no time");
            Value events = Value.Of(json.Find("events"));
            _events = Wearer.EventNames.Select(eventName => Occurrences.InLoop(rig.WearerLoop, events[eventName])).ToArray();
        }

        public string Name { get; }

        public KeyedSource Clip(bool weaponShoots) => weaponShoots ? _shootingClip : _clip;

        /// <summary>Returns the ticks of the loop at which an event happens.</summary>
        public Occurrences TimesOf(WearerEvent wearerEvent) => _events[(int)wearerEvent];
    }
}
