using System;
using System.Linq;

namespace Packhouse.Play.Figures
{
    /// <summary>The figures on the stage, and the order in which they are drawn.</summary>
    internal sealed class Cast
    {
        private readonly (Window Window, Actor[] Order)[] _stackings;

        public Cast(Playback playback, ILookup<string, TimedBehaviour> behaviours, Activity activity, long storyLength)
        {
            Actors = behaviours["actor"].Select(member => new Actor(member.Id, member.Slots, playback)).ToArray();
            if (Actors.Length == 0)
            {
                Actors = new[] { new Actor(Actor.Self, playback.DefaultSlots("actor"), playback) };
            }

            foreach (Actor actor in Actors)
            {
                actor.Direct(this, behaviours, activity, storyLength);
            }

            _stackings = behaviours["stacking"].Select(stacking => (stacking.Window, SortedBy(stacking["order"].Items))).ToArray();
        }

        public Actor[] Actors { get; }

        /// <summary>The first figure. A block that names no actor acts on it.</summary>
        public Actor Lead => Actors[0];

        public Actor? Find(string id) => Array.Find(Actors, actor => actor.Id == id);

        /// <summary>Returns the actor that a behaviour acts on: the one it names, its own block, or the lead.</summary>
        public Actor ActorOf(TimedBehaviour behaviour) => Find(behaviour["actor"].TextOrNull() ?? behaviour.Id) ?? Lead;

        /// <summary>Returns the actors in the order to draw them, which the last active stacking decides.</summary>
        public Actor[] BackToFront(long tick)
        {
            Actor[] backToFront = Actors;
            foreach ((Window window, Actor[] order) in _stackings)
            {
                if (window.IsOpen(tick))
                {
                    backToFront = order;
                }
            }

            return backToFront;
        }

        /// <summary>Returns the actors in the order of a list of ids. Those that it omits come first.</summary>
        private Actor[] SortedBy(Value[] ids) => Actors.OrderBy(actor => Array.FindLastIndex(ids, id => id.Text == actor.Id)).ToArray();
    }
}
