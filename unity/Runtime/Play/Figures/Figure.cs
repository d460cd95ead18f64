using System;
using System.Collections.Generic;
using System.Linq;

namespace Packhouse.Play.Figures
{
    /// <summary>Plays a film, a skin or a taunt. Any tick can be read, in any order. Use it from one thread at a time.</summary>
    /// <remarks>
    /// A film or a taunt has a stage of its own, with the ground at y = 0. A taunt starts at x = 0, facing right. The game moves
    /// and mirrors that stage as it draws. A skin is wherever the game puts its <see cref="Wearer"/>.
    /// </remarks>
    public sealed class Figure
    {
        private readonly PlayedContent _played;
        private readonly Playback _playback;
        private readonly Dictionary<Activity, Performance> _performances;
        private readonly FigureFrame _frame = new();

        /// <summary>Sets up one playing of a pack. It reads no file.</summary>
        /// <param name="content">A film, a skin or a taunt.</param>
        /// <param name="options">The seed, tier, gore level and formulas' switch.</param>
        /// <param name="gloat">Whether to play a taunt's second version, which is for just after a kill.</param>
        /// <exception cref="ArgumentException">The content is a map or game data.</exception>
        public Figure(Content content, PlayOptions options, bool gloat = false)
        {
            if (content.Kind == "map")
            {
                throw new ArgumentException($"{content.Item} is a map. Play it with a Match.", nameof(content));
            }

            if (content.Kind == "data")
            {
                throw new ArgumentException($"{content.Item} is game data. Read its Tables.", nameof(content));
            }

            _played = new PlayedContent(content, options);
            _playback = new Playback(_played, gloat);
            IEnumerable<Activity> activities = _playback.HasWearer ? _playback.Rig.Activities.Values : new[] { _playback.Wearer.Doing };
            _performances = activities.ToDictionary(activity => activity, activity => new Performance(_playback, activity));
        }

        /// <summary>The pack, which has the assets that frames name, and a premium skin's film among its dependencies.</summary>
        public Content Content => _playback.Content;

        /// <summary>The blocks that this phone shows, for the parameters that only the game reads. Formulas follow the last tick read.</summary>
        public IReadOnlyList<Block> Blocks => _played.Blocks;

        /// <summary>How many ticks it lasts on screen, with slow motion. A skin never ends, and this is the length of its loop.</summary>
        public long Length => Clocks.ScreenLength;

        /// <summary>The fighter who wears a skin. A film or a taunt has none.</summary>
        public Wearer? Wearer => _playback.HasWearer ? _playback.Wearer : null;

        /// <summary>The weapon that a skin dresses, such as <c>builtin:katana</c>. With none, it dresses the fighter.</summary>
        public string? Weapon => _playback.Weapon;

        /// <summary>Whether a taunt has a second version.</summary>
        public bool HasGloat => _playback.Having("variant").Any();

        internal Clocks Clocks => Performance.Clocks;

        internal Playback Playback => _playback;

        private Performance Performance => _performances[_playback.Wearer.Doing];

        /// <summary>Returns whether a film may be played in an arena, such as <c>builtin:corridor</c>.</summary>
        public bool PlaysIn(string arena) =>
            _playback.Having("arena-fit")
                .SelectMany(block => block.Slots("arena-fit")["arenas"].Items)
                .Any(row => row["arena"].Text == arena && row["plays"].Flag);

        /// <summary>Returns the angles of a built-in pose, such as <c>builtin:jump</c>, for a wearer, or else of the rest pose.</summary>
        public ReadOnlyItems<long> Pose(string name) => _playback.Rig.Pose(name);

        /// <summary>Returns what is on screen at a tick. It never throws, and allocates only if the frame must grow.</summary>
        /// <param name="tick">Ticks since it began, or since the wearer spawned. Before its start or past its end, that picture holds.</param>
        /// <returns>The same frame each time, filled again.</returns>
        public FigureFrame Read(long tick)
        {
            tick = InRange(tick);
            return ReadStory(_playback.HasWearer ? tick : Clocks.StoryTick(tick));
        }

        /// <summary>Returns the nearest tick that can be played. The last is more than a year away.</summary>
        internal static long InRange(long tick) => Fixed.Clamp(tick, 0, int.MaxValue);

        /// <summary>Returns the frame at a tick of story time, which is the time that documents and scripts are written in.</summary>
        internal FigureFrame ReadStory(long tick)
        {
            long storyTick = _playback.HasWearer ? tick : Math.Min(tick, Clocks.StoryLength);
            _played.Refresh(storyTick);
            Performance.Fill(_frame, storyTick);
            return _frame;
        }
    }
}
